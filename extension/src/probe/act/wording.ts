// The words in and beside an element, which change when a list reuses it for another item.

import { lineage } from "./elements";

const MAX_ROW_ELEMENTS = 200;
const MAX_LEVELS = 8;
const MAX_CHARS = 200;
/** Clocks and prices, which move on while the item stays. */
const READINGS = /\d+([.:,]\d+)+/g;

const aimedAt = new WeakMap<Element, string[]>();

export function rowOf(element: Element): Element {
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

function wording(element: Element): string[] {
  const row = rowOf(element);
  const pieces = [element.getAttribute("aria-label") ?? ""];
  if (row.getElementsByTagName("*").item(MAX_ROW_ELEMENTS)) return pieces;
  const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) pieces.push(texts.currentNode.textContent ?? "");
  return pieces.map((piece) => piece.slice(0, MAX_CHARS).replace(READINGS, "").trim());
}

export function rememberWording(element: Element): void {
  aimedAt.set(element, wording(element));
}

/** It may gain words, as when a tooltip or a row's tools come with the pointer. */
export function keepsWording(element: Element): boolean {
  const now = new Set(["", ...wording(element)]);
  return (aimedAt.get(element) ?? []).every((piece) => now.has(piece));
}

export function forgetWording(element: Element): void {
  aimedAt.delete(element);
}
