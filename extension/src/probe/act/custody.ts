// A stored secret in this document: where it may go, its entry, and that it stays there.

import type { SecretEntry, SecretPlace, SecretState } from "../../generated/core";
import { isSecret } from "../capture";
import { rememberPassword } from "../capture/secrets";
import { closest, elementOf, focusedElement } from "./elements";
import { reachableWindows } from "./secrets";
import { begin } from "./settle";

const CODE_WORDS = /otp|code|token|2fa|mfa|factor|verif|pin|digit/i;
const BOX = "input[maxlength='1'],input[inputmode=numeric],input[autocomplete=one-time-code]";

const fields = new WeakSet<Element>();
const state: SecretState = { holdsOne: false, isScripted: false };

/** The boxes of one code, if it is among them. */
function boxesWith(field: Element): Element[] {
  let levels = 0;
  const group = closest(field, (it) => ++levels > 4 || it.querySelectorAll(BOX).length >= 4);
  return levels > 4 || !field.matches(BOX) ? [] : [...(group?.querySelectorAll(BOX) ?? [])];
}

function fieldAt(local: number): Element | undefined {
  const element = elementOf(local);
  return element instanceof HTMLInputElement ? element : (element?.querySelector(BOX) ?? element);
}

export function secretPlace(local: number): SecretPlace | null {
  const field = fieldAt(local);
  if (!field) return null;
  const input = field instanceof HTMLInputElement ? field : undefined;
  const form = input?.form ?? closest(field, (it) => it instanceof HTMLFormElement);
  const buttons = form instanceof HTMLFormElement ? [...form.elements] : [];
  const actions = [form?.getAttribute("action"), ...buttons.map((it) => it.getAttribute("formaction"))];
  const addresses = actions.flatMap((it) =>
    it && URL.canParse(it, field.baseURI) ? [new URL(it, field.baseURI)] : [],
  );
  const words = [
    input?.name,
    input?.id,
    input?.placeholder,
    input?.ariaLabel,
    ...Array.from(input?.labels ?? [], (it) => it.textContent),
  ];
  const isLine = ["text", "tel", "number", "password"].includes(input?.type ?? "");
  const isCodeLike = (): boolean =>
    field.matches(BOX) ||
    words.some((it) => CODE_WORDS.test(it ?? "") && !/postal|zip|promo|coupon/i.test(it ?? ""));
  return {
    origin,
    isPassword: input?.type === "password",
    takesCode: isLine && (isSecret(field) || isCodeLike()),
    sendsTo: [...new Set(addresses.filter((it) => it.protocol !== "javascript:").map((it) => it.origin))],
  };
}

function keepInField(event: Event): void {
  const [target] = event.composedPath();
  const isOfField = [target, focusedElement()].some(
    (it) => it instanceof Element && fields.has(it) && (it === target || event instanceof ClipboardEvent),
  );
  // A selection can be pasted by the middle button, or dragged.
  const selects =
    event instanceof MouseEvent &&
    event.type !== "dragstart" &&
    (event.type === "mousemove" ? event.buttons !== 0 : event.detail > 1 || event.shiftKey);
  if (!isOfField || (event instanceof MouseEvent && event.type !== "dragstart" && !selects)) return;
  event.preventDefault();
  if (event instanceof ClipboardEvent) event.stopImmediatePropagation();
}

export function willHoldSecret(local: number): void {
  const field = fieldAt(local);
  state.holdsOne = true;
  for (const own of field ? [field, ...boxesWith(field)] : []) {
    fields.add(own);
    rememberPassword(own);
  }
  for (const type of ["copy", "cut", "dragstart", "mousedown", "mousemove"])
    addEventListener(type, keepInField, true);
}

/** No page script can run between the last check and the entry, and no event carries the value elsewhere. */
export function enterSecret(local: number, judged: SecretPlace, value: string): SecretEntry {
  const field = elementOf(local);
  if (!(field instanceof HTMLInputElement)) return "withheld";
  begin(local);
  field.select();
  const now = secretPlace(local);
  const isAsJudged =
    now?.origin === judged.origin && now.isPassword && now.sendsTo.every((it) => judged.sendsTo.includes(it));
  if (!isAsJudged || focusedElement() !== field || state.isScripted) return "withheld";
  document.execCommand("insertText", false, value);
  if (field.value === value) return "held";
  field.value = "";
  return "changed";
}

/** A "show password" button may put another field in its place. */
export function isSecretsField(local: number): boolean {
  const field = elementOf(local);
  return (
    state.holdsOne &&
    field instanceof HTMLInputElement &&
    (fields.has(field) || isSecret(field)) &&
    field.value !== ""
  );
}

export function secretStateHere(): SecretState {
  return state;
}

export function secretState(willScript: boolean): SecretState {
  type Probed = Window & { tabwright?: { secretStateHere(): SecretState } };
  const states = reachableWindows().flatMap((frame: Probed) => frame.tabwright?.secretStateHere() ?? []);
  const holdsOne = states.some((it) => it.holdsOne);
  for (const own of willScript && !holdsOne ? states : []) own.isScripted = true;
  return { holdsOne, isScripted: states.some((it) => it.isScripted) };
}
