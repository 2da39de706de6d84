// A session that is running, with what steers it.

import type { Hold, ShownSession } from "../generated/core";
import { send } from "./control";
import { button, type Child, element, faint } from "./dom";
import { nameOf } from "./questions";

function tabRow({ id, windowId, title, url }: ShownSession["tabs"][number]): Child {
  const row = button(title || url || "", "tab", () => {
    void chrome.tabs.update(id, { active: true });
    void chrome.windows.update(windowId, { focused: true });
  });
  row.append(faint(url ?? ""));
  return row;
}

export function drawSession(
  { id, client, task, hold, doing, tabs }: ShownSession,
  ...more: Child[]
): HTMLElement {
  const holding = (label: string, hold: Hold | null, className = ""): Child =>
    button(label, className, () => send({ kind: "hold", session: id, hold }));
  const takeOver = tabs.length > 0 ? [holding("Take over", "takenOver")] : [];
  const [now, controls] =
    hold === "takenOver"
      ? ["You have taken over. It reads nothing.", [holding("Hand back", null, "primary")]]
      : hold === "paused"
        ? ["Paused", [holding("Go on", null, "primary"), ...takeOver]]
        : [doing ? `Now: ${doing.filter(Boolean).join(" ")}` : "", [holding("Pause", "paused"), ...takeOver]];
  const count = faint(`${tabs.length || "no"} ${tabs.length === 1 ? "tab" : "tabs"}`);
  return element(
    "article",
    { className: "card" },
    element("p", { className: "row" }, element("span", {}, ...nameOf(client, task)), count),
    element("p", { className: hold ? "line-only changed" : "line-only faint" }, now),
    element("div", { className: "answers" }, ...controls),
    ...tabs.map(tabRow),
    ...more,
  );
}
