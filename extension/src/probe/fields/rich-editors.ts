// What rich editors make of lines, paragraphs and formats.

import type { Run } from "../../generated/core";
import { lineage } from "../act/elements";
import { RichText } from "./rich-text";

export const EDITABLE = "[contenteditable]:not([contenteditable=false])";
/** Each block is editable by itself, and together they are one document. */
export const BLOCK_CANVAS = ".is-root-container,.codex-editor__redactor";
/** It stands in an empty canvas, and makes the first block when it gets the focus. */
export const FIRST_BLOCK = ".block-editor-default-block-appender__content";
/** These make a paragraph of what a blank line ends. */
const BY_PARAGRAPHS = `.mce-content-body,.ck-editor__editable,.cke_editable,${BLOCK_CANVAS}`;
/** These make one of each line. */
const BY_LINES =
  ".ProseMirror,.ql-editor,[data-lexical-editor],.public-DraftEditor-content,[data-slate-editor]";
/** These drop blank lines from pasted plain text, or read Markdown into it. */
const ALTERS_PLAIN_TEXT = `.ProseMirror,${BLOCK_CANVAS}`;
const FORMATS =
  "b,strong,i,em,u,s,del,ins,strike,sup,sub,[style*=line-through],code,a,h1,h2,h3,h4,h5,h6,li,blockquote,pre,hr";

export function hostsIn(root: ParentNode): Element[] {
  const hosts = [...root.querySelectorAll(EDITABLE)];
  return hosts.filter(
    (it) =>
      !it.querySelector(`${BLOCK_CANVAS}`) &&
      !it.matches(BLOCK_CANVAS) &&
      (it.closest(BLOCK_CANVAS) || !it.parentElement?.isContentEditable),
  );
}

export function isKnownEditor(editor: Element | undefined): boolean {
  return Boolean(editor?.closest(`${BY_LINES},${BY_PARAGRAPHS}`));
}

export function richTextOf(roots: Element[]): RichText {
  return new RichText(roots, Boolean(roots[0]?.closest(BY_PARAGRAPHS)));
}

/** The other reading of an editor that is not known, in which a blank line parts paragraphs. */
export function spacedTextOf(roots: Element[]): string | null {
  return isKnownEditor(roots[0]) ? null : new RichText(roots, true).text;
}

export function altersPlainText(editor: Element): boolean {
  return editor.closest(ALTERS_PLAIN_TEXT) !== null;
}

export function countFormats(roots: Element[]): number {
  return roots.reduce(
    (sum, root) => sum + Number(root.matches(FORMATS)) + root.querySelectorAll(FORMATS).length,
    0,
  );
}

/** Plain text as the markup that stands for just that in this editor. */
export function markupFor(editor: Element, text: string): string {
  const keepsSpace = getComputedStyle(editor).whiteSpace !== "normal" && !editor.closest(BLOCK_CANVAS);
  const isByParagraphs = editor.closest(BY_PARAGRAPHS) !== null;
  const isProseMirror = editor.matches(".ProseMirror");
  const holder = document.createElement("div");
  for (const paragraph of text.split(isByParagraphs ? "\n\n" : "\n")) {
    const block = holder.appendChild(document.createElement(isKnownEditor(editor) ? "p" : "div"));
    if (keepsSpace && !isProseMirror) block.style.whiteSpace = "pre-wrap";
    paragraph.split("\n").forEach((line, at) => {
      if (at > 0) block.append(document.createElement("br"));
      block.append(keepsSpace ? line : line.replace(/^ | $| (?= )/g, "\u00a0"));
    });
    if (/(^|\n)$/.test(paragraph) && !isProseMirror) block.append(document.createElement("br"));
  }
  // ProseMirror keeps white space, and applies no paste rules, in what it takes for its own.
  if (isProseMirror) holder.firstElementChild?.setAttribute("data-pm-slice", "1 1 []");
  return holder.innerHTML;
}

function formatsOf(element: Element, root: Element): string[] {
  const limit = root.closest(BLOCK_CANVAS) ?? root;
  const around = [...lineage(element)];
  const inner = around.slice(0, around.indexOf(limit));
  const nearest = (selector: string): Element | undefined => inner.find((it) => it.matches(selector));
  const [style, plain] = [getComputedStyle(element), getComputedStyle(limit)];
  const isLined = (line: string): boolean =>
    inner.some((it) => getComputedStyle(it).textDecorationLine.includes(line));
  const [heading, item, link] = [nearest("h1,h2,h3,h4,h5,h6"), nearest("li"), nearest("a[href]")];
  // Quill has one kind of list, and tells the items apart.
  const isNumbered = item?.matches("[data-list=ordered],ol > li:not([data-list])");
  const formats = [
    heading?.localName,
    item && (isNumbered ? "numbered" : "bulleted"),
    nearest("blockquote") && "quote",
    nearest("code,pre,[class*=code-block]") ||
    (style.fontFamily !== plain.fontFamily && /monospace/.test(style.fontFamily))
      ? "code"
      : "",
    nearest("b,strong") || (!heading && Number(style.fontWeight) > Number(plain.fontWeight) + 100)
      ? "bold"
      : "",
    nearest("i,em") || style.fontStyle !== plain.fontStyle ? "italic" : "",
    nearest("s,del,strike") || isLined("line-through") ? "struck" : "",
    nearest("sup") && "raised",
    nearest("sub") && "lowered",
    nearest("ins") && "inserted",
    !link && isLined("underline") ? "underlined" : "",
    link && `link ${link.getAttribute("href")}`,
  ];
  return formats.filter((it): it is string => Boolean(it));
}

/** The text, without its line ends, in runs of one format. */
export function runsOf({ text, pieces, roots }: RichText): Run[] {
  const runs: Run[] = [];
  let last: Element | undefined;
  for (const { node, start, length } of pieces) {
    const element = node instanceof Element ? node : node.parentElement;
    const root = roots.find((it) => it.contains(node));
    if (!element || !root || length === 0) continue;
    if (element !== last) runs.push({ text: "", formats: formatsOf(element, root) });
    last = element;
    const run = runs.at(-1);
    if (run) run.text += text.slice(start, start + length);
  }
  return runs;
}
