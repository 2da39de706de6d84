// Code editors and terminals. Each is reported as its input element, with the editor's text as its value.

import { askForText, type EditorText } from "../../hooks/editor-text";
import { monacoText } from "./monaco";

/** What an editor holds and, if that is not all of it, which part. */
export interface Shown {
  text: string;
  part?: string;
}

interface Kind {
  root: string;
  input: string;
  /** For an editor whose own model is out of reach. */
  drawn(root: Element): Shown;
}

const KINDS: Kind[] = [
  { root: ".monaco-editor", input: "textarea.inputarea,.native-edit-context", drawn: monacoText },
  {
    root: ".CodeMirror",
    input: ".CodeMirror > div > textarea,.CodeMirror-code[contenteditable]",
    drawn: (root) => drawnLines(root, ".CodeMirror-code .CodeMirror-line", ".CodeMirror-scroll"),
  },
  { root: ".cm-editor", input: ".cm-content", drawn: (root) => drawnLines(root, ".cm-line", ".cm-scroller") },
  {
    root: ".ace_editor",
    input: ".ace_text-input",
    drawn: (root) => drawnLines(root, ".ace_line", ".ace_scrollbar-v"),
  },
  { root: ".xterm", input: ".xterm-helper-textarea", drawn: terminalText },
];
const INPUTS = KINDS.map((kind) => kind.input).join();

/** What the value stands for, and what is drawn around it. Search boxes and lists of suggestions stay. */
const FURNITURE = `.lines-content > .view-lines,.overflow-guard > .margin,.ime-text-area,.minimap,.sticky-widget,
  .decorationsOverviewRuler,.view-overlays,.cursors-layer,.CodeMirror-code,.CodeMirror-gutters,.CodeMirror-measure,
  .cm-gutters,.cm-announced,.ace_gutter,.ace_layer,.xterm-rows,.xterm-accessibility,.xterm-screen > canvas,
  .xterm-char-measure-element,.xterm-width-cache-measure-container,.composition-view`;

export function isEditorInput(element: Element): boolean {
  return Element.prototype.matches.call(element, INPUTS);
}

export function isFurniture(element: Element): boolean {
  return Element.prototype.matches.call(element, FURNITURE);
}

function kindOf(input: Element): Kind | undefined {
  return KINDS.find((kind) => Element.prototype.matches.call(input, kind.input));
}

/** The whole editor, if the element takes its input. */
export function editorAround(input: Element): Element | null {
  const kind = kindOf(input);
  return kind ? input.closest(kind.root) : null;
}

export function isTerminal(input: Element): boolean {
  return kindOf(input)?.root === ".xterm";
}

export function editorText(input: Element): Shown {
  const root = editorAround(input);
  const held = root && askForText(root);
  if (held) return { text: held.text, part: partOf(held) };
  return (root && kindOf(input)?.drawn(root)) || { text: "" };
}

function partOf({ first, count, total }: EditorText): string | undefined {
  const [from, to, all] = [first, first + count - 1, total].map((number) => number.toLocaleString("en"));
  return count < total ? `lines ${from}-${to} of ${all}` : undefined;
}

function textOf(line: Element): string {
  return line.textContent.replaceAll("\u00a0", " ").replaceAll("\u200b", "");
}

function drawnLines(root: Element, lines: string, scroller: string): Shown {
  const port = root.querySelector(scroller);
  const isWindow = root.querySelector(".cm-gap") || (port && port.scrollHeight > port.clientHeight + 1);
  const text = [...root.querySelectorAll(lines)].map(textOf).join("\n");
  return { text, part: isWindow ? "only the lines in view" : undefined };
}

/** A canvas renderer leaves rows in the page only in its mode for screen readers. */
function terminalText(root: Element): Shown {
  const rows = root.querySelector(".xterm-rows") ?? root.querySelector(".xterm-accessibility-tree");
  if (!rows) return { text: "", part: "drawn on a canvas; take a screenshot" };
  const text = [...rows.children].map((row) => textOf(row).trimEnd()).join("\n");
  const [box, viewport] = [root.getBoundingClientRect(), root.querySelector(".xterm-viewport")];
  // It stops drawing while it is out of view.
  if (box.bottom <= 0 || box.top >= innerHeight)
    return { text: text.trimEnd(), part: "as last drawn; scroll to it" };
  const slider = root.querySelector<HTMLElement>(".scrollbar.vertical > .slider");
  const hasMore = slider
    ? slider.offsetHeight < (slider.parentElement?.offsetHeight ?? 0)
    : viewport && viewport.scrollHeight > viewport.clientHeight + 1;
  return { text: text.trimEnd(), part: hasMore ? "only the lines in view" : undefined };
}
