// Editors that draw their own text, and take input in an element that is not seen.

import { EDITOR_EVENT, type EditorRequest, type EditorState, STATE_EVENT } from "../../hooks/editor-messages";
import { closest } from "../act/elements";

export const CODE_EDITORS = ".monaco-editor,.CodeMirror,.cm-editor,.ace_editor";
const INPUTS = [
  ".native-edit-context",
  ".inputarea",
  ".cm-content",
  ".ace_text-input",
  ".CodeMirror-code[contenteditable]",
  "textarea",
];
/** An editor's own search box is a field like any other. */
const WIDGETS = ".find-widget,.cm-panels,.CodeMirror-dialog,.ace_search,.rename-box,.quick-input-widget";
const MAX_DRAWN_NODES = 20_000;
/** What code editors draw beside the text. */
const FURNITURE =
  "textarea,style,[class*=gutter],[class*=line-number],[class*=linenumber],[class*=placeholder]";

/** The root of the known code editor that an element is part of. */
export function codeEditorOf(element: Element): Element | undefined {
  const found = closest(element, (above) => above.matches(`${CODE_EDITORS},${WIDGETS}`));
  return found?.matches(WIDGETS) ? undefined : found;
}

export function inputOf(editor: Element): Element {
  return INPUTS.map((selector) => editor.querySelector(selector)).find(Boolean) ?? editor;
}

/** Nothing, if the editor's model is out of reach. */
export function askModel(editor: Element, request: EditorRequest = {}): EditorState | undefined {
  let state: EditorState | undefined;
  const hear = (event: Event): void => {
    state = JSON.parse((event as CustomEvent<string>).detail);
  };
  addEventListener(STATE_EVENT, hear);
  editor.dispatchEvent(new CustomEvent(EDITOR_EVENT, { detail: JSON.stringify(request), composed: true }));
  removeEventListener(STATE_EVENT, hear);
  return state;
}

/** What an editor would put on the clipboard. The event is made here, so the system's clipboard has no part in it. */
export function copiedText(input: Element): string | null {
  const clipboardData = new DataTransfer();
  input.dispatchEvent(
    new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
  const own =
    input instanceof HTMLTextAreaElement ? input.value.slice(input.selectionStart, input.selectionEnd) : "";
  return (clipboardData.getData("text/plain") || own).replace(/\r\n?/g, "\n") || null;
}

/** The lines that an editor draws, from the top down, which is not always their order in the DOM. */
export function drawnText(editor: Element): string {
  const lines = new Map<number, string>();
  const filter = (node: Node): number => {
    if (!(node instanceof Element)) return NodeFilter.FILTER_ACCEPT;
    const isText = !node.matches(FURNITURE) && node.checkVisibility({ visibilityProperty: true });
    return isText ? NodeFilter.FILTER_SKIP : NodeFilter.FILTER_REJECT;
  };
  const walker = document.createTreeWalker(editor, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, filter);
  for (let count = 0; count < MAX_DRAWN_NODES && walker.nextNode(); count++) {
    const { parentElement, textContent } = walker.currentNode;
    const top = Math.round(parentElement?.closest("div,pre")?.getBoundingClientRect().top ?? 0);
    lines.set(top, (lines.get(top) ?? "") + textContent);
  }
  return [...lines]
    .sort(([one], [other]) => one - other)
    .map(([, line]) => line.replaceAll("\u00a0", " ").replaceAll("\u200b", ""))
    .join("\n");
}
