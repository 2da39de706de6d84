// How an element's text looks to a person: whether it shows at all, and whether it is struck out or raised.

import type { Entry } from "./mirror";

/** The first five follow the sent `Flag`s in the core's `Flags`. Each passes down to the children. */
export const Look = {
  Unseen: 1,
  Struck: 1 << 1,
  Inserted: 1 << 2,
  Raised: 1 << 3,
  Lowered: 1 << 4,
  Transparent: 1 << 5,
  /** In a box without room, or off the screen. A positioned descendant may be elsewhere. */
  Away: 1 << 6,
  /** Keeps its line breaks, and not its spaces. */
  KeepsOnlyBreaks: 1 << 7,
  InEditor: 1 << 8,
} as const;

export const SENT_LOOKS = Look.Transparent - 1;
export const UNSEEN_LOOKS = Look.Unseen | Look.Transparent | Look.Away;

const BY_TAG = new Map<string, number>([
  ["s", Look.Struck],
  ["del", Look.Struck],
  ["strike", Look.Struck],
  ["ins", Look.Inserted],
  ["sup", Look.Raised],
  ["sub", Look.Lowered],
]);
export const LOOK_OF_ROLE = new Map<string, number>([
  ["deletion", Look.Struck],
  ["insertion", Look.Inserted],
  ["superscript", Look.Raised],
  ["subscript", Look.Lowered],
]);

/** What the style and the tag say of how the text is set. */
export function settingOf(entry: Entry, style: CSSStyleDeclaration, isInline: boolean): number {
  let looks = BY_TAG.get(entry.tag) ?? 0;
  if (style.textDecorationLine.includes("line-through")) looks |= Look.Struck;
  if (isInline && !(looks & (Look.Raised | Look.Lowered))) looks |= shiftOf(entry, style);
  return looks;
}

function shiftOf({ parent }: Entry, style: CSSStyleDeclaration): number {
  const align = style.verticalAlign;
  if (align === "super") return Look.Raised;
  if (align === "sub") return Look.Lowered;
  if (align === "middle" || align.endsWith("bottom")) return 0;
  const offset = style.position === "relative" ? Number.parseFloat(style.top) || 0 : 0;
  if ((align === "baseline" && offset === 0) || !(parent?.node instanceof Element)) return 0;
  // Badges and icons are nudged by a pixel or two. Cents and exponents are small, and move far.
  const size = Number.parseFloat(style.fontSize);
  if (size > 0.85 * Number.parseFloat(getComputedStyle(parent.node).fontSize)) return 0;
  // A panel that floats is not part of a line.
  if (Number.parseFloat(style.height) > 3 * size) return 0;
  const stated = (Number.parseFloat(align) || 0) * (align.endsWith("%") ? size / 100 : 1);
  const rise = (align.endsWith("top") ? size : stated) - offset;
  if (Math.abs(rise) < size / 4) return 0;
  return rise > 0 ? Look.Raised : Look.Lowered;
}

/** For an element that clips. Only a stated size counts, as no signal tells when another kind changes. */
export function hasNoRoom(element: Element): boolean {
  const sizes = Element.prototype.computedStyleMap.call(element);
  const isZero = (name: string): boolean => (sizes.get(name) as CSSUnitValue | undefined)?.value === 0;
  if (!["max-height", "height", "max-width", "width"].some(isZero)) return false;
  // Padding or a flex container may give it room all the same.
  return element.clientHeight === 0 || element.clientWidth === 0;
}
