// `document.open` removes every listener of its window, as when an editor writes its frame.

const kept: [string, (event: Event) => void][] = [];

/** Listens on the window, in the capture phase, for as long as the window lasts. */
export function listen<E extends Event>(type: string, listener: (event: E) => void): void {
  kept.push([type, listener as (event: Event) => void]);
  addEventListener(type, listener as (event: Event) => void, true);
}

export function outlastRewrites(): void {
  for (const name of ["open", "write", "writeln"]) {
    wrap(Document.prototype, name, (proceed) => {
      const result = proceed();
      for (const [type, listener] of kept) addEventListener(type, listener, true);
      return result;
    });
  }
}

/** Puts `around` in the place of a method, if this browser has it. The page still sees a native function. */
export function wrap(
  owner: unknown,
  name: string,
  around: (proceed: () => unknown, args: unknown[], self: unknown) => unknown,
): void {
  const method: unknown = owner && Reflect.get(owner, name);
  if (typeof method !== "function") return;
  const apply = (_: unknown, self: unknown, args: unknown[]): unknown =>
    around(() => Reflect.apply(method, self, args), args, self);
  Reflect.set(owner as object, name, new Proxy(method, { apply }));
}

/** Of an interface that may be missing, as many are outside a secure context. */
export function prototypeOf(name: string): unknown {
  return Reflect.get(globalThis, name)?.prototype;
}
