// Finds the lists that draw only the rows in view and have no ARIA to say so. Such a list keeps the room
// of its other rows by a large size in a `style` attribute: its own, or that of an empty spacer.

import { Flag } from "./flags";
import { attributeOf } from "./flat-tree";
import { type Entry, mark, Stale, tracked } from "./mirror";

const SIZED = /(?:height|width|padding[a-z-]*):[^;]*?(?:\d{3}(?:\.\d+)?|e\+\d+)px/;
const MIN_SIZE_PX = 200;
const MAX_SIZERS = 200;
const MIN_ROWS = 3;
const MAX_ROWS = 1000;
const MAX_WRAPPERS = 5;
const COUNTED = "[aria-rowindex],[aria-setsize]";

const AXES = [
  {
    from: "top",
    to: "bottom",
    size: "height",
    client: "clientHeight",
    extent: "scrollHeight",
    offset: "scrollTop",
    noun: "rows",
  },
  {
    from: "left",
    to: "right",
    size: "width",
    client: "clientWidth",
    extent: "scrollWidth",
    offset: "scrollLeft",
    noun: "items",
  },
] as const;
type Axis = (typeof AXES)[number];

export function maySize(style: string): boolean {
  return SIZED.test(style);
}

/** Brings `tracked.windows` up to date. */
export function markWindows(): void {
  const found = new Map<Entry, string>();
  let count = 0;
  for (const sizer of tracked.sizers) {
    const area = areaOf(sizer);
    const holder = area && holderOfRows(area);
    if (!holder || found.has(holder)) continue;
    if (count++ >= MAX_SIZERS) break;
    const window = windowOf(sizer, area, holder, AXES[0]) ?? windowOf(sizer, area, holder, AXES[1]);
    if (window) found.set(holder, window);
  }
  for (const holder of new Set([...tracked.windows.keys(), ...found.keys()])) {
    if (tracked.windows.get(holder) !== found.get(holder)) mark(holder, Stale.Facts);
  }
  tracked.windows.clear();
  for (const [holder, window] of found) tracked.windows.set(holder, window);
}

function isDrawn(entry: Entry): boolean {
  return entry.tag !== "" && !(entry.flags & (Flag.Unrendered | Flag.Invisible));
}

function hasContent(entry: Entry, depth = 0): boolean {
  if (!entry.tag) return /\S/.test((entry.node as Text).data);
  if (!isDrawn(entry)) return false;
  return depth > 2 || entry.tag === "img" || entry.children.some((child) => hasContent(child, depth + 1));
}

/** The element that is as long as the whole list. */
function areaOf(sizer: Entry): Entry | undefined {
  let area: Entry | undefined = sizer;
  for (let level = 0; area && !hasContent(area); level++) area = level < 3 ? area.parent : undefined;
  return area && area.depth > 2 ? area : undefined;
}

function partsOf({ children }: Entry): Entry[] {
  return children.length > 2 * MAX_ROWS ? [] : children.filter((child) => child.tag && hasContent(child));
}

function holderOfRows(area: Entry): Entry | undefined {
  let holder: Entry | undefined = area;
  for (let level = 0; holder && level < MAX_WRAPPERS; level++) {
    const parts: Entry[] = partsOf(holder).filter(({ tag }) => !["caption", "tfoot", "thead"].includes(tag));
    if (parts.length >= MIN_ROWS) return parts.every(({ tag }) => tag === parts[0]?.tag) ? holder : undefined;
    // A header may stand before the rows.
    holder = parts.at(-1);
  }
  return undefined;
}

function boxOf(entry: Entry): DOMRect {
  return Element.prototype.getBoundingClientRect.call(entry.node);
}

/** Such as `rows 1-24 of 10,000`. */
function windowOf(sizer: Entry, area: Entry, holder: Entry, axis: Axis): string | undefined {
  const element = area.node as Element;
  const stated = attributeOf(sizer.node as Element, "style");
  if (!stated.includes(axis.size) && !stated.includes("padding")) return undefined;
  // A port of a fixed size keeps no room for anything.
  if (area === sizer && area.flags & Flag.MayScroll) return undefined;
  const outer = boxOf(area);
  const start = outer[axis.from] - element[axis.offset];
  const length = area.flags & Flag.MayScroll ? element[axis.extent] : outer[axis.size];
  const port = portOf(area, axis);
  if (length < MIN_SIZE_PX || length <= port) return undefined;

  const rows = partsOf(holder);
  const boxes = rows.map(boxOf).sort((a, b) => a[axis.from] - b[axis.from]);
  const from = boxes[0]?.[axis.from] ?? 0;
  const drawn = Math.max(...boxes.map((box) => box[axis.to])) - from;
  const each = drawn / rows.length;
  const lines = new Set(boxes.map((box) => Math.round(box[axis.from]))).size;
  const isPositioned = getComputedStyle(rows[0]?.node as Element).position === "absolute";
  // The rows of a virtual list fill its port, and leave the room of further rows empty.
  const head =
    holder.tag === "tbody" && holder.parent ? boxOf(holder)[axis.from] - boxOf(holder.parent)[axis.from] : 0;
  const unfilled = length - drawn - (area === holder ? 0 : head);
  if (lines < MIN_ROWS || drawn < port / 2 || unfilled < (isPositioned ? 0.9 : 3) * (drawn / lines))
    return undefined;
  if (!isPositioned && area === holder && area === sizer && !stated.includes("padding")) return undefined;
  if (Element.prototype.querySelector.call(holder.node, COUNTED)) return undefined;

  const indices = rows.map(({ node }) => Number.parseInt(attributeOf(node as Element, "data-index"), 10));
  const skipped = Math.max(0, Math.round((from - start - (area === holder ? 0 : head)) / each));
  const first = (indices.every((index) => index >= 0) ? Math.min(...indices) : skipped) + 1;
  const last = first + rows.length - 1;
  const isEven = boxes.every((box) => Math.abs(box[axis.size] - drawn / lines) < 0.01);
  const total = Math.max(last, Math.round(length / each));
  const about = isEven && Math.abs(length / each - total) < 0.01 ? "" : "about ";
  const [low, high, all] = [first, last, total].map((number) => number.toLocaleString("en"));
  return `${axis.noun} ${low}-${high} of ${about}${all}`;
}

/** The length of what the area is scrolled in. */
function portOf(area: Entry, axis: Axis): number {
  for (let at: Entry | undefined = area; at; at = at.parent) {
    if (at.flags & (at === area ? Flag.MayScroll : Flag.Clips)) return (at.node as Element)[axis.client];
  }
  return axis.size === "height" ? innerHeight : innerWidth;
}
