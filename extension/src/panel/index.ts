// The side panel: a terminal on the core's shell.

import type { Output } from "../ui/connection";
import { Connection, type HostAnswer } from "../ui/connection";
import { byId } from "../ui/dom";
import { sendErrand } from "../ui/errand";
import * as bridge from "./bridge-commands";
import { type Completion, Editor } from "./editor";
import { Files } from "./files";
import * as screen from "./screen";
import { offerViews } from "./views";

/** What `shell_complete` answers. */
interface Situation extends Completion {
  directory?: string;
  lane?: string | null;
}

const field = byId<HTMLTextAreaElement>("line");
const prompt = byId("prompt");
const files = new Files(screen.offer);
const rank = (ranking: unknown): Promise<HostAnswer> =>
  sendErrand({ rank: ranking }).then(
    (ranked) => ({ Ok: ranked }),
    ({ message }: Error) => ({ Ok: { unavailable: { reason: `The program did not answer: ${message}` } } }),
  );
const connection = new Connection((request) =>
  typeof request === "object" && "rank" in request ? rank(request.rank) : files.serve(request),
);
const queue: string[] = [];
let running: AbortController | undefined;

const editor = new Editor(field, {
  submit(text) {
    const lines = text.split(/[\r\n]/).map((line) => line.trim());
    const commands = lines.filter((line) => line && !line.startsWith("#"));
    if (commands.length === 0 && !running) screen.echo(prompt.textContent, "");
    for (const line of commands) {
      if (bridge.withoutToken(line) === line) editor.remember(line);
      queue.push(line);
    }
    if (!running) void runQueue();
  },
  interrupt(text) {
    queue.length = 0;
    if (running) screen.say("^C", "faint");
    else screen.echo(prompt.textContent, `${bridge.withoutToken(text)}^C`);
    running?.abort();
  },
  clear: screen.clear,
  async complete(line) {
    const { word, candidates } = await situation(line);
    return { word, candidates: [...candidates, ...bridge.NAMES.filter((name) => name.startsWith(line))] };
  },
  list: (candidates) => screen.say(candidates.join("  ")),
});

async function situation(line: string): Promise<Situation> {
  const { text, isError } = await connection.call("shell_complete", { line });
  return isError ? { word: line, candidates: [] } : JSON.parse(text);
}

async function runQueue(): Promise<void> {
  byId("log").ariaBusy = "true";
  // Lines that wait in the queue were written before any of them failed.
  let hasFailed = false;
  for (let line = queue.shift(); line !== undefined; line = queue.shift()) {
    running = new AbortController();
    screen.echo(prompt.textContent, bridge.withoutToken(line));
    const tool: string = hasFailed ? "domshell_after_failure" : "domshell_execute";
    const isError: boolean = await run(tool, line, running.signal).catch((error: Error) => {
      screen.say(error.message, "bad");
      return true;
    });
    hasFailed = (hasFailed || isError) && !running.signal.aborted;
  }
  running = undefined;
  byId("log").ariaBusy = "false";
  screen.scrollToPrompt();
}

/** Resolves to whether the line failed. */
async function run(tool: string, line: string, signal: AbortSignal): Promise<boolean> {
  if (bridge.isBridgeCommand(line)) {
    screen.show(await bridge.runBridgeCommand(line));
    return false;
  }
  const reply = withoutTrailer(await connection.call(tool, { command: line }, signal));
  if (line === "clear") screen.clear();
  else screen.show(reply);
  if (line === "help") screen.say(bridge.HELP);
  if (line === "history clear") editor.forget();
  const { directory, lane } = await situation("");
  byId("directory").textContent = directory ?? "~";
  prompt.textContent = `dom@${lane ?? "shell"}:$`;
  return Boolean(reply.isError);
}

/** The lane is named for a model, which must pass it back. */
function withoutTrailer(reply: Output): Output {
  return { ...reply, text: reply.text.replace(/(^|\n)\[lane: .*\]$/, "") };
}

function takeFiles(event: Event, transfer: DataTransfer | null): void {
  for (const file of transfer?.files ?? []) {
    event.preventDefault();
    files.give(file);
    screen.say(`Ready for: upload TARGET ${JSON.stringify(file.name)}`, "faint");
  }
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => takeFiles(event, event.dataTransfer));
document.addEventListener("paste", (event) => takeFiles(event, event.clipboardData));
addEventListener("click", () => {
  if (getSelection()?.isCollapsed) field.focus({ preventScroll: true });
});
// After text was selected and copied, typing goes on at the prompt.
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key.length === 1 && !ctrlKey && !metaKey) field.focus();
});
field.focus();

offerViews();
