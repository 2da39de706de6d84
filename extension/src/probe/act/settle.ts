// Waits for what a step set going in this frame: its mutations, short timers and transitions.

import { knownRoots, onMutation, recheck } from "../capture";
import { elementOf, holds, lineage } from "./elements";
import { tellHooks } from "./hooks";

// A frame that is out of sight gets no animation frames.
const FRAME_TIMEOUT_MS = 100;
const MAX_MUTATING_MS = 250;
const MAX_EFFECT_MS = 500;
const MAX_AFTER_KEY_MS = 200;
const NOISE_MEMORY_MS = 2000;
const MOVING_MEMORY_MS = 100;
const REVEALING =
  /^(opacity|visibility|display|transform|translate|scale|(max)?height|(max)?width|top|left)$/i;

/** When each node last changed on its own, as a clock or a spinner does. */
const noise = new WeakMap<Node, number>();
const restyled = new WeakMap<Node, number>();
let caused: Node[] = [];
let step: { target?: Element; startedAt: number; open: boolean } = { startedAt: 0, open: false };

onMutation((records) => {
  const now = performance.now();
  for (const { target, attributeName } of records) {
    if (attributeName === "style") restyled.set(target, now);
    const isNoise = !step.open || now - (noise.get(target) ?? -Infinity) < NOISE_MEMORY_MS;
    if (isNoise) noise.set(target, now);
    else if (caused.length < 1000) caused.push(target);
  }
});

function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Resolves once the page has run its next animation frame. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, FRAME_TIMEOUT_MS);
    requestAnimationFrame(() => {
      clearTimeout(timer);
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve();
      port2.postMessage(null);
    });
  });
}

export function mayBeMoving(element: Element): boolean {
  const since = performance.now() - MOVING_MEMORY_MS;
  return [...lineage(element)].some(
    (above) =>
      (restyled.get(above) ?? 0) > since ||
      above.getAnimations().some((animation) => animation.playState === "running" && reveals(animation)),
  );
}

function reveals({ effect }: Animation): boolean {
  if (!(effect instanceof KeyframeEffect)) return false;
  return effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => REVEALING.test(name)));
}

/** How long until the transitions that the step began are over. A ripple on its target does not count. */
function transitionsLeftMs(): number {
  let left = 0;
  for (const animation of knownRoots().flatMap((root) => root.getAnimations())) {
    const { effect, startTime, currentTime, playState } = animation;
    const element = effect instanceof KeyframeEffect ? effect.target : null;
    if (!element || playState !== "running" || Number(startTime ?? Infinity) < step.startedAt - 20) continue;
    if (step.target && holds(step.target, element)) continue;
    const remaining = Number(effect?.getComputedTiming().endTime) - Number(currentTime);
    if (remaining <= MAX_EFFECT_MS && reveals(animation)) left = Math.max(left, remaining);
  }
  return left;
}

/** From here on, changes are put down to the step. */
export function begin(local: number | null): void {
  step = { target: local === null ? undefined : elementOf(local), startedAt: performance.now(), open: true };
  tellHooks({ kind: "begin" });
}

/** Whether the step's input has changed nothing but the field, and set no timer going. */
export function isCalm(field: Element): boolean {
  return caused.every((node) => node === field) && tellHooks({ kind: "timersSoFar" }) === 0;
}

/** A mask moves its caret, and a code box the focus, a moment after a key. */
export async function afterKey(): Promise<void> {
  await sleep(Math.min(tellHooks({ kind: "timersSoFar" }), MAX_AFTER_KEY_MS));
}

/** Resolves to whether the frame is still changing. */
export async function settle(): Promise<boolean> {
  step.open = true;
  caused = [];
  await nextFrame();
  const pause = Math.min(Math.max(tellHooks({ kind: "timers" }), transitionsLeftMs()), MAX_EFFECT_MS);
  if (pause > 0) {
    await sleep(pause);
    caused = [];
    await nextFrame();
  }
  const deadline = performance.now() + MAX_MUTATING_MS;
  while (caused.length > 0 && performance.now() < deadline) {
    caused = [];
    await nextFrame();
  }
  for (const node of caused) noise.set(node, performance.now());
  step.open = false;
  recheck(step.target?.isConnected ? step.target : undefined);
  return caused.length > 0;
}
