// Notes the short timers that a step starts, such as a search box's debounce.

import { Callback } from "./callbacks";

const MAX_DELAY_MS = 450;
/** A field may check what was entered this much later, and take it away. */
const MAX_REACTION_MS = 2000;
const EDITING = ["focus", "focusin", "input", "keyup", "change", "blur", "focusout"];

interface Timers {
  begin(): void;
  /** How long until the last of them is due. With `ends`, no more are noted. */
  leftMs(ends: boolean): number;
  /** How long until the last of the longer timers that an edit's events started is due. */
  reactionMs(): number;
}

function msUntilLast(due: Map<unknown, number> | undefined): number {
  let last = 0;
  for (const time of due?.values() ?? []) last = Math.max(last, time);
  return Math.max(0, last - performance.now());
}

export function watchTimers(): Timers {
  let due: Map<unknown, number> | undefined;
  const reactions = new Map<unknown, number>();
  window.setTimeout = new Proxy(window.setTimeout, {
    apply(start, self, args) {
      const id: unknown = Reflect.apply(start, self, args);
      const delay: unknown = args[1];
      if (!due || typeof delay !== "number") return id;
      const isReaction = delay <= MAX_REACTION_MS && EDITING.includes(window.event?.type ?? "");
      if (delay <= MAX_DELAY_MS) due.set(id, performance.now() + delay);
      else if (isReaction && !new Callback(args[0]).isCosmetic())
        reactions.set(id, performance.now() + delay);
      return id;
    },
  });
  window.clearTimeout = new Proxy(window.clearTimeout, {
    apply(clear, self, args) {
      due?.delete(args[0]);
      reactions.delete(args[0]);
      return Reflect.apply(clear, self, args);
    },
  });
  return {
    // A step begins anew with each input, and the timer that its focus started still counts.
    begin() {
      due ??= new Map();
      if (msUntilLast(reactions) === 0) reactions.clear();
    },
    leftMs(ends) {
      const left = msUntilLast(due);
      if (ends) due = undefined;
      return left;
    },
    reactionMs: () => msUntilLast(reactions),
  };
}
