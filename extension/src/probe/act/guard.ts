// The last check on input. The page can change between the hit test and the event, so the first
// event is judged as it arrives, and the whole gesture is withheld if it would reach something else.

import { shadowRootOf } from "../capture";
import { closest, elementAt, elementOf, focusedElement, holds, type Point, reaches } from "./elements";
import { begin } from "./settle";

export type Gesture = "click" | "hover" | "keys";
export type Verdict = "reached" | "withheld" | "unseen";

const EVENTS: Record<Gesture, string[]> = {
  click: ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"],
  hover: ["pointermove"],
  keys: ["keydown", "keypress", "beforeinput", "keyup"],
};
// A guard that was never disarmed must not swallow the person's input.
const EXPIRY_MS = 5000;
const MAX_ROW_ELEMENTS = 200;

interface Guard {
  verdict: Verdict;
  clicked: boolean;
  decided: PromiseWithResolvers<Verdict>;
  listeners: AbortController;
}

let current: Guard | undefined;

/** Changes when a list reuses the element for another item. */
function wording(element: Element): string {
  const row = closest(element, (above) => above.matches("tr,li,[role=row],[role=listitem]")) ?? element;
  const small = row.getElementsByTagName("*").length <= MAX_ROW_ELEMENTS;
  return `${element.getAttribute("aria-label")}|${small ? row.textContent : ""}`;
}

/** With no `local`, the gesture is meant for a child frame, and none of it belongs here. */
export function arm(gesture: Gesture, local: number | null, point: Point | null): void {
  disarm();
  begin(local);
  const target = local === null ? undefined : elementOf(local);
  const worded = target && gesture === "click" ? wording(target) : undefined;
  const guard: Guard = {
    verdict: "unseen",
    clicked: false,
    decided: Promise.withResolvers(),
    listeners: new AbortController(),
  };
  const isOnTarget = (): boolean => {
    const hit = point ? elementAt(point) : focusedElement();
    if (!target || !hit) return false;
    if (!point) return holds(target, hit) || holds(hit, target);
    return reaches(hit, target) && (worded === undefined || worded === wording(target));
  };
  const judge = (event: Event): void => {
    if (!event.isTrusted) return;
    if (guard.verdict === "unseen") {
      guard.verdict = isOnTarget() ? "reached" : "withheld";
      guard.decided.resolve(guard.verdict);
    }
    if (guard.verdict === "withheld") {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.type === "click" && target && point && event.target instanceof Element) {
      // From here, an event inside a shadow root shows only its host.
      const hit = shadowRootOf(event.target) ? elementAt(point) : event.target;
      guard.clicked ||= hit !== null && reaches(hit, target);
    }
  };
  const signal = AbortSignal.any([guard.listeners.signal, AbortSignal.timeout(EXPIRY_MS)]);
  for (const type of EVENTS[gesture]) addEventListener(type, judge, { capture: true, signal });
  current = guard;
}

/** Resolves as the first event arrives, and so before a navigation or a dialog can cut the answer off. */
export function verdict(): Promise<Verdict> {
  return current?.decided.promise ?? Promise.resolve("unseen");
}

export function disarm(): { verdict: Verdict; clicked: boolean } {
  current?.listeners.abort();
  current?.decided.resolve("unseen");
  return { verdict: current?.verdict ?? "unseen", clicked: current?.clicked ?? false };
}
