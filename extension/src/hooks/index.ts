// Runs in the page's own world, before its scripts. It keeps the page from taking the person's focus,
// and tells which timers a step started. The page can tamper with all of it, so no guard rests on it.

import { watchClickListeners } from "./clicks";
import { watchClipboard } from "./clipboard";
import { serveCodeEditors } from "./code-editors";
import { watchDownloads } from "./downloads";
import { answerForEditors } from "./editor-lines";
import { watchLeaving } from "./leaving";
import { listen, outlastRewrites } from "./listening";
import { type Agent, ANSWER_EVENT, BINDING, COMMAND_EVENT, type Command } from "./messages";
import { watchPdfs } from "./pdfs";
import { watchPrograms } from "./programs";
import { watchPrompts } from "./prompts";
import { watchSaves } from "./saves";
import { standingOf } from "./standing";
import { watchTimers } from "./timers";
import { watchWindows } from "./windows";

/** Set by the core around this script: the tab stands in for a window that a page opened. */
declare const hasStandInOpener: boolean;
/** Also set by the core: the tab is under an origin policy. */
declare const isGuarded: boolean;

// Longer than the user activation that lets a page open a window.
const ACTING_MS = 10_000;
// A click on a window that lacks the focus arrives before the news that it has it.
const ARRIVING_MS = 2000;

function install(send: (text: string) => void): void {
  const { parse, stringify } = JSON;
  let actingUntil = 0;
  let pressedAt = -Infinity;
  const agent: Agent = {
    isActing: () => performance.now() < actingUntil,
    isUnattended() {
      const { place } = standingOf();
      if (place === "free") return false;
      const isWatched = place === "watched" || performance.now() - pressedAt < ARRIVING_MS;
      return agent.isActing() || !isWatched;
    },
    report: (report) => send(stringify(report)),
  };
  // First: it needs the browser's own timers, and to hear of a navigation before the others.
  const tellSaves = watchSaves(agent);
  const timers = watchTimers();
  const windows = watchWindows(agent, hasStandInOpener, isGuarded);
  const leaving = watchLeaving(agent);
  const downloads = watchDownloads(agent);
  const lendClipboard = watchClipboard(agent);
  const showClickable = watchClickListeners();
  watchPdfs(agent);
  watchPrograms(agent);
  watchPrompts(agent);
  outlastRewrites();
  listen("pointerdown", ({ isTrusted }) => {
    if (isTrusted && !agent.isActing()) pressedAt = performance.now();
  });
  answerForEditors();

  serveCodeEditors();

  window.print = new Proxy(window.print, {
    // The print dialog blocks the tab, so only the person may cause it.
    apply: (print, self, args) =>
      agent.isActing() || !navigator.userActivation.isActive
        ? agent.report({ kind: "print" })
        : Reflect.apply(print, self, args),
  });

  // In a document that had begun before this script, an element may have them already.
  let mayHaveInternals = document.documentElement !== null;
  HTMLElement.prototype.attachInternals = new Proxy(HTMLElement.prototype.attachInternals, {
    apply(attach, self, args) {
      mayHaveInternals = true;
      return Reflect.apply(attach, self, args);
    },
  });

  function obey(command: Command): number {
    if (command.kind === "showClickable") return showClickable();
    if (command.kind === "begin" || command.kind === "mayLeave") actingUntil = performance.now() + ACTING_MS;
    tellSaves(command);
    if (command.kind === "begin") {
      timers.begin();
      downloads.noteInput();
      leaving.noteInput();
    }
    if (command.kind === "startDownload" || command.kind === "dropDownload")
      downloads.next(command.kind === "startDownload");
    if (command.kind === "lendClipboard") lendClipboard({ text: command.text, html: command.html });
    if (command.kind === "allowLeave" || command.kind === "resumeLeaving") leaving.allow();
    if (command.kind === "resumeLeaving") leaving.resume();
    if (command.kind === "rest") actingUntil = 0;
    if (command.kind === "realPopups") windows.useReal();
    if (command.kind === "message") windows.deliver(command.handle, command.data, command.origin);
    if (command.kind === "closed") windows.closed(command.handle);
    if (command.kind === "hasInternals") return mayHaveInternals ? 1 : -1;
    if (command.kind === "timers" || command.kind === "timersSoFar")
      return timers.leftMs(command.kind === "timers");
    if (command.kind === "reactions") return timers.reactionMs();
    return command.kind === "mayLeave" ? leaving.verdict() : 0;
  }

  listen(COMMAND_EVENT, (event) => {
    event.preventDefault();
    const answer = obey(parse((event as CustomEvent<string>).detail));
    dispatchEvent(new CustomEvent(ANSWER_EVENT, { detail: answer }));
  });
}

const send: unknown = Reflect.get(globalThis, BINDING);
Reflect.deleteProperty(globalThis, BINDING);
// Each attachment runs this script again in the same document.
const ping = new CustomEvent(COMMAND_EVENT, { detail: '{"kind":"ping"}', cancelable: true });
if (typeof send === "function" && dispatchEvent(ping)) install(send as (text: string) => void);
