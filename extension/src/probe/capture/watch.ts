// Turns mutations, events and polled state into entries to read again.

import { CLICKABLE_EVENT, MAX_SHOWN } from "../../hooks/messages";
import { tellHooks } from "../act/hooks";
import { customState, fieldState, markClickable, overlayState } from "./facts";
import { Flag } from "./flags";
import { deepFocus, flatParent, isElement, type Root, tagOf } from "./flat-tree";
import { type Entry, entryOf, mark, type Polled, Stale, tracked } from "./mirror";
import { due, pause } from "./pause";
import { rememberPassword } from "./secrets";
import { noteSheetChange, noteStyleCause, stylesMention } from "./sheets";
import { noteSwitch } from "./switches";

type Listener = (records: MutationRecord[]) => void;

/** The page could forge the answer that more are to come. */
const MAX_LISTENER_ROUNDS = 400;

const listeners: Listener[] = [];
const observer = new MutationObserver(take);
let focused: Element | null = null;
const hovered: { now: Element | null; noted: Element | null } = { now: null, noted: null };
let hash = location.hash;

/** Covers every shadow root that a capture has met. */
export function onMutation(listener: Listener): void {
  listeners.push(listener);
}

/** Records of all that the parser makes would slow a large page's load by a third, and nothing is mirrored yet. */
export function watchOnceParsed(): void {
  if (document.readyState !== "loading") {
    watch(document);
    return;
  }
  observer.observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
  document.addEventListener("readystatechange", () => watch(document), { once: true });
}

/** Has the hooks tell which elements listen for clicks. */
export async function hearOfListeners(): Promise<void> {
  for (
    let round = 0;
    round < MAX_LISTENER_ROUNDS && tellHooks({ kind: "showClickable" }) === MAX_SHOWN;
    round++
  ) {
    if (due(MAX_SHOWN)) await pause();
  }
}

function onClickable(event: Event): void {
  if (event.target instanceof Element) markClickable(event.target);
  event.preventDefault();
}

export function watch(root: Root): void {
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
  for (const type of ["slotchange", "change", "invalid", "reset", "transitionend", "animationend"]) {
    root.addEventListener(type, onEvent, true);
  }
  root.addEventListener(CLICKABLE_EVENT, onClickable, true);
  root.addEventListener("load", onLoad, true);
  root.addEventListener("mouseover", onMouseOver, true);
}

/** The innermost root hears it last, and knows the real target. */
function onMouseOver({ target, isTrusted }: Event): void {
  if (isTrusted && target instanceof Element) hovered.now = target;
}

function onEvent({ type, target }: Event): void {
  mark(entryOf(target as Node), type === "slotchange" ? Stale.Children : Stale.Facts);
}

function onLoad({ target }: Event): void {
  if (target instanceof HTMLLinkElement || target instanceof HTMLStyleElement) noteSheetChange(target);
}

function take(records: MutationRecord[]): void {
  for (const record of records) note(record);
  if (records.length > 0) for (const listener of listeners) listener(records);
}

function note({ type, target, attributeName, oldValue, addedNodes, removedNodes }: MutationRecord): void {
  if (attributeName === "type" && oldValue?.toLowerCase() === "password") rememberPassword(target);
  if (target instanceof HTMLBaseElement) mark(entryOf(document), Stale.Subtree);
  if (attributeName !== null) {
    noteAttribute(target as Element, attributeName, oldValue);
    return;
  }
  const container = type === "childList" ? target : target.parentNode;
  const entry = entryOf(container instanceof ShadowRoot ? container.host : container);
  if (container instanceof ShadowRoot || container instanceof HTMLStyleElement) noteSheetChange(container);
  if (type === "childList") {
    mark(entry, Stale.Children);
    // A node that left and came back may have changed while nobody was watching.
    for (const node of addedNodes) mark(entryOf(node), Stale.Subtree);
    const movesElements = [...addedNodes, ...removedNodes].some(isElement);
    noteStyleCause(movesElements ? "" : ":empty", target);
  } else {
    if (container) noteStyleCause(":empty", container);
    mark(entryOf(target), Stale.Facts);
    if (entry && entry.flags & Flag.BoxesChildren) mark(entry, Stale.Children);
  }
}

function noteAttribute(element: Element, name: string, before: string | null): void {
  const now = Element.prototype.getAttribute.call(element, name);
  // Setting `ariaLabelledByElements` anew leaves the attribute as it was.
  if (now === before && now !== "") return;
  if (["link", "style"].includes(tagOf(element))) noteSheetChange(element);
  const entry = entryOf(element);
  const words = name === "class" ? changedClasses(before, now) : [];
  if (name === "id") words.push(before ?? "", now ?? "");
  let reaches = name === "style" && customProperties(before) !== customProperties(now);
  for (const word of [name, ...words].filter(stylesMention)) {
    if (entry) noteSwitch(word, entry);
    noteStyleCause(word, element);
  }
  if (!/^(class|style|id|data-.*|aria-.*)$/.test(name)) {
    // It may switch a pseudo-class, or the browser's own style.
    reaches = true;
    noteStyleCause(":", element);
  }
  mark(entry, reaches ? Stale.Subtree : Stale.Facts);
}

function changedClasses(before: string | null, now: string | null): string[] {
  const [old, current] = [before, now].map((list) => new Set(list?.match(/\S+/g))) as [
    Set<string>,
    Set<string>,
  ];
  return [...old.symmetricDifference(current)];
}

function customProperties(style: string | null): string {
  return style?.match(/--[^;]*/g)?.join() ?? "";
}

/** Marks what has changed since the last call, by a signal or without one. */
export function collectChanges(): void {
  take(observer.takeRecords());
  poll(tracked.fields, fieldState);
  poll(tracked.overlays, overlayState);
  poll(tracked.customs, customState);
  const now = deepFocus();
  if (now !== focused) {
    for (const element of [focused, now]) {
      mark(entryOf(element), Stale.Facts);
      noteInEachRoot(":focus", element);
    }
    focused = now;
  }
  if (hovered.now !== hovered.noted) {
    for (const element of [hovered.noted, hovered.now]) noteInEachRoot(":hover", element);
    hovered.noted = hovered.now;
  }
  if (hash !== location.hash) noteStyleCause(":target", document);
  hash = location.hash;
}

/** Focus and hover also hold for the hosts and slots around an element, which other roots style. */
function noteInEachRoot(state: string, element: Element | null): void {
  let root: Node | undefined;
  for (let at = element; at; at = flatParent(at)) {
    const own = Node.prototype.getRootNode.call(at);
    if (own !== root) noteStyleCause(state, at);
    root = own;
  }
}

function poll(register: Map<Entry, Polled>, stateOf: (entry: Entry) => Polled): void {
  for (const [entry, state] of register) {
    if (stateOf(entry) === state) continue;
    mark(entry, Stale.Subtree);
    noteStyleCause(":", entry.node);
  }
}
