// Notes the elements that listen for clicks. Chromium's own search for them blocks a large page.

import { listen, wrap } from "./listening";
import { CLICKABLE_EVENT, KNOWS_CLICKS_EVENT, MAX_SHOWN } from "./messages";

const CLICKS = new Set<unknown>(["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"]);

/** Returns a function that shows some new ones to the probe, and says how many. */
export function watchClickListeners(): () => number {
  // In a document that had begun before this script, the core asks Chromium.
  if (document.documentElement !== null) return () => 0;
  listen(KNOWS_CLICKS_EVENT, (event) => event.preventDefault());

  const { dispatchEvent } = EventTarget.prototype;
  const unshown = new Set<WeakRef<Element>>();
  const held = new WeakMap<object, [type: unknown, listener: unknown][]>();
  const others = (element: object, type: unknown, listener: unknown): [unknown, unknown][] =>
    held.get(element)?.filter((it) => it[0] !== type || it[1] !== listener) ?? [];

  function note(element: unknown, type: unknown, listener: unknown, isOn: boolean): void {
    if (!(element instanceof Element) || !(isOn || held.has(element))) return;
    if (!held.has(element)) unshown.add(new WeakRef(element));
    held.set(
      element,
      isOn ? [...others(element, type, listener), [type, listener]] : others(element, type, listener),
    );
  }

  for (const [name, adds] of [
    ["addEventListener", true],
    ["removeEventListener", false],
  ] as const) {
    wrap(EventTarget.prototype, name, (proceed, [type, listener], self) => {
      if (listener && CLICKS.has(type)) note(self, type, listener, adds);
      return proceed();
    });
  }
  for (const owner of [HTMLElement.prototype, SVGElement.prototype]) {
    for (const type of CLICKS) {
      const property = Object.getOwnPropertyDescriptor(owner, `on${type}`) ?? {};
      wrap(property, "set", (proceed, [handler], self) => {
        note(self, type, property, typeof handler === "function");
        return proceed();
      });
      Object.defineProperty(owner, `on${type}`, property);
    }
  }

  return () => {
    let shown = 0;
    for (const reference of unshown) {
      const element = reference.deref();
      if (element && held.get(element)?.length === 0) held.delete(element);
      // The probe cancels the event, once it watches the element's root.
      const isHeard = (): boolean =>
        element?.isConnected === true &&
        !dispatchEvent.call(element, new Event(CLICKABLE_EVENT, { cancelable: true }));
      if (!element || !held.has(element) || isHeard()) {
        unshown.delete(reference);
        if (++shown === MAX_SHOWN) break;
      }
    }
    return shown;
  };
}
