// Notes alerts, status messages and toasts as they come, since they may be gone by the next capture.

import type { Announcement } from "../../generated/core";
import { BINDING } from "../../hooks/messages";
import { attributeOf, flatChildren, flatParent, isElement, shadowRootOf, tagOf } from "./flat-tree";
import { idOf } from "./mirror";
import { pause } from "./pause";
import { isRendered, isSeen } from "./sight";
import { onMutation, watch } from "./watch";

interface Message {
  announcement: Announcement;
  wasSeen: boolean;
}

const MARKED = "[role=alert],[role=status],[aria-live=polite],[aria-live=assertive],output";
const REGIONS = `${MARKED},.toast,.snackbar,.ant-message-notice,.notyf__toast,.toastify,.iziToast,.noty_bar,.swal2-toast`;
const SILENT =
  "[aria-live=off],[role=log],[role=timer],[role=marquee],.xterm,.cm-editor,.monaco-aria-container";
const MAX_CHARS = 300;
const MAX_NODES = 200;
const MAX_PLACES = 200;
const MAX_WAITING = 30;
const FLICKER_MS = 1000;

/** Elements that hold a message, or may come to show one. */
const places = new Map<Element, Message | undefined>();
const faded = new WeakMap<Element, { message: Message; at: number }>();
let waiting = new Map<Announcement, Element>();
let lastNumber = 0;
let hasCaptured = false;
/** The records of what the parser made may come after `readyState` has moved on. */
let isParsing = document.readyState === "loading";

function matches(element: Element, selector: string): boolean {
  return Element.prototype.matches.call(element, selector);
}

function send(announcement: Announcement): void {
  Reflect.get(globalThis, BINDING)?.(JSON.stringify(announcement));
}

function lookAround(): void {
  review(new Set(), regionsIn(document));
}

export function watchAnnouncements(): void {
  onMutation(take);

  const afterRecords = (): void => {
    isParsing = false;
    lookAround();
  };
  if (isParsing) document.addEventListener("DOMContentLoaded", () => queueMicrotask(afterRecords));
  // In a task of its own, as the probe's start has blocked the page already.
  else void pause().then(lookAround);
  for (const type of ["transitionend", "animationend", "toggle"]) {
    addEventListener(
      type,
      ({ target }) => target instanceof Element && review(new Set(), placesIn([target])),
      true,
    );
  }
}

/** A shadow root that a capture has met may hold a region that shows its message later. */
export function noteRoot(root: ShadowRoot): void {
  for (const region of root.querySelectorAll(REGIONS)) if (!places.has(region)) keep(region, undefined);
}

/** At the end of a capture: sends again what came since the last, as nobody may have been listening. */
export function closeAnnouncements(): void {
  hasCaptured = true;
  review(
    new Set(),
    [...places].flatMap(([place, message]) => (message ? [place] : [])),
  );
  for (const [announcement, place] of waiting) {
    send({ ...announcement, stays: places.get(place)?.announcement === announcement });
  }
  waiting = new Map();
}

function regionsIn(root: Element | Document | ShadowRoot): Element[] {
  const { querySelectorAll } = root instanceof Element ? Element.prototype : root;
  const found = [...querySelectorAll.call(root, REGIONS)].slice(0, MAX_PLACES);
  if (root instanceof Element && matches(root, REGIONS)) found.push(root);
  // A toast that is a web component brings a shadow root, which it may fill a moment later.
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  for (let count = 0, at: Node | null = root; at && count < MAX_NODES; count++, at = walker.nextNode()) {
    const inner = isElement(at) && (at.shadowRoot ?? (tagOf(at).includes("-") ? shadowRootOf(at) : null));
    if (!inner) continue;
    watch(inner);
    found.push(...regionsIn(inner));
  }
  return found;
}

function placesIn(changed: Node[]): Element[] {
  const around = new Set(changed);
  const isReached = (place: Element): boolean => {
    for (let at: Element | null = place; at; at = flatParent(at)) if (around.has(at)) return true;
    return false;
  };
  return around.size === 0 ? [] : [...places.keys()].filter(isReached);
}

/** The nearest element around `node` that holds a message, or is a region for them. */
function placeOf(node: Node): Element | undefined {
  let at = node instanceof ShadowRoot ? node.host : isElement(node) ? node : flatParent(node);
  for (let level = 0; at && level < 12; level++, at = flatParent(at)) {
    if (places.has(at) || matches(at, REGIONS)) return at;
  }
  return undefined;
}

function take(records: MutationRecord[]): void {
  if (isParsing && !hasCaptured) return;
  const written = new Set<Element>();
  const restyled = new Set<Node>();
  const added = new Set(records.flatMap(({ addedNodes }) => [...addedNodes]));
  const placeFor = new Map<Node, Element | undefined>();
  for (const { type, target, attributeName, addedNodes } of records) {
    if (added.has(target)) continue;
    if (!placeFor.has(target)) placeFor.set(target, placeOf(target));
    const place = placeFor.get(target);
    if (type === "attributes") {
      restyled.add(target);
      if (place) restyled.add(place);
      if (place && !places.has(place) && attributeName !== "style") keep(place, undefined);
      continue;
    }
    const elements = [...addedNodes].slice(0, MAX_PLACES).filter(isElement);
    const inner = elements.flatMap(regionsIn);
    for (const region of inner) written.add(region);
    if (!place || inner.length > 0) continue;
    // A region that stacks its messages gets them one element at a time.
    const [only] = elements;
    const isStacked =
      only && addedNodes.length === 1 && !places.get(place) && getComputedStyle(only).display !== "inline";
    written.add(isStacked ? only : place);
  }
  review(written, placesIn([...restyled]));
}

/** New words are announced at once, as they often begin transparent. Old ones when they come into sight. */
function review(written: Set<Element>, restyled: Element[]): void {
  const left = new Map<string, Message>();
  for (const [place, message] of places) {
    if (place.isConnected) continue;
    places.delete(place);
    if (message) left.set(message.announcement.text, message);
  }
  for (const place of new Set([...written, ...restyled])) {
    if (!place.isConnected) continue;
    const before = places.get(place);
    const text = isRendered(place) && !place.closest(SILENT) ? wordsOf(place) : "";
    const seen = text !== "" && isSeen(place);
    const isKept = text === before?.announcement.text;
    if (before && isKept && (seen || !before.wasSeen)) {
      before.wasSeen = seen;
    } else if (text === "" || !(seen || (written.has(place) && !isKept))) {
      if (before && isKept) faded.set(place, { message: before, at: performance.now() });
      keep(place, undefined);
    } else {
      // A page that renders a standing message again says nothing new.
      const earlier = left.get(text) ?? flickering(place, text);
      const announcement = earlier?.announcement ?? announce(place, text, before?.announcement);
      announcement.local = idOf(place);
      if (waiting.has(announcement)) waiting.set(announcement, place);
      keep(place, { announcement, wasSeen: seen });
    }
  }
}

/** A toast that fades out is whole again for a moment as its animation ends. */
function flickering(place: Element, text: string): Message | undefined {
  const { message, at = 0 } = faded.get(place) ?? {};
  return message?.announcement.text === text && performance.now() - at < FLICKER_MS ? message : undefined;
}

function keep(place: Element, message: Message | undefined): void {
  places.set(place, message);
  const [oldest] = places.keys();
  if (oldest && places.size > MAX_PLACES) places.delete(oldest);
}

function announce(place: Element, text: string, before: Announcement | undefined): Announcement {
  const role = place.closest("[role=alert],[aria-live=assertive]") ? "alert" : "status";
  const announcement: Announcement = { number: ++lastNumber, local: idOf(place), role, text };
  const withoutNumbers = (words: string): string => words.replace(/[\d.,:]+/g, "");
  const counts = role === "status" && withoutNumbers(text) === withoutNumbers(before?.text ?? "");
  if (before && (counts || text.startsWith(before.text))) {
    announcement.follows = before.number;
    waiting.delete(before);
  }
  waiting.set(announcement, place);
  const [oldest] = waiting.keys();
  if (oldest && waiting.size > MAX_WAITING) waiting.delete(oldest);
  send(announcement);
  return announcement;
}

/** Without those of the messages inside it. A region that holds a whole view has none. */
function wordsOf(place: Element): string {
  let text = "";
  const stack: (Node | " ")[] = [place];
  for (let count = 0, next = stack.pop(); next; count++, next = stack.pop()) {
    if (count > MAX_NODES || text.length > 4 * MAX_CHARS) {
      if (attributeOf(place, "role") === "alert") break;
      return "";
    }
    if (next === " " || next instanceof Text) {
      text += next === " " ? next : next.data.slice(0, 4 * MAX_CHARS).replace(/\s+/g, " ");
    } else if (isElement(next) && (next === place || isPartOfMessage(next))) {
      const children = flatChildren(shadowRootOf(next) ?? next)
        .slice(0, MAX_NODES)
        .reverse();
      const isInline = getComputedStyle(next).display === "inline" && tagOf(next) !== "br";
      stack.push(...(isInline ? children : [" " as const, ...children, " " as const]));
    }
  }
  text = text.replace(/[\s\p{Co}]+/gu, " ").trim();
  return /[\p{L}\p{N}]/u.test(text) ? text.slice(0, MAX_CHARS).toWellFormed() : "";
}

function isPartOfMessage(element: Element): boolean {
  return (
    !places.has(element) && !matches(element, `${REGIONS},button,select,textarea,svg`) && isRendered(element)
  );
}
