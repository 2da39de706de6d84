// Elements and their text, as a person sees them.

import { flatChildren, isElement, shadowRootOf } from "../capture/flat-tree";
import { isSecret, withoutPasswords } from "../capture/secrets";

const UNREAD = new Set(["script", "style", "template", "noscript", "svg", "option", "datalist"]);
const ICON_FONT = /(^|\s)(material-(icons|symbols)|google-symbols)/;
const FAR_OFF_PX = -5000;

export function nodesIn(element: Element): Node[] {
  return flatChildren(shadowRootOf(element) ?? element);
}

export function isDrawn(element: Element): boolean {
  if (UNREAD.has(element.localName)) return false;
  return element.checkVisibility() || getComputedStyle(element).display === "contents";
}

export function childrenOf(element: Element): Element[] {
  return nodesIn(element).filter(isElement).filter(isDrawn);
}

/** Text for screen readers alone, an icon's name, or what shows only under the pointer. */
export function isOutOfSight(element: Element, style = getComputedStyle(element)): boolean {
  if (style.visibility !== "visible" || ICON_FONT.test(element.getAttribute("class") ?? "")) return true;
  if (style.position === "static") return false;
  const { width, height, right } = element.getBoundingClientRect();
  const isOff = right < FAR_OFF_PX && Number.parseFloat(style.left) < FAR_OFF_PX;
  return isOff || (width <= 1 && height <= 1 && style.overflow !== "visible");
}

export function ownText(element: Element): boolean {
  return nodesIn(element).some((node) => node instanceof Text && /\S/.test(node.data));
}

export function isField(element: Element): boolean {
  return element.matches("input,select,textarea");
}

function fieldText(field: HTMLInputElement): string {
  if (field.type === "checkbox" || field.type === "radio") return field.checked ? "x" : "";
  if (isSecret(field)) return field.value && "[REDACTED]";
  if (field instanceof HTMLSelectElement)
    return Array.from(field.selectedOptions, (it) => it.label).join(", ");
  return ["submit", "button", "image", "file", "hidden"].includes(field.type) ? "" : field.value;
}

function rawText(element: Element, depth: number): string {
  const style = getComputedStyle(element);
  if (depth > 40 || isOutOfSight(element, style)) return "";
  if (isField(element)) return ` ${fieldText(element as HTMLInputElement)} `;
  let text = "";
  for (const node of nodesIn(element)) {
    if (node instanceof Text) text += node.data;
    else if (isElement(node) && isDrawn(node)) text += rawText(node, depth + 1);
  }
  if (text.trim() && style.textDecorationLine.includes("line-through")) text = `~~${text.trim()}~~`;
  if (text.trim() && element.localName === "sup") text = `^${text.trim()}^`;
  return style.display === "inline" && element.localName !== "br" ? text : ` ${text} `;
}

export function textOf(element: Element): string {
  return withoutPasswords(
    rawText(element, 0)
      .replace(/\p{Co}/gu, "")
      .replace(/\s+/g, " ")
      .trim(),
  ).toWellFormed();
}

/** Those that show, and are in no other such. */
export function* outermost(root: Element, isWanted: (element: Element) => boolean): Generator<Element> {
  const pending = childrenOf(root).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (isWanted(next)) yield next;
    else for (const child of childrenOf(next).reverse()) pending.push(child);
  }
}

export function addressOf(element: Element): string | undefined {
  const written = element.getAttribute("href");
  if (!(element instanceof HTMLAnchorElement) || !written || written === "#") return undefined;
  return /^(javascript|data):/.test(element.href) ? undefined : element.href;
}

export function firstLinkIn(root: Element): string | undefined {
  for (const found of outermost(root, (it) => addressOf(it) !== undefined || isOutOfSight(it))) {
    if (!isOutOfSight(found)) return addressOf(found);
  }
  return undefined;
}

export function hash(text: string): string {
  let [one, other] = [0x811c9dc5, 5381];
  for (let at = 0; at < text.length; at++) {
    one = Math.imul(one ^ text.charCodeAt(at), 0x01000193);
    other = Math.imul(other, 33) + text.charCodeAt(at);
  }
  return `${one >>> 0}.${other >>> 0}`;
}
