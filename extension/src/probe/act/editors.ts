// Reading fields that are made of many elements.

import { lineage } from "./elements";

const PARTS = 'input[maxlength="1"],[role=spinbutton]';
const MAX_PARTS = 12;
const MAX_DRAWN_NODES = 20_000;
/** What code editors draw beside the text. */
const FURNITURE =
  "textarea,style,[class*=gutter],[class*=line-number],[class*=linenumber],[class*=placeholder]";

/** Chat boxes draw an emoji as a picture. */
function textWithPictures(node: Node): string {
  if (node instanceof HTMLImageElement) return node.alt;
  return node instanceof Text ? node.data : [...node.childNodes].map(textWithPictures).join("");
}

export function isCaretAtEnd(editor: Element): boolean {
  const selection = getSelection();
  if (!selection?.isCollapsed || !selection.focusNode || !editor.contains(selection.focusNode)) return false;
  const rest = new Range();
  rest.selectNodeContents(editor);
  rest.setStart(selection.focusNode, selection.focusOffset);
  return rest.toString().replace(/[\s\u200b]/g, "") === "";
}

/** An empty editor often shows its placeholder as content that cannot be edited. */
export function editorText(editor: HTMLElement): string {
  if (editor.querySelector("img[alt]")) return textWithPictures(editor);
  // biome-ignore lint/performance/useDomNodeTextContent: only the drawn text has its line breaks
  const text = editor.innerText;
  const fixed = editor.querySelector<HTMLElement>("[contenteditable=false]");
  // biome-ignore lint/performance/useDomNodeTextContent: compared with the drawn text
  return fixed?.innerText.trim() === text.trim() ? "" : text;
}

/** The lines that a code editor draws, from the top down, which is not always their order in the DOM. */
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
    .map(([, line]) => line)
    .join("\n");
}

/** The boxes of a code or the sections of a date that an element is one of, or holds. */
export function partsOf(element: Element): Element[] {
  const around = element.matches(PARTS) ? [...lineage(element)].slice(1, 5) : [element];
  for (const outer of around) {
    if (outer.matches("html,body")) break;
    const parts = [...outer.querySelectorAll(PARTS)];
    if (parts.length > 1) return parts.length <= MAX_PARTS ? parts : [];
  }
  return [];
}
