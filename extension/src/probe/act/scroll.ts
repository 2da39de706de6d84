// Scrolling, of the page or of the region that holds its content.

import type { Point, Position, Wheel } from "../../generated/core";
import { idOf } from "../capture";
import { closest, elementAt, elementOf, holds, lineage } from "./elements";
import { begin, nextFrame } from "./settle";

const TAKE_THE_WHEEL = "iframe,frame,embed,object,canvas,input,select";
const MAX_WHEEL_PX = 2000;
/** Less than this is a shadow or a rounding. */
const MIN_LIST_ROOM_PX = 8;
const SHARES = [0.15, 0.5, 0.85];
const MAX_GLIDE_MS = 1000;

function pageScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

function scrolls(element: Element, vertical: boolean): boolean {
  const room = vertical
    ? element.scrollHeight - element.clientHeight
    : element.scrollWidth - element.clientWidth;
  if (room < 1) return false;
  const { overflowX, overflowY } = getComputedStyle(element);
  // The body's overflow is the page's, unless the root has one of its own.
  if (element === document.body && element !== pageScroller()) {
    if (getComputedStyle(document.documentElement).overflow === "visible") return false;
  }
  return element === pageScroller() || /auto|scroll/.test(vertical ? overflowY : overflowX);
}

function areaOf(element: Element): number {
  return element.clientWidth * element.clientHeight;
}

/** Spread over the part of an element that is in view, row by row. */
function pointsOf(outer: Element): Point[] {
  const isPage = outer === document.documentElement || outer === pageScroller();
  const box = isPage ? new DOMRect(0, 0, innerWidth, innerHeight) : outer.getBoundingClientRect();
  const [x, y] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  const [width, height] = [Math.min(box.right, innerWidth) - x, Math.min(box.bottom, innerHeight) - y];
  return SHARES.flatMap((down) => SHARES.map((across) => ({ x: x + across * width, y: y + down * height })));
}

/** The largest region in view inside `outer` that scrolls, as an app's main pane or a dialog's body does. */
function paneIn(outer: Element, vertical: boolean): Element | undefined {
  const panes = pointsOf(outer)
    .map(elementAt)
    .map((hit) => hit && closest(hit, (above) => scrolls(above, vertical)));
  const inside = panes.filter((pane) => pane != null).filter((pane) => holds(outer, pane));
  return inside.sort((one, other) => areaOf(other) - areaOf(one))[0];
}

/** With no element: an open dialog, the page or, where that does not scroll, its main pane. */
export function scrollerOf(local: number | null, vertical: boolean): Element {
  const middle = elementAt({ x: innerWidth / 2, y: innerHeight / 2 });
  const dialog = middle && closest(middle, (above) => above.matches("dialog,[role=dialog]"));
  const start = local === null ? dialog : elementOf(local);
  const page = pageScroller();
  if (!start) return scrolls(page, vertical) ? page : (paneIn(document.documentElement, vertical) ?? page);
  const pane = scrolls(start, vertical) ? start : paneIn(start, vertical);
  const fillsIt = pane && (local === null || areaOf(pane) >= areaOf(start) / 3);
  return fillsIt ? pane : (closest(start, (above) => scrolls(above, vertical)) ?? page);
}

/** The frame in the middle of a page that has nothing of its own to scroll. */
export function mainFrame(): number | null {
  const middle = elementAt({ x: innerWidth / 2, y: innerHeight / 2 });
  const scroller = scrollerOf(null, true);
  const isMain = middle?.matches("iframe,frame") && !(scrolls(scroller, true) && holds(scroller, middle));
  return middle && isMain ? idOf(middle) : null;
}

/** Resolves once a smooth scroll is over. */
export async function scrollEnd(local: number | null, vertical: boolean): Promise<void> {
  const deadline = performance.now() + MAX_GLIDE_MS;
  const place = (): string => JSON.stringify(scrollPosition(local, vertical));
  for (let last = ""; last !== place() && performance.now() < deadline; ) {
    last = place();
    await nextFrame();
    await nextFrame();
  }
}

/** A long list may hide its overflow, and scroll by script. */
function listAround(local: number): Element | undefined {
  const overflows = (it: Element): boolean =>
    it.scrollHeight - it.clientHeight > MIN_LIST_ROOM_PX && getComputedStyle(it).overflowY !== "visible";
  const list = [...lineage(elementOf(local))].slice(1).find(overflows);
  return list?.matches("html,body") ? undefined : list;
}

/** Scrolls the list around an option by multiples of its height, and says whether it moved. */
export async function scrollList(local: number, pages: number): Promise<boolean> {
  const list = listAround(local);
  if (!list) return false;
  const before = list.scrollTop;
  list.scrollBy({ top: pages * list.clientHeight, behavior: "instant" });
  const moved = list.scrollTop !== before;
  await nextFrame();
  await nextFrame();
  return moved;
}

/** Whether a list has room for many more options than those from `first` to `last`. */
export function drawsOnlyPart(first: number, last: number): boolean {
  const [list, top, bottom] = [listAround(first), elementOf(first), elementOf(last)];
  if (!list || !top || !bottom) return false;
  const drawn = bottom.getBoundingClientRect().bottom - top.getBoundingClientRect().top;
  return list.scrollHeight > drawn + list.clientHeight;
}

/** Counted from the top left, also in a region that starts at its other end. */
function positionOf(scroller: Element): Position {
  const { scrollLeft, scrollTop } = scroller;
  const { display, flexDirection, direction } = getComputedStyle(scroller);
  const flow = display.endsWith("flex") ? flexDirection : "";
  const [maxX, maxY] = [
    scroller.scrollWidth - scroller.clientWidth,
    scroller.scrollHeight - scroller.clientHeight,
  ];
  const startsRight = scrollLeft < 0 || (direction === "rtl") !== (flow === "row-reverse");
  const startsBelow = scrollTop < 0 || (flow === "column-reverse" && scroller !== pageScroller());
  return {
    x: Math.round(scrollLeft + (startsRight ? maxX : 0)),
    y: Math.round(scrollTop + (startsBelow ? maxY : 0)),
    maxX,
    maxY,
  };
}

export function scrollPosition(local: number | null, vertical: boolean): Position {
  return positionOf(scrollerOf(local, vertical));
}

/**
 * Distances are pixels, or else multiples of the scroller's own size. At the end of its way, it returns the turn
 * of the wheel with which a person would go on.
 */
export function scrollBy(local: number | null, left: number, top: number, inPages: boolean): Wheel | null {
  const vertical = Math.abs(top) >= Math.abs(left);
  const scroller = scrollerOf(local, vertical);
  const [across, down] = inPages ? [scroller.clientWidth, scroller.clientHeight] : [1, 1];
  begin(local);
  scroller.scrollBy({ left: left * across, top: top * down, behavior: "instant" });
  const { x, y, maxX, maxY } = positionOf(scroller);
  const [distance, at, end] = vertical ? [top, y, maxY] : [left, x, maxX];
  const isAtEnd = distance < 0 ? at <= 1 : distance > 0 && at >= end - 1;
  return isAtEnd ? wheelOver(scroller, left * across, top * down) : null;
}

/** For an element with nothing in it that scrolls, as a map or a grid has that moves by the wheel alone. */
export function wheelIfFixed(local: number, left: number, top: number, inPages: boolean): Wheel | null {
  const element = elementOf(local);
  if (!element || holds(element, scrollerOf(local, Math.abs(top) >= Math.abs(left)))) return null;
  const [across, down] = inPages ? [element.clientWidth, element.clientHeight] : [1, 1];
  begin(local);
  return wheelOver(element, left * across, top * down, true);
}

function wheelOver(region: Element, left: number, top: number, isMeant = false): Wheel | null {
  const isOwn = (point: Point): boolean => {
    const hit = elementAt(point);
    if (!hit || !holds(region, hit) || hit.matches(isMeant ? "iframe,input" : TAKE_THE_WHEEL)) return false;
    const inner = closest(hit, (above) => above === region || scrolls(above, true) || scrolls(above, false));
    return inner === undefined || holds(inner, region);
  };
  const points = pointsOf(region);
  const point = [...points.slice(4, 5), ...points].find(isOwn);
  const limited = (distance: number): number => Math.max(-MAX_WHEEL_PX, Math.min(distance, MAX_WHEEL_PX));
  return point ? { point, across: limited(left), down: limited(top) } : null;
}

let holding: { listeners: AbortController; wasUsed: boolean; heard: PromiseWithResolvers<void> } | undefined;

/** The page hears the next turn of the wheel, but Chromium does not pass it on to the regions around. */
export async function holdWheel(): Promise<void> {
  holding?.listeners.abort();
  const held = { listeners: new AbortController(), wasUsed: false, heard: Promise.withResolvers<void>() };
  holding = held;
  const signal = AbortSignal.any([held.listeners.signal, AbortSignal.timeout(MAX_GLIDE_MS * 2)]);
  const first = (): void => {
    // Unless it comes back up to the window untouched, the page has taken it.
    held.wasUsed = true;
    held.heard.resolve();
  };
  const last = (event: WheelEvent): void => {
    held.wasUsed = event.defaultPrevented;
    event.preventDefault();
  };
  addEventListener("wheel", first, { capture: true, passive: true, signal });
  addEventListener("wheel", last, { passive: false, signal });
  // The compositor learns with the next frame that it must ask first.
  await nextFrame();
  await nextFrame();
}

/** Says whether the page used the wheel itself. */
export async function releaseWheel(): Promise<boolean> {
  const held = holding;
  await Promise.race([held?.heard.promise, new Promise((resolve) => setTimeout(resolve, MAX_GLIDE_MS))]);
  await nextFrame();
  held?.listeners.abort();
  return held?.wasUsed ?? false;
}

export function reveal(local: number): void {
  begin(local);
  elementOf(local)?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
}

/** Scrolls only if it must, clear of sticky bars, and resolves once the frames around this one have followed. */
export async function bringIntoView(local: number): Promise<void> {
  const element = elementOf(local);
  const top = element?.getBoundingClientRect().top;
  element?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  if (element?.getBoundingClientRect().top !== top)
    element?.scrollIntoView({ block: "center", behavior: "instant" });
  await nextFrame();
}
