// The tree as it is drawn: shadow roots in place of their hosts' children, slots filled.

export type Root = Document | ShadowRoot;

/** Beside custom elements, only these may have a shadow root. */
const HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);

// A form's fields shadow its properties by name: `<input name="firstChild">`. These getters cannot be shadowed.
function getter<T>(prototype: object, name: string): (node: Node) => T {
  const get = Object.getOwnPropertyDescriptor(prototype, name)?.get as (this: Node) => T;
  return (node) => get.call(node);
}
const firstChild = getter<Node | null>(Node.prototype, "firstChild");
const nextSibling = getter<Node | null>(Node.prototype, "nextSibling");
const parentNode = getter<Node | null>(Node.prototype, "parentNode");
export const parentElement = getter<Element | null>(Node.prototype, "parentElement");
export const nodeType = getter<number>(Node.prototype, "nodeType");
export const tagOf = getter<string>(Element.prototype, "localName");

export function attributeOf(element: Element, name: string): string {
  return Element.prototype.getAttribute.call(element, name) ?? "";
}

export function isElement(node: Node): node is Element {
  return nodeType(node) === Node.ELEMENT_NODE;
}

/** Open or closed. */
export function shadowRootOf(element: Element): ShadowRoot | null {
  const tag = tagOf(element);
  if (!(HOSTS.has(tag) || tag.includes("-")) || !(element instanceof HTMLElement)) return null;
  return element.shadowRoot ?? chrome.dom.openOrClosedShadowRoot(element) ?? null;
}

export function flatParent(node: Node): Element | null {
  const parent = parentNode(node);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!parent || !isElement(parent)) return null;
  const root = shadowRootOf(parent);
  if (!root) return parent;
  // `assignedSlot` is null when the root is closed.
  const slots = root.mode === "open" ? [] : [...root.querySelectorAll("slot")];
  return (
    (node as Element).assignedSlot ?? slots.find((slot) => slot.assignedNodes().includes(node)) ?? parent
  );
}

/** `container` is an element without a shadow root, a shadow root or the document. */
export function flatChildren(container: Node): Node[] {
  const children = container instanceof HTMLSlotElement ? container.assignedNodes() : [];
  if (children.length > 0) return children;
  for (let child = firstChild(container); child; child = nextSibling(child)) children.push(child);
  return children;
}

/** The focused element, inside shadow roots too. */
export function deepFocus(): Element | null {
  let focused = document.activeElement;
  for (let inner = focused; inner; inner = shadowRootOf(inner)?.activeElement ?? null) focused = inner;
  return focused === document.body ? null : focused;
}
