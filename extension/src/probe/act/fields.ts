// Reading and setting form fields.

import { idOf, isSecret } from "../capture";
import { closest, elementOf, focusedElement, holds } from "./elements";
import { begin } from "./settle";

export interface Field {
  local: number;
  /** `picked` inputs, such as a date, take no typed text. */
  kind: "text" | "rich" | "picked" | "select" | "toggle" | "none";
  type: string;
  readonly: boolean;
  secret: boolean;
  value: string;
}

type Choice = { chosen: string[] } | { missing: string; options: string[] } | { disabled: string };

const PICKED = ["date", "time", "datetime-local", "month", "week", "range", "color"];
const TYPED = ["text", "search", "email", "url", "tel", "password", "number"];

function kindOf(element: Element): Field["kind"] {
  if (element instanceof HTMLInputElement) {
    if (element.type === "checkbox" || element.type === "radio") return "toggle";
    return PICKED.includes(element.type) ? "picked" : TYPED.includes(element.type) ? "text" : "none";
  }
  if (element instanceof HTMLTextAreaElement) return "text";
  if (element instanceof HTMLSelectElement) return "select";
  return element instanceof HTMLElement && element.isContentEditable ? "rich" : "none";
}

/** The field that an element is, labels or is part of. */
export function fieldOf(local: number): Field | null {
  const element = elementOf(local);
  if (!element) return null;
  const isEditorRoot = (above: Element): boolean =>
    kindOf(above) === "rich" && !above.parentElement?.isContentEditable;
  const whole =
    kindOf(element) === "rich"
      ? closest(element, isEditorRoot)
      : kindOf(element) === "none" && (element.closest("select") ?? element.closest("label")?.control);
  return readField(idOf(whole || element));
}

export function readField(local: number): Field | null {
  const element = elementOf(local);
  if (!element) return null;
  const kind = kindOf(element);
  const input = element as HTMLInputElement;
  let value = String(input.value ?? "");
  if (kind === "rich") value = editorText(input);
  if (kind === "toggle") value = String(input.checked);
  if (element instanceof HTMLSelectElement) {
    value = [...element.selectedOptions].map((option) => option.label).join(", ");
  }
  return {
    local,
    kind,
    type: String(input.type ?? ""),
    readonly: input.readOnly === true || element.getAttribute("aria-readonly") === "true",
    secret: isSecret(element),
    value,
  };
}

/** An empty editor often shows its placeholder as content that cannot be edited. */
function editorText(editor: HTMLElement): string {
  // biome-ignore lint/performance/useDomNodeTextContent: only the drawn text has its line breaks
  const text = editor.innerText;
  const fixed = editor.querySelector<HTMLElement>("[contenteditable=false]");
  // biome-ignore lint/performance/useDomNodeTextContent: compared with the drawn text
  return fixed?.innerText.trim() === text.trim() ? "" : text;
}

/** Returns whether the element took the focus. */
export function focusOn(local: number, caret: "all" | "end" | null): boolean {
  const element = elementOf(local);
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return false;
  begin(local);
  const hadFocus = focusedElement() === element;
  element.focus({ preventScroll: true });
  const active = focusedElement();
  if (!active || !holds(element, active)) return false;
  if (caret === "all") (element as HTMLInputElement).select?.();
  // `setSelectionRange` refuses email and number inputs.
  if (caret === "end" && !(hadFocus && kindOf(element) === "rich")) {
    getSelection()?.modify("move", "forward", "documentboundary");
  }
  return true;
}

function announceEdit(element: Element): void {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Returns the value as the input would hold it. The input is set only if that is what was asked. */
export function setValue(local: number, value: string): { set: boolean; held: string } {
  const input = elementOf(local);
  if (!(input instanceof HTMLInputElement)) return { set: false, held: "" };
  const trial = document.createElement("input");
  for (const name of ["type", "min", "max", "step"]) trial.setAttribute(name, input.getAttribute(name) ?? "");
  trial.value = value;
  const held = trial.value;
  const set =
    input.type === "range"
      ? value !== "" && Number(held) === Number(value)
      : input.type === "color"
        ? CSS.supports("color", value) && (held !== "#000000" || /^(#0+|black)$/i.test(value))
        : held !== "" || value === "";
  if (set) {
    focusOn(local, null);
    input.value = held;
    announceEdit(input);
  }
  return { set, held };
}

/** Each of `wanted` is an option's value or, failing that, its label. */
export function chooseOptions(local: number, wanted: string): Choice {
  const list = elementOf(local);
  if (!(list instanceof HTMLSelectElement)) return { missing: wanted, options: [] };
  const options = [...list.options];
  const plain = (text: string): string => text.replace(/\s+/g, " ").trim().toLowerCase();
  const find = (text: string): HTMLOptionElement | undefined =>
    options.find((option) => option.value === text) ??
    options.find((option) => option.label === text) ??
    options.find((option) => plain(option.label) === plain(text) || plain(option.value) === plain(text));
  const several = list.multiple && !find(wanted);
  const chosen = new Set<HTMLOptionElement>();
  for (const text of several ? wanted.split(/[,;\n]/).filter(plain) : [wanted]) {
    const option = find(text);
    if (!option) return { missing: text, options: options.map(({ label }) => label) };
    if (option.matches(":disabled")) return { disabled: option.label };
    chosen.add(option);
  }
  focusOn(local, null);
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
