// Reads one node into the line that the core decodes. The format is described in the core's `capture.rs`.

import { meaningOf } from "./classes";
import { editorText, isEditorInput, isFurniture, isTerminal } from "./editors";
import { Flag, SENT_FLAGS, TEXT_FLAGS } from "./flags";
import { attributeOf, shadowRootOf } from "./flat-tree";
import { isInFormula, withSigns } from "./formulas";
import { iconOf } from "./icons";
import { LOOK_OF_ROLE, Look, SENT_LOOKS, UNSEEN_LOOKS } from "./looks";
import { type Entry, entryOf, idOf, mark, type Polled, Stale, tracked } from "./mirror";
import { listedTools, MAX_TOOLS_CHARS } from "./page-tools";
import { isSecret, withoutPasswords } from "./secrets";
import { mayGenerateText } from "./sheets";
import { generatedText, readStyle } from "./style";
import { maySize } from "./virtual-lists";

const MAX_TEXT_CHARS = 1_000_000;
const MAX_VALUE_CHARS = 1_000_000;
const MAX_ATTRIBUTE_CHARS = 8192;
const MAX_ICON_CHARS = 60;

/** Sent as they stand, like every `aria-` attribute. */
const PLAIN = new Set(
  `accept alt autocomplete colspan data-testid draggable for id inert label lang multiple name open
   placeholder readonly rel required reversed role rowspan scope start tabindex title`.split(/\s+/),
);
const FIELDS = new Set(["input", "textarea", "select", "progress", "meter"]);
const DISABLEABLE = new Set(["button", "fieldset", "input", "optgroup", "option", "select", "textarea"]);
/** Their children are there to be referred to, and are not drawn in place. */
const UNDRAWN = new Set(["title", "desc", "defs", "symbol", "metadata", "clipPath", "mask", "pattern"]);
const CLICK_HANDLER = /^on((dbl)?click|(mouse|pointer)(down|up))$/;

const listeners = new WeakSet<Node>();
const internals = new WeakMap<Node, { role?: string; name?: string }>();

export function markClickable(element: Element): void {
  if (listeners.has(element)) return;
  listeners.add(element);
  mark(entryOf(element), Stale.Facts);
}

export function listensForClicks(element: Element): boolean {
  return listeners.has(element) || element.getAttributeNames().some((name) => CLICK_HANDLER.test(name));
}

/** Records what a custom element set through `ElementInternals`, which no script can read. */
export function setInternals(element: Element, found: { role?: string; name?: string }): void {
  internals.set(element, found);
  mark(entryOf(element), Stale.Facts);
}

/** Rendered custom elements that have no role of their own and have not been given to `setInternals`. */
export function unresolvedCustomElements(): Element[] {
  return [...tracked.customs.keys()]
    .filter((entry) => !(entry.flags & Flag.Unrendered) && !internals.has(entry.node))
    .map((entry) => entry.node as Element)
    .filter((element) => !element.hasAttribute("role") && element.matches(":defined"));
}

const ESCAPES: Record<string, string> = { "\\": "\\\\", "\n": "\\n", "\t": "\\t" };

function field(text: string, limit = MAX_ATTRIBUTE_CHARS): string {
  const kept = text.length > limit ? text.slice(0, limit) : text;
  return /[\\\n\t]/.test(kept) ? kept.replace(/[\\\n\t]/g, (letter) => ESCAPES[letter] ?? "") : kept;
}

function pair(key: string, value: string | undefined, limit?: number): string {
  return value === undefined ? "" : `\t${key}\t${field(value, limit)}`;
}

/** A value, and which part of the whole it is. */
function valuePairs(text: string, part?: string): string {
  const [kept, all] = [MAX_VALUE_CHARS, text.length];
  const cut =
    all > kept ? `characters 1-${kept.toLocaleString("en")} of ${all.toLocaleString("en")}` : undefined;
  return pair(":value", text, MAX_VALUE_CHARS) + pair(":part", part ?? cut);
}

function sentFlags({ flags, looks }: Entry): number {
  return (flags & SENT_FLAGS) + (looks & SENT_LOOKS) * (SENT_FLAGS + 1);
}

/** Sets the entry's flags and returns its line. */
export function readFacts(entry: Entry): string {
  const { parent } = entry;
  if (!parent) {
    const pairs =
      pair(":name", document.title) +
      pair("url", location.href) +
      pair(":tools", listedTools(), MAX_TOOLS_CHARS);
    return `e\t${entry.id}\t${Flag.Block}\t#document${pairs}`;
  }
  // Such a document holds only Chromium's viewer.
  const isViewer = parent.depth === 1 && document.contentType === "application/pdf";
  const hidden =
    parent.flags & (Flag.Unrendered | Flag.Collapsed) || isViewer || isBehindSummary(entry, parent);
  return entry.tag ? readElement(entry, parent, Boolean(hidden)) : readText(entry, parent, Boolean(hidden));
}

function isBehindSummary(entry: Entry, parent: Entry): boolean {
  if (parent.tag !== "details" || (parent.node as HTMLDetailsElement).open) return false;
  return entry !== parent.children.find((child) => child.tag === "summary");
}

function readText(entry: Entry, parent: Entry, hidden: boolean): string {
  const { data } = entry.node as Text;
  entry.flags = hidden ? Flag.Unrendered : parent.flags & TEXT_FLAGS;
  entry.looks = hidden ? 0 : parent.looks;
  let text = entry.flags & Flag.Preformatted ? data : data.replace(/[ \t\n\r\f]{2,}|[\t\n\r\f]/g, " ");
  if (entry.looks & Look.KeepsOnlyBreaks) text = text.replace(/[ \t]+/g, " ").replace(/ ?\n ?/g, "\n");
  if (isInFormula(parent)) text = withSigns(text, parent);
  if (text.length > MAX_TEXT_CHARS) tracked.cut.add(entry);
  else if (entry.facts) tracked.cut.delete(entry);
  return `t\t${entry.id}\t${sentFlags(entry)}\t${field(withoutPasswords(text), MAX_TEXT_CHARS)}`;
}

function readElement(entry: Entry, parent: Entry, hidden: boolean): string {
  const { tag } = entry;
  const element = entry.node as HTMLElement;
  const isInEditor = Boolean(parent.looks & Look.InEditor);
  const isInput = isInEditor && isEditorInput(element);
  entry.flags = Flag.Unrendered;
  entry.looks = 0;
  if (!(hidden || UNDRAWN.has(tag) || (isInEditor && !isInput && isFurniture(element))))
    readStyle(entry, parent);
  const isDrawn = !(entry.flags & Flag.Unrendered);
  entry.shadow = shadowRootOf(element);
  if (parent.shadow || parent.flags & Flag.InShadow) entry.flags |= Flag.InShadow;
  if (listeners.has(element)) entry.flags |= Flag.Listener;
  if (DISABLEABLE.has(tag) && element.matches(":disabled")) entry.flags |= Flag.Disabled;
  entry.flags |= parent.flags & Flag.Editable;
  if (tag === "body" && document.designMode === "on") entry.flags |= Flag.Editable | Flag.EditingHost;

  const classes = attributeOf(element, "class");
  const meaning = classes && isDrawn ? meaningOf(classes) : undefined;
  if (entry.facts)
    for (const register of [tracked.dialogs, tracked.editors, tracked.sizers]) register.delete(entry);
  let pairs = readAttributes(entry, parent, classes);
  if (meaning?.isEditor) entry.looks |= Look.InEditor;
  if (entry.looks & Look.InEditor) pairs += readEditorPart(entry, isInput, meaning?.isEditor === true);
  if (element instanceof HTMLOptionElement && isChosen(element)) entry.flags |= Flag.Checked;
  if (FIELDS.has(tag) && !tracked.editors.has(entry)) pairs += readField(entry);
  if (tag.includes("-")) {
    tracked.customs.set(entry, customState(entry));
    const { role, name } = internals.get(element) ?? {};
    pairs += pair(":role", role || undefined) + pair(":name", name || undefined);
    if (element.matches(":enabled, :disabled")) pairs += pair(":labelable", "");
    if (element.matches(":disabled")) entry.flags |= Flag.Disabled;
  }
  if (tag === "dialog" || tracked.overlays.has(entry)) tracked.overlays.set(entry, overlayState(entry));
  enrol(tracked.fixed, entry, Boolean(entry.flags & Flag.Fixed));
  // The root of an app is often an inline custom element.
  const isBlock = entry.flags & Flag.Block || entry.depth <= 3 || tag.includes("-");
  enrol(tracked.muted, entry, isDrawn && pairs.includes("\taria-hidden\ttrue") && tag !== "svg" && !!isBlock);
  if (isDrawn) {
    const generates = mayGenerateText(entry, classes);
    const [before, after] = generates
      ? [generatedText(element, "::before"), generatedText(element, "::after")]
      : ["", ""];
    pairs += pair(":before", before || undefined) + pair(":after", after || undefined);
    if (tag === "ol" || tag === "li")
      pairs += pair(":number", element.getAttribute(tag === "ol" ? "type" : "value") ?? undefined);
    pairs += pair(":icon", iconOf(element, tag, meaning, before + after), MAX_ICON_CHARS);
    if (meaning?.isLigature) pairs += pair(":ligature", "");
    if (meaning?.isSkeleton) pairs += pair(":skeleton", "");
    if (meaning?.isMessage) pairs += pair(":message", "");
    if (meaning?.isModal) pairs += pair(":modal", "true");
    if (tracked.muted.get(entry)) pairs += pair(":veiled", "");
    pairs += pair(":part", tracked.windows.get(entry));
  }
  return `e\t${entry.id}\t${sentFlags(entry)}\t${field(tag)}${pairs}`;
}

/** An entry that stays in the register keeps what was last found of it. */
function enrol(register: Map<Entry, boolean>, entry: Entry, belongs: boolean): void {
  if (belongs) register.set(entry, register.get(entry) ?? false);
  else if (entry.facts) register.delete(entry);
}

/** The input stands for the whole editor, whose layers listen and scroll on its behalf. */
function readEditorPart(entry: Entry, isInput: boolean, isRoot: boolean): string {
  const element = entry.node as Element;
  if (!isInput || isSecret(element)) {
    const isOwn = !isRoot && (element.hasAttribute("role") || element.hasAttribute("title"));
    if (!isOwn) entry.flags &= ~(Flag.Listener | Flag.Pointer | Flag.Scrollable | Flag.MayScroll);
    return isRoot ? pair(":plain", "") : "";
  }
  let root = entry;
  while (root.parent && root.parent.looks & Look.InEditor) root = root.parent;
  entry.looks = (entry.looks & ~UNSEEN_LOOKS) | (root.looks & UNSEEN_LOOKS);
  entry.flags =
    (entry.flags | Flag.Collapsed | Flag.Block) & ~(Flag.Scrollable | Flag.MayScroll | Flag.Fixed);
  tracked.editors.add(entry);
  const { text, part } = editorText(element);
  return pair(":editor", isTerminal(element) ? "terminal" : "code") + valuePairs(text, part);
}

/** Which option is chosen would give away the value of a secret list, such as a card's expiry month. */
function isChosen(option: HTMLOptionElement): boolean {
  const list = option.selected ? option.closest("select") : null;
  return list !== null && list.options[option.index] === option && !isSecret(list);
}

function readAttributes(entry: Entry, parent: Entry, classes: string): string {
  const { tag } = entry;
  const element = entry.node as HTMLElement;
  let pairs = "";
  let usesIds = false;
  const isDrawn = !(entry.flags & Flag.Unrendered);
  for (const name of Element.prototype.getAttributeNames.call(element)) {
    const read = (): string => attributeOf(element, name);
    if (name === "aria-labelledby" || name === "aria-describedby") {
      pairs += pair(name, read() || reflectedIds(element, name));
      usesIds = true;
    } else if (name === "aria-valuenow" || name === "aria-valuetext") {
      if (!isSecret(element)) pairs += pair(name, read());
    } else if (PLAIN.has(name) || name.startsWith("aria-")) {
      pairs += pair(name, read());
      usesIds ||= name === "id" || name === "for";
      if (name === "role" && isDrawn) {
        entry.looks |= LOOK_OF_ROLE.get(read()) ?? 0;
        if (read().endsWith("dialog")) tracked.dialogs.add(entry);
      }
    } else if (name === "style") {
      if (isDrawn && maySize(read())) tracked.sizers.add(entry);
    } else if (name === "href" || name === "xlink:href" || name === "src") {
      pairs += pair(name === "src" ? name : "href", absolute(element, name, read()));
    } else if (name === "contenteditable") {
      entry.flags &= ~Flag.Editable;
      if (element.isContentEditable) {
        entry.flags |= parent.flags & Flag.Editable ? Flag.Editable : Flag.Editable | Flag.EditingHost;
      }
    } else if (name === "popover") {
      tracked.overlays.set(entry, "");
    } else if (name === "type" && tag === "button") {
      pairs += pair(name, read());
    } else if (CLICK_HANDLER.test(name)) {
      entry.flags |= Flag.Listener;
    }
  }
  if (usesIds && entry.flags & Flag.InShadow) pairs += pair(":scope", `${idOf(element.getRootNode())}`);
  if (tag === "pre" || tag === "code") pairs += pair("lang", classes.match(/\blang(?:uage)?-(\S+)/)?.[1]);
  // A class is the only hint at what an unlabelled icon button does.
  const acts = entry.flags & (Flag.Pointer | Flag.Listener) || tag === "button" || pairs.includes("\trole\t");
  return acts && tag !== "a" ? pairs + pair("class", classes || undefined, 200) : pairs;
}

/** Targets that script set, as in `ariaLabelledByElements`, leave the attribute empty. */
function reflectedIds(element: Element, name: string): string {
  const targets =
    name === "aria-labelledby" ? element.ariaLabelledByElements : element.ariaDescribedByElements;
  return (targets ?? []).map((target) => `#${idOf(target)}`).join(" ");
}

function absolute(element: Element, name: string, written: string): string {
  if (written.startsWith("data:")) return "data:";
  const resolved: unknown = Reflect.get(element, name);
  if (typeof resolved === "string") return resolved;
  return URL.canParse(written, element.baseURI) ? new URL(written, element.baseURI).href : written;
}

function readField(entry: Entry): string {
  const element = entry.node;
  if (element instanceof HTMLInputElement) {
    if (element.type === "checkbox" || element.type === "radio") entry.flags |= Flag.Toggle;
    if (element.hasAttribute("list")) entry.flags |= Flag.Suggests;
  }
  tracked.fields.set(entry, fieldState(entry));
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    return pair(":value", element.hasAttribute("value") ? `${element.value}` : undefined);
  }
  if ((element as Element).matches(":user-invalid")) entry.flags |= Flag.Invalid;
  if (element instanceof HTMLSelectElement) {
    const list = pair(":list", element.multiple || element.size > 1 ? "" : undefined);
    if (!isSecret(element)) return list;
    entry.flags |= Flag.Secret;
    return list + pair(":value", element.value && "*");
  }
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return "";
  const isInput = element instanceof HTMLInputElement;
  const type = isInput ? pair("type", element.type) + pair(":list", element.list ? "" : undefined) : "";
  if (isSecret(element)) {
    entry.flags |= Flag.Secret;
    return type + pair(":value", element.value && "*");
  }
  if (!isInput) return valuePairs(element.value);
  switch (element.type) {
    case "checkbox":
    case "radio":
      if (element.checked) entry.flags |= Flag.Checked;
      if (element.indeterminate && element.type === "checkbox") entry.flags |= Flag.Indeterminate;
      return type;
    case "button":
    case "image":
    case "reset":
    case "submit":
      return type + pair("value", element.getAttribute("value") ?? undefined);
    case "file":
      return (
        type + pair(":value", [...(element.files ?? [])].map((file) => file.name).join(", ") || undefined)
      );
    case "hidden":
      return type;
    default:
      return type + valuePairs(withoutPasswords(element.value));
  }
}

/** What script can change in a field without any event or mutation. */
export function fieldState({ node, tag, flags }: Entry): Polled {
  if (flags & Flag.Toggle) {
    const { checked, indeterminate } = node as HTMLInputElement;
    return Number(checked) + 2 * Number(indeterminate);
  }
  if (tag === "select") return Array.from((node as HTMLSelectElement).selectedOptions, idOf).join();
  const input = node as HTMLInputElement;
  return flags & Flag.Suggests ? `${Boolean(input.list)} ${input.value}` : input.value;
}

export function overlayState({ node }: Entry): string {
  const element = node as Element;
  return element.matches(":modal") ? "modal" : `${element.matches(":popover-open")}`;
}

export function customState(entry: Entry): string {
  const element = entry.node as Element;
  return `${element.matches(":defined")} ${Boolean(entry.shadow ?? shadowRootOf(element))}`;
}
