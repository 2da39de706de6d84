// The saved flows, each with a form that runs it.

import type { FlowInfo, HostRequest } from "../generated/core";
import { Connection, type HostAnswer } from "../ui/connection";
import { button, byId, type Child, element, faint, update } from "../ui/dom";
import { sendErrand } from "../ui/errand";

interface Step {
  action: string;
  url?: string;
  key?: string;
  target?: { name?: string; within?: string };
  fields?: object;
}

interface Outcome {
  summary?: string;
  notices?: string[];
  error?: { message: string; step?: number };
}

const SECRET_NAME = /pass|pin$|token|secret/i;

async function serve(request: HostRequest): Promise<HostAnswer> {
  const asked = typeof request === "object" && "flows" in request ? request.flows : {};
  const name = (asked as { read?: { name: string } }).read?.name;
  if (name === undefined) return { Ok: null };
  return sendErrand({ readFlow: name }).then(
    (flow) => ({ Ok: flow }),
    ({ message }: Error) => ({ Err: { code: "FILE_UNREADABLE", message } }),
  );
}

const connection = new Connection(serve);

function inWords({ action, url, key, target, fields }: Step): Child {
  const subject = url ?? key ?? target?.name ?? Object.keys(fields ?? {}).join(", ");
  return element("li", {}, `${action} ${subject}${target?.within ? ` in ${target.within}` : ""}`);
}

/** An agent wrote the flow, and nobody is asked while it runs, so the person can read it first. */
function stepsOf(name: string): HTMLElement {
  const list = element("ol");
  const ontoggle = (): void => {
    sendErrand<{ steps: Step[] }>({ readFlow: name }).then(
      ({ steps }) => list.replaceChildren(...steps.map(inWords)),
      ({ message }: Error) => list.replaceChildren(message),
    );
  };
  return element("details", { ontoggle }, element("summary", { className: "faint" }, "Steps"), list);
}

function told(text: string, isError: boolean): Child[] {
  const { summary, notices, error }: Outcome = text.startsWith("{")
    ? JSON.parse(text)
    : { error: { message: text } };
  const place = error?.step === undefined ? "" : `Stopped at step ${error.step + 1}. `;
  const verdict = isError ? `${place}${error?.message ?? text}` : `Done: ${summary}.`;
  const healed = (notices ?? []).filter((it) => it.startsWith("Healed"));
  return [element("span", { className: isError ? "bad" : "good" }, verdict), ...healed.map(faint)];
}

function card({ name, description, sites, inputs }: FlowInfo): Child {
  const fields = inputs.map((input) =>
    element("input", {
      name: input,
      type: SECRET_NAME.test(input) ? "password" : "text",
      autocomplete: "off",
    }),
  );
  let running: AbortController | undefined;
  const outcome = element("p", { role: "status", className: "stack" });
  const start = element("button", { type: "submit", className: "primary" }, "Run");
  const stop = button("Stop", "", () => running?.abort());
  const show = (isRunning: boolean): void => {
    [start.disabled, stop.hidden] = [isRunning, !isRunning];
  };
  const onsubmit = async (event: Event): Promise<void> => {
    event.preventDefault();
    running = new AbortController();
    show(true);
    outcome.replaceChildren(faint("Running…"));
    const values = Object.fromEntries(fields.map((field) => [field.name, field.value]));
    const { text, isError } = await connection.call(
      "browser_run",
      { flow: name, inputs: values, outline: false },
      running.signal,
    );
    outcome.replaceChildren(...told(text, isError));
    show(false);
  };
  show(false);
  return element(
    "form",
    { className: "card flow", onsubmit },
    element("span", { className: "stack" }, element("b", {}, name), description, faint(sites.join(", "))),
    stepsOf(name),
    ...fields.map((field) => element("label", { className: "stack" }, field.name, field)),
    element("div", {}, start, " ", stop),
    outcome,
  );
}

async function refresh(): Promise<void> {
  const none = faint(
    "No flow is saved yet. Ask an agent to save one, or import a recording with tabwright flow import.",
  );
  await sendErrand<FlowInfo[]>({ listFlows: {} }).then(
    (flows) => update("flows", flows, (all) => (all.length > 0 ? all.map(card) : [none])),
    ({ message }: Error) => byId("problem").replaceChildren(`The program did not answer: ${message}`),
  );
}

// The page is laid out anew each time that the panel shows it.
addEventListener("resize", refresh);
addEventListener("focus", refresh);
void refresh();
