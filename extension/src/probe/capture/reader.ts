// Reads the pending entries again, and writes the lines that bring the core up to date.

import { noteRoot } from "./announcements";
import { readFacts } from "./facts";
import { Flag, INHERITED_FLAGS } from "./flags";
import { flatChildren, isElement, nodeType, tagOf } from "./flat-tree";
import {
  addEntry,
  dropSubtree,
  type Entry,
  entryCount,
  entryOf,
  isLive,
  mark,
  NO_CHILDREN,
  pending,
  Stale,
  tracked,
} from "./mirror";
import { due, lengthenSlices, pause, pauseCount } from "./pause";
import { syncSheets } from "./sheets";
import { watch } from "./watch";

/** Elements and text nodes in one document. */
const MAX_NODES = 600_000;
/** The HTML parser stops nesting at 512. */
const MAX_DEPTH = 1000;

const SKIPPED = new Set(["head", "link", "meta", "noscript", "script", "style", "template"]);
/** Their children are a default value or a fallback that is not drawn. */
const LEAVES = new Set(["audio", "frame", "iframe", "meter", "progress", "textarea", "video"]);

/** Adds its lines to `output` in runs, since joining a large page's at once would block it. */
export async function readPending(output: string[]): Promise<void> {
  const lines: string[] = [];
  const flush = (): void => {
    if (lines.length > 0) output.push(lines.splice(0).join("\n"));
  };
  while (pending.size > 0) {
    // Parents first: a child's facts depend on theirs.
    const stack = [...pending].sort((a, b) => b.depth - a.depth);
    pending.clear();
    const pauses = pauseCount();
    for (let entry = stack.pop(); entry; entry = stack.pop()) {
      if (!entry.stale || !isLive(entry)) continue;
      if (entry.tag) await read(entry, stack, lines);
      else readOwn(entry, lines);
      if (!due()) continue;
      flush();
      await pause();
    }
    if (pending.size > 0 && pauses !== pauseCount()) lengthenSlices();
  }
  flush();
}

function readOwn(entry: Entry, lines: string[]): void {
  entry.stale = 0;
  const facts = readFacts(entry).toWellFormed();
  if (facts !== entry.facts) lines.push(facts);
  entry.facts = facts;
}

async function read(entry: Entry, stack: Entry[], lines: string[]): Promise<void> {
  const { flags, looks, shadow } = entry;
  let { stale } = entry;
  readOwn(entry, lines);
  if (entry.shadow && entry.shadow !== shadow) {
    tracked.hosts.add(entry);
    watch(entry.shadow);
    noteRoot(entry.shadow);
    await syncSheets(entry.shadow);
    stale |= Stale.Subtree;
  }
  if ((flags ^ entry.flags) & INHERITED_FLAGS || looks !== entry.looks) stale |= Stale.Subtree;
  // Which of its children is the summary, or the legend, changes with the list.
  if (stale & Stale.Children && (entry.tag === "details" || entry.tag === "fieldset")) stale |= Stale.Subtree;
  if (!(stale & (Stale.Children | Stale.Subtree))) return;
  await relist(entry, lines);
  for (let index = entry.children.length; index-- > 0; ) {
    const child = entry.children[index] as Entry;
    child.stale |= stale & Stale.Subtree;
    if (child.stale) stack.push(child);
  }
}

/** The children that the core should hold. */
function childNodes(entry: Entry): Node[] {
  if (LEAVES.has(entry.tag)) return [];
  return flatChildren(entry.shadow ?? entry.node).filter((node, index, nodes) => {
    const type = nodeType(node);
    if (type === Node.ELEMENT_NODE) return !SKIPPED.has(tagOf(node));
    if (type !== Node.TEXT_NODE) return false;
    if (!(entry.flags & Flag.BoxesChildren) || /[^ \t\n\r\f]/.test((node as Text).data)) return true;
    return nodes[index - 1] instanceof Text && nodes[index + 1] instanceof Text;
  });
}

async function relist(entry: Entry, lines: string[]): Promise<void> {
  let nodes = childNodes(entry);
  // The page may change the list during a pause. It is then marked, and read once more.
  if (due(nodes.length)) await pause();
  const room = entry.depth < MAX_DEPTH ? MAX_NODES - entryCount() + entry.children.length : 0;
  if (nodes.length > room) {
    tracked.cut.add(entry);
    nodes = nodes.slice(0, room);
  } else {
    tracked.cut.delete(entry);
  }
  const before = entry.children;
  if (nodes.length === before.length && nodes.every((node, index) => node === before[index]?.node)) return;
  for (const node of nodes) {
    const former = entryOf(node)?.parent;
    if (former && former !== entry) releaseMoved(former, node, lines);
  }
  // It was inside one of the nodes that it now holds, and will be met again at its new place.
  if (!isLive(entry)) return;
  if (before.length > 0) keepOnly(entry, new Set(nodes));
  const children: Entry[] = [];
  for (const node of nodes) {
    children.push(entryOf(node) ?? addEntry(node, isElement(node) ? tagOf(node) : "", entry));
    if (due()) await pause();
  }
  entry.children = children.length > 0 ? children : NO_CHILDREN;
  lines.push(childrenLine(entry));
}

/** A node that moved has to leave its former parent first. All that left it go at once, to stay linear. */
function releaseMoved(former: Entry, moved: Node, lines: string[]): void {
  const staying = new Set(childNodes(former));
  staying.delete(moved);
  keepOnly(former, staying);
  lines.push(childrenLine(former));
  mark(former, Stale.Children);
}

function keepOnly(entry: Entry, nodes: Set<Node>): void {
  for (const child of entry.children) if (!nodes.has(child.node)) dropSubtree(child);
  entry.children = entry.children.filter((child) => nodes.has(child.node));
}

function childrenLine(entry: Entry): string {
  return ["c", entry.id, ...entry.children.map((child) => child.id)].join("\t");
}
