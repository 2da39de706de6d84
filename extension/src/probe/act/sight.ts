// What a check asks: could a person see this?

import { editorAround, flatParent, isBoxSeen, isSeen, nodeOf } from "../capture";
import { isControl } from "./elements";
import { anchorOf, surfacesOf } from "./surfaces";

/** For each node, in order. */
export function seen(locals: number[]): boolean[] {
  return locals.map(nodeOf).map((node) => node?.isConnected === true && isInSight(node));
}

function isInSight(node: Node): boolean {
  if (node instanceof Document) return true;
  const element = node instanceof Element ? node : flatParent(node);
  if (!element) return false;
  const list = element.closest("option,optgroup")?.closest("select");
  if (list) return isInSight(list);
  if (isSeen(node) || isDrawnBeside(element)) return true;
  if (node !== element) return false;
  const editor = editorAround(element);
  if (editor) return isBoxSeen(editor);
  if (element instanceof HTMLAreaElement) return isBoxSeen(anchorOf(element));
  if (!isControl(element)) return false;
  // A styled checkbox or list is drawn by its label or its wrapper. A text field is not.
  const isSkinned = element.matches("select,[type=checkbox],[type=radio],[type=file],[role=combobox]");
  return (isSkinned ? surfacesOf(element) : [element]).some(isBoxSeen);
}

/** Text for screen readers whose twin is drawn next to it, as a price or a formula is. */
function isDrawnBeside(element: Element): boolean {
  const formula = element.closest("math");
  const letters = (of: Element): string => of.textContent.replace(/[^\p{L}\p{N}]/gu, "");
  const holder = formula?.parentElement ?? element;
  return [holder.previousElementSibling, holder.nextElementSibling].some(
    (twin) => twin?.ariaHidden === "true" && (formula || letters(twin) === letters(element)) && isSeen(twin),
  );
}
