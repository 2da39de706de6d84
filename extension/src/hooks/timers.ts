// Notes the short timers that a step starts, such as a search box's debounce.

const MAX_DELAY_MS = 450;

interface Timers {
  begin(): void;
  /** Stops noting timers, and says how long until the last of them is due. */
  leftMs(): number;
}

export function watchTimers(): Timers {
  let due: Map<unknown, number> | undefined;
  window.setTimeout = new Proxy(window.setTimeout, {
    apply(start, self, args) {
      const id: unknown = Reflect.apply(start, self, args);
      const delay: unknown = args[1];
      if (typeof delay === "number" && delay <= MAX_DELAY_MS) due?.set(id, performance.now() + delay);
      return id;
    },
  });
  window.clearTimeout = new Proxy(window.clearTimeout, {
    apply(clear, self, args) {
      due?.delete(args[0]);
      return Reflect.apply(clear, self, args);
    },
  });
  return {
    begin() {
      due = new Map();
    },
    leftMs() {
      let last = 0;
      for (const time of due?.values() ?? []) last = Math.max(last, time);
      due = undefined;
      return Math.max(0, last - performance.now());
    },
  };
}
