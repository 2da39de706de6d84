// Which field an element stands for, and what that holds.

import type { Field, FieldKind, Run } from "../../generated/core";
import { keepsChoiceHidden, standInOf } from "../act/drawn-lists";
import { closest, elementOf, focusedElement, holds } from "../act/elements";
import { tellHooks } from "../act/hooks";
import { isCalm } from "../act/settle";
import { skinOf } from "../act/surfaces";
import { shownState } from "../act/toggles";
import { idOf, isSecret } from "../capture";
import { askModel, CODE_EDITORS, codeEditorOf, copiedText, drawnText, inputOf } from "./code-editors";
import { dialCodeOf, isStartOfRange } from "./hints";
import { partsOf } from "./parts";
import {
  BLOCK_CANVAS,
  countFormats,
  EDITABLE,
  FIRST_BLOCK,
  hostsIn,
  isKnownEditor,
  richTextOf,
  runsOf,
  spacedTextOf,
} from "./rich-editors";
import { blocksOf, currentField } from "./trace";

const PICKED = ["date", "time", "datetime-local", "month", "week", "range", "color"];
const TYPED = ["text", "search", "email", "url", "tel", "password", "number"];
/** Editors with their toolbars. */
const FRAMES =
  ".tox-tinymce,.cke,.ck-editor,.editor-styles-wrapper,.block-editor-writing-flow,.EasyMDEContainer";

export function kindOf(element: Element): FieldKind {
  if (element.matches(".xterm-helper-textarea")) return "terminal";
  if (element instanceof HTMLInputElement) {
    if (element.type === "checkbox" || element.type === "radio") return "toggle";
    return PICKED.includes(element.type) ? "picked" : TYPED.includes(element.type) ? "text" : "none";
  }
  if (codeEditorOf(element)) return "code";
  if (element instanceof HTMLTextAreaElement) return skinOf(element) ? "drawn" : "text";
  if (Reflect.get(element, "editContext")) return skinOf(element) ? "drawn" : "rich";
  if (element instanceof HTMLSelectElement) return "select";
  return element.matches(BLOCK_CANVAS) || (element instanceof HTMLElement && element.isContentEditable)
    ? "rich"
    : "none";
}

/** An editor hides the text area that it was made from, which still has the label. */
function standInFor(control: Element): Element {
  const isReplaced =
    control instanceof HTMLTextAreaElement && !control.checkVisibility({ visibilityProperty: true });
  const parts = `${CODE_EDITORS},${EDITABLE},iframe`;
  const siblings = isReplaced ? [control.nextElementSibling, control.previousElementSibling] : [];
  return siblings.find((it) => it?.matches(parts) || it?.querySelector(parts)) ?? control;
}

/** A label may also hold what is drawn for its hidden list. */
function labelled(part: Element): Element | undefined {
  const control = part.closest("label")?.control ?? undefined;
  return control instanceof HTMLSelectElement && standInOf(control)?.contains(part) ? undefined : control;
}

function wholeOf(part: Element): Element {
  const element = standInFor((kindOf(part) === "none" && (part.closest("select") ?? labelled(part))) || part);
  const terminal = element.closest(".xterm")?.querySelector(".xterm-helper-textarea");
  const inner =
    kindOf(element) === "none" && !element.matches("html,body") ? element.querySelectorAll(CODE_EDITORS) : [];
  const isOnly =
    inner.length === 1 &&
    [...element.querySelectorAll(`input,textarea,${EDITABLE}`)].every(
      (it) => inner[0]?.contains(it) || !it.checkVisibility(),
    );
  const editor =
    element instanceof HTMLInputElement
      ? undefined
      : (codeEditorOf(element) ?? (isOnly ? inner[0] : undefined));
  if (terminal || editor) return terminal ?? inputOf(editor ?? element);
  const canvas = element.matches(FIRST_BLOCK)
    ? element.closest(BLOCK_CANVAS)
    : element.matches(FRAMES) && element.querySelector(BLOCK_CANVAS);
  if (canvas || kindOf(element) !== "rich" || element.matches(BLOCK_CANVAS)) return canvas || element;
  const isHost = (above: Element): boolean =>
    above.closest(BLOCK_CANVAS) ? above.matches(EDITABLE) : !above.parentElement?.isContentEditable;
  return closest(element, isHost) ?? element;
}

/** The field that an element is, labels or is part of. */
export function fieldOf(local: number): Field | null {
  const element = elementOf(local);
  if (!element) return null;
  const field = wholeOf(element);
  return describe(field, rootsOf(field));
}

function hasTextBeside(outer: Element, editor: Element): boolean {
  const filter = (node: Node): number => {
    if (!(node instanceof Element))
      return node.textContent?.trim() ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_SKIP;
    const isApart = node === editor || node.matches("[class*=placeholder i]") || !node.checkVisibility();
    return isApart ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
  };
  return (
    document.createTreeWalker(outer, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, filter).nextNode() !==
    null
  );
}

/** Whether an element stands for a whole editor, and not for a part of one or for a region that has one. */
export function isWholeEditor(local: number): boolean {
  const element = elementOf(local);
  if (!element) return false;
  const kind = kindOf(element);
  if (kind === "rich") return wholeOf(element) === element;
  if (kind !== "none") return kind === "code" || kind === "drawn" || element instanceof HTMLTextAreaElement;
  const fields = [...element.querySelectorAll(`${CODE_EDITORS},${EDITABLE},textarea`)];
  const [inner, ...others] = fields.filter((it) => it.checkVisibility());
  const isSnug = inner && others.every((it) => inner.contains(it)) && !hasTextBeside(element, inner);
  const frame = element.matches("iframe")
    ? element
    : element.matches(FRAMES) && element.querySelector("iframe");
  if (frame instanceof HTMLIFrameElement) return frame.contentDocument?.body?.isContentEditable === true;
  return element.matches(FRAMES) || (Boolean(isSnug) && !element.matches("html,body"));
}

function rootsOf(field: Element): Element[] {
  return field.matches(BLOCK_CANVAS) ? hostsIn(field) : [field];
}

/** The editable regions that hold a field's text. */
export function regionsOf(local: number): Element[] {
  const field = currentField(local);
  return blocksOf(local) ?? (field ? rootsOf(field) : []);
}

/** A field as it is now, with the blocks that the running edit has made of it. */
export function readField(local: number): Field | null {
  const field = currentField(local);
  return field ? describe(field, regionsOf(local)) : null;
}

export function readRuns(local: number): Run[] {
  return runsOf(richTextOf(regionsOf(local)));
}

/** The selected text of an editor whose model is out of reach. */
export function readSelection(local: number): string | null {
  const field = currentField(local);
  return (field && copiedText(field)?.toWellFormed()) ?? null;
}

/** Any element as a document, so that a passage of it can be selected. */
export function readAsText(local: number): Field | null {
  const element = elementOf(local);
  return element ? { ...describe(element, [element]), ...richContent([element]) } : null;
}

function richContent(roots: Element[]): Partial<Field> & { value: string } {
  const text = richTextOf(roots);
  const hasPicture = roots.some((it) =>
    it.querySelector("img:not(.ProseMirror-separator),hr,table,video,iframe,svg"),
  );
  return {
    value: text.text.toWellFormed(),
    spaced: spacedTextOf(roots)?.toWellFormed(),
    selection: text.selection(),
    formats: countFormats(roots),
    isBare: text.text === "" && !hasPicture,
  };
}

function contentOf(field: Element, kind: FieldKind, roots: Element[]): Partial<Field> & { value: string } {
  const input = field as HTMLInputElement;
  if (kind === "rich")
    return {
      ...richContent(roots),
      isBlock: field.parentElement?.closest(BLOCK_CANVAS) != null,
      isCanvas: field.matches(BLOCK_CANVAS),
    };
  if (kind === "code" || kind === "drawn") {
    const editor = codeEditorOf(field) ?? skinOf(field) ?? field;
    const state = askModel(editor);
    if (!state) return { kind: "drawn", value: drawnText(editor), hasHiddenModel: kind === "code" };
    return { kind: "code", value: state.text, selection: state.selection, readonly: state.readonly };
  }
  if (kind === "toggle") return { value: shownState(field) ?? "" };
  if (field instanceof HTMLSelectElement)
    return { value: [...field.selectedOptions].map((it) => it.label).join(", ") };
  const value = String(
    (kind === "none" ? (field.ariaValueNow ?? field.ariaChecked) : null) ?? input.value ?? "",
  );
  const { selectionStart, selectionEnd } = input;
  return {
    value,
    selection: selectionStart == null ? null : [selectionStart, selectionEnd ?? selectionStart],
  };
}

export function hasFocus(element: Element): boolean {
  const active = focusedElement();
  // The body is the active element also when nothing has the focus.
  const isNone = active === document.body && document.designMode !== "on" && !active.matches(":focus");
  // While several blocks are selected, WordPress gives the focus to the element around its canvas.
  const isAround = active instanceof HTMLElement && active.isContentEditable && active.contains(element);
  if (isAround && !isNone && element.matches(BLOCK_CANVAS)) return true;
  return active !== null && holds(element, active) && !(isNone && (active as HTMLElement).isContentEditable);
}

function describe(field: Element, roots: Element[]): Field {
  const [kind, input] = [kindOf(field), field as HTMLInputElement];
  const content = contentOf(field, kind, roots);
  return {
    local: idOf(field),
    kind,
    type: String(input.type ?? ""),
    readonly: input.readOnly === true || field.getAttribute("aria-readonly") === "true",
    secret: isSecret(field),
    // An editor has timers of its own, as for its caret.
    reactsInMs:
      kind === "text" || kind === "picked" || (kind === "rich" && !isKnownEditor(field))
        ? tellHooks({ kind: "reactions" })
        : 0,
    hasFocus: hasFocus(field),
    valueText: field.ariaValueText,
    awaitsEnd: isStartOfRange(field),
    isInvalid: field.ariaInvalid === "true",
    dialCode: input.type === "tel" ? dialCodeOf(field) : null,
    isCalm: !field.matches("[role=combobox],[aria-autocomplete],[aria-haspopup]") && isCalm(field),
    suggests: Boolean(input.list),
    isOfList: (kind === "text" || kind === "none") && keepsChoiceHidden(field),
    parts: kind === "code" ? [] : partsOf(field),
    ...content,
    value: content.value.toWellFormed(),
  };
}
