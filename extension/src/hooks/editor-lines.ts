// Gives the probe the text in an editor's model, of which the page draws only the lines in view.

import { modelOf } from "./code-editors";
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

function linesOf(root: Element): Lines | undefined {
  const terminal = root.matches(".xterm") ? terminalOf(root) : undefined;
  if (terminal) {
    const { active } = terminal.buffer;
    const line = (index: number): string => active.getLine(index)?.translateToString(true) ?? "";
    return { total: active.length, line, screen: [active.viewportY, terminal.rows] };
  }
  const lines = modelOf(root)?.read().text.split("\n");
  return lines && { total: lines.length, line: (index) => lines[index] ?? "" };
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
