// Reading and setting form fields.

import { idOf, isSecret } from "../capture";
import { drawnText, editorText, isCaretAtEnd, partsOf } from "./editors";
import { closest, elementOf, focusedElement, holds } from "./elements";
import { begin } from "./settle";
import { skinOf } from "./surfaces";

export interface Field {
  local: number;
  /** `picked` inputs, such as a date, take no typed text. */
  kind: "text" | "rich" | "picked" | "select" | "toggle" | "none";
  type: string;
  readonly: boolean;
  secret: boolean;
  value: string;
  /** The boxes of a code or the sections of a date, if it is one of them or holds them. */
  parts: number[];
  /** What those hold together. */
  joined: string;
  suggests: boolean;
}

const PICKED = ["date", "time", "datetime-local", "month", "week", "range", "color"];
const TYPED = ["text", "search", "email", "url", "tel", "password", "number"];

function kindOf(element: Element): Field["kind"] {
  if (element instanceof HTMLInputElement) {
    if (element.type === "checkbox" || element.type === "radio") return "toggle";
    return PICKED.includes(element.type) ? "picked" : TYPED.includes(element.type) ? "text" : "none";
  }
  // Some editors take their input in a field that is never seen.
  const takesText = element instanceof HTMLTextAreaElement || Reflect.get(element, "editContext");
  if (takesText) return skinOf(element) || !(element instanceof HTMLTextAreaElement) ? "rich" : "text";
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
  const parts = partsOf(element);
  const skin = kind === "rich" && skinOf(element);
  let value = String(input.value ?? "");
  if (kind === "none") value = element.ariaValueNow ?? element.ariaChecked ?? value;
  if (kind === "rich") value = skin ? drawnText(skin) : editorText(input);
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
    suggests: Boolean(input.list),
    parts: parts.map(idOf),
    joined: parts.map((part) => (part as HTMLInputElement).value ?? part.textContent).join(" "),
  };
}

/** Returns whether the element took the focus. */
export function takeFocus(local: number): boolean {
  const element = elementOf(local);
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return false;
  begin(local);
  element.focus({ preventScroll: true });
  return hasFocus(element);
}

function hasFocus(element: Element): boolean {
  const active = focusedElement();
  return active !== null && holds(element, active);
}

export async function focusOn(
  local: number,
  caret: "all" | "end" | "kept",
): Promise<"kept" | "moved" | "refused" | "detached"> {
  const element = elementOf(local);
  if (!element) return "detached";
  const had = hasFocus(element) && document.hasFocus();
  takeFocus(local);
  // A handler of the focus often puts off its work on the field or its caret.
  if (!had) await new Promise((resolve) => setTimeout(resolve));
  if (!hasFocus(element)) return element.isConnected ? "refused" : "detached";
  const isRich = kindOf(element) === "rich";
  if (caret === "all" && !isRich) (element as HTMLInputElement).select?.();
  // An editor drops a pending format, such as bold, when its caret is moved.
  if (caret !== "end" || (isRich && had && isCaretAtEnd(element))) return "kept";
  // `setSelectionRange` refuses email and number inputs.
  if (!skinOf(element) || !isRich) getSelection()?.modify("move", "forward", "documentboundary");
  return "moved";
}

/** Enters a long text in one edit, in place of the selection. Returns what is left for real input. */
export function pasteLines(local: number, text: string): string {
  const field = elementOf(local);
  if (!field || !hasFocus(field)) return text;
  if (kindOf(field) === "rich") {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    const paste = new ClipboardEvent("paste", {
      clipboardData,
      bubbles: true,
      cancelable: true,
      composed: true,
    });
    return field.dispatchEvent(paste) ? text : "";
  }
  if (!(field instanceof HTMLTextAreaElement)) return text;
  // A script is not held to the field's greatest length, so what lies past that is left.
  const lastLine = text.lastIndexOf("\n", text.length - 2);
  const end = field.maxLength < 0 ? lastLine : Math.min(lastLine, field.maxLength);
  field.value = text.slice(0, end);
  field.setSelectionRange(end, end);
  return text.slice(end);
}

export function announceEdit(element: Element): void {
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
    takeFocus(local);
    input.value = held;
    announceEdit(input);
  }
  return { set, held };
}
