// Finds the point at which the pointer reaches an element, or what is in the way.

import type { Aim, AimOptions, Point } from "../../generated/core";
import { idOf } from "../capture";
import { closest, elementAt, elementOf, focusedElement, holds, isControl, lineage } from "./elements";
import { acceptHit, innerControl, standsFor } from "./inner-controls";
import { frameBox, intent } from "./inspect";
import { mayBeMoving, nextFrame } from "./settle";
import { remember } from "./successors";
import { anchorOf, boxesOf, isShown, liesOnShape, reaches, surfacesOf } from "./surfaces";
import { keepsWording, rememberWording } from "./wording";

const ALIGNMENTS: ScrollLogicalPosition[] = ["center", "end", "start"];
const FRACTIONS = [0.5, 0.25, 0.75, 0.06, 0.94];
/** A shape may be only its outline. */
const SHAPE_FRACTIONS = [...FRACTIONS, 0.015, 0.985, 0.15, 0.37, 0.63, 0.85];
const MAX_HOLDER_PX = 500;
const MAX_POPUP_GAP_PX = 24;
/** Input at a thinner edge may be rounded off the element. */
const MIN_SLIVER_PX = 4;

function isDisabled(element: Element): boolean {
  const control = element instanceof HTMLLabelElement ? element.control : closest(element, isControl);
  const marked = closest(element, (above) => above.hasAttribute("aria-disabled"));
  return (control ?? element).matches(":disabled") || marked?.getAttribute("aria-disabled") === "true";
}

function* pointsIn(box: DOMRect, fractions: number[]): Generator<Point> {
  const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
  const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
  const isSliver = (seen: number, whole: number): boolean => seen < Math.min(MIN_SLIVER_PX, whole / 2);
  if (isSliver(right - left, box.width) || isSliver(bottom - top, box.height)) return;
  for (const down of fractions) {
    for (const across of fractions)
      yield { x: left + (right - left) * across, y: top + (bottom - top) * down };
  }
}

/** The floating box that an element is in, unless that blocks the whole page. */
function popupOf(element: Element): DOMRect | undefined {
  const floats = (above: Element): boolean => /absolute|fixed/.test(getComputedStyle(above).position);
  const box = closest(element, floats)?.getBoundingClientRect();
  return box && box.width * box.height < 0.8 * innerWidth * innerHeight ? box : undefined;
}

/** Suggestions or a calendar that hang from the field of an earlier step go when it loses the focus. */
function dismissPopup(obstacle: Element, target: Element): void {
  const [field, popup] = [focusedElement(), popupOf(obstacle)];
  if (!(field instanceof HTMLInputElement) || field === target || !popup) return;
  if (closest(target, (above) => above.matches("[role=listbox],[role=menu],[role=option]"))) return;
  const { left, right, top, bottom } = field.getBoundingClientRect();
  const distance = Math.min(Math.abs(popup.top - bottom), Math.abs(popup.bottom - top));
  if (distance <= MAX_POPUP_GAP_PX && popup.left < right && popup.right > left) field.blur();
}

function coveredBy(obstacle: Element): Aim {
  const mayFollowPointer = popupOf(obstacle) !== undefined && document.documentElement.matches(":hover");
  const { localName, id, classList } = obstacle;
  const markup = localName + (id ? `#${id}` : classList[0] ? `.${classList[0]}` : "");
  return {
    state: "covered",
    by: [...lineage(obstacle)].map(idOf),
    markup: markup.slice(0, 60),
    mayFollowPointer,
  };
}

/** Such as a placeholder that the page draws over it. */
function belongsToField(hit: Element, field: Element): boolean {
  const wrapper = [...lineage(field)].slice(1, 4).find((above) => holds(above, hit));
  if (!wrapper || wrapper === hit || wrapper.matches("body,html,main,form")) return false;
  const isSnug = wrapper.getBoundingClientRect().height <= 2 * field.getBoundingClientRect().height;
  return isSnug || getComputedStyle(hit).cursor === "text";
}

/** Why a point in the element's box hits something else. Nothing, if the element is cut off there. */
function obstacleAt(point: Point, hit: Element, surface: Element): Aim | undefined {
  const layers = (surface.getRootNode() as Document | ShadowRoot).elementsFromPoint(point.x, point.y);
  if (layers.some((layer) => holds(surface, layer))) return coveredBy(hit);
  const isInert = closest(surface, (above) => above.hasAttribute("inert")) !== undefined;
  if (isInert || getComputedStyle(surface).pointerEvents === "none") {
    return holds(hit, surface) ? { state: "untouchable" } : coveredBy(hit);
  }
  const modal = closest(hit, (above) => above.matches(":modal"));
  return modal && !holds(modal, surface) ? coveredBy(hit) : undefined;
}

type Purpose = "click" | "hover" | "typing";

function look(element: Element, purpose: Purpose): Aim {
  let obstacle: Aim | undefined;
  let onLookalike: Point | undefined;
  const onControls = new Map<Element, Point>();
  const fractions = element instanceof SVGElement ? SHAPE_FRACTIONS : FRACTIONS;
  for (const surface of surfacesOf(element)) {
    for (const point of boxesOf(surface).flatMap((box) => [...pointsIn(box, fractions)])) {
      const hit = elementAt(point);
      if (!hit) continue;
      if (purpose === "typing" && belongsToField(hit, element)) return { state: "ready", point };
      if (!reaches(hit, element)) {
        obstacle ??= obstacleAt(point, hit, surface);
        continue;
      }
      // A link inside a card or a label would take the click for itself.
      const inner = innerControl(hit, surface);
      if (!inner || inner.element === element) return { state: "ready", point };
      const isReal = isControl(inner.element);
      if (purpose !== "click" && !isReal) return { state: "ready", point };
      if (!inner.isSure || (surface !== element && !isReal)) onLookalike ??= point;
      else if (surface === element && !onControls.has(inner.element)) onControls.set(inner.element, point);
    }
  }
  if (onLookalike) return { state: "ready", point: onLookalike };
  const [first] = onControls;
  if (obstacle || !first) return obstacle ?? { state: "offscreen" };
  const [control, point] = first;
  if (purpose !== "click" || (onControls.size === 1 && standsFor(control, element))) {
    return { state: "ready", point };
  }
  const gap = gapIn(element);
  return gap ? { state: "ready", point: gap } : { state: "crowded", by: [...onControls.keys()].map(idOf) };
}

/** A closer look for a point between the controls that fill an element. */
function gapIn(element: Element): Point | undefined {
  const fractions = Array.from({ length: 21 }, (_, at) => 0.01 + at * 0.049);
  const points = boxesOf(element).flatMap((box) => [...pointsIn(box, fractions)]);
  return points.find((point) => {
    const hit = elementAt(point);
    return hit && holds(element, hit) && !innerControl(hit, element)?.isSure;
  });
}

export function isWithinReach(element: Element): boolean {
  return look(element, "hover").state === "ready";
}

/** The row or card in which a hidden element may show under the pointer. */
export function holderOf(local: number): number | null {
  const isOnScreen = (it: Element): boolean => isShown(it) && it.getBoundingClientRect().right > 0;
  const holder = [...lineage(elementOf(local))].slice(1, 6).find(isOnScreen);
  const isSmall = holder && !holder.matches("html,body,details") && holder.clientHeight <= MAX_HOLDER_PX;
  return isSmall ? idOf(holder) : null;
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

export async function aim(local: number, options: AimOptions): Promise<Aim> {
  return withIntent(await findPoint(local, options), local, purposeOf(options));
}

/** Aims a click without scrolling or waiting, or else not at all. */
export function aimAsItLies(local: number): Aim | null {
  const element = elementOf(local);
  if (!element || isDisabled(element) || !surfacesOf(element).some(isShown) || mayBeMoving(element))
    return null;
  rememberWording(element);
  const found = look(element, "click");
  return found.state === "ready" ? withIntent(found, local, "click") : null;
}

function withIntent(found: Aim, local: number, purpose: Purpose): Aim {
  if (found.state !== "ready") return found;
  const [element, hit] = [elementOf(local), elementAt(found.point)];
  if (!element || !hit) return { ...found, intent: intent(local) };
  // A control inside the element, or the shape under a label, would take the click.
  const isOther = (holds(element, hit) && closest(hit, isControl)) || liesOnShape(element, hit);
  const meant = intent(isOther ? idOf(hit) : local);
  if (purpose === "click") acceptHit(hit, element);
  if (meant?.toggle) remember(meant.control);
  return { ...found, intent: meant };
}

function purposeOf({ typing, enabled }: AimOptions): Purpose {
  return typing ? "typing" : enabled ? "click" : "hover";
}

async function findPoint(local: number, options: AimOptions): Promise<Aim> {
  const element = elementOf(local);
  if (!element) return { state: "detached" };
  if (options.enabled && isDisabled(element)) return { state: "disabled" };
  const anchors = surfacesOf(element).filter(isShown).map(anchorOf);
  const [surface] = anchors;
  if (!surface) return { state: "hidden" };
  rememberWording(element);
  const purpose = purposeOf(options);

  let found: Aim = options.alignment === null ? look(element, purpose) : { state: "offscreen" };
  let scrolled = false;
  // Each alignment gets out from under a different sticky bar.
  for (let turn = 0; found.state !== "ready" && turn < ALIGNMENTS.length; turn++) {
    const block = ALIGNMENTS[(turn + (options.alignment ?? 0)) % ALIGNMENTS.length];
    // An input that is parked out of sight is reached through its label.
    for (const shown of anchors) {
      shown.scrollIntoView({ block, inline: turn === 0 ? "nearest" : block, behavior: "instant" });
      found = look(element, purpose);
      if (found.state === "ready") break;
    }
    scrolled = true;
  }
  const obstacle = found.state === "covered" && options.enabled && elementOf(found.by[0] ?? 0);
  if (obstacle) dismissPopup(obstacle, element);
  if (found.state !== "ready" || !(scrolled || mayBeMoving(element))) return found;
  if (!(await staysPut(surface)) && options.still) return { state: "moving" };
  if (!element.isConnected) return { state: "detached" };
  // A long list may have given the element to another item as it scrolled.
  return keepsWording(element) ? look(element, purpose) : { state: "moving" };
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
