// Scrolling, of the page or of the region that holds its content.

import { idOf } from "../capture";
import { closest, elementAt, elementOf, holds } from "./elements";
import { begin, nextFrame } from "./settle";

export interface Position {
  x: number;
  y: number;
  maxX: number;
  maxY: number;
}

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

/** The largest region in view inside `outer` that scrolls, as an app's main pane or a dialog's body does. */
function paneIn(outer: Element, vertical: boolean): Element | undefined {
  const page = new DOMRect(0, 0, innerWidth, innerHeight);
  const { x, y, width, height } = outer === document.documentElement ? page : outer.getBoundingClientRect();
  const points = SHARES.flatMap((across) =>
    SHARES.map((down) => ({ x: x + across * width, y: y + down * height })),
  );
  const panes = points.map(elementAt).map((hit) => hit && closest(hit, (above) => scrolls(above, vertical)));
  const inside = panes.filter((pane) => pane != null).filter((pane) => holds(outer, pane));
  return inside.sort((one, other) => areaOf(other) - areaOf(one))[0];
}

/** With no element: an open dialog, the page or, where that does not scroll, its main pane. */
function scrollerOf(local: number | null, vertical: boolean): Element {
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

/** Scrolls the list around an option by multiples of its height, and says whether it moved. */
export async function scrollList(local: number, pages: number): Promise<boolean> {
  const list = scrollerOf(local, true);
  if (list === pageScroller()) return false;
  const before = list.scrollTop;
  list.scrollBy({ top: pages * list.clientHeight, behavior: "instant" });
  const moved = list.scrollTop !== before;
  await nextFrame();
  await nextFrame();
  return moved;
}

export function scrollPosition(local: number | null, vertical: boolean): Position {
  const scroller = scrollerOf(local, vertical);
  return {
    x: Math.round(scroller.scrollLeft),
    y: Math.round(scroller.scrollTop),
    maxX: scroller.scrollWidth - scroller.clientWidth,
    maxY: scroller.scrollHeight - scroller.clientHeight,
  };
}

/** Distances are pixels, or else multiples of the scroller's own size. */
export function scrollBy(local: number | null, left: number, top: number, inPages: boolean): void {
  const scroller = scrollerOf(local, Math.abs(top) >= Math.abs(left));
  const [across, down] = inPages ? [scroller.clientWidth, scroller.clientHeight] : [1, 1];
  begin(local);
  scroller.scrollBy({ left: left * across, top: top * down, behavior: "instant" });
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
