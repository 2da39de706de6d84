// Walking and hit-testing across shadow roots.

import type { Point } from "../../generated/core";
import { flatParent, nodeOf, shadowRootOf } from "../capture";

const CONTROLS =
  "a[href],button,input,select,textarea,summary,[role=button],[role=link],[role=checkbox],[role=radio]," +
  "[role=switch],[role=tab],[role=menuitem],[role=option],[role=treeitem]";

/** The element of that number, while it is in the page. A document stands for its root element. */
export function elementOf(local: number): Element | undefined {
  const node = nodeOf(local);
  if (!node?.isConnected) return undefined;
  if (node instanceof Document) return node.documentElement;
  return [...lineage(node)][0];
}

/** `node`, if it is an element, and the elements above it in the flat tree. */
export function* lineage(node: Node | null | undefined): Generator<Element> {
  for (let at = node; at; at = flatParent(at)) {
    if (at instanceof Element) yield at;
  }
}

export function closest(node: Node, test: (element: Element) => boolean): Element | undefined {
  for (const element of lineage(node)) {
    if (test(element)) return element;
  }
  return undefined;
}

export function holds(outer: Element, inner: Node): boolean {
  return closest(inner, (element) => element === outer) !== undefined;
}

export function isControl(element: Element): boolean {
  return element.matches(CONTROLS);
}

function descend(pick: (root: DocumentOrShadowRoot) => Element | null): Element | null {
  let found = pick(document);
  while (found) {
    const root = shadowRootOf(found);
    const inner = root && pick(root);
    if (!inner || inner.getRootNode() !== root) break;
    found = inner;
  }
  return found;
}

export function elementAt({ x, y }: Point): Element | null {
  return descend((root) => root.elementFromPoint(x, y));
}

export function focusedElement(): Element | null {
  return descend((root) => root.activeElement);
}
