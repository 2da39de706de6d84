// The first-run page.

import { follow } from "../ui/control";
import { byId, update } from "../ui/dom";
import { drawStatus, statusOf } from "../ui/status";

void chrome.commands.getAll().then((commands) => {
  byId("shortcut").textContent =
    commands.find(({ name }) => name === "stop")?.shortcut || "Stop in the popup";
});
void follow("state", (state, connections) => update("status", statusOf(state, connections), drawStatus));
