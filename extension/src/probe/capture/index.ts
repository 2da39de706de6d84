// Reports the document's facts to the core: everything at first, then only what changed.

import type { Piece } from "../../generated/core";
import { closeAnnouncements, watchAnnouncements } from "./announcements";
import { Flag } from "./flags";
import { deepFocus } from "./flat-tree";
import { Look } from "./looks";
import { addEntry, dropAll, type Entry, entryOf, mark, pending, Stale, tracked } from "./mirror";
import { markNeighbours } from "./neighbours";
import { listTools, modelContext } from "./page-tools";
import { pauseCount, startSlices } from "./pause";
import { markDisplaced } from "./placement";
import { readPending } from "./reader";
import { markRestyled, noteSheetChange } from "./sheets";
import { overflows } from "./style";
import { findInViewport } from "./viewport";
import { markWindows } from "./virtual-lists";
import { collectChanges, hearOfListeners, watch, watchOnceParsed } from "./watch";

export { editorAround } from "./editors";
export { listensForClicks, markClickable, setInternals, unresolvedCustomElements } from "./facts";
export { flatParent, shadowRootOf } from "./flat-tree";
export { idOf, knownRoots, nodeOf } from "./mirror";
export { isSecret } from "./secrets";
export { isBoxSeen, isSeen } from "./sight";
export { onMutation } from "./watch";

const FORMAT = 1;
/** A page that changes during a capture is caught up with this many times; the rest waits for the next. */
const MAX_ROUNDS = 3;
const PIECE_CHARS = 300_000;
const FETCHING_MS = 10_000;

let sequence = 0;
let unsent: { runs: string[]; release(): void } = { runs: [], release() {} };
let sent = { state: "", viewport: "" };
let inViewport = new Set<Entry>();
let queue: Promise<unknown> = Promise.resolve();

watchOnceParsed();
watchAnnouncements();

/** Gives the empty string when nothing changed. The core must be given every other result, in order. */
export async function capture(options: { full?: boolean } = {}): Promise<string> {
  return (await enqueue(options.full ?? false)).join("\n");
}

function enqueue(full: boolean): Promise<string[]> {
  const result = queue.then(() => captureNow(full));
  // After a failure the core and the mirror differ, so the next capture starts afresh.
  queue = result.catch(dropAll);
  return result;
}

/** As `capture`, with the rest left for `nextPiece`: one answer of megabytes blocks the page while it is sent. */
export async function captureInPieces(options: { full?: boolean }): Promise<Piece> {
  const runs = enqueue(options.full ?? false);
  const { promise: fetched, resolve: release } = Promise.withResolvers<void>();
  queue = queue.then(() => fetched);
  unsent = {
    runs: await runs.catch((error) => {
      release();
      throw error;
    }),
    release,
  };
  // A worker that has ended fetches nothing, and its successor starts afresh.
  const piece = nextPiece();
  if (piece.more) setTimeout(release, FETCHING_MS);
  return piece;
}

export function nextPiece(): Piece {
  const { runs, release } = unsent;
  let [count, size] = [0, 0];
  while (count < runs.length && size < PIECE_CHARS) size += runs[count++]?.length ?? 0;
  const text = runs.splice(0, count).join("\n");
  if (runs.length === 0) release();
  return { text, more: runs.length > 0 };
}

/** Resolves once the captures that were asked for have ended. */
export async function captured(): Promise<void> {
  await queue;
}

/** Has the next capture look again at what style alone may have changed, near an element and in the viewport. */
export function recheck(near?: Element): void {
  if (near) {
    markNeighbours(near);
    noteSheetChange(near);
  }
  for (const entry of inViewport) {
    mark(entry, Stale.Facts);
    if (entry.children.length > 200) continue;
    for (const child of entry.children) {
      if (child.tag && (child.flags & (Flag.Unrendered | Flag.Invisible) || child.looks & Look.Unseen))
        mark(child, Stale.Facts);
    }
  }
}

async function captureNow(full: boolean): Promise<string[]> {
  if (modelContext()) await listTools();
  startSlices();
  let root = entryOf(document);
  if (full || !root) {
    dropAll();
    root = addEntry(document, "#document");
    sequence = 0;
    sent = { state: "", viewport: "" };
    // `document.open()` removes the listeners.
    watch(document);
  }
  await hearOfListeners();
  const [lines, hosts]: [string[], number] = [[], tracked.hosts.size];
  // The title and the address change without a mutation in the body.
  mark(root, Stale.Facts);
  for (const input of tracked.editors) mark(input, Stale.Facts);
  for (let round = 0, pauses = -1; round < MAX_ROUNDS && pauses !== pauseCount(); round++) {
    pauses = pauseCount();
    collectChanges();
    await markRestyled();
    markScrollersAround([...pending]);
    await readPending(lines);
  }
  if (tracked.hosts.size !== hosts) await hearOfListeners();
  inViewport = findInViewport(root);
  for (const entry of inViewport) markIfOverflowChanged(entry);
  markDisplaced();
  markWindows();
  await readPending(lines);
  closeAnnouncements();

  const state = `s\t${entryOf(deepFocus())?.id ?? 0}\t${topModal()?.id ?? 0}\t${Number(tracked.cut.size > 0)}`;
  const viewport = ["v", ...[...inViewport].map((entry) => entry.id)].join("\t");
  if (state !== sent.state) lines.push(state);
  if (viewport !== sent.viewport) lines.push(viewport);
  sent = { state, viewport };
  return lines.length === 0 ? [] : [`${FORMAT}\t${sequence++}`, ...lines];
}

/** What changes inside a scroller may make it overflow, or stop doing so. */
function markScrollersAround(changed: Entry[]): void {
  const around = new Set(changed);
  for (const entry of around) {
    if (entry.parent) around.add(entry.parent);
    if (entry.flags & Flag.MayScroll) mark(entry, Stale.Facts);
  }
}

function markIfOverflowChanged(entry: Entry): void {
  if (
    entry.flags & Flag.MayScroll &&
    overflows(entry.node as Element) !== Boolean(entry.flags & Flag.Scrollable)
  ) {
    mark(entry, Stale.Facts);
  }
}

function topModal(): Entry | undefined {
  const modals = [...tracked.overlays]
    .filter(([entry, state]) => state === "modal" && !(entry.flags & Flag.Unrendered))
    .map(([entry]) => entry);
  if (modals.length < 2) return modals[0];
  // The order of the top layer cannot be read, but only the topmost dialog and its backdrop can be hit.
  const isHit = ({ node }: Entry): boolean =>
    (node.getRootNode() as Document | ShadowRoot).elementsFromPoint(0, 0).includes(node as Element);
  return modals.find(isHit) ?? modals.at(-1);
}
