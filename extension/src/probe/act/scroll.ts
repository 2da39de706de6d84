// Scrolling, of the page or of the region that holds its content.

import { closest, elementAt, elementOf } from "./elements";
import { begin, nextFrame } from "./settle";

export interface Position {
  x: number;
  y: number;
  maxX: number;
  maxY: number;
}

function pageScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

function scrolls(element: Element, vertical: boolean): boolean {
  const room = vertical
    ? element.scrollHeight - element.clientHeight
    : element.scrollWidth - element.clientWidth;
  if (room < 1) return false;
  const { overflowX, overflowY } = getComputedStyle(element);
  return element === pageScroller() || /auto|scroll/.test(vertical ? overflowY : overflowX);
}

/** With no element: the page or, where that does not scroll or a dialog is up, the region in the middle. */
function scrollerOf(local: number | null, vertical: boolean): Element {
  const middle = elementAt({ x: innerWidth / 2, y: innerHeight / 2 });
  const inDialog = middle && closest(middle, (above) => above.matches("dialog,[role=dialog]"));
  if (local === null && !inDialog && scrolls(pageScroller(), vertical)) return pageScroller();
  const start = local === null ? middle : elementOf(local);
  return (start && closest(start, (above) => scrolls(above, vertical))) ?? pageScroller();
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

/** Scrolls only as far as is needed, and resolves once the frames around this one have followed. */
export async function bringIntoView(local: number): Promise<void> {
  elementOf(local)?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  await nextFrame();
}
