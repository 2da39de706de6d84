// Native lists, and facts about those that a page draws itself.

import { elementOf } from "./elements";
import { announceEdit, takeFocus } from "./fields";

type Choice = { chosen: string[] } | { missing: string; options: string[] } | { disabled: string };

/** Each of `wanted` is an option's label, which is what a caller sees, or else its value. */
export function chooseOptions(local: number, wanted: string): Choice {
  const list = elementOf(local);
  if (!(list instanceof HTMLSelectElement)) return { missing: wanted, options: [] };
  const options = [...list.options];
  const plain = (text: string): string => text.replace(/\s+/g, " ").trim().toLowerCase();
  const find = (text: string): HTMLOptionElement | undefined =>
    options.find((option) => option.label === text && !option.disabled) ??
    options.find((option) => option.value === text) ??
    options.find((option) => plain(option.label) === plain(text) || plain(option.value) === plain(text));
  const several = list.multiple && !find(wanted);
  const chosen = new Set<HTMLOptionElement>();
  for (const text of several ? wanted.split(/[,;\n]/).filter(plain) : [wanted]) {
    const option = find(text);
    if (!option) return { missing: text, options: options.map(({ label }) => label) };
    if (option.matches(":disabled")) return { disabled: option.label };
    chosen.add(option);
  }
  takeFocus(local);
  list.selectedIndex = -1;
  for (const option of chosen) option.selected = true;
  announceEdit(list);
  return { chosen: options.filter((option) => chosen.has(option)).map(({ label }) => label) };
}

/** ARIA gives an option no value, but libraries keep one in these attributes. */
export function optionValues(locals: number[]): (string | null)[] {
  return locals.map(elementOf).map((option) => {
    const names = ["data-value", "value", "data-key"];
    return names.map((name) => option?.getAttribute(name)).find((value) => value != null) ?? null;
  });
}

/** Null if the list does not say. An open one may be hidden from the page model by its own pop-up. */
export function isExpanded(local: number): boolean | null {
  const state = elementOf(local)?.closest("[aria-expanded]")?.ariaExpanded;
  return state ? state === "true" : null;
}
