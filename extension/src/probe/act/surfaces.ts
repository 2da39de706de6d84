// What a person sees of an element, and so where the pointer reaches it.

import { shadowRootOf } from "../capture";
import { closest, holds, isControl, lineage } from "./elements";

const SPECK_PX = 4;
const MIN_SKIN_PX = 12;
const MAX_SKIN_LEVELS = 4;
const MAX_TOGGLE_TEXT = 80;
const TOO_WIDE = "html,body,main,form,tr,li";

function hasArea({ width, height }: DOMRect): boolean {
  return width > 0 && height > 0;
}

function imageOf(area: HTMLAreaElement): Element | null {
  const map = area.closest("map");
  return area.ownerDocument.querySelector(`img[usemap="#${CSS.escape(map?.name || map?.id || "")}"]`);
}

function boxOfArea(area: HTMLAreaElement): DOMRect {
  const image = imageOf(area)?.getBoundingClientRect() ?? new DOMRect();
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  if (corners.length < 4) return image;
  const [xs, ys] = [corners.filter((_, at) => at % 2 === 0), corners.filter((_, at) => at % 2 === 1)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top);
}

/** The boxes of an element or, if it has no area of its own, of its content. */
export function boxesOf(element: Element): DOMRect[] {
  if (element instanceof HTMLAreaElement) return [boxOfArea(element)].filter(hasArea);
  const own = [...element.getClientRects()].filter(hasArea);
  if (own.length > 0) return own.slice(0, 4);
  const content = new Range();
  content.selectNodeContents(shadowRootOf(element) ?? element);
  const inner = [...content.getClientRects()].filter(hasArea);
  if (inner.length > 0) return inner.slice(0, 4);
  // An empty link is often stretched over its card by a pseudo-element.
  const isStretched = ["::before", "::after"].some(
    (it) => getComputedStyle(element, it).position === "absolute",
  );
  const card = isStretched && element instanceof HTMLElement ? element.offsetParent : null;
  return card ? [card.getBoundingClientRect()] : [];
}

export function isShown(element: Element): boolean {
  if (getComputedStyle(element).visibility !== "visible" || boxesOf(element).length === 0) return false;
  return (
    element.checkVisibility() ||
    getComputedStyle(element).display === "contents" ||
    element.localName === "area"
  );
}

/** The element that has to be scrolled to. */
export function anchorOf(element: Element): Element {
  if (element instanceof HTMLAreaElement) return imageOf(element) ?? element;
  if (element.getClientRects().length > 0) return element;
  const child = [...(shadowRootOf(element) ?? element).children].find(isShown);
  return child ?? closest(element, (above) => above.getClientRects().length > 0) ?? element;
}

export function labelsOf(element: Element): Element[] {
  return [...((element as HTMLInputElement).labels ?? [])];
}

export function isUnseen(field: Element): boolean {
  const { width, height } = field.getBoundingClientRect();
  const { opacity, clip, clipPath } = getComputedStyle(field);
  const isClipped =
    field.parentElement?.style.overflow === "hidden" && field.parentElement.clientHeight === 0;
  return (
    Math.min(width, height) <= SPECK_PX ||
    opacity === "0" ||
    clip !== "auto" ||
    clipPath === "inset(50%)" ||
    isClipped
  );
}

/** What a page draws in place of a field that is there only to take the input. */
export function skinOf(field: Element): Element | undefined {
  const isDrawnApart = Boolean(Reflect.get(field, "editContext")) && !field.textContent;
  if (!isDrawnApart && !(field.matches("input,textarea,select") && isUnseen(field))) return undefined;
  if (!field.checkVisibility({ visibilityProperty: true })) return undefined;
  const skin = [...lineage(field)].slice(1, 1 + MAX_SKIN_LEVELS).find((above) => {
    const { width, height } = above.getBoundingClientRect();
    return Math.min(width, height) >= MIN_SKIN_PX;
  });
  if (!skin || skin.matches(TOO_WIDE)) return undefined;
  if (!field.matches("[type=checkbox],[type=radio],[type=file]")) return skin;
  const isOwn = skin.querySelectorAll("input").length === 1 && skin.textContent.length <= MAX_TOGGLE_TEXT;
  return isOwn && labelsOf(field).length === 0 ? skin : undefined;
}

/** The element, and then whatever takes the pointer on its behalf. */
export function surfacesOf(element: Element): Element[] {
  const skin = skinOf(element);
  return [element, ...labelsOf(element), ...(skin ? [skin] : [])];
}

/** Whether `label` is drawn for the shape `hit`, which takes the pointer in its place. */
export function liesOnShape(label: Element, hit: Element): boolean {
  if (holds(hit, label) || holds(label, hit) || label.textContent.trim() === "") return false;
  const group = hit.parentElement;
  const isSameGroup = group !== null && holds(group, label) && !group.matches(TOO_WIDE);
  const isBeneath = Boolean(hit.compareDocumentPosition(label) & Node.DOCUMENT_POSITION_FOLLOWING);
  const passesThrough = isBeneath && getComputedStyle(label).pointerEvents === "none";
  if (!(hit instanceof SVGGeometryElement)) {
    const isCaption = closest(label, isControl) === undefined && hit.textContent.trim() === "";
    return passesThrough && isSameGroup && isCaption && getComputedStyle(hit).position !== "fixed";
  }
  const isItsOnlyText =
    isSameGroup && group.localName === "g" && group.textContent.trim() === label.textContent.trim();
  const drawing = hit.ownerSVGElement?.parentElement;
  return isItsOnlyText || (passesThrough && !!drawing && holds(drawing, label));
}

/** Whether a pointer event on `hit` reaches `target`. */
export function reaches(hit: Element, target: Element): boolean {
  if (holds(target, hit) || surfacesOf(target).some((surface) => holds(surface, hit))) return true;
  // A hit on slotted text names the host, though its events pass through the slot.
  const slots = target.getRootNode() === shadowRootOf(hit) ? target.querySelectorAll("slot") : [];
  if ([...slots].some((slot) => slot.assignedNodes().some((node) => node instanceof Text))) return true;
  if (liesOnShape(target, hit)) return true;
  // The icon or caption of a control often leaves the pointer to the control.
  if (isControl(target) || !holds(hit, target)) return false;
  const isPassedOn =
    getComputedStyle(target).pointerEvents === "none" && getComputedStyle(hit).cursor === "pointer";
  return isPassedOn || closest(target, isControl) === hit;
}
