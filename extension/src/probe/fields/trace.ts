// What a field and its surroundings were like before an edit, so that it can be found and judged afterwards.

import { elementAt, elementOf, focusedElement, lineage } from "../act/elements";
import { labelsOf } from "../act/surfaces";
import { knownRoots } from "../capture";
import { hostsIn } from "./rich-editors";

interface Trace {
  field: Element;
  label: string;
  context: string;
  /** The fields that looked like it, itself among them. */
  peers: Element[];
  ancestors: Element[];
  texts: string[];
  /** What lay just below it, if it did not have the focus. */
  below: Element | null;
  /** For a rich editor: the page's editable regions, and its own content. */
  hosts: Element[];
  markup: string;
}

/** As many as one fillForm has. */
const MAX_TRACES = 100;
const MAX_LEVELS = 5;
const MAX_AROUND = 300;
const NOT_A_VALUE =
  "script,style,option,[role=option],[role=listbox]:not([aria-orientation=horizontal]),[role=alert],[role=status],[role=tooltip]";

const COMPLAINTS = "[class*=error i],[class*=invalid i],[class*=warning i],[aria-invalid=true]";

const traces = new Map<number, Trace>();

function peersOf(field: Element): Element[] {
  const signature = (it: Element): string =>
    ["type", "name", "role", "aria-label", "contenteditable"].map((name) => it.getAttribute(name)).join();
  const [own, selector] = [
    signature(field),
    field.hasAttribute("contenteditable") ? "[contenteditable]" : CSS.escape(field.localName),
  ];
  return knownRoots().flatMap((root) =>
    [...root.querySelectorAll(selector)].filter((it) => signature(it) === own),
  );
}

function labelOf(field: Element): string {
  const words = (label: Element): string =>
    [...label.childNodes]
      .filter((it) => !it.contains(field))
      .map((it) => it.textContent)
      .join("");
  return `${labelsOf(field).map(words)}${field.getAttribute("placeholder")}`.replace(/[\d\s]+/g, "");
}

function contextOf(field: Element): string {
  return field.closest("tr,li,[role=row],[role=listitem],article")?.textContent.slice(0, 500) ?? "";
}

/** As a value is that a message repeats. `leads` stood there before, as `Tags:` does. */
function isInSentence(element: Element, leads: string[]): boolean {
  const isWords = (node: Node | null): boolean =>
    node instanceof Text && /\p{L}/u.test(node.data) && !leads.includes(node.data.trim());
  const { display } = getComputedStyle(element);
  return display === "inline" && (isWords(element.previousSibling) || isWords(element.nextSibling));
}

function textsAround(ancestors: Element[], leads: string[] = []): string[] {
  const standing = ancestors.filter((it) => it.isConnected);
  const root = standing.findLast((it) => it.getElementsByTagName("*").length <= MAX_AROUND);
  if (!root) return [];
  const texts: string[] = [];
  for (const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    const { parentElement, textContent } = walker.currentNode;
    // A tag ends in its cross.
    const text = textContent?.replace(/[×✕✖⨯]\s*$/, "").trim();
    if (!text || !parentElement?.checkVisibility() || parentElement.closest(NOT_A_VALUE)) continue;
    const complaint = parentElement.closest(COMPLAINTS);
    if ((!complaint || standing.includes(complaint)) && !isInSentence(parentElement, leads)) texts.push(text);
  }
  return texts;
}

export function elementBelow(field: Element): Element | null {
  const { left, width, bottom } = field.getBoundingClientRect();
  return elementAt({ x: left + Math.min(width / 2, 24), y: bottom + 16 });
}

export function remember(local: number, field: Element): void {
  const ancestors = [...lineage(field)].slice(1, 1 + MAX_LEVELS);
  const isRich = field instanceof HTMLElement && field.isContentEditable;
  traces.delete(local);
  traces.set(local, {
    field,
    label: labelOf(field),
    context: contextOf(field),
    peers: peersOf(field),
    ancestors,
    texts: textsAround(ancestors),
    below: focusedElement() === field ? null : elementBelow(field),
    hosts: isRich ? hostsIn(document) : [],
    markup: isRich ? field.innerHTML : "",
  });
  if (traces.size > MAX_TRACES) traces.delete(traces.keys().next().value ?? local);
}

/** A block editor makes further blocks of further paragraphs, and may replace the first. */
export function blocksOf(local: number): Element[] | undefined {
  const trace = traces.get(local);
  if (!trace?.hosts.includes(trace.field)) return undefined;
  const others = new Set(trace.hosts.filter((it) => it !== trace.field));
  const home = trace.ancestors.filter((it) => it.isConnected).at(-1);
  if (!home || [...others].some((it) => !it.isConnected)) return undefined;
  const blocks = hostsIn(home).filter((it) => !others.has(it));
  return blocks.length > 0 ? blocks : undefined;
}

function heirOf({ field, label, context, peers }: Trace): Element | undefined {
  const [now, old] = [peersOf(field), new Set(peers)];
  const fresh = now.filter((it) => !old.has(it) && labelOf(it) === label);
  const only = (test: (it: Element) => boolean): Element | undefined => {
    const found = fresh.filter(test);
    return found.length === 1 ? found[0] : undefined;
  };
  // A row's totals move on with its field.
  const isAlike = (it: Element): boolean =>
    contextOf(it).replace(/[\d.,]+/g, "") === context.replace(/[\d.,]+/g, "");
  return (
    only((it) => context !== "" && contextOf(it) === context) ??
    only((it) => now.length === peers.length && it === now[peers.indexOf(field)] && isAlike(it)) ??
    only((it) => field.id !== "" && it.id === field.id && isAlike(it)) ??
    only((it) => it === focusedElement() && isAlike(it)) ??
    only(() => peers.length === 1)
  );
}

/** The field of that number or, if the page has rendered it again, what stands in its place. */
export function currentField(local: number): Element | undefined {
  const trace = traces.get(local);
  return elementOf(local) ?? blocksOf(local)?.[0] ?? (trace && heirOf(trace));
}

/** The texts that have come up around a field, as a tag does. */
export function textsGained(local: number): string[] {
  const trace = traces.get(local);
  const old = [...(trace?.texts ?? [])];
  const isNew = (text: string): boolean =>
    !old.includes(text) || old.splice(old.indexOf(text), 1).length === 0;
  return textsAround(trace?.ancestors ?? [], trace?.texts)
    .filter(isNew)
    .map((it) => it.toWellFormed());
}

export function wasBelow(local: number): Element | null {
  return traces.get(local)?.below ?? null;
}

export function oldMarkup(local: number): string {
  return traces.get(local)?.markup ?? "";
}
