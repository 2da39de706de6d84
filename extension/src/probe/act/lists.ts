// Native lists, and facts about those that a page draws itself.

import type { ListParts, OptionFacts } from "../../generated/core";
import { idOf } from "../capture";
import { announceEdit } from "../fields/editing";
import { takeFocus } from "../fields/focus";
import { backingOf, hasClass, MAX_LEVELS, OPENERS, standInOf } from "./drawn-lists";
import { closest, elementOf, holds, lineage } from "./elements";

export function nativeOptions(local: number): { local: number; label: string; facts: OptionFacts }[] {
  const list = elementOf(local);
  if (!(list instanceof HTMLSelectElement)) return [];
  return [...list.options].map((option) => ({
    local: idOf(option),
    label: option.label,
    facts: {
      value: option.value,
      group: option.closest("optgroup")?.label ?? "",
      disabled: option.matches(":disabled"),
      mark: option.selected ? "checked" : "unchecked",
      takesMany: list.multiple,
      family: "",
    },
  }));
}

/** Selects what a list's filter holds, for keys to replace. Says whether it holds anything. */
export function enterFilter(local: number): boolean {
  const field = elementOf(local);
  takeFocus(local);
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    field.select();
    return field.value !== "";
  }
  if (field) getSelection()?.selectAllChildren(field);
  return Boolean(field?.textContent);
}

/** False if the options have left the list meanwhile. */
export function chooseOptions(local: number, locals: number[]): boolean {
  const [list, options] = [elementOf(local), locals.map(elementOf)];
  if (!(list instanceof HTMLSelectElement) || !options.every((it) => it && holds(list, it))) return false;
  takeFocus(local);
  list.selectedIndex = -1;
  for (const option of options) (option as HTMLOptionElement).selected = true;
  announceEdit(list);
  return true;
}

/** A label that is tied to no field names what follows it. */
function labelledBy(element: Element): Element | undefined {
  const label = closest(element, (above) => above.matches("label,input,select,button,[role]"));
  if (!(label instanceof HTMLLabelElement) || label.control || label.querySelector(OPENERS)) return undefined;
  return label.nextElementSibling ?? undefined;
}

export function listParts(local: number): ListParts {
  const given = elementOf(local);
  if (!given) return { standIn: null, backing: null, takesMany: false };
  const element = labelledBy(given) ?? given;
  const drawn = (element instanceof HTMLSelectElement && standInOf(element)) || element;
  const backing = drawn instanceof HTMLSelectElement ? undefined : backingOf(drawn);
  const saysMany = (it: Element): boolean => hasClass(it, /multi(?!line|-line)/i);
  return {
    standIn: drawn === given ? null : idOf(drawn),
    backing: backing ? idOf(backing) : null,
    takesMany: backing?.hasAttribute("multiple") ?? [...lineage(drawn)].slice(0, MAX_LEVELS).some(saysMany),
  };
}

/** Null if the list does not say. An open one may be hidden from the page model by its own pop-up. */
export function isExpanded(local: number): boolean | null {
  const state = elementOf(local)?.closest("[aria-expanded]")?.ariaExpanded;
  return state ? state === "true" : null;
}
