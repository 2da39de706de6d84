// What a script in this document could learn of secret fields, here and in the frames that it can reach.

import type { SecretFields } from "../../generated/core";
import { isSecret, knownRoots } from "../capture";

const LEAST_CHARS = 3;
const LEAST_TOKEN_CHARS = 8;
const MAX_TOKENS = 100;

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

function summarize(fields: Field[]): SecretFields {
  const isWritten = (field: Field): boolean =>
    "defaultValue" in field
      ? field.defaultValue !== ""
      : field.selectedIndex > 0 || field.querySelector("[selected]") !== null;
  return { filled: fields.some((field) => field.value !== ""), inMarkup: fields.some(isWritten) };
}

function secretFields(): Field[] {
  return knownRoots().flatMap((root) =>
    [...root.querySelectorAll<Field>("input,textarea,select")].filter(isSecret),
  );
}

/** Those that are long enough to be told from other text. */
export function secretValues(): string[] {
  return secretFields().flatMap(({ value }) => (value.length < LEAST_CHARS ? [] : [value]));
}

/** Pages also keep a value in a hidden input, or in an attribute such as `data-initial-value`. */
function isMirrored(values: string[]): boolean {
  const holdsOne = ({ name, value }: Attr): boolean => /^data-|value/.test(name) && values.includes(value);
  const hasMirror = (root: ParentNode): boolean =>
    [...root.querySelectorAll("*")].some((it) => it.hasAttributes() && [...it.attributes].some(holdsOne));
  return values.length > 0 && knownRoots().some(hasMirror);
}

export function secretsHere(): SecretFields {
  const { filled, inMarkup } = summarize(secretFields());
  return { filled, inMarkup: inMarkup || isMirrored(secretValues()) };
}

/** A window without a probe cannot tell which of its fields are secret, so all of them count. */
function secretsOf(frame: Window & { tabwright?: { secretsHere(): SecretFields } }): SecretFields {
  return (
    frame.tabwright?.secretsHere() ?? summarize([...frame.document.querySelectorAll<Field>("input,textarea")])
  );
}

export function reachableWindows(): Window[] {
  const windows = new Set<Window>([window]);
  for (const frame of windows) {
    for (const other of [frame.top, frame.opener]) if (other) windows.add(other);
    for (let index = 0; index < frame.length; index++) windows.add(frame[index] ?? frame);
  }
  // A window of another origin shows no prototype.
  return [...windows].filter((frame) => Object.getPrototypeOf(frame) !== null);
}

export function secrets(): SecretFields {
  const found = reachableWindows().map(secretsOf);
  return { filled: found.some((it) => it.filled), inMarkup: found.some((it) => it.inMarkup) };
}

/** What the page keeps out of sight to prove that a request is the person's. */
export function hiddenTokens(): string[] {
  const holders = knownRoots().flatMap((root) => [
    ...root.querySelectorAll("input[type=hidden][name],meta[name]"),
  ]);
  const named = holders.filter((it) => /token|csrf|xsrf|secret|nonce/i.test(it.getAttribute("name") ?? ""));
  const values = named.map((it) => it.getAttribute("value") ?? it.getAttribute("content") ?? "");
  return [...new Set(values.filter((value) => value.length >= LEAST_TOKEN_CHARS))].slice(0, MAX_TOKENS);
}
