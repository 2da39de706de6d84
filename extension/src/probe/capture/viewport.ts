// Finds the elements in the viewport, at a cost that follows their number and not the page's size.

import { editorAround } from "./editors";
import { Flag } from "./flags";
import { type Entry, entryOf, tracked } from "./mirror";

/** Children beyond this many are taken to run down the page, and are searched by halving. */
const LONG_LIST = 200;
/** A long list is left after this many children in a row lie below the viewport. */
const MISSES = 20;
const MAX_MEASURED = 10_000;

interface Box {
  top: number;
  right: number;
  bottom: number;
  left: number;
}

function isDrawn(entry: Entry): boolean {
  return entry.tag !== "" && !(entry.flags & Flag.Unrendered);
}

function boxOf(entry: Entry): DOMRect {
  return Element.prototype.getBoundingClientRect.call(entry.node);
}

export function findInViewport(root: Entry): Set<Entry> {
  const screen: Box = { top: 0, left: 0, right: innerWidth, bottom: innerHeight };
  const found = new Set<Entry>();
  const stack = [...tracked.fixed.keys(), ...root.children].map((entry): [Entry, Box] => [entry, screen]);
  for (let count = 0, next = stack.pop(); next && count < MAX_MEASURED; count++, next = stack.pop()) {
    const [entry, clip] = next;
    if (!isDrawn(entry) || found.has(entry)) continue;
    const box = boxOf(entry);
    const clips = entry.flags & Flag.Clips;
    // A box without area, such as a slot's, says nothing about where its children are.
    const hollow = !clips && (box.width === 0 || box.height === 0);
    if (!hollow && overlaps(box, clip)) found.add(entry);
    else if (!hollow && (clips || !spillsInto(entry, box, clip))) continue;
    const inner = clips ? intersection(box, clip) : clip;
    for (const child of candidates(entry, inner)) if (!(child.flags & Flag.Fixed)) stack.push([child, inner]);
  }
  // An editor's input stands for the editor, wherever it is kept.
  for (const input of tracked.editors) {
    const editor = entryOf(editorAround(input.node as Element));
    if (editor && found.has(editor)) found.add(input);
  }
  // Ancestors count too, so that a reader can prune from the top.
  for (const entry of found) if (entry.parent) found.add(entry.parent);
  return found;
}

function overlaps(a: Box, b: Box): boolean {
  return a.bottom > b.top && a.top < b.bottom && a.right > b.left && a.left < b.right;
}

function intersection(a: Box, b: Box): Box {
  return {
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
    left: Math.max(a.left, b.left),
  };
}

/** A wrapper of `height: 100%` scrolls out of view while the content that overflows it stays. */
function spillsInto(entry: Entry, box: DOMRect, clip: Box): boolean {
  if (box.top >= clip.bottom || box.left >= clip.right || entry.children.length === 0) return false;
  if (entry.tag === "html") return true;
  const { scrollHeight, scrollWidth } = entry.node as Element;
  return box.top + scrollHeight > clip.top && box.left + scrollWidth > clip.left;
}

function candidates({ children, tag }: Entry, clip: Box): readonly Entry[] {
  if (tag === "svg") return children.slice(0, LONG_LIST);
  if (children.length <= LONG_LIST) return children;
  const inFlow = (index: number): DOMRect | undefined => {
    const child = children[index];
    const box = child && isDrawn(child) && !(child.flags & Flag.Fixed) ? boxOf(child) : undefined;
    return box?.height ? box : undefined;
  };
  let [low, high] = [0, children.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    let probe = middle;
    while (probe < high && !inFlow(probe)) probe++;
    if (probe < high && (inFlow(probe)?.bottom ?? 0) <= clip.top) low = probe + 1;
    else high = middle;
  }
  let end = low;
  for (let misses = 0; end < children.length && misses < MISSES; end++) {
    const box = inFlow(end);
    if (box) misses = box.top >= clip.bottom ? misses + 1 : 0;
  }
  // Pop-ups are appended at the end, wherever they show.
  const tail = children.slice(Math.max(end, children.length - MISSES));
  return [...children.slice(Math.max(0, low - MISSES), end), ...tail];
}
