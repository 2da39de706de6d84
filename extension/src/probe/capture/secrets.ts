// Fields whose values must never leave the page.

import { isSecretLabel } from "./secret-words";

type TextField = HTMLInputElement | HTMLTextAreaElement;

const SECRET_PURPOSE =
  /(^|\s)((current|new)-password|one-time-code|cc-(number|csc|exp(-month|-year)?))(\s|$)/i;
const PLAIN_PURPOSE = /(^|\s)(username|email|postal-code|(cc-|given-|family-)?name)(\s|$)/i;
/** For forms that do not state a field's purpose. Matched against the words of its name, id and hints. */
const SECRET_NAME =
  /(pass ?(word|wd|code|phrase)|\b(pwd|t?otp|(one ?time|security|verification|2 fa|mfa) ?code|cv[vc]|csc|(credit ?card|card|cc) ?(number|num|no)))\b/;
const HOLDS_NO_TEXT = /^(button|checkbox|file|image|radio|range|reset|submit)$/;
const TAKES_ANY_TEXT = /^(text|textarea|tel|number)$/;
const NO_LABEL = "input,textarea,select,button,a,label[for],h1,h2,h3,script,style";
const REMEMBERED_PASSWORDS = 50;
const LEAST_PRINTED_CHARS = 6;
const REMEMBERED_LABELS = 5000;
const MAX_LABEL_NODES = 40;

/** A password stays secret after a "show" button has changed its type, or put another field in its place. */
const oncePasswords = new WeakSet<Node>();
const latestPasswords: HTMLInputElement[] = [];
const verdicts = new Map<string, boolean>();
/** `labels` searches the whole document for each field. This lasts until the running script ends. */
const labelsByRoot = new Map<Node, Map<string, HTMLLabelElement[]>>();

export function rememberPassword(field: Node): void {
  if (oncePasswords.has(field)) return;
  oncePasswords.add(field);
  if (field instanceof HTMLInputElement) latestPasswords.push(field);
  if (latestPasswords.length > REMEMBERED_PASSWORDS) latestPasswords.shift();
}

/** Often only the first box of a code, or their group, says what they are for. */
function isBoxOfSecret(box: HTMLInputElement): boolean {
  const group = box.closest("fieldset,[role=group]");
  const name = group?.ariaLabel ?? group?.querySelector(":scope > legend")?.textContent ?? "";
  const around = [
    box.parentElement,
    box.parentElement?.parentElement,
    box.parentElement?.parentElement?.parentElement,
  ];
  const first = around
    .map((it) => it?.querySelector("input[maxlength='1'],input[autocomplete=one-time-code]"))
    .find((it) => it && it !== box);
  return saysSecret(name) || (first != null && isSecretByItself(first));
}

export function isSecret(element: Element): boolean {
  return (
    isSecretByItself(element) ||
    (element instanceof HTMLInputElement && element.maxLength === 1 && isBoxOfSecret(element))
  );
}

function isSecretByItself(element: Element): boolean {
  // Lists say `new-password` of their filter, to keep autofill away.
  const purpose = (): string =>
    element.matches("input[role=combobox][autocomplete=new-password]")
      ? ""
      : (element.getAttribute("autocomplete") ?? "");
  if (element instanceof HTMLSelectElement) return SECRET_PURPOSE.test(purpose());
  const isInput = element instanceof HTMLInputElement;
  if (!isInput && !(element instanceof HTMLTextAreaElement)) return false;
  if (element.type === "password") rememberPassword(element);
  if (oncePasswords.has(element)) return true;
  if (HOLDS_NO_TEXT.test(element.type)) return false;
  if (isInput && element.type === "text" && standsForPassword(element)) rememberPassword(element);
  return (
    oncePasswords.has(element) ||
    SECRET_PURPOSE.test(purpose()) ||
    (isInput && SECRET_NAME.test(wordsOf(element))) ||
    (TAKES_ANY_TEXT.test(element.type) &&
      !PLAIN_PURPOSE.test(purpose()) &&
      labelsOf(element).some(saysSecret)) ||
    /disc|circle|square/.test(getComputedStyle(element).getPropertyValue("-webkit-text-security"))
  );
}

/** For a page that prints the password which the person, or their password manager, put in. */
export function withoutPasswords(text: string): string {
  for (const { value } of latestPasswords) {
    if (value.length >= LEAST_PRINTED_CHARS) text = text.replaceAll(value, "[REDACTED]");
  }
  return text;
}

/** It holds what a password field held, which has left the page or is hidden in its favour. */
function standsForPassword({ value }: HTMLInputElement): boolean {
  return value !== "" && latestPasswords.some((field) => field.value === value && !field.checkVisibility());
}

function wordsOf(input: HTMLInputElement): string {
  return [input.name, input.id, input.placeholder, input.ariaLabel]
    .join(" ")
    .replace(/(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=\D)|[\W_]+/g, " ")
    .replace(/ +/g, " ")
    .toLowerCase();
}

function saysSecret(label: string): boolean {
  if (verdicts.size > REMEMBERED_LABELS) verdicts.clear();
  const verdict = verdicts.get(label) ?? isSecretLabel(label);
  verdicts.set(label, verdict);
  return verdict;
}

function labelsOf(field: TextField): string[] {
  const root = field.getRootNode() as Document | ShadowRoot;
  const named = (field.getAttribute("aria-labelledby")?.match(/\S+/g) ?? []).map((id) =>
    root.getElementById?.(id),
  );
  const tied = [...labelsFor(root, field.id), field.closest("label"), ...named].filter((it) => it != null);
  const texts = [...tied.map(textOf), field.ariaLabel ?? ""].filter(Boolean);
  // A component's label is an attribute of its host.
  const host = root instanceof ShadowRoot ? root.host : undefined;
  const hints = [field.title, host?.getAttribute("label") ?? "", field.name, field.id];
  // A labelled field's placeholder is an example, or advice.
  return [...(texts.length > 0 ? texts : [field.placeholder, textBefore(field)]), ...hints].filter(Boolean);
}

function labelsFor(root: Document | ShadowRoot, id: string): HTMLLabelElement[] {
  if (id === "") return [];
  let labels = labelsByRoot.get(root);
  if (!labels) {
    labels = Map.groupBy(root.querySelectorAll<HTMLLabelElement>("label[for]"), (label) => label.htmlFor);
    labelsByRoot.set(root, labels);
    queueMicrotask(() => labelsByRoot.clear());
  }
  return labels.get(id) ?? [];
}

/** Its own words, without what a field in it holds. */
function textOf(label: Node): string {
  if (label instanceof Text) return label.data.slice(0, 200).trim();
  const walker = document.createTreeWalker(label, NodeFilter.SHOW_TEXT);
  let text = "";
  for (let count = 0; count < MAX_LABEL_NODES && walker.nextNode(); count++) {
    const { parentElement, nodeValue } = walker.currentNode;
    if (!parentElement?.matches("textarea,option,script,style"))
      text += ` ${nodeValue?.trim().slice(0, 200)}`;
  }
  return text.trim();
}

/** Many forms only set the label before the field, or in the cell before it. */
function textBefore(field: Element): string {
  let at: Node | null = field;
  for (let step = 0; at && step < 6; step++) {
    const before: Node | null = at.previousSibling;
    at = before ?? at.parentNode;
    if (!before) continue;
    if (before instanceof Element && (before.matches(NO_LABEL) || before.querySelector(NO_LABEL))) return "";
    const text = textOf(before);
    if (text !== "") return text;
  }
  return "";
}
