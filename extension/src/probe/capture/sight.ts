// Whether a person could see a node, now or after scrolling. It asks the layout, so it is for a few nodes.

import { flatChildren, flatParent, isElement, shadowRootOf, tagOf } from "./flat-tree";

/** From and to, on one axis of the viewport. */
type Span = readonly [number, number];
interface Area {
  x: Span;
  y: Span;
}

const FAINTEST = 0.05;
const MAX_VISITED = 2000;
const MAX_RECTS = 50;
const NO_COLOUR = /^rgba\(.*, 0\)$|\/ 0\)$/;
const PICTURES = new Set([
  "canvas",
  "embed",
  "iframe",
  "img",
  "input",
  "object",
  "select",
  "svg",
  "textarea",
  "video",
]);

function areaOf({ left, right, top, bottom }: DOMRect): Area {
  return { x: [left, right], y: [top, bottom] };
}

function shared(a: Span, b: Span): Span {
  return [Math.max(a[0], b[0]), Math.min(a[1], b[1])];
}

function lengthOf([from, to]: Span): number {
  return to - from;
}

/** Text for screen readers is left one pixel. */
function isSpeck({ x, y }: Area): boolean {
  const sides = [lengthOf(x), lengthOf(y)];
  return Math.min(...sides) < 0.5 || Math.max(...sides) <= 1;
}

function boxOf(element: Element): Area {
  return areaOf(Element.prototype.getBoundingClientRect.call(element));
}

/** What `clip` and `clip-path` leave. Of the shapes, only those without any area are known. */
function clipped(area: Area, element: Element, { clip, clipPath, position }: CSSStyleDeclaration): Area {
  const usesClip = clip !== "auto" && (position === "absolute" || position === "fixed");
  if (!usesClip && clipPath === "none") return area;
  const { x, y } = boxOf(element);
  const within = (left: number, top: number, right: number, bottom: number): Area => ({
    x: shared(area.x, [left, right]),
    y: shared(area.y, [top, bottom]),
  });
  if (usesClip) {
    const edges = clip.slice("rect(".length).split(",").map(Number.parseFloat);
    const edge = (at: number, auto: number): number => (Number.isNaN(edges[at]) ? auto : (edges[at] ?? auto));
    return within(
      x[0] + edge(3, 0),
      y[0] + edge(0, 0),
      x[0] + edge(1, lengthOf(x)),
      y[0] + edge(2, lengthOf(y)),
    );
  }
  const [, shape, given = ""] = clipPath.match(/^(\w+)\(([^()]*)\)/) ?? [];
  const values = given.split(" round ")[0]?.split(/,? /) ?? [];
  if (shape === "inset") {
    const [top = "0", right = top, bottom = top, left = right] = values;
    const px = (value: string, span: Span): number =>
      Number.parseFloat(value) * (value.endsWith("%") ? lengthOf(span) / 100 : 1);
    return within(x[0] + px(left, x), y[0] + px(top, y), x[1] - px(right, x), y[1] - px(bottom, y));
  }
  const numbers = values.map(Number.parseFloat);
  const isFlat = (axis: number): boolean => new Set(numbers.filter((_, at) => at % 2 === axis)).size === 1;
  const isEmpty = shape === "polygon" ? isFlat(0) || isFlat(1) : numbers[0] === 0;
  return isEmpty ? within(0, 0, 0, 0) : area;
}

interface Port {
  span: Span;
  overflow: string;
  offset: number;
  extent: number;
  /** It may scroll towards its start, as a chat or a right-to-left page does. */
  isReversed: boolean;
  /** A script scrolls it, or will let it scroll again. */
  isScrolledAnyway: boolean;
}

/** Where `span` can be brought to show in a port. */
function through(span: Span, port: Port): Span {
  if (port.overflow === "visible") return span;
  const scrolls = /auto|scroll/.test(port.overflow) || port.offset !== 0 || port.isScrolledAnyway;
  if (!scrolls) return shared(span, port.span);
  const start = port.span[0] - port.offset;
  const before = port.isReversed || port.offset < 0 ? port.extent - lengthOf(port.span) : 0;
  const reached = shared(span, [start - before, start + port.extent]);
  return lengthOf(reached) > 0 ? port.span : reached;
}

function throughBox(
  area: Area,
  element: Element,
  box: Area,
  style: CSSStyleDeclaration,
  anyway: boolean,
): Area {
  return {
    x: through(area.x, {
      span: box.x,
      overflow: style.overflowX,
      offset: element.scrollLeft,
      extent: element.scrollWidth,
      isReversed: style.direction === "rtl" || style.flexDirection === "row-reverse",
      isScrolledAnyway: anyway && style.overflowY === "hidden",
    }),
    y: through(area.y, {
      span: box.y,
      overflow: style.overflowY,
      offset: element.scrollTop,
      extent: element.scrollHeight,
      isReversed: style.flexDirection === "column-reverse",
      isScrolledAnyway: anyway,
    }),
  };
}

/** The element whose `overflow` is the viewport's. */
function viewportSource(): Element {
  const root = document.documentElement;
  return getComputedStyle(root).overflow === "visible" ? (document.body ?? root) : root;
}

function throughViewport(area: Area, isFixed: boolean): Area {
  const screen: Area = { x: [0, innerWidth], y: [0, innerHeight] };
  if (isFixed) return { x: shared(area.x, screen.x), y: shared(area.y, screen.y) };
  const root = document.scrollingElement ?? document.documentElement;
  const { overflowX, overflowY, direction } = getComputedStyle(viewportSource());
  const overflow = (stated: string): string => (stated === "visible" ? "auto" : stated);
  const port = { offset: 0, isReversed: false, isScrolledAnyway: false };
  const x = { span: screen.x, overflow: overflow(overflowX), offset: scrollX, extent: root.scrollWidth };
  const y = { span: screen.y, overflow: overflow(overflowY), offset: scrollY, extent: root.scrollHeight };
  // A dialog locks the page for as long as it is open.
  const isLocked = overflowY === "hidden" && document.querySelector(":modal,[aria-modal=true]") !== null;
  return {
    x: through(area.x, { ...port, ...x, isReversed: direction === "rtl" }),
    y: through(area.y, { ...port, ...y, isScrolledAnyway: isLocked }),
  };
}

function holdsFixed(style: CSSStyleDeclaration): boolean {
  const effects = [style.transform, style.translate, style.scale, style.filter, style.perspective];
  return (
    effects.some((it) => it !== "none") ||
    /paint|layout|strict|content|transform/.test(style.contain + style.willChange)
  );
}

/** As the back of a card that turns over does. */
function facesAway(face: Element): boolean {
  let turn = new DOMMatrix(getComputedStyle(face).transform);
  for (let at = flatParent(face); at; at = flatParent(at)) {
    const { transformStyle, transform } = getComputedStyle(at);
    if (transformStyle !== "preserve-3d") break;
    turn = new DOMMatrix(transform).multiply(turn);
  }
  return turn.m33 < 0;
}

/** Follows a rectangle of `holder`, or of its text, out through all that fades or clips it. */
function shows(rect: DOMRect, holder: Element, isContent: boolean): boolean {
  const viewport = viewportSource();
  let [area, position, opacity] = [areaOf(rect), "static", 1];
  for (let at: Element | null = holder; at; at = flatParent(at)) {
    const style = getComputedStyle(at);
    if (style.display === "contents") continue;
    opacity *= Number(style.opacity) * Number(style.filter.match(/opacity\(([\d.]+)\)/)?.[1] ?? 1);
    if (style.backfaceVisibility === "hidden" && facesAway(at)) return false;
    area = clipped(area, at, style);
    const escapes = position === "fixed" || (position === "absolute" && style.position === "static");
    if (!escapes || holdsFixed(style)) {
      const isPort = style.display !== "inline" && at !== viewport && at !== document.documentElement;
      if (isPort && (isContent || at !== holder) && style.overflow !== "visible") {
        // Libraries that draw their own scroll bars hide the overflow.
        const isCustom = /scroll|(^| )ps( |$)/i.test(Element.prototype.getAttribute.call(at, "class") ?? "");
        area = throughBox(area, at, boxOf(at), style, isCustom);
      }
      position = style.position;
    }
    if (opacity < FAINTEST || isSpeck(area)) return false;
    if (isInTopLayer(at)) break;
  }
  return !isSpeck(throughViewport(area, position === "fixed"));
}

export function isInTopLayer(element: Element): boolean {
  return Element.prototype.matches.call(element, ":modal,:popover-open");
}

export function isRendered(element: Element): boolean {
  let boxed: Element | null = element;
  while (boxed && getComputedStyle(boxed).display === "contents") boxed = flatParent(boxed);
  return (
    getComputedStyle(element).visibility === "visible" &&
    boxed !== null &&
    Element.prototype.checkVisibility.call(boxed)
  );
}

/** The element's own box, whatever is in it. */
export function isBoxSeen(element: Element): boolean {
  const rects = [...Element.prototype.getClientRects.call(element)].slice(0, MAX_RECTS);
  return isRendered(element) && rects.some((rect) => shows(rect, element, false));
}

function hasInk(holder: Element): boolean {
  const style = getComputedStyle(holder);
  if (!NO_COLOUR.test(style.webkitTextFillColor) || style.textShadow !== "none") return true;
  if (Number.parseFloat(style.webkitTextStrokeWidth) > 0 || holder instanceof SVGElement) return true;
  for (let at: Element | null = holder; at; at = flatParent(at)) {
    if (getComputedStyle(at).backgroundClip.includes("text")) return true;
  }
  return false;
}

export function isTextSeen(text: Text): boolean {
  const holder = flatParent(text);
  if (!holder || !isRendered(holder) || !hasInk(holder)) return false;
  const range = new Range();
  range.selectNode(text);
  return [...range.getClientRects()].slice(0, MAX_RECTS).some((rect) => shows(rect, holder, true));
}

/** An element with text is seen by its text or its pictures, and any other by its box. */
export function isSeen(node: Node): boolean {
  if (!isElement(node)) return node instanceof Text && isTextSeen(node);
  let hasText = false;
  const stack: Node[] = [node];
  for (let count = 0, next = stack.pop(); next && count < MAX_VISITED; count++, next = stack.pop()) {
    if (next instanceof Text && next.data.trim()) {
      if (isTextSeen(next)) return true;
      const holder = flatParent(next);
      hasText ||= holder !== null && isRendered(holder);
    } else if (isElement(next) && PICTURES.has(tagOf(next))) {
      if (isBoxSeen(next)) return true;
    } else if (isElement(next) && getComputedStyle(next).display !== "none") {
      stack.push(
        ...flatChildren(shadowRootOf(next) ?? next)
          .slice(0, MAX_VISITED)
          .reverse(),
      );
    }
  }
  return !hasText && isBoxSeen(node);
}
