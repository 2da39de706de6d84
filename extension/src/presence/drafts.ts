// The fields that hold text of the person's.

import type { Standing } from "./messages";

const TEXT_TYPES = /^(text|email|url|tel|number|password)$/;
const SEARCH = 'search *, [role="search"] *, [role="searchbox"]';
/** A form's navigation begins in the task after its data is gathered. */
const SUBMITTING_MS = 1000;
const WORDS_COMPARED = 50;
/** How far from its input a tag field draws its tags. */
const TAG_LEVELS = 3;

/** What a field held when a server took it. */
const sent = new WeakMap<HTMLElement, string>();
/** What a field last held as they typed. */
const typed = new WeakMap<HTMLElement, string>();
const fields = new Set<HTMLElement>();
let submitted: { form: EventTarget | undefined; at: number } | undefined;

function isTextControl(node: unknown): node is HTMLInputElement | HTMLTextAreaElement {
  return (
    node instanceof HTMLTextAreaElement || (node instanceof HTMLInputElement && TEXT_TYPES.test(node.type))
  );
}

function isEditor(node: unknown): node is HTMLElement {
  return node instanceof HTMLElement && (node.isContentEditable || Boolean(Reflect.get(node, "editContext")));
}

export function focusedField(): HTMLElement | undefined {
  let focused = document.activeElement;
  while (focused instanceof HTMLElement) {
    const inner = chrome.dom.openOrClosedShadowRoot(focused)?.activeElement;
    if (!inner) break;
    focused = inner;
  }
  return isTextControl(focused) || isEditor(focused) ? focused : undefined;
}

export function noteTyping(field: HTMLElement): void {
  for (const other of fields) if (!other.isConnected) fields.delete(other);
  fields.add(field);
  const text = textOf(field);
  if (text) typed.set(field, text);
}

/** For a document that was used before this script came. Only traces tell typed text from the page's own. */
export function findEarlierTyping(root: Document | ShadowRoot = document): void {
  const [canUndo, focused] = [document.queryCommandEnabled("undo"), focusedField()];
  for (const element of root.querySelectorAll("*")) {
    if (!(element instanceof HTMLElement)) continue;
    const mayBeEdited = canUndo || element === focused;
    const isTyped = isTextControl(element)
      ? element.matches(":user-valid, :user-invalid") ||
        (mayBeEdited && element.value !== element.defaultValue)
      : mayBeEdited && element.hasAttribute("contenteditable") && element.isContentEditable;
    if (isTyped) fields.add(element);
    const inner = chrome.dom.openOrClosedShadowRoot(element);
    if (inner) findEarlierTyping(inner);
  }
}

export function noteSubmission(event: Event): void {
  submitted = { form: event.composedPath()[0], at: performance.now() };
}

/** A code editor's input is empty, and its text is drawn around that. */
function textOf(field: HTMLElement): string {
  const drawn = field.closest(".monaco-editor,.CodeMirror,.ace_editor");
  return (drawn?.textContent ?? (isTextControl(field) ? field.value : field.textContent)).trim();
}

function wordsOf(text: string): string[] {
  const words = text.match(/[\p{L}\p{N}]+/gu) ?? [text];
  return [...words.slice(0, WORDS_COMPARED), ...words.slice(-WORDS_COMPARED)];
}

function shows(around: HTMLElement | null, text: string): boolean {
  // biome-ignore lint/performance/useDomNodeTextContent: hidden words must not count
  const shown = around?.innerText ?? "";
  return text !== "" && wordsOf(text).every((word) => shown.includes(word));
}

/** The field's text as far as the person still sees it: in the field, in a preview, or as a tag. */
function shownText(field: HTMLElement): string {
  const text = textOf(field);
  if (!field.isConnected) return "";
  if (!field.checkVisibility()) return shows(document.body, text) ? text : "";
  if (text || !(field instanceof HTMLInputElement)) return text;
  let around: HTMLElement = field;
  for (let level = 0; level < TAG_LEVELS && around.parentElement !== document.body; level++)
    around = around.parentElement ?? around;
  const last = typed.get(field) ?? "";
  return shows(around, last) ? last : "";
}

function holdsText(field: HTMLElement): boolean {
  const text = shownText(field);
  return text !== "" && text !== sent.get(field) && !field.matches(SEARCH);
}

export function noteBody({ detail: body }: CustomEvent<unknown>): void {
  for (const field of typeof body === "string" ? fields : []) {
    const text = textOf(field) || (typed.get(field) ?? "");
    if (wordsOf(text).every((word) => String(body).includes(word))) sent.set(field, text);
  }
}

/** Whether the field that has the focus holds such text. With `givesUp`, it no longer counts as theirs. */
export function isInDraft(givesUp: boolean): boolean {
  const field = focusedField();
  const isTheirs = field !== undefined && fields.has(field) && textOf(field) !== "" && holdsText(field);
  if (field && givesUp) fields.delete(field);
  return isTheirs;
}

function isBeingSent(field: HTMLElement): boolean {
  const form = submitted && performance.now() - submitted.at < SUBMITTING_MS ? submitted.form : undefined;
  if (!(form instanceof HTMLFormElement)) return false;
  let outer: Node = field;
  for (let root = outer.getRootNode(); root instanceof ShadowRoot; root = outer.getRootNode())
    outer = root.host;
  return (isTextControl(field) && field.form === form) || Node.prototype.contains.call(form, outer);
}

export function draft(): Standing["draft"] {
  const written = [...fields].filter(holdsText);
  if (written.length === 0) return "none";
  return written.every(isBeingSent) ? "sent" : "open";
}
