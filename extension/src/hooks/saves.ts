// The page's side of waiting for saves: see `tab::saves`.

import { WAIT_MS, watchDebounces } from "./debounces";
import { wrap } from "./listening";
import type { Agent, Command } from "./messages";
import { type NavigateEvent, onNavigate, repeat } from "./navigations";

const WORKER_DEBOUNCE_MS = 3200;
const READERS = ["arrayBuffer", "blob", "bytes", "clone", "formData", "json", "text", "body"];

/** Chromium never ends a `no-store` request whose body is not read, so the core must know which are. */
function watchReading(agent: Agent): void {
  const apply = (read: () => unknown, self: unknown, args: unknown[]): unknown => {
    const result = Reflect.apply(read, self, args);
    if (self instanceof Response && self.headers.get("cache-control")?.toLowerCase().includes("no-store"))
      agent.report({ kind: "reads", url: self.url });
    return result;
  };
  for (const name of READERS) {
    const property = Object.getOwnPropertyDescriptor(Response.prototype, name);
    const part = property?.get ? "get" : "value";
    if (property)
      Object.defineProperty(Response.prototype, name, { [part]: new Proxy(property[part], { apply }) });
  }
}

/** A debounce may wait where no timer of the page's shows it. A timer of the same length then stands for it. */
function shadowOtherDelays(isInWake: () => boolean): void {
  const shadow = (ms: number): number => setTimeout(() => performance.now(), ms);
  wrap(Reflect.get(window, "scheduler"), "postTask", (proceed, [, options]) => {
    const { delay, signal } = (options ?? {}) as { delay?: number; signal?: AbortSignal };
    const timer = delay && isInWake() ? shadow(delay) : undefined;
    if (timer) signal?.addEventListener("abort", () => clearTimeout(timer));
    return proceed();
  });
  let forWorkers: number | undefined;
  wrap(Worker.prototype, "postMessage", (proceed) => {
    if (window.event?.type === "input" && isInWake()) {
      clearTimeout(forWorkers);
      forWorkers = shadow(WORKER_DEBOUNCE_MS);
    }
    return proceed();
  });
}

/** Returns what obeys the core's commands. */
export function watchSaves(agent: Agent): (command: Command) => void {
  const debounces = watchDebounces(agent);
  watchReading(agent);
  shadowOtherDelays(debounces.isInWake);
  let hasEarlierRequests = false;
  let held: NavigateEvent | undefined;
  let isRepeating = false;

  function goOn(): void {
    const event = held;
    [held, hasEarlierRequests, isRepeating] = [undefined, false, true];
    if (event) repeat(event);
    isRepeating = false;
  }

  // A step that makes the page leave must not cut off the save of an earlier one.
  onNavigate((event) => {
    const { destination, downloadRequest, navigationType } = event;
    const leaves = !destination.sameDocument && downloadRequest === null && /^https?:/.test(destination.url);
    if (!leaves || navigationType === "traverse" || !event.cancelable || isRepeating) return;
    if (!debounces.isInWake() || !(hasEarlierRequests || debounces.hasEarlierSteps())) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    held = event;
    debounces.publish();
    agent.report({ kind: "holdsNavigation" });
    // The core may have gone by then.
    AbortSignal.timeout(2 * WAIT_MS).onabort = () => held === event && goOn();
  });

  return (command) => {
    if (command.kind === "begin") debounces.beginStep();
    if (command.kind === "timers") debounces.endStep();
    if (command.kind === "follow") debounces.follow(command.ms);
    if (command.kind === "debounces") debounces.publish();
    if (command.kind === "earlierRequests") hasEarlierRequests = command.exist;
    if (command.kind === "goOn") goOn();
  };
}
