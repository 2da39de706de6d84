// Finds a control again after the page has rendered it anew, so that what a step did can be read back.

import type { Successor } from "../../generated/core";
import { idOf } from "../capture";
import { elementOf, holds, lineage } from "./elements";
import { labelsOf } from "./surfaces";
import { rowOf } from "./wording";

interface Memory {
  element: Element;
  /** Selects the elements of its kind. */
  kind: string;
  peers: Element[];
  name: string;
  rowName: string;
  /** Of the next of its kind, which takes its place in a list that reuses its elements. */
  nextRowName: string | undefined;
  list: { element: Element; size: number } | undefined;
  roots: Node[];
}

const MAX_CHARS = 120;
const MAX_MEMORIES = 8;
const memories = new Map<number, Memory>();

function tidy(text: string): string {
  return text
    .slice(0, 4 * MAX_CHARS)
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, MAX_CHARS);
}

/** The first words in `outer` that are not part of `skipped`. */
function firstWords(outer: Element, skipped: Element): string {
  const texts = document.createTreeWalker(outer, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const words = tidy(texts.currentNode.textContent ?? "");
    if (words && !holds(skipped, texts.currentNode)) return words;
  }
  return "";
}

function nameOf(element: Element): string {
  const [label] = labelsOf(element);
  const isList = element.matches("select,[role=combobox],[role=listbox],[role=radiogroup]");
  const stated = element.getAttribute("aria-label") || (label && firstWords(label, element));
  return stated || (isList ? "" : tidy(element.textContent));
}

function rowNameOf(element: Element): string {
  return firstWords(rowOf(element), element);
}

function kindOf(element: Element): string {
  const stated = ["role", "type"].filter((name) => element.hasAttribute(name));
  const attributes = stated.map((name) => `[${name}="${CSS.escape(element.getAttribute(name) ?? "")}"]`);
  return CSS.escape(element.localName) + attributes.join("");
}

/** A control in a shadow root comes back in a new one, where it has no peers to be compared with. */
function peersIn(roots: Node[], kind: string): Element[] {
  const root = roots.find((it) => it.isConnected) as ParentNode | undefined;
  return [...(root?.querySelectorAll(kind) ?? [])];
}

export function remember(local: number): void {
  const element = elementOf(local);
  if (!element) return;
  const [kind, row] = [kindOf(element), rowOf(element)];
  const roots = [...new Set([...lineage(element)].map((above) => above.getRootNode()))];
  const peers = peersIn(roots, kind);
  const next = peers[peers.indexOf(element) + 1];
  const list = row.matches("tr,li,[role=row],[role=listitem]") || next ? row.parentElement : null;
  memories.delete(local);
  memories.set(local, {
    element,
    kind,
    peers,
    roots,
    name: nameOf(element),
    rowName: rowNameOf(element),
    nextRowName: next && rowNameOf(next),
    list: list && row !== element ? { element: list, size: list.childElementCount } : undefined,
  });
  const [oldest = local] = memories.keys();
  if (memories.size > MAX_MEMORIES) memories.delete(oldest);
}

function successorOf({ element, peers, name, rowName }: Memory, now: Element[]): Element | undefined {
  const shares = (attribute: string) => (other: Element) =>
    other.getAttribute(attribute) === element.getAttribute(attribute);
  const isKeyed = (other: Element): boolean =>
    (element.id !== "" && shares("id")(other)) ||
    (element.hasAttribute("name") && shares("name")(other) && shares("value")(other));
  const old = new Set(peers);
  const fresh = now.filter((other) => !old.has(other));
  const named = fresh.filter((other) => nameOf(other) === name);
  let alike = named.filter((other) => rowNameOf(other) === rowName);
  // Words may have changed with the state. Positions are trusted only while none came or went.
  const isSameSize = now.length === peers.length;
  if (alike.length === 0 && isSameSize) {
    alike = fresh.filter(
      (other) => isKeyed(other) && (named.includes(other) || rowNameOf(other) === rowName),
    );
    if (alike.length === 0 && (name || !rowName) && named.length === 1) alike = named;
  }
  if (alike.length > 1 && alike.some(isKeyed)) alike = alike.filter(isKeyed);
  const inPlace = isSameSize ? now[peers.indexOf(element)] : undefined;
  if (alike.length === 0 && inPlace && isKeyed(inPlace) && (!rowName || rowName === name)) return inPlace;
  return alike.length === 1 ? alike[0] : alike.find((other) => other === inPlace);
}

/** Where the element is that `remember` was last told of under that number. */
export function findAgain(local: number): Successor {
  const memory = memories.get(local);
  if (!memory) return elementOf(local) ? { state: "here", local } : { state: "lost" };
  const { element, rowName, nextRowName, list } = memory;
  const isReused = element.isConnected && rowName !== nextRowName && rowNameOf(element) === nextRowName;
  if (element.isConnected && !isReused) return { state: "here", local };
  const now = peersIn(memory.roots, memory.kind);
  const moved = isReused ? now.filter((other) => rowNameOf(other) === rowName) : [];
  const found = moved.length === 1 ? moved[0] : successorOf(memory, now);
  if (found) return { state: "here", local: idOf(found) };
  const hasShrunk = list?.element.isConnected && list.element.childElementCount < list.size;
  const hasLeft =
    hasShrunk && rowName !== "" && !list.element.textContent.replace(/\s+/g, " ").includes(rowName);
  return { state: hasLeft ? "removed" : "lost" };
}
