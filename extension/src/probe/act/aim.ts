// Finds the point at which the pointer reaches an element, or what is in the way.

import { idOf } from "../capture";
import {
  closest,
  elementAt,
  elementOf,
  holds,
  isControl,
  labelsOf,
  lineage,
  type Point,
  reaches,
} from "./elements";
import { frameBox, type Intent, intent } from "./inspect";
import { mayBeMoving, nextFrame } from "./settle";

export type Aim =
  | { state: "ready"; point: Point; intent?: Intent | null }
  | { state: "covered"; by: number[]; markup: string }
  | { state: "detached" | "hidden" | "offscreen" | "disabled" | "moving" };

export interface AimOptions {
  enabled: boolean;
  /** For text entry, where a placeholder or an editor's own drawing may lie over the field. */
  typing: boolean;
  still: boolean;
  /** Scroll first, as the parent of this frame found the last point out of reach. */
  alignment: number | null;
}

const ALIGNMENTS: ScrollLogicalPosition[] = ["center", "end", "start"];
const FRACTIONS = [0.5, 0.25, 0.75, 0.06, 0.94];

function isDisabled(element: Element): boolean {
  const control = element instanceof HTMLLabelElement ? element.control : closest(element, isControl);
  const marked = closest(element, (above) => above.hasAttribute("aria-disabled"));
  return (control ?? element).matches(":disabled") || marked?.getAttribute("aria-disabled") === "true";
}

/** The boxes of an element or, if it has no area of its own, of its content. */
function boxesOf(element: Element): DOMRect[] {
  const hasArea = (box: DOMRect): boolean => box.width > 0 && box.height > 0;
  const own = [...element.getClientRects()].filter(hasArea);
  if (own.length > 0) return own.slice(0, 4);
  const content = new Range();
  content.selectNodeContents(element);
  return [...content.getClientRects()].filter(hasArea).slice(0, 4);
}

function* pointsIn(box: DOMRect): Generator<Point> {
  const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
  const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
  if (right <= left || bottom <= top) return;
  for (const down of FRACTIONS) {
    for (const across of FRACTIONS)
      yield { x: left + (right - left) * across, y: top + (bottom - top) * down };
  }
}

function coveredBy(obstacle: Element): Aim {
  const { localName, id, classList } = obstacle;
  const markup = localName + (id ? `#${id}` : classList[0] ? `.${classList[0]}` : "");
  return { state: "covered", by: [...lineage(obstacle)].map(idOf), markup: markup.slice(0, 60) };
}

function belongsToField(hit: Element, field: Element): boolean {
  const wrapper = [...lineage(field)].slice(1, 4).find((above) => holds(above, hit));
  if (!wrapper || wrapper.matches("body,html,main,form")) return false;
  return getComputedStyle(hit).cursor === "text" || field.getBoundingClientRect().width <= 4;
}

function look(element: Element, typing: boolean): Aim {
  let obstacle: Element | undefined;
  let onInnerControl: Point | undefined;
  for (const surface of [element, ...labelsOf(element)]) {
    for (const point of boxesOf(surface).flatMap((box) => [...pointsIn(box)])) {
      const hit = elementAt(point);
      if (!hit) continue;
      if (typing && belongsToField(hit, element)) return { state: "ready", point };
      if (!reaches(hit, element)) {
        obstacle ??= hit;
        continue;
      }
      // A link inside a card or a label would take the click for itself.
      const control = closest(hit, isControl);
      if (!control || control === element || !holds(surface, control)) return { state: "ready", point };
      if (surface === element) onInnerControl ??= point;
    }
  }
  if (onInnerControl && !obstacle) return { state: "ready", point: onInnerControl };
  return obstacle ? coveredBy(obstacle) : { state: "offscreen" };
}

function centreOf(element: Element): Point {
  const box = element.getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

async function staysPut(element: Element): Promise<boolean> {
  await nextFrame();
  const before = centreOf(element);
  await nextFrame();
  const after = centreOf(element);
  return Math.hypot(after.x - before.x, after.y - before.y) < 0.5;
}

function isShown(element: Element): boolean {
  return getComputedStyle(element).visibility === "visible" && boxesOf(element).length > 0;
}

export async function aim(local: number, options: AimOptions): Promise<Aim> {
  const found = await findPoint(local, options);
  if (found.state !== "ready") return found;
  // A control inside the element would take the click.
  const [element, hit] = [elementOf(local), elementAt(found.point)];
  const isInside = element && hit && holds(element, hit) && closest(hit, isControl);
  return { ...found, intent: intent(isInside ? idOf(hit) : local) };
}

async function findPoint(local: number, options: AimOptions): Promise<Aim> {
  const element = elementOf(local);
  if (!element) return { state: "detached" };
  if (options.enabled && isDisabled(element)) return { state: "disabled" };
  const surface = [...labelsOf(element), element].findLast(isShown);
  if (!surface) return { state: "hidden" };

  let found: Aim = options.alignment === null ? look(element, options.typing) : { state: "offscreen" };
  let scrolled = false;
  // Each alignment gets out from under a different sticky bar.
  for (let turn = 0; found.state !== "ready" && turn < ALIGNMENTS.length; turn++) {
    const block = ALIGNMENTS[(turn + (options.alignment ?? 0)) % ALIGNMENTS.length];
    // An input that is parked out of sight is reached through its label.
    for (const shown of [surface, ...labelsOf(element).filter(isShown)]) {
      shown.scrollIntoView({ block, inline: turn === 0 ? "nearest" : block, behavior: "instant" });
      found = look(element, options.typing);
      if (found.state === "ready") break;
    }
    scrolled = true;
  }
  if (found.state !== "ready" || !(scrolled || mayBeMoving(element))) return found;
  if (!(await staysPut(surface)) && options.still) return { state: "moving" };
  return element.isConnected ? look(element, options.typing) : { state: "detached" };
}

/** Carries a point of a child frame into this one, provided that nothing here lies over it. */
export function through(owner: number, inner: Point): Aim {
  const frame = elementOf(owner);
  const box = frameBox(owner);
  if (!frame || !box) return { state: "detached" };
  const point = { x: box.x + inner.x * box.scale, y: box.y + inner.y * box.scale };
  const hit = elementAt(point);
  if (!hit) return { state: "offscreen" };
  return hit === frame ? { state: "ready", point } : coveredBy(hit);
}
