// What inside a row, a card or a tab would take a click for itself.

import { flatParent, listensForClicks } from "../capture";
import { holds, isControl, lineage } from "./elements";

export interface Inner {
  element: Element;
  /** Otherwise it only looks like a control, as an icon does that a listener further up may serve. */
  isSure: boolean;
}

const WIDGETS =
  "label,[contenteditable=true],[contenteditable=''],[role=menuitemcheckbox],[role=menuitemradio]," +
  "[role=combobox],[role=slider],[role=spinbutton],[role=textbox],[role=searchbox]";
const CELLS = "td,th,[role=cell],[role=gridcell],[role=rowheader]";
const LOOKALIKES = "svg,img,i,a,[title],[aria-label],[tabindex],[data-action],[data-toggle],[data-bs-toggle]";
const LOOKALIKE_CLASS = /btn|button|icon|action|remove|delete|close|clear|trash/i;

/** The control, if any, on which each aimed click was found to land. */
const accepted = new WeakMap<Element, Element | null>();

function textOf(element: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: hidden words must not count
  return ((element as HTMLElement).innerText ?? element.textContent).replace(/\s+/g, " ").trim();
}

function hasOwnPointer(element: Element): boolean {
  const points = (it: Element | null): boolean => it !== null && getComputedStyle(it).cursor === "pointer";
  return points(element) && !points(flatParent(element));
}

/** It says all that `outer` says, so a click on it is a click on that. */
function isFaceOf(inner: Element, outer: Element): boolean {
  const text = textOf(inner);
  return text !== "" && text === textOf(outer);
}

export function innerControl(hit: Element, outer: Element): Inner | undefined {
  if (hit === outer || !holds(outer, hit)) return undefined;
  let lookalike: Inner | undefined;
  for (const element of lineage(hit)) {
    if (element === outer) break;
    if (isControl(element)) return { element, isSure: true };
    const acts = element.matches(WIDGETS) || listensForClicks(element) || hasOwnPointer(element);
    const seems = element.matches(LOOKALIKES) || LOOKALIKE_CLASS.test(element.getAttribute("class") ?? "");
    if (!(acts || seems) || isFaceOf(element, outer)) continue;
    // A cell is a part of its row, whoever listens to it.
    if (acts && !element.matches(CELLS)) return { element, isSure: true };
    lookalike ??= { element, isSure: false };
  }
  return lookalike;
}

/** Whether a click on `outer` may go to `inner`, which takes every point of it. */
export function standsFor(inner: Element, outer: Element): boolean {
  const isStretchedLink = inner.matches("a[href]");
  const isPartOfControl = isControl(outer) && !isControl(inner);
  return isStretchedLink || isPartOfControl || inner.matches(WIDGETS) || textOf(inner) === textOf(outer);
}

export function acceptHit(hit: Element, outer: Element): void {
  const inner = innerControl(hit, outer);
  accepted.set(outer, inner?.isSure ? inner.element : null);
}

/** A row's tools often appear under the pointer as it arrives. Each aim is judged once. */
export function isIntercepted(hit: Element, outer: Element): boolean {
  const expected = accepted.get(outer);
  accepted.delete(outer);
  const inner = expected === null ? innerControl(hit, outer) : undefined;
  return inner?.isSure === true;
}
