// Lists that a page draws itself, and the hidden controls in which they keep their choice.

import { holds, lineage } from "./elements";
import { isShown } from "./surfaces";

export const OPENERS = "[role=combobox],[role=listbox],[aria-haspopup]";
export const MAX_LEVELS = 6;
const SPECK_PX = 4;

export function hasClass(element: Element, words: RegExp): boolean {
  return words.test(element.getAttribute("class") ?? "");
}

/** A list that is only transparent lies over its drawing, and opens as any native one does. */
export function standInOf(list: Element): Element | undefined {
  const { width, height } = list.getBoundingClientRect();
  if (
    !list.hasAttribute("hidden") &&
    isShown(list) &&
    Math.min(width, height) > SPECK_PX &&
    getComputedStyle(list).clip === "auto"
  )
    return undefined;
  const box = [...lineage(list)].slice(1, 3).find((above) => above.matches("[role=combobox]"));
  if (box) return box;
  const next = list.nextElementSibling;
  const isDrawn = (it: Element): boolean => it.matches(OPENERS) || hasClass(it, /select|chosen/i);
  if (next && !next.matches("select") && isShown(next) && (isDrawn(next) || next.querySelector(OPENERS)))
    return next;
  const isWrapper = (it: Element): boolean =>
    (isDrawn(it) || hasClass(it, /dropdown/i)) && it.querySelectorAll("select").length === 1 && isShown(it);
  return [...lineage(list)].slice(1, 3).find(isWrapper);
}

export function backingOf(drawn: Element): Element | undefined {
  for (const above of [...lineage(drawn)].slice(0, MAX_LEVELS)) {
    for (const list of [above.previousElementSibling, above.querySelector("select")]) {
      const standIn = list instanceof HTMLSelectElement && standInOf(list);
      if (standIn && holds(standIn, drawn)) return list;
    }
  }
  return undefined;
}

export function keepsChoiceHidden(part: Element): boolean {
  const isSuch = (box: Element): boolean =>
    hasClass(box, /dropdown|select/i) && box.matches(":has(> input[type=hidden]):has([data-value])");
  return [...lineage(part)].slice(0, 2).some(isSuch) || backingOf(part) !== undefined;
}
