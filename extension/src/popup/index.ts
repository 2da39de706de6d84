// The popup: the connection, what waits for an answer, the sessions, the grants, and Stop.

import type { ControlState, ShownSession } from "../generated/core";
import { follow, send } from "../ui/control";
import { button, byId, type Child, faint, titled, update } from "../ui/dom";
import { drawRows, grantRows } from "../ui/grants";
import { drawQuestions } from "../ui/questions";
import { drawSession } from "../ui/sessions";
import { drawStatus, statusOf } from "../ui/status";
import { chooseView, type View } from "../ui/views";
import type { Connections } from "../worker/pages";
import { offerHistory } from "./history";

const label = byId<HTMLInputElement>("label");
/** The web page that the person has in front. */
let front: number | undefined;

function drawSessions([sessions, tab, given]: [ShownSession[], number | undefined, number | null]): Child[] {
  const isFree = tab !== undefined && sessions.every(({ tabs }) => tabs.every(({ id }) => id !== tab));
  const give = (session: string | null): Child[] =>
    isFree ? [button("Give this tab to the agent", "", () => send({ kind: "give", tab, session }))] : [];
  const idle = [
    faint("No agent is working here."),
    ...(given === tab ? [faint("The next agent gets this tab.")] : give(null)),
  ];
  return titled(
    "Sessions",
    sessions.length > 0 ? sessions.map((session) => drawSession(session, ...give(session.id))) : idle,
  );
}

function render(state: ControlState, connections: Connections): void {
  const { profile } = state;
  update("status", statusOf(state, connections), drawStatus);
  update("questions", state.questions, drawQuestions);
  // A card that changed with each step would move under the pointer.
  update(
    "sessions",
    [state.sessions.map((session) => ({ ...session, doing: null })), front, state.given],
    drawSessions,
  );
  update("grants", grantRows(state), (rows) => titled("Allowed without asking", drawRows(rows, "Revoke")));
  update("about", `Profile ${profile.profileId} · version ${profile.extensionVersion}`, (text) => [text]);
  byId("stop").hidden = state.stopped;
  byId("resume").hidden = !state.stopped;
  // What is being typed stays until the stored label changes.
  if (label.defaultValue !== (profile.profileLabel ?? "")) {
    label.defaultValue = profile.profileLabel ?? "";
    label.value = label.defaultValue;
  }
}

byId("stop").onclick = () => send({ kind: "stop" });
// Resume takes the place of Stop, and a double click on Stop must not reach it.
byId("resume").onclick = ({ detail }) => detail <= 1 && send({ kind: "resume" });
byId("settings").onclick = () => chrome.runtime.openOptionsPage();
label.onchange = () => send({ kind: "label", label: label.value });
offerHistory(byId<HTMLInputElement>("history"));
// The panel opens only within the click itself, so the window must be known beforehand.
void chrome.tabs.query({ active: true, currentWindow: true }).then(([tab]) => {
  front = tab?.url?.startsWith("http") ? tab.id : undefined;
  for (const view of ["activity", "terminal"] satisfies View[]) {
    byId(view).onclick = () => {
      chooseView(view);
      if (tab) void chrome.sidePanel.open({ windowId: tab.windowId }).then(close);
    };
  }
  return follow("state", render);
});
