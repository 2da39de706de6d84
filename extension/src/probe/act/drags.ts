// What a drag needs to know of the page: where to take hold, whether a drop was taken, and when all is still.

import type { Dropped } from "../../generated/core";
import { idOf, knownRoots } from "../capture";
import { closest, elementOf, holds } from "./elements";
import { nextFrame } from "./settle";
import { isShown } from "./surfaces";

const MAX_MOTION_MS = 3000;
const STILL_FRAMES = 3;
const MAX_SEARCHED = 300;
const HANDLE_CLASS = /(drag|sort|move)[-_]*handle|(^|\s)(handle|grip)(\s|$)/i;

function invitesDrag(element: Element): boolean {
  return (
    element.getAttribute("draggable") === "true" ||
    /^(grab|move|all-scroll)$/.test(getComputedStyle(element).cursor) ||
    HANDLE_CLASS.test(element.getAttribute("class") ?? "")
  );
}

/** The one handle in an element or its row, unless the element can be taken hold of itself. */
export function handleOf(local: number): number | null {
  const element = elementOf(local);
  if (!element || invitesDrag(element)) return null;
  const row = closest(element, (above) => above.matches("tr,li,[role=row],[role=listitem]"));
  for (const outer of row ? [element, row] : [element]) {
    const inside = [...outer.querySelectorAll("*")];
    const inviting =
      inside.length > MAX_SEARCHED ? [] : inside.filter((it) => invitesDrag(it) && isShown(it));
    const [handle] = inviting;
    if (handle && inviting.every((it) => holds(handle, it))) return idOf(handle);
  }
  return null;
}

let lastDrop: Dropped = "none";
let dragged: Node | null = null;
/** Many pages accept drags everywhere, only to keep a stray file from opening. */
let isInvited = true;
let homeWatch: MutationObserver | undefined;

function noteStart(event: DragEvent): void {
  dragged = event.target instanceof Node ? event.target : null;
}

function noteOver({ eventPhase, defaultPrevented }: DragEvent): void {
  isInvited = eventPhase === Event.CAPTURING_PHASE || defaultPrevented;
}

function noteDrop({ isTrusted, dataTransfer }: DragEvent): void {
  if (!isTrusted) return;
  lastDrop = dataTransfer?.effectAllowed === "move" || !isInvited ? "move" : "copy";
  // An element that leaves its place was meant to move, even if it is put back.
  homeWatch ??= new MutationObserver((records) => {
    if (records.some(({ removedNodes }) => [...removedNodes].some((it) => it === dragged))) lastDrop = "move";
  });
  if (dragged?.parentNode) homeWatch.observe(dragged.parentNode, { childList: true });
}

/** The HTML5 drop in this frame since the last call. */
export function takeDrop(): Dropped {
  addEventListener("dragstart", noteStart, { capture: true });
  addEventListener("dragover", noteOver, { capture: true });
  document.documentElement.addEventListener("dragover", noteOver);
  addEventListener("drop", noteDrop, { capture: true });
  homeWatch?.disconnect();
  dragged = null;
  const drop = lastDrop;
  lastDrop = "none";
  return drop;
}

function endsSoon({ playState, effect, currentTime }: Animation): boolean {
  const left = Number(effect?.getComputedTiming().endTime) - Number(currentTime);
  return playState === "running" && left <= MAX_MOTION_MS;
}

/** Waits until nothing glides, by a style or by script. Says whether the elements came to rest. */
export async function motionEnd(locals: number[]): Promise<boolean> {
  const deadline = performance.now() + MAX_MOTION_MS;
  const places = (): string =>
    JSON.stringify(locals.map((local) => elementOf(local)?.getBoundingClientRect()));
  let [last, stillFrames] = [places(), 0];
  while (performance.now() < deadline) {
    await nextFrame();
    const now = places();
    stillFrames = now === last ? stillFrames + 1 : 0;
    last = now;
    if (stillFrames >= STILL_FRAMES && !knownRoots().some((root) => root.getAnimations().some(endsSoon)))
      break;
  }
  return stillFrames >= STILL_FRAMES;
}
