// The region in which a list scrolls.

import { closest } from "../act/elements";

/** Less is a shadow or a rounding. */
const MIN_ROOM_PX = 8;

export function portOf(row: Element, isAcross = false): Element {
  const scrolls = (it: Element): boolean => {
    const room = isAcross ? it.scrollWidth - it.clientWidth : it.scrollHeight - it.clientHeight;
    if (it === row || room < MIN_ROOM_PX) return false;
    const overflow = getComputedStyle(it)[isAcross ? "overflowX" : "overflowY"];
    const isPages = it === document.body && getComputedStyle(document.documentElement).overflow === "visible";
    // A long list may hide its overflow, and scroll by script.
    const isHiddenList = overflow === "hidden" && room > (isAcross ? it.clientWidth / 4 : it.clientHeight);
    return !isPages && (/auto|scroll/.test(overflow) || isHiddenList);
  };
  return closest(row, scrolls) ?? document.scrollingElement ?? document.documentElement;
}

/** From the start of what the port scrolls. */
export function offsetOf(element: Element, port: Element): number {
  const origin = port === document.scrollingElement ? 0 : port.getBoundingClientRect().top;
  return element.getBoundingClientRect().top - origin + port.scrollTop;
}

export function isAtEnd(port: Element): boolean {
  return port.scrollTop >= port.scrollHeight - port.clientHeight - 2;
}

/** Says whether it moved. The page hears of it at once, so that one which draws at once need not wait for a frame. */
export function scrollPort(port: Element, to: ScrollToOptions): boolean {
  const [top, left] = [port.scrollTop, port.scrollLeft];
  port.scrollTo({ ...to, behavior: "instant" });
  const hasMoved = port.scrollTop !== top || port.scrollLeft !== left;
  const isPage = port === document.scrollingElement;
  if (hasMoved) (isPage ? document : port).dispatchEvent(new Event("scroll", { bubbles: isPage }));
  return hasMoved;
}
