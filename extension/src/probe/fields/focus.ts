// Entering a field, leaving it so that the page saves it, and coming back to it.

import type { Field } from "../../generated/core";
import type { Span } from "../../hooks/editor-messages";
import { elementOf, focusedElement } from "../act/elements";
import { begin, nextFrame } from "../act/settle";
import { idOf } from "../capture";
import { selectSpan } from "./editing";
import { hasFocus, kindOf, readField, regionsOf } from "./field";
import { FIRST_BLOCK } from "./rich-editors";
import { hasSuggestions } from "./suggestions";
import { currentField, remember, wasBelow } from "./trace";

/** The field that tabwright left, for as long as nothing else has had the focus or a click. */
let parked: { local: number; value: string; selection?: Span | null } | undefined;

for (const type of ["focusin", "pointerdown"]) {
  const forget = ({ isTrusted }: Event): void => {
    if (isTrusted) parked = undefined;
  };
  addEventListener(type, forget, { capture: true });
}

/** Returns whether the element took the focus. */
export function takeFocus(local: number): boolean {
  const element = currentField(local);
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return false;
  begin(local);
  // A canvas of blocks is entered through one of them.
  const entrance =
    kindOf(element) === "rich"
      ? ((regionsOf(local)[0] ?? element.querySelector(FIRST_BLOCK)) as HTMLElement | null)
      : element;
  entrance?.focus({ preventScroll: true });
  return hasFocus(element);
}

async function enter(local: number): Promise<Element | undefined> {
  const element = currentField(local);
  const had = element && hasFocus(element) && document.hasFocus();
  const left = element && parked && currentField(parked.local) === element ? parked : undefined;
  takeFocus(local);
  // A handler of the focus often puts off its work on the field or its caret.
  if (!had) await new Promise((resolve) => setTimeout(resolve));
  if (element?.querySelector(FIRST_BLOCK) || (element && !hasFocus(element))) await nextFrame();
  if (left?.selection && readField(local)?.value === left.value) await selectSpan(local, left.selection);
  return currentField(local);
}

/** With `isNew`, an edit begins here. */
export async function focusOn(
  local: number,
  caret: "end" | "kept",
  isNew: boolean,
): Promise<Field | "refused" | "detached"> {
  const original = elementOf(local);
  if (original && isNew) remember(local, original);
  const had = original && hasFocus(original);
  const wasEmpty = original instanceof HTMLInputElement && original.value === "";
  let element = await enter(local);
  // The page has put another field in its place, which may not have the focus yet.
  if (element && element !== original && !hasFocus(element)) element = await enter(local);
  if (!element) return "detached";
  if (!hasFocus(element)) return "refused";
  const field = readField(local);
  if (!field || caret === "kept") return field ?? "detached";
  const end = field.value.length;
  // An editor drops a pending format, such as bold, when its caret is moved.
  if (had && field.selection?.[0] === end) return field;
  // A mask shows its frame once it has the focus, and keys belong in the first free place.
  if (wasEmpty && end > 0) return field;
  const free =
    field.kind === "text" && field.type !== "textarea" ? field.value.search(/__[^\p{L}\p{N}]*$/u) : -1;
  if (free >= 0 && field.selection) await selectSpan(local, [free, free]);
  else if (field.kind === "code") await selectSpan(local, [end, end]);
  // `setSelectionRange` refuses email and number inputs.
  else if (field.kind === "text" || field.kind === "rich")
    getSelection()?.modify("move", "forward", "documentboundary");
  if (field.kind === "rich") await nextFrame();
  return readField(local) ?? "detached";
}

/** Notes a field as it is before input goes to it. */
export function traceField(local: number): Field | null {
  const element = elementOf(local);
  if (element) remember(local, element);
  return readField(local);
}

/** Takes the focus from a field, so that `change` and `blur` fire. Returns whether it did. */
export function leaveField(local: number, despiteSuggestions: boolean): boolean {
  const [field, active] = [readField(local), focusedElement()];
  const isIn = active instanceof HTMLElement && (field?.hasFocus || regionsOf(local).includes(active));
  if (!field || !isIn || field.kind === "terminal") return false;
  if (!despiteSuggestions && (field.awaitsEnd || hasSuggestions(active, wasBelow(local)))) return false;
  const own = readField(idOf(active)) ?? field;
  begin(local);
  active.blur();
  if (!hasFocus(active))
    parked = {
      local: own.local === field.local ? local : own.local,
      value: own.value,
      selection: own.selection,
    };
  return true;
}

/** Gives the focus back to the field that was left, as keys without a target are meant for that. */
export async function returnToField(): Promise<void> {
  if (parked && focusedElement()?.matches("body") !== false) await enter(parked.local);
}

const PARTING_MS = 20_000;
let parting: AbortController | undefined;

/** The field as it is when its page begins to leave, after which nothing can be asked. */
export function fieldAtParting(local: number): Promise<Field | null> {
  parting?.abort();
  parting = new AbortController();
  const signal = AbortSignal.any([parting.signal, AbortSignal.timeout(PARTING_MS)]);
  const navigation: EventTarget | undefined = Reflect.get(window, "navigation");
  return new Promise((resolve) => {
    const hear = (event: Event): void => {
      if (!Reflect.get(event, "destination").sameDocument) resolve(readField(local));
    };
    navigation?.addEventListener("navigate", hear, { signal });
    signal.onabort = () => resolve(null);
  });
}
