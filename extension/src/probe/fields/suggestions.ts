// Whether a field has a list of suggestions open, which would close if it lost the focus.

import { closest, elementOf, holds } from "../act/elements";
import { isShown } from "../act/surfaces";
import { knownRoots } from "../capture";
import { codeEditorOf } from "./code-editors";
import { isStartOfRange } from "./hints";
import { currentField, elementBelow } from "./trace";

const ITEMS = "[role=option],[role=menuitem]";
const NOT_SUGGESTIONS =
  "[role=alert],[role=tooltip],[class*=calendar i],[class*=date i],[class*=time-p i],[class*=error i]";
const MAX_GAP_PX = 48;

function popupOf(element: Element, field: Element): Element | undefined {
  const popup = closest(element, (above) => /absolute|fixed/.test(getComputedStyle(above).position));
  return popup && !holds(popup, field) ? popup : undefined;
}

function isNear(list: Element, field: Element): boolean {
  const [one, other] = [list.getBoundingClientRect(), field.getBoundingClientRect()];
  const gap = Math.max(
    one.top - other.bottom,
    other.top - one.bottom,
    one.left - other.right,
    other.left - one.right,
  );
  return gap <= MAX_GAP_PX;
}

/** `before` is what lay below the field before the edit. */
export function hasSuggestions(input: Element, before: Element | null): boolean {
  const field = codeEditorOf(input) ?? input;
  const isExpanded = input
    .closest("[aria-expanded]")
    ?.matches("[aria-expanded=true]:is(input,textarea,[role=combobox],[role=textbox])");
  const isOpen = (list: Element): boolean =>
    isShown(list) &&
    [...list.querySelectorAll(ITEMS)].some(isShown) &&
    (isExpanded || (isNear(list, field) && Boolean(popupOf(list, input))));
  if (knownRoots().some((root) => [...root.querySelectorAll("[role=listbox],[role=menu]")].some(isOpen)))
    return true;

  const below = elementBelow(field);
  if (!below || below === before || holds(below, field) || !below.textContent.trim()) return false;
  const popup = popupOf(below, field);
  if (popup)
    return (
      !popup.matches(NOT_SUGGESTIONS) &&
      !popup.querySelector("table,[role=grid]") &&
      (before !== null ||
        popup.querySelector("li,a") !== null ||
        getComputedStyle(below).cursor === "pointer")
    );
  return (
    below.closest(ITEMS) !== null ||
    (before !== null && below.closest("li") !== null && !below.closest("li")?.contains(field))
  );
}

/** Whether an element is one of a field's suggestions, or a part of its widget. */
export function belongsTo(fieldLocal: number, local: number): boolean {
  const [field, element] = [currentField(fieldLocal), elementOf(local)];
  if (!field || !element) return true;
  const popup = popupOf(element, field);
  const item = element.closest(`${ITEMS},li`);
  const box = isStartOfRange(field) ? field.parentElement?.closest("[class*=range i]") : null;
  const isItem =
    item !== null &&
    !item.contains(field) &&
    (item.matches(ITEMS) || isNear(item.parentElement ?? item, field));
  return (
    element === field || isItem || Boolean(popup && isNear(popup, field)) || Boolean(box?.contains(element))
  );
}
