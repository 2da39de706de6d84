// Gives the probe the text in an editor's model, of which the page draws only the lines in view.

import { type EditorText, TEXT_EVENT, TEXT_WANTED_EVENT } from "./editor-text";

const MAX_CHARS = 1_000_000;

interface Lines {
  total: number;
  /** From 0. */
  line(index: number): string;
  /** The lines to give, if not all. */
  screen?: [first: number, count: number];
}

interface Terminal {
  element: unknown;
  rows: number;
  buffer: {
    active: {
      length: number;
      viewportY: number;
      getLine(index: number): { translateToString(trim: boolean): string } | undefined;
    };
  };
}

interface CodeMirror6 {
  state: { doc: { lines: number; line(number: number): { text: string } } };
}

interface Monaco {
  getDomNode(): unknown;
  getModel(): { getLineCount(): number; getLineContent(number: number): string } | null;
}

/** What the libraries leave on their elements, and on the window. */
interface Handles {
  CodeMirror?: { lineCount(): number; getLine(index: number): string };
  env?: { editor?: { session: { getLength(): number; getLine(index: number): string } } };
  cmView?: { view?: CodeMirror6 };
  cmTile?: { view?: CodeMirror6 };
  monaco?: { editor?: { getEditors?(): Monaco[] } };
}

const terminals = new WeakMap<Element, Terminal>();

/** xterm.js leaves no handle on its element, but many pages keep one in a global variable. */
function terminalOf(root: Element): Terminal | undefined {
  for (const name of terminals.has(root) ? [] : Object.keys(window)) {
    const { value } = Object.getOwnPropertyDescriptor(window, name) ?? {};
    // A frame's window of another origin shows no prototype.
    if (value && Object.getPrototypeOf(value) && value.element === root && value.buffer)
      terminals.set(root, value);
  }
  return terminals.get(root);
}

function linesOf(root: Element & Handles): Lines | undefined {
  const { CodeMirror, env } = root;
  if (CodeMirror) return { total: CodeMirror.lineCount(), line: (index) => CodeMirror.getLine(index) };
  const ace = env?.editor?.session;
  if (ace) return { total: ace.getLength(), line: (index) => ace.getLine(index) };
  if (root.matches(".xterm")) {
    const terminal = terminalOf(root);
    if (!terminal) return undefined;
    const { active } = terminal.buffer;
    const line = (index: number): string => active.getLine(index)?.translateToString(true) ?? "";
    return { total: active.length, line, screen: [active.viewportY, terminal.rows] };
  }
  const content = root.querySelector<Element & Handles>(".cm-content");
  const doc = (content?.cmTile ?? content?.cmView)?.view?.state.doc;
  if (doc) return { total: doc.lines, line: (index) => doc.line(index + 1).text };
  const editors = (window as Handles).monaco?.editor?.getEditors?.();
  const model = editors?.find((editor) => editor.getDomNode() === root)?.getModel();
  return model
    ? { total: model.getLineCount(), line: (index) => model.getLineContent(index + 1) }
    : undefined;
}

function read({ total, line, screen }: Lines): EditorText {
  const [first, most] = screen ?? [0, total];
  const lines: string[] = [];
  for (let chars = 0; lines.length < most && chars <= MAX_CHARS; chars += (lines.at(-1)?.length ?? 0) + 1) {
    lines.push(line(first + lines.length));
  }
  const text = lines.join("\n");
  return { text: screen ? text.trimEnd() : text, first: first + 1, count: lines.length, total };
}

export function answerForEditors(): void {
  const answer = (event: Event): void => {
    try {
      const lines = linesOf(event.composedPath()[0] as Element);
      if (lines) dispatchEvent(new CustomEvent(TEXT_EVENT, { detail: read(lines) }));
    } catch {
      // It is a version with other parts, and the probe reads what it draws.
    }
  };
  addEventListener(TEXT_WANTED_EVENT, answer, true);
}
