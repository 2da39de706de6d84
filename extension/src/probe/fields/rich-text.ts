// The text of an editable region, line for line, with the way from each character back to the DOM.

import type { Span } from "../../hooks/editor-messages";

/** A run of the text, and where it stands. A line break's node is the element that holds it. */
interface Piece {
  start: number;
  length: number;
  node: Node;
  offset: number;
}

type Point = [node: Node, offset: number];

/** What editors draw among the text. */
const FURNITURE = [
  "style,script,[data-mce-bogus=all],.ProseMirror-widget,.ql-ui,.ck-widget__type-around",
  "[contenteditable=false]:is([aria-hidden=true],[class*=placeholder i],[data-slate-placeholder])",
].join();
const PARAGRAPHS = "p,h1,h2,h3,h4,h5,h6,ul,ol,blockquote,pre,table";
const MAX_DEPTH = 500;
/** Editors keep a caret's place with these. */
const UNSEEN = "\u200b\ufeff";
const KEPT_RUNS = new RegExp(`\\n|[${UNSEEN}]+|[^\\n${UNSEEN}]+`, "g");
const COLLAPSED_RUNS = new RegExp(`[ \\t\\r\\n]+|[${UNSEEN}]+|[^ \\t\\r\\n${UNSEEN}]+`, "g");

export class RichText {
  text = "";
  readonly pieces: Piece[] = [];
  /** Line ends that are written only if something follows them. */
  #owed = "";
  #owedSpace: Point | undefined;
  #isLineOpen = false;

  /** With `spaced`, a blank line parts paragraphs. */
  constructor(
    readonly roots: Element[],
    readonly spaced: boolean,
  ) {
    for (const root of roots) {
      this.#endBlock(root.closest("pre,li") ?? root);
      this.#addChildren(root, 0);
      this.#endBlock(root.closest("pre,li") ?? root);
    }
  }

  #addChildren(parent: Element, depth: number): void {
    const { whiteSpaceCollapse } = getComputedStyle(parent) as CSSStyleDeclaration & {
      whiteSpaceCollapse: string;
    };
    let index = 0;
    for (const child of parent.childNodes) {
      if (child instanceof Text) this.#addText(child, whiteSpaceCollapse !== "collapse");
      else if (child instanceof Element && depth < MAX_DEPTH) this.#addElement(child, [parent, index], depth);
      index++;
    }
  }

  #addElement(element: Element, point: Point, depth: number): void {
    const { display, position } = getComputedStyle(element);
    const floats = position === "absolute" && element.getAttribute("contenteditable") === "false";
    if (display === "none" || floats || element.matches(FURNITURE)) return;
    if (element.localName === "br") {
      this.#breakLine(point);
    } else if (element instanceof HTMLImageElement) {
      // Chat boxes draw an emoji as a picture.
      if (!element.matches(".ProseMirror-separator"))
        this.#write(/\p{L}/u.test(element.alt) ? "" : element.alt, point);
    } else {
      const isBlock = !/^(inline|contents|ruby)/.test(display);
      if (isBlock) this.#endBlock(element);
      this.#addChildren(element, depth + 1);
      if (isBlock) this.#endBlock(element);
    }
  }

  #addText(node: Text, keepsSpace: boolean): void {
    for (const { 0: run, index } of node.data.matchAll(keepsSpace ? KEPT_RUNS : COLLAPSED_RUNS)) {
      if (keepsSpace && run === "\n") this.#breakLine([node, index]);
      else if (UNSEEN.includes(run.charAt(0))) this.#write("", [node, index]);
      else if (keepsSpace || !/^[ \t\r\n]/.test(run))
        this.#write(run.replaceAll("\u00a0", " "), [node, index]);
      else if (this.#isLineOpen) this.#owedSpace ??= [node, index];
    }
  }

  #write(run: string, [node, offset]: Point): void {
    const space = this.#owedSpace;
    this.#owedSpace = undefined;
    if (space) this.#write(" ", space);
    this.text += this.#owed;
    this.pieces.push({ start: this.text.length, length: run.length, node, offset });
    this.text += run;
    this.#owed = "";
    this.#isLineOpen = true;
  }

  #breakLine(point: Point): void {
    this.#owedSpace = undefined;
    this.#write("", point);
    this.#owed = "\n";
    this.#isLineOpen = false;
  }

  #endBlock(block: Element): void {
    const isParagraph = this.spaced && block.matches(PARAGRAPHS) && !block.parentElement?.closest("li,td,th");
    if (this.#isLineOpen || this.#owed) this.#owed = isParagraph ? "\n\n" : this.#owed || "\n";
    this.#owedSpace = undefined;
    this.#isLineOpen = false;
  }

  /** Where two pieces meet, a range starts in the later one and ends in the earlier. */
  #pointAt(at: number, isStart: boolean): Point {
    const holds = ({ start, length }: Piece): boolean =>
      isStart ? start <= at && at < start + length : start < at && at <= start + length;
    const piece = this.pieces.find(holds) ?? this.pieces.findLast(({ start }) => start <= at);
    if (!piece) return [this.roots[0] ?? document.body, 0];
    const within = Math.min(at - piece.start, piece.length);
    return [piece.node, piece.offset + (piece.node instanceof Text ? within : Math.min(within, 1))];
  }

  select([start, end]: Span): void {
    getSelection()?.setBaseAndExtent(...this.#pointAt(start, start < end), ...this.#pointAt(end, false));
  }

  /** Null if the selection lies elsewhere. */
  selection(): Span | null {
    const [root] = this.roots;
    const scope = root?.getRootNode() as { getSelection?(): Selection | null } | undefined;
    const selection = scope?.getSelection?.();
    const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
    const isInside = (node: Node): boolean => this.roots.some((it) => it.contains(node));
    if (!range || !isInside(range.startContainer) || !isInside(range.endContainer)) return null;
    return [
      this.#offsetOf(range.startContainer, range.startOffset),
      this.#offsetOf(range.endContainer, range.endOffset),
    ];
  }

  #offsetOf(node: Node, offset: number): number {
    const own = this.pieces.findLast((it) => it.node === node && node instanceof Text && it.offset <= offset);
    if (own) return own.start + Math.min(offset - own.offset, own.length);
    const point = new Range();
    point.setStart(node, offset);
    const next = this.pieces.find((it) => point.comparePoint(it.node, it.offset) >= 0);
    if (next && (node.contains(next.node) || node instanceof Text)) return next.start;
    const last = this.pieces[(next ? this.pieces.indexOf(next) : this.pieces.length) - 1];
    return last ? last.start + last.length : 0;
  }
}
