// The words in and beside an element, which change when a list reuses it for another item.

import { lineage } from "./elements";

const MAX_ROW_ELEMENTS = 200;
const MAX_LEVELS = 8;
const MAX_CHARS = 2000;
/** Clocks and prices, which move on while the item stays. */
const READINGS = /\d+([.:,]\d+)+/g;

const aimedAt = new WeakMap<Element, string>();

function rowOf(element: Element): Element {
  const isRow = (above: Element): boolean =>
    above.matches("tr,li,[role=row],[role=listitem]") ||
    (above.textContent.length > element.textContent.length &&
      [above.previousElementSibling, above.nextElementSibling].some(
        (other) => other?.localName === above.localName && other.className === above.className,
      ));
  for (const above of [...lineage(element)].slice(0, MAX_LEVELS)) {
    if (above.getElementsByTagName("*").item(MAX_ROW_ELEMENTS)) break;
    if (isRow(above)) return above;
  }
  return element;
}

function wording(element: Element): string {
  const row = rowOf(element);
  const text = row.getElementsByTagName("*").item(MAX_ROW_ELEMENTS) ? "" : row.textContent;
  return `${element.getAttribute("aria-label")}|${text.slice(0, MAX_CHARS).replace(READINGS, "")}`;
}

export function rememberWording(element: Element): void {
  aimedAt.set(element, wording(element));
}

export function keepsWording(element: Element): boolean {
  return !aimedAt.has(element) || aimedAt.get(element) === wording(element);
}

export function forgetWording(element: Element): void {
  aimedAt.delete(element);
}
