// The last check on input. The page can change between the hit test and the event, so the first
// event is judged as it arrives, and the whole gesture is withheld if it would reach something else.

import type { Arrival, Gesture, Verdict } from "../../generated/core";
import { shadowRootOf } from "../capture";
import { isWithinReach } from "./aim";
import { elementAt, elementOf, focusedElement, holds } from "./elements";
import { isIntercepted } from "./inner-controls";
import { begin } from "./settle";
import { reaches } from "./surfaces";
import { forgetWording, keepsWording } from "./wording";

const PRESSES = ["pointerdown", "mousedown"];
const CLICKS = [...PRESSES, "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];
const EVENTS: Record<Gesture, string[]> = {
  click: CLICKS,
  release: CLICKS,
  hover: ["pointermove"],
  keys: ["keydown", "keypress", "beforeinput", "input", "keyup"],
};
// A guard that was never disarmed must not swallow the person's input.
const EXPIRY_MS = 5000;

interface Guard {
  delivery: Arrival;
  decided: PromiseWithResolvers<Verdict>;
  listeners: AbortController;
  /** The input is sure to give this frame user activation if it arrives. */
  activates: boolean;
  hovered?: Element;
}

let current: Guard | undefined;
let upcoming: PromiseWithResolvers<Verdict> | undefined;

function unseen(): Arrival {
  return { verdict: "unseen", clicked: false, slipped: false };
}

function isOn(target: Element, event: Event): boolean {
  if (!(event instanceof MouseEvent)) {
    const focused = focusedElement();
    return focused !== null && (holds(target, focused) || holds(focused, target));
  }
  const hit = hitOf(event);
  return hit !== null && reaches(hit, target);
}

function hitOf(event: Event): Element | null {
  if (!(event instanceof MouseEvent && event.target instanceof Element)) return null;
  // From here, an event inside a shadow root shows only its host.
  return shadowRootOf(event.target) ? elementAt(event) : event.target;
}

function isAsAimed(target: Element, event: Event): boolean {
  return !isIntercepted(hitOf(event) ?? target, target) && keepsWording(target);
}

/** With no `local`, the gesture is meant for a child frame, and none of it belongs here. */
export function arm(gesture: Gesture, local: number | null): void {
  disarm();
  begin(local);
  const target = local === null ? undefined : elementOf(local);
  const delivery = unseen();
  const activates = gesture !== "hover" && target?.matches("iframe,frame,embed,object") === false;
  const guard: Guard = {
    delivery,
    decided: upcoming ?? Promise.withResolvers(),
    listeners: new AbortController(),
    activates,
    hovered: gesture === "hover" ? target : undefined,
  };
  upcoming = undefined;
  let isReleased = false;
  const judge = (event: Event): void => {
    if (!event.isTrusted) return;
    const { type } = event;
    if (delivery.verdict === "unseen") {
      const isRight = target && isOn(target, event) && (gesture !== "click" || isAsAimed(target, event));
      if (target) forgetWording(target);
      const lostItsPress = type === "pointerup" && !navigator.userActivation.isActive;
      delivery.verdict = isRight && !lostItsPress ? "reached" : "withheld";
      guard.decided.resolve(delivery.verdict);
    }
    if (type === "pointerup" && !isReleased && target && delivery.verdict === "reached") {
      isReleased = true;
      delivery.slipped = target.isConnected && !isOn(target, event) && isWithinReach(target);
    }
    if (delivery.verdict === "withheld" || delivery.slipped) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (gesture === "release" && !isReleased && PRESSES.includes(type)) {
      event.stopImmediatePropagation();
    } else if (type === "click" && target) {
      delivery.clicked ||= isOn(target, event);
    }
  };
  const signal = AbortSignal.any([guard.listeners.signal, AbortSignal.timeout(EXPIRY_MS)]);
  for (const type of EVENTS[gesture]) addEventListener(type, judge, { capture: true, signal });
  current = guard;
}

/**
 * Resolves as the next guard's first event arrives, and so before a navigation or a dialog can cut the answer off.
 * It is asked before `arm`, as input overtakes a question that is sent with it.
 */
export function verdict(): Promise<Verdict> {
  upcoming?.resolve("unseen");
  upcoming = Promise.withResolvers();
  return upcoming.promise;
}

export function disarm(): Arrival {
  current?.listeners.abort();
  current?.decided.resolve("unseen");
  const delivery = current?.delivery ?? unseen();
  // A page may stop the move before the guard hears of it.
  const isUnderPointer = current?.hovered?.matches(":hover");
  if (delivery.verdict === "unseen" && isUnderPointer) return { ...delivery, verdict: "reached" };
  // Chromium drops input for a new page until that has painted, so it is safe to send again.
  const isLost = delivery.verdict === "unseen" && current?.activates && !navigator.userActivation.isActive;
  return isLost ? { ...delivery, verdict: "withheld" } : delivery;
}
