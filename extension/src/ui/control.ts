// A page's line to the core: it sends the person's wishes, and keeps the page drawn.

import type { ControlRequest, ControlState } from "../generated/core";
import type { Connections, ControlAnswer, ControlMessage } from "../worker/pages";
import { byId } from "./dom";

const REFRESH_MS = 400;
let render: (state: ControlState, connections: Connections) => void = () => {};

/** Says whether it worked. A failure is shown in the page's #problem. */
export async function send(control: ControlRequest): Promise<boolean> {
  const answer: ControlAnswer = await chrome.runtime
    .sendMessage({ control } satisfies ControlMessage)
    .catch(() => ({
      error: "The extension is restarting. If this lasts, reload it in chrome://extensions.",
    }));
  const [problem, isLook] = [byId("problem"), control.kind === "state" || control.kind === "activity"];
  if ("error" in answer) {
    problem.textContent = answer.error;
    problem.dataset.look = String(isLook);
    return false;
  }
  if (!isLook || problem.dataset.look === "true") problem.textContent = "";
  render(answer.state, answer.connections);
  return true;
}

export async function follow(
  kind: "state" | "activity",
  draw: typeof render,
  isShown = (): boolean => true,
): Promise<void> {
  render = draw;
  if (isShown()) await send({ kind });
  setTimeout(follow, REFRESH_MS, kind, draw, isShown);
}
