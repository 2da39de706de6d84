// Tells the core which of the page's timers the agent's input set off, as one of them may be an autosave,
// and when a timer of the page's own routine runs, as what that sends is no save.

import { Callback } from "./callbacks";
import type { Agent } from "./messages";

/** A shorter one is over before the step is. */
const MIN_DELAY_MS = 50;
const MAX_DELAY_MS = 5000;
/** For a timer that is very likely a save. */
const MAX_SAVING_DELAY_MS = 60_000;
/** How long after a cause a new timer is put down to it. */
const WAKE_MS = 250;
/** A timer that keeps coming round is followed for this long after the input. */
const REPEATING_MS = 3000;
/** As `WAIT_MS` in `wire::times::saves`. */
export const WAIT_MS = 10_000;
const PUBLISHING_MS = 30;
const MAX_KINDS = 200;
const MAX_PUBLISHED = 20;
const EDITS = ["input", "change"];
const INPUTS = [...EDITS, "keydown", "keyup", "pointerdown", "click", "drop", "focusout"];

interface Timer {
  handler: unknown;
  delay: number;
  repeats: boolean;
  setAt: number;
  dueAt: number;
  /** The type of the input event whose handler set it. */
  event?: string;
  /** A timer of the page's routine set it. */
  isRoutine: boolean;
  /** Somebody, perhaps the person, had just used the page. */
  followsInput: boolean;
  /** The number of the step that set it off. */
  step?: number;
  companions: number[];
}

export interface Debounces {
  beginStep(): void;
  endStep(): void;
  /** Something that the agent caused has ended, and may have set timers in the last `ms`. */
  follow(ms: number): void;
  publish(): void;
  /** Whether what the page does now is the agent's doing. */
  isInWake(): boolean;
  hasEarlierSteps(): boolean;
}

export function watchDebounces(agent: Agent): Debounces {
  const native = { setTimeout, setInterval, clearTimeout };
  const [later, cancel] = [native.setTimeout.bind(window), native.clearTimeout.bind(window)];
  const now = performance.now.bind(performance);
  const timers = new Map<unknown, Timer>();
  const caused = new Set<Timer>();
  /** By kind of timer: how often it has run on its own, and whether it has since the last input. */
  const routineRuns = new Map<string, number>();
  const ranInStep = new Set<string>();
  let [step, isStepOpen, hasEdited] = [0, false, false];
  let [causedAt, stepEndedAt, inputAt] = [-Infinity, -Infinity, -Infinity];
  let running: { timer: Timer; isCaused: boolean; isTold: boolean } | undefined;
  let publishing: number | undefined;

  const isInStep = (): boolean => isStepOpen && agent.isActing();
  const isInWake = (): boolean => running?.isCaused ?? (isInStep() || now() - causedAt < WAKE_MS);
  const kindOf = (timer: Timer): string => `${timer.delay} ${new Callback(timer.handler).source}`;
  const mayRepeat = (timer: Timer): boolean => isInStep() || timer.dueAt - stepEndedAt < REPEATING_MS;

  function publish(): void {
    if (publishing === undefined) return;
    cancel(publishing);
    publishing = undefined;
    const dueMs = [...caused].slice(-MAX_PUBLISHED).map(({ dueAt }) => Math.max(0, dueAt - now()));
    agent.report({ kind: "debounces", dueMs });
  }

  function setCaused(timer: Timer, isCaused: boolean): void {
    if (isCaused) caused.add(Object.assign(timer, { step }));
    if (isCaused || caused.delete(timer)) publishing ??= later(publish, PUBLISHING_MS);
  }

  function maySave(timer: Timer): boolean {
    const callback = new Callback(timer.handler);
    if (timer.isRoutine || callback.isCosmetic()) return false;
    if (timer.delay > MAX_DELAY_MS && !EDITS.includes(timer.event ?? "") && !callback.speaksOfSaving())
      return false;
    if (timer.event) return true;
    // An effect that saves a field also runs once as the page starts.
    const isPoll = (routineRuns.get(kindOf(timer)) ?? 0) >= (hasEdited ? 2 : 1);
    return !isPoll && (!ranInStep.has(kindOf(timer)) || mayRepeat(timer));
  }

  /** An edit may also be saved by a timer that was running before it. */
  function adoptStandingTimers(): void {
    for (const timer of timers.values()) {
      if (timer.delay > WAIT_MS || caused.has(timer)) continue;
      const callback = new Callback(timer.handler);
      if (callback.armsItself() || (callback.speaksOfSaving() && !callback.isCosmetic()))
        setCaused(timer, true);
    }
  }

  function enter(id: unknown, timer: Timer): void {
    leave();
    const isCaused = caused.has(timer);
    running = { timer, isCaused, isTold: isCaused || now() - causedAt < WAIT_MS || isInStep() };
    if (running.isTold) agent.report({ kind: "timerRuns", isCaused });
    if (timer.repeats) timer.dueAt = now() + timer.delay;
    else timers.delete(id);
    if (routineRuns.size + ranInStep.size > MAX_KINDS) for (const it of [routineRuns, ranInStep]) it.clear();
    if (isCaused) {
      ranInStep.add(kindOf(timer));
      setCaused(timer, timer.repeats && mayRepeat(timer) && new Callback(timer.handler).speaksOfSaving());
    } else if (!timer.repeats && !timer.followsInput) {
      routineRuns.set(kindOf(timer), (routineRuns.get(kindOf(timer)) ?? 0) + 1);
    }
  }

  function leave(): void {
    if (running?.isCaused) causedAt = now();
    else if (running?.isTold) agent.report({ kind: "timerRan" });
    running = undefined;
    publish();
  }

  // The callback is not wrapped, which would show in the page's stacks and traces. Timers of one delay run
  // in the order in which they were set, so a companion on each side marks its run.
  for (const name of ["setTimeout", "setInterval"] as const) {
    const companion = (run: () => void, delay: number): number =>
      Reflect.apply(native[name], window, [run, delay]);
    const apply = (start: (...args: never[]) => unknown, self: unknown, args: unknown[]): unknown => {
      const [handler, given] = args;
      const delay = typeof given === "number" || typeof given === "string" ? Number(given) : 0;
      if (!(delay >= MIN_DELAY_MS && delay <= MAX_SAVING_DELAY_MS)) return Reflect.apply(start, self, args);
      const type = window.event?.type ?? "";
      const timer: Timer = {
        handler,
        delay,
        repeats: name === "setInterval",
        setAt: now(),
        dueAt: now() + delay,
        event: INPUTS.includes(type) ? type : undefined,
        isRoutine: running?.isCaused === false,
        followsInput: now() - inputAt < 4 * WAKE_MS,
        companions: [companion(() => enter(id, timer), delay)],
      };
      let id: unknown;
      try {
        id = Reflect.apply(start, self, args);
      } finally {
        if (id === undefined) timer.companions.forEach(cancel);
      }
      timer.companions.push(companion(leave, delay));
      timers.set(id, timer);
      if (isInWake() && maySave(timer)) setCaused(timer, true);
      return id;
    };
    Reflect.set(window, name, new Proxy(window[name], { apply }));
  }
  for (const name of ["clearTimeout", "clearInterval"] as const) {
    window[name] = new Proxy(window[name], {
      apply(clear, self, args) {
        const timer = timers.get(args[0]);
        if (timer) {
          timers.delete(args[0]);
          timer.companions.forEach(cancel);
          setCaused(timer, false);
          if (running?.timer === timer) later(leave);
        }
        return Reflect.apply(clear, self, args);
      },
    });
  }

  function noteInput({ type, isTrusted }: Event): void {
    inputAt = now();
    // Input is a task of its own, which may come between a timer and its companion.
    if (isTrusted && running?.isCaused === false) leave();
    hasEdited ||= EDITS.includes(type) && isInStep();
  }
  for (const type of INPUTS) addEventListener(type, noteInput, { capture: true, passive: true });

  return {
    beginStep() {
      if (!isInStep()) [step, hasEdited] = [step + 1, false];
      isStepOpen = true;
      ranInStep.clear();
    },
    endStep() {
      if (!isStepOpen) return;
      isStepOpen = false;
      causedAt = stepEndedAt = now();
      if (hasEdited) adoptStandingTimers();
      publish();
    },
    follow(ms) {
      causedAt = now();
      for (const timer of timers.values())
        if (causedAt - timer.setAt < ms + WAKE_MS && !caused.has(timer) && maySave(timer))
          setCaused(timer, true);
      publish();
    },
    publish,
    isInWake,
    hasEarlierSteps: () => [...caused].some((it) => it.step !== step && it.dueAt - now() < WAIT_MS),
  };
}
