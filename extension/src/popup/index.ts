// The popup: the connection, what waits for approval, the sessions, the grants, the models, and Stop.

import type { ControlRequest, ControlState } from "../generated/core";
import { byId, type Child } from "../ui/dom";
import { sendErrand } from "../ui/errand";
import type { Connections, ControlAnswer, ControlMessage } from "../worker/pages";
import { offerHistory } from "./history";
import { drawModels, type Model } from "./models";
import { drawGrants, drawQuestions, drawSessions, drawStatus } from "./sections";
import { statusOf } from "./status";

const REFRESH_MS = 400;
/** Each look at the models starts the program. */
const MODELS_REFRESH_MS = 1500;

const label = byId<HTMLInputElement>("label");
const drawn = new Map<string, string>();
let isProgramThere = false;

/** Leaves a section alone while its data stands, so that focus and a half-made click survive. */
function update<Data>(id: string, data: Data, draw: (data: Data, act: typeof send) => Child[]): void {
  const key = JSON.stringify(data);
  if (drawn.get(id) === key) return;
  drawn.set(id, key);
  byId(id).replaceChildren(...draw(data, send));
}

function render(state: ControlState, connections: Connections): void {
  const { profile, sessions } = state;
  isProgramThere = connections.native.connected;
  const grants = [
    ...state.grants.map((grant) => ({ ...grant, span: "always" })),
    ...sessions.flatMap(({ title, grants }) =>
      grants.map((grant) => ({ ...grant, span: `session ${title}` })),
    ),
  ];
  update("status", statusOf(state, connections), drawStatus);
  update("questions", state.questions, drawQuestions);
  update("sessions", sessions, drawSessions);
  update("grants", grants, drawGrants);
  update("about", `Profile ${profile.profileId} · version ${profile.extensionVersion}`, (text) => [text]);
  byId("stop").hidden = state.stopped;
  byId("resume").hidden = !state.stopped;
  // What is being typed stays until the stored label changes.
  if (label.defaultValue !== (profile.profileLabel ?? "")) {
    label.defaultValue = profile.profileLabel ?? "";
    label.value = label.defaultValue;
  }
}

async function send(control: ControlRequest): Promise<void> {
  const answer: ControlAnswer = await chrome.runtime
    .sendMessage({ control } satisfies ControlMessage)
    .catch(() => ({
      error: "The extension is restarting. If this lasts, reload it in chrome://extensions.",
    }));
  const problem = byId("problem");
  if ("error" in answer) {
    problem.textContent = answer.error;
    problem.dataset.kind = control.kind;
    return;
  }
  if (control.kind !== "state" || problem.dataset.kind === "state") problem.textContent = "";
  render(answer.state, answer.connections);
}

async function refresh(): Promise<void> {
  await send({ kind: "state" });
  setTimeout(refresh, REFRESH_MS);
}

async function showModels(asked: Promise<Model[]>): Promise<void> {
  const fetch = (fetchModel: string): void => void showModels(sendErrand({ fetchModel }));
  update("models", await asked.catch((error: Error) => error.message), (models) => drawModels(models, fetch));
  byId("models").removeAttribute("aria-busy");
}

async function refreshModels(): Promise<void> {
  await showModels(isProgramThere ? sendErrand({ listModels: {} }) : Promise.resolve([]));
  setTimeout(refreshModels, MODELS_REFRESH_MS);
}

byId("stop").onclick = () => send({ kind: "stop" });
// Resume takes the place of Stop, and a double click on Stop must not reach it.
byId("resume").onclick = ({ detail }) => detail <= 1 && send({ kind: "resume" });
label.onchange = () => send({ kind: "label", label: label.value });
// The panel opens only within the click itself, so the window must be known beforehand.
void chrome.windows.getCurrent().then(({ id }) => {
  if (id !== undefined) byId("panel").onclick = () => chrome.sidePanel.open({ windowId: id }).then(close);
});
offerHistory(byId<HTMLInputElement>("history"));
void refresh().then(refreshModels);
