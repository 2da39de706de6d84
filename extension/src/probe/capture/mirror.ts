// What the core has been told: one entry for each node that it holds.

export interface Entry {
  readonly id: number;
  readonly node: Node;
  /** Empty for text. */
  readonly tag: string;
  readonly parent: Entry | undefined;
  readonly depth: number;
  children: readonly Entry[];
  /** The line last sent. */
  facts: string;
  flags: number;
  /** Bits of `Look`. */
  looks: number;
  shadow: ShadowRoot | null;
  /** What has to be read again: bits of `Stale`. */
  stale: number;
}

export const Stale = { Facts: 1, Children: 2, Subtree: 4 } as const;
export const NO_CHILDREN: readonly Entry[] = [];

/** Kept on the node, where only the probe's world sees it: a weak map this large stalls garbage collection. */
const ID = Symbol("id");
type Numbered = Node & { [ID]?: number };
const DOCUMENT_ID = 1;
let lastId = DOCUMENT_ID;
const entries = new Map<number, Entry>();
/** Nodes that were given a number although the core does not hold them. */
const strays = new Map<number, WeakRef<Node>>();
const forgetStray = new FinalizationRegistry<number>((id) => strays.delete(id));

/** Entries waiting to be read again. */
export const pending = new Set<Entry>();

export type Polled = string | number;

/** Entries that can change without a signal, or that others have to find quickly. */
export const tracked = {
  /** Fields, each with its live state when it was last read. */
  fields: new Map<Entry, Polled>(),
  /** Dialogs and popovers, each with whether it was open. */
  overlays: new Map<Entry, string>(),
  /** Custom elements, each with whether it was defined and had a shadow root. */
  customs: new Map<Entry, string>(),
  hosts: new Set<Entry>(),
  /** Positioned without regard to their parents' boxes, each with whether it is off the screen. */
  fixed: new Map<Entry, boolean>(),
  /** Blocks marked `aria-hidden`, each with whether it is out of sight or behind a modal dialog. */
  muted: new Map<Entry, boolean>(),
  /** Have the role of a dialog. */
  dialogs: new Set<Entry>(),
  /** The inputs of code editors and terminals. */
  editors: new Set<Entry>(),
  /** May keep the room of a virtual list's rows. */
  sizers: new Set<Entry>(),
  /** Hold the drawn rows of a virtual list, each with which those are. */
  windows: new Map<Entry, string>(),
  /** Have children that a limit left out. */
  cut: new Set<Entry>(),
};
const registers = Object.values(tracked);

function numberOf(node: Numbered): number {
  if (node[ID] === undefined) {
    adopt(node);
    // A frame's first, empty document hands its window, and so this probe, to the one that loads.
    node[ID] = node === document ? DOCUMENT_ID : ++lastId;
  }
  return node[ID];
}

/** A node that a parent frame's probe met first has that frame's prototypes, and fails `instanceof` here. */
function adopt(node: object): void {
  if (node instanceof Node) return;
  const own = Reflect.get(globalThis, Object.getPrototypeOf(node)[Symbol.toStringTag]);
  if (own) Object.setPrototypeOf(node, own.prototype);
}

/** A node keeps its number for life. */
export function idOf(node: Node): number {
  const id = numberOf(node);
  if (!entries.has(id) && !strays.has(id)) {
    strays.set(id, new WeakRef(node));
    forgetStray.register(node, id);
  }
  return id;
}

export function nodeOf(local: number): Node | undefined {
  return entries.get(local)?.node ?? strays.get(local)?.deref();
}

export function entryOf(node: Numbered | null | undefined): Entry | undefined {
  return node ? entries.get(node[ID] ?? 0) : undefined;
}

export function isLive(entry: Entry): boolean {
  return entries.get(entry.id) === entry;
}

export function entryCount(): number {
  return entries.size;
}

export function addEntry(node: Node, tag: string, parent?: Entry): Entry {
  const entry: Entry = {
    id: numberOf(node),
    node,
    tag,
    parent,
    depth: parent ? parent.depth + 1 : 0,
    children: NO_CHILDREN,
    facts: "",
    flags: 0,
    looks: 0,
    shadow: null,
    stale: Stale.Subtree,
  };
  entries.set(entry.id, entry);
  return entry;
}

export function dropSubtree(root: Entry): void {
  const stack = [root];
  for (let entry = stack.pop(); entry; entry = stack.pop()) {
    entries.delete(entry.id);
    if (entry.tag) for (const register of registers) register.delete(entry);
    for (const child of entry.children) stack.push(child);
  }
}

export function dropAll(): void {
  for (const collection of [entries, pending, ...registers]) collection.clear();
}

export function mark(entry: Entry | undefined, stale: number): void {
  if (!entry) return;
  entry.stale |= stale;
  pending.add(entry);
}

export function knownRoots(): (Document | ShadowRoot)[] {
  return [document, ...[...tracked.hosts].flatMap((host) => host.shadow ?? [])];
}
