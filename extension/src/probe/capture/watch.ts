// Turns mutations, events and polled state into entries to read again.

import { customState, fieldState, overlayState } from "./facts";
import { Flag } from "./flags";
import { deepFocus, type Root, tagOf } from "./flat-tree";
import { type Entry, entryOf, mark, Stale, tracked } from "./mirror";
import { rememberPassword } from "./secrets";
import { noteSheetChange, noteStyleCause, stylesMention } from "./sheets";

type Listener = (records: MutationRecord[]) => void;

const listeners: Listener[] = [];
const observer = new MutationObserver(take);
let focused: Element | null = null;

/** Covers every shadow root that a capture has met. */
export function onMutation(listener: Listener): void {
  listeners.push(listener);
}

export function watch(root: Root): void {
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
  for (const type of ["slotchange", "change", "invalid", "reset", "transitionend", "animationend"]) {
    root.addEventListener(type, onEvent, true);
  }
  root.addEventListener("load", onLoad, true);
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

function note({ type, target, attributeName, oldValue, addedNodes }: MutationRecord): void {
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
    noteStyleCause("", target);
  } else {
    mark(entryOf(target), Stale.Facts);
    if (entry && entry.flags & Flag.BoxesChildren) mark(entry, Stale.Children);
  }
}

function noteAttribute(element: Element, name: string, before: string | null): void {
  const now = element.getAttribute(name);
  // Setting `ariaLabelledByElements` anew leaves the attribute as it was.
  if (now === before && now !== "") return;
  if (["link", "style"].includes(tagOf(element))) noteSheetChange(element);
  const words = name === "class" ? changedClasses(before, now) : [];
  if (name === "id") words.push(before ?? "", now ?? "");
  let reaches = name === "style" && customProperties(before) !== customProperties(now);
  for (const word of [name, ...words].filter(stylesMention)) {
    reaches = true;
    noteStyleCause(word, element);
  }
  if (!/^(class|style|id|data-.*|aria-.*)$/.test(name)) {
    // It may switch a pseudo-class, or the browser's own style.
    reaches = true;
    noteStyleCause(":", element);
  }
  mark(entryOf(element), reaches ? Stale.Subtree : Stale.Facts);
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
      if (element) noteStyleCause(":focus", element);
    }
    focused = now;
  }
}

function poll(register: Map<Entry, string>, stateOf: (entry: Entry) => string): void {
  for (const [entry, state] of register) {
    if (stateOf(entry) === state) continue;
    mark(entry, Stale.Subtree);
    noteStyleCause(":", entry.node);
  }
}
