// What an element's computed style says about it.

import { Flag } from "./flags";
import { scriptOf } from "./formulas";
import { hasNoRoom, Look, settingOf, UNSEEN_LOOKS } from "./looks";
import { type Entry, tracked } from "./mirror";
import { isBoxSeen, isInTopLayer } from "./sight";

const CASES: Record<string, number> = {
  uppercase: Flag.Uppercase,
  lowercase: Flag.Lowercase,
  capitalize: Flag.Capitalized,
};
const displayFlags = new Map<string, number>();

function flagsOfDisplay(display: string): number {
  let flags = displayFlags.get(display);
  if (flags === undefined) {
    flags = /^(inline|ruby.*|math)$/.test(display) ? 0 : Flag.Block;
    // Chromium parts the text of a slot from its neighbours' as it does an inline block's.
    if (/inline.|contents/.test(display)) flags = Flag.InlineBlock;
    if (/flex|grid|table(-row|-.*-group)?$/.test(display)) flags |= Flag.BoxesChildren;
    displayFlags.set(display, flags);
  }
  return flags;
}

/** Sets the flags and looks of an entry, unless it is not displayed. */
export function readStyle(entry: Entry, parent: Entry): void {
  const { tag } = entry;
  const element = entry.node as Element;
  const style = getComputedStyle(element);
  const display = style.display;
  // An area is never displayed, yet it is a link on its image.
  if (display === "none" && tag !== "area") return;
  let flags = tag === "br" ? Flag.Block : flagsOfDisplay(display);
  let looks = (parent.looks & ~Look.KeepsOnlyBreaks) | settingOf(entry, style, !(flags & Flag.Block));
  if (display === "block math" && tag !== "math") flags &= ~Flag.Block;
  looks |= scriptOf(entry, parent);
  if (style.visibility !== "visible") flags |= Flag.Invisible;
  const whiteSpace = style.whiteSpaceCollapse;
  if (whiteSpace !== "collapse") flags |= Flag.Preformatted;
  if (whiteSpace === "preserve-breaks") looks |= Look.KeepsOnlyBreaks;
  flags |= CASES[style.textTransform] ?? 0;
  if (style.cursor === "pointer") {
    flags |= parent.flags & Flag.AnyPointer ? Flag.AnyPointer : Flag.AnyPointer | Flag.Pointer;
  }
  if (display !== "inline" && display !== "contents") {
    const position = style.position;
    if (position === "fixed") flags |= Flag.Fixed;
    if (looks & Look.Unseen && (position === "fixed" || position === "absolute")) {
      if (isInTopLayer(element)) looks &= ~UNSEEN_LOOKS;
      else if (isBoxSeen(element)) looks &= ~Look.Away;
    }
    if (style.contentVisibility === "hidden") flags |= Flag.Collapsed;
    const overflow = style.overflow;
    if (overflow !== "visible" && !scrollsTheViewport(tag)) {
      flags |= Flag.Clips;
      if (/auto|scroll/.test(overflow)) flags |= Flag.MayScroll | (overflows(element) ? Flag.Scrollable : 0);
      if (!overflow.includes("visible") && hasNoRoom(element)) looks |= Look.Away;
    }
    if (flags & Flag.Fixed && tracked.fixed.get(entry)) looks |= Look.Away;
  }
  if (display !== "contents" && style.opacity === "0") looks |= Look.Transparent;
  entry.flags = flags;
  entry.looks = looks & (Look.Transparent | Look.Away) ? looks | Look.Unseen : looks & ~Look.Unseen;
}

function scrollsTheViewport(tag: string): boolean {
  return (
    tag === "html" || (tag === "body" && getComputedStyle(document.documentElement).overflow === "visible")
  );
}

export function overflows(element: Element): boolean {
  // Measuring inside `content-visibility: auto` would force the layout that it is there to spare.
  if (!Element.prototype.checkVisibility.call(element, { contentVisibilityAuto: true })) return false;
  return element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
}

const CONTENT_TOKEN = /[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^)])*\)|"((?:[^"\\]|\\.)*)"|\//gs;

/** The text of `::before` or `::after`, padded with spaces if it is a box of its own. */
export function generatedText(element: Element, pseudo: "::before" | "::after"): string {
  const style = getComputedStyle(element, pseudo);
  const content = style.content;
  if (!content.includes('"') || style.display === "none" || style.visibility !== "visible") return "";
  let text = "";
  let apart = style.display !== "inline";
  for (const [token, string] of content.matchAll(CONTENT_TOKEN)) {
    // What follows a slash is the alternative text.
    if (token === "/") [text, apart] = ["", true];
    text += (string ?? "").replace(/\\([0-9a-f]{1,6}) ?|\\(.)/gs, (_, code: string, letter: string) =>
      code ? String.fromCodePoint(Number.parseInt(code, 16)) : letter,
    );
  }
  return text && apart ? ` ${text} ` : text;
}
