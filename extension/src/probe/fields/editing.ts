// Edits that real input cannot make: selecting a passage, and pasting without the person's clipboard.

import type { Flavour } from "../../generated/core";
import type { Span } from "../../hooks/editor-messages";
import { elementOf } from "../act/elements";
import { nextFrame } from "../act/settle";
import { askModel, codeEditorOf } from "./code-editors";
import { hasFocus, kindOf, regionsOf } from "./field";
import { altersPlainText, isKnownEditor, markupFor, richTextOf } from "./rich-editors";
import { currentField } from "./trace";

/** All of it, with no `span`. */
export async function selectSpan(local: number, span: Span | null): Promise<void> {
  const field = currentField(local);
  const editor = field && kindOf(field) === "code" && codeEditorOf(field);
  if (editor) {
    const select = span ?? [0, askModel(editor)?.text.length ?? 0];
    askModel(editor, { select });
    // One that has only just got the focus takes the document's selection with the next frame.
    await nextFrame();
    if (String(askModel(editor)?.selection) !== String(select)) askModel(editor, { select });
  } else if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    if (!span) field.select();
    else if (field.selectionStart !== null) field.setSelectionRange(...span);
    else getSelection()?.modify("move", "forward", "documentboundary");
  } else if (field) {
    const text = richTextOf(regionsOf(local));
    text.select(span ?? [0, text.text.length]);
    getSelection()?.focusNode?.parentElement?.scrollIntoView({ block: "nearest", behavior: "instant" });
    // An editor learns of the selection by an event, which comes with the next frame.
    await nextFrame();
  }
}

/**
 * The second "select all", which widens a canvas's selection to all its blocks. A real key would undo that as it is
 * let go: Chromium then puts a caret into the focused region.
 */
export async function selectBlocks(local: number, isMac: boolean): Promise<void> {
  const key = { key: "a", code: "KeyA", keyCode: 65, ctrlKey: !isMac, metaKey: isMac };
  const field = currentField(local);
  if (!field || !hasFocus(field)) return;
  document.activeElement?.dispatchEvent(
    new KeyboardEvent("keydown", { ...key, bubbles: true, cancelable: true }),
  );
  await nextFrame();
}

/** Returns whether the page took the paste upon itself. */
function offer(field: Element, text: string, markup?: string): boolean {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  if (markup) clipboardData.setData("text/html", markup);
  const options = { bubbles: true, cancelable: true, composed: true };
  const anchor = getSelection()?.anchorNode;
  const atCaret = anchor instanceof Element ? anchor : anchor?.parentElement;
  const target = atCaret && field.contains(atCaret) ? atCaret : field;
  const edit = "value" in field ? { data: text } : { dataTransfer: clipboardData };
  return (
    !target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, ...options })) ||
    !target.dispatchEvent(
      new InputEvent("beforeinput", { inputType: "insertFromPaste", ...edit, ...options }),
    )
  );
}

function pasteInTextArea(field: HTMLTextAreaElement, text: string): void {
  const { selectionStart, selectionEnd, maxLength, textLength } = field;
  // A script is not held to the field's greatest length.
  const room =
    maxLength < 0 ? text.length : Math.max(0, maxLength - textLength + selectionEnd - selectionStart);
  field.setRangeText(text.slice(0, room), selectionStart, selectionEnd, "end");
  field.dispatchEvent(
    new InputEvent("input", { inputType: "insertFromPaste", data: text, bubbles: true, composed: true }),
  );
  // Chromium fires `change` only for what it has seen a person enter.
  const announce = (): void => void field.dispatchEvent(new Event("change", { bubbles: true }));
  field.addEventListener("blur", announce, { once: true });
  field.addEventListener("change", () => field.removeEventListener("blur", announce), { once: true });
}

function insertMarkup(region: Element, markup: string): void {
  // Chromium keeps the heading or list of an emptied region, and puts all that comes into it.
  if (region.textContent === "" && !region.querySelector("img,hr,table") && !isKnownEditor(region))
    region.replaceChildren();
  document.execCommand("insertHTML", false, markup);
}

/** Pastes over the selection. Returns false if nothing was done, as plain text is left to real input. */
export async function paste(local: number, text: string, flavour: Flavour): Promise<boolean> {
  const field = currentField(local);
  if (!field) return false;
  const kind = kindOf(field);
  const [region = field] = kind === "rich" ? regionsOf(local) : [];
  if (!hasFocus(field) && !hasFocus(region) && !document.activeElement?.contains(field)) return false;
  const isPlain = kind !== "rich" || (flavour === "plain" && !altersPlainText(field));
  const markupOf = (): string => (typeof flavour === "object" ? flavour.markup : markupFor(field, text));
  const markup = isPlain ? undefined : markupOf();
  if (!offer(region, text, markup)) {
    if (kind === "text" && field instanceof HTMLTextAreaElement) pasteInTextArea(field, text);
    else if (markup === undefined) return false;
    else insertMarkup(region, markup);
  }
  await nextFrame();
  return true;
}

/** For a code editor that indents or closes brackets in whatever is entered. */
export function replaceInModel(local: number, span: Span, text: string): void {
  const field = currentField(local);
  const editor = field && codeEditorOf(field);
  if (editor) askModel(editor, { select: span, text });
}

/** Whether the input can hold the value, and the nearest that it can. */
export function tryValue(local: number, value: string): { fits: boolean; nearest: string } {
  const input = elementOf(local);
  if (!(input instanceof HTMLInputElement)) return { fits: false, nearest: "" };
  const trial = document.createElement("input");
  for (const name of ["type", "min", "max", "step"]) trial.setAttribute(name, input.getAttribute(name) ?? "");
  trial.value = value;
  const nearest = trial.value;
  const fits =
    input.type === "range"
      ? value !== "" && Number(nearest) === Number(value)
      : input.type === "color"
        ? CSS.supports("color", value) && (nearest !== "#000000" || /^(#0+|black)$/i.test(value))
        : nearest !== "" || value === "";
  return { fits, nearest };
}

export function announceEdit(element: Element): void {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

export function setValue(local: number, value: string): void {
  const input = currentField(local);
  if (!(input instanceof HTMLInputElement)) return;
  input.value = value;
  announceEdit(input);
}
