// The page's side of waiting for saves: see `ext-core/src/engine/saves/`.

import { WAIT_MS, watchDebounces } from "./debounces";
import type { Agent, Command } from "./messages";

const READERS = ["arrayBuffer", "blob", "bytes", "clone", "formData", "json", "text", "body"];

interface NavigateEvent extends Event {
  destination: { url: string; sameDocument: boolean };
  navigationType: string;
  downloadRequest: string | null;
  formData: FormData | null;
  sourceElement?: Element | null;
}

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

function repeat({ destination: { url }, navigationType, sourceElement }: NavigateEvent): void {
  if (navigationType === "reload") location.reload();
  else if (sourceElement instanceof HTMLAnchorElement) {
    const { rel, referrerPolicy } = sourceElement;
    Object.assign(document.createElement("a"), { href: url, target: "_self", rel, referrerPolicy }).click();
  } else if (navigationType === "replace") location.replace(url);
  else location.assign(url);
}

/** Returns what obeys the core's commands. */
export function watchSaves(agent: Agent): (command: Command) => void {
  const debounces = watchDebounces(agent);
  watchReading(agent);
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
  const navigation: EventTarget | undefined = Reflect.get(window, "navigation");
  navigation?.addEventListener("navigate", (given) => {
    const event = given as NavigateEvent;
    const { destination, downloadRequest, formData, navigationType } = event;
    const leaves = !destination.sameDocument && downloadRequest === null && /^https?:/.test(destination.url);
    // A posted form could not be sent again.
    if (!leaves || formData || navigationType === "traverse" || !event.cancelable || isRepeating) return;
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
