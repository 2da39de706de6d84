// Tells the worker of clicks and keys. A page cannot tell the agent's from the person's, but the core can.

import type { HeardInput, Place } from "../generated/core";
import { LEAVING } from "../hooks/messages";
import { tellHooks } from "../probe/act/hooks";
import {
  draft,
  findEarlierTyping,
  focusedField,
  isInDraft,
  noteBody,
  noteSubmission,
  noteTyping,
} from "./drafts";
import { BODY_SENT, type PresenceOrder, STANDING_ANSWER, STANDING_QUESTION, type Standing } from "./messages";
import { admit, holdsBack, lowerShield, notePress, raiseShield } from "./shield";

const MODIFIER = /^(Shift|Control|Alt|AltGraph|Meta|Fn|CapsLock|NumLock)$/;
const TYPING = /^(.|Process|Dead|Enter|Backspace|Delete)$/u;
/** How late the news may come that the tab is in front. The core remembers its own input for longer. */
const LATE_NEWS_MS = 2000;
const REMEMBERED = 20;

interface Seen {
  input: HeardInput;
  field: HTMLElement | undefined;
}

let place: Place = "behind";
let isTheirs = false;
let hasDraftBelow = false;
let wasUsedBefore = navigator.userActivation.hasBeenActive;
/** A tab that is behind gets only the agent's input, which is not worth a message. */
let untold: Seen[] = [];

function credit({ input, field }: Seen): void {
  tellHooks({ kind: "rest" });
  isTheirs ||= input.effect !== "none";
  if (field) noteTyping(field);
}

function tell(seen: Seen): void {
  chrome.runtime.sendMessage({ input: seen.input }).then(
    (isPersons) => isPersons === true && credit(seen),
    () => {},
  );
}

/** A script outlives the extension that injected it. */
function currentPlace(): Place {
  return chrome.runtime?.id ? place : "free";
}

function see(event: Event, kind: HeardInput["kind"], effect: HeardInput["effect"]): void {
  const at = Date.now() - (performance.now() - event.timeStamp);
  const seen = { input: { kind, effect, at }, field: effect === "types" ? focusedField() : undefined };
  if (currentPlace() === "free") credit(seen);
  else if (place === "behind") untold = [...untold.slice(1 - REMEMBERED), seen];
  else tell(seen);
}

function effectOf({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): HeardInput["effect"] {
  if (MODIFIER.test(key) || ctrlKey || metaKey || altKey) return "none";
  return TYPING.test(key) ? "types" : "touches";
}

function onInput(event: Event): void {
  if (!event.isTrusted) return;
  if (event instanceof KeyboardEvent) {
    if (!holdsBack(event) && event.type === "keydown") see(event, "key", effectOf(event));
  } else if (event.type === "pointerdown") {
    notePress();
    see(event, "press", "touches");
  } else {
    see(event, "edit", "types");
  }
}

function answer(): void {
  const standing: Standing = { place: currentPlace(), isTheirs, draft: draft(), hasDraftBelow };
  dispatchEvent(new CustomEvent(STANDING_ANSWER, { detail: JSON.stringify(standing) }));
}

/** The page may come back from the cache when no session holds the tab. */
function onHide({ isTrusted }: Event): void {
  if (!isTrusted) return;
  place = "free";
  lowerShield();
}

function onVisibility(): void {
  if (document.hidden) lowerShield();
}

/** May be called again, as `document.open` removes every listener. */
function listen(): void {
  for (const type of ["pointerdown", "keydown", "keyup", "beforeinput"])
    addEventListener(type, onInput, true);
  addEventListener("formdata", noteSubmission, true);
  addEventListener("pagehide", onHide);
  addEventListener("visibilitychange", onVisibility);
  addEventListener(STANDING_QUESTION, answer);
  addEventListener(BODY_SENT, noteBody as EventListener);
}

function moveTo(next: Place): void {
  const [before, recent] = [place, untold.filter(({ input }) => Date.now() - input.at < LATE_NEWS_MS)];
  [place, untold] = [next, []];
  if (next === "active" || next === "watched") recent.forEach(tell);
  if (next === "behind" && before !== "behind") lowerShield();
}

/** A tab that is detached, or was never attached, has no hooks to answer. */
function mayLeave(): number {
  return tellHooks({ kind: "mayLeave" }) || (draft() === "none" ? LEAVING.free : LEAVING.persons);
}

/** `mayLeave` gives one of `LEAVING`, and `claimed` whether the person has a draft here. */
export function obey(order: PresenceOrder | { kind: "held" }): number {
  listen();
  if ((order.kind === "held" || order.kind === "claimed") && place === "free") place = "behind";
  if (order.kind === "place") moveTo(order.place);
  if (order.kind === "raiseShield") raiseShield(order.wasBusy);
  if (order.kind === "lowerShield") lowerShield();
  if (order.kind === "draftBelow") hasDraftBelow = true;
  if (order.kind === "admit") admit(order.inputs);
  if (order.kind === "allowLeave") tellHooks({ kind: "allowLeave" });
  if (order.kind === "mayLeave") return mayLeave();
  if (order.kind === "isInDraft" || order.kind === "giveUpDraft")
    return Number(isInDraft(order.kind === "giveUpDraft"));
  if (order.kind !== "claimed") return 0;
  if (wasUsedBefore) findEarlierTyping();
  [isTheirs, wasUsedBefore] = [isTheirs || wasUsedBefore, false];
  return Number(draft() !== "none");
}
