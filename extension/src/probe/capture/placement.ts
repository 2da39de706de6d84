// Facts that follow from where an element lies, and so change without a signal. Each capture asks again.

import { Flag } from "./flags";
import { attributeOf, flatParent } from "./flat-tree";
import { Look } from "./looks";
import { type Entry, entryOf, mark, Stale, tracked } from "./mirror";
import { isBoxSeen } from "./sight";

/** Of each kind. The others are taken to be in plain sight. */
const MAX_MEASURED = 500;
const MOST_OF_THE_SCREEN = 0.9;

type Boxes = (entry: Entry) => DOMRect;

export function markDisplaced(): void {
  const known = new Map<Entry, DOMRect>();
  const boxOf: Boxes = (entry) => {
    const box = known.get(entry) ?? Element.prototype.getBoundingClientRect.call(entry.node);
    known.set(entry, box);
    return box;
  };
  update(tracked.fixed, (entry) => isOffScreen(entry, boxOf));
  if (tracked.muted.size === 0) return;
  const shield = findShield(boxOf);
  update(tracked.muted, (entry) => isCutOff(entry, boxOf) || (!!shield && isBehind(entry, shield, boxOf)));
}

function update(register: Map<Entry, boolean>, holds: (entry: Entry) => boolean): void {
  let count = 0;
  for (const [entry, held] of register) {
    const now = entry.children.length > 0 && count++ < MAX_MEASURED && holds(entry);
    if (now === held) continue;
    register.set(entry, now);
    mark(entry, Stale.Facts);
  }
}

function screen(): DOMRect {
  return new DOMRect(0, 0, innerWidth, innerHeight);
}

function isApart(box: DOMRect, port: DOMRect): boolean {
  return box.bottom <= port.top || box.top >= port.bottom || box.right <= port.left || box.left >= port.right;
}

function hasArea(box: DOMRect): boolean {
  return box.width > 0 && box.height > 0;
}

/** The boxes give a quick suspicion, and the slow question settles it. */
function isOffScreen(entry: Entry, boxOf: Boxes): boolean {
  return hasArea(boxOf(entry)) && isApart(boxOf(entry), screen()) && !isBoxSeen(entry.node as Element);
}

/** As a carousel's other slides are. */
function isCutOff(entry: Entry, boxOf: Boxes): boolean {
  const box = boxOf(entry);
  if (!hasArea(box)) return false;
  let isSuspect = box.right <= 0 || box.left >= innerWidth || box.bottom + scrollY <= 0 || box.width <= 1;
  for (let above = entry.parent; above && !isSuspect; above = above.parent) {
    if (above.flags & Flag.MayScroll) break;
    isSuspect = Boolean(above.flags & Flag.Clips) && isApart(box, boxOf(above));
  }
  return isSuspect && !isBoxSeen(entry.node as Element);
}

function holds(outer: Entry, inner: Entry | undefined): boolean {
  let at = inner;
  while (at && at.depth > outer.depth) at = at.parent;
  return at === outer;
}

function hitAt(x: number, y: number): Entry | undefined {
  let hit = document.elementFromPoint(x, y);
  for (let root = entryOf(hit)?.shadow; root; root = entryOf(hit)?.shadow) {
    const inner = root.elementFromPoint(x, y);
    if (inner?.getRootNode() !== root) break;
    hit = inner;
  }
  while (hit && !entryOf(hit)) hit = flatParent(hit);
  return entryOf(hit);
}

/** What keeps a person from the rest of the page: a modal dialog, or the backdrop of one or of a menu. */
function findShield(boxOf: Boxes): Entry | undefined {
  const shown = [...tracked.dialogs].filter(
    ({ flags, looks, node }) => !(flags & Flag.Invisible || looks & Look.Away) && isUp(node as Element),
  );
  const modal = shown.findLast(({ node }) => attributeOf(node as Element, "aria-modal") === "true");
  if (modal) return modal;
  const fillsScreen = (entry: Entry): boolean => {
    const { width, height } = boxOf(entry);
    return width >= MOST_OF_THE_SCREEN * innerWidth && height >= MOST_OF_THE_SCREEN * innerHeight;
  };
  const backdrops = [...tracked.fixed.keys()].slice(0, MAX_MEASURED).filter(fillsScreen);
  const isDeaf = document.body && getComputedStyle(document.body).pointerEvents === "none";
  if (shown.length + backdrops.length === 0 && !isDeaf) return undefined;
  const hit = hitAt(innerWidth / 2, innerHeight / 2);
  const over = [...shown, ...backdrops].find((entry) => holds(entry, hit));
  if (over) return over;
  const corner = hitAt(1, innerHeight - 1);
  return (
    backdrops.find((entry) => holds(entry, corner)) ?? (isDeaf ? [...tracked.fixed.keys()].at(-1) : undefined)
  );
}

/** One that is fading in counts, so that the page behind it does not come and go. */
function isUp(dialog: Element): boolean {
  if (isBoxSeen(dialog)) return true;
  for (let at: Element | null = dialog; at; at = flatParent(at)) {
    if (at.getAnimations().some((animation) => animation.playState === "running")) return true;
  }
  return false;
}

function isBehind(entry: Entry, shield: Entry, boxOf: Boxes): boolean {
  if (holds(entry, shield) || holds(shield, entry)) return false;
  // A dialog that its library forgot to unmark lies over its backdrop.
  const isOver = (part: Entry): boolean => {
    const { x, y, width, height } = boxOf(part);
    return holds(entry, part) && holds(part, hitAt(x + width / 2, y + height / 2));
  };
  return tracked.dialogs.has(shield) || ![...tracked.fixed.keys()].slice(0, MAX_MEASURED).some(isOver);
}
