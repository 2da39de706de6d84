// Live facts about elements, which the capture does not carry.

import type { Description, Intent, Point } from "../../generated/core";
import { idOf, isSecret, knownRoots } from "../capture";
import { blind } from "./blind-selector";
import { closest, elementAt, elementOf, focusedElement, isControl } from "./elements";
import { secretValues } from "./secrets";
import { isShown, labelsOf } from "./surfaces";
import { stateToChange } from "./toggles";

const MAX_MATCHES = 10_000;
const MAX_HTML = 1500;
const STYLES = [
  "display",
  "position",
  "visibility",
  "opacity",
  "z-index",
  "color",
  "background-color",
  "font",
];

function isVisible(element: Element): boolean {
  if (element.checkVisibility({ visibilityProperty: true }) || isShown(element)) return true;
  if (element instanceof HTMLOptionElement) return element.closest("select")?.checkVisibility() ?? false;
  return element.matches("[type=checkbox],[type=radio]") && labelsOf(element).some(isShown);
}

/** Null for a selector that is not valid. `unread` counts the matches beyond the limit. */
export function query(selector: string): { shown: number[]; hidden: number[]; unread: number } | null {
  try {
    const blinded = blind(selector);
    const all = knownRoots().flatMap((root) => [...root.querySelectorAll(blinded)]);
    const read = Map.groupBy(all.slice(0, MAX_MATCHES), isVisible);
    const [shown = [], hidden = []] = [true, false].map((key) => read.get(key)?.map(idOf));
    return { shown, hidden, unread: Math.max(0, all.length - MAX_MATCHES) };
  } catch {
    return null;
  }
}

export function elementAtPoint(point: Point): number | null {
  const hit = elementAt(point);
  return hit && idOf(hit);
}

export function focused(): number {
  return idOf(focusedElement() ?? document.documentElement);
}

/** Where a frame's content starts, and how much it is scaled. */
export function frameBox(owner: number): (Point & { scale: number }) | null {
  const frame = elementOf(owner);
  if (!(frame instanceof HTMLElement)) return null;
  const box = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const scale = frame.offsetWidth > 0 ? box.width / frame.offsetWidth : 1;
  return {
    x: box.x + (frame.clientLeft + Number.parseFloat(paddingLeft)) * scale,
    y: box.y + (frame.clientTop + Number.parseFloat(paddingTop)) * scale,
    scale,
  };
}

export function viewport(): { width: number; height: number; pixelRatio: number } {
  return { width: innerWidth, height: innerHeight, pixelRatio: devicePixelRatio };
}

function selectorOf(element: Element): string {
  const root = element.getRootNode() as ParentNode;
  const parts: string[] = [];
  for (let at: Element | null = element; at; at = at.parentElement) {
    const byId = `#${CSS.escape(at.id)}`;
    if (at.id && root.querySelectorAll(byId).length === 1) return [byId, ...parts].join(" > ");
    const tag = at.localName;
    const same = [...(at.parentNode?.children ?? [])].filter((sibling) => sibling.localName === tag);
    parts.unshift(CSS.escape(tag) + (same.length > 1 ? `:nth-of-type(${same.indexOf(at) + 1})` : ""));
  }
  return parts.join(" > ");
}

/** Hidden inputs hold tokens, and frameworks mirror a typed password into the `value` attribute. */
function markupOf(element: Element): string {
  const copy = document.implementation.createHTMLDocument().importNode(element, true);
  const fields = (root: Element): Element[] => [root, ...root.querySelectorAll("input,textarea,select")];
  const copies = fields(copy);
  fields(element).forEach((field, at) => {
    if (!isSecret(field) && !field.matches("input[type=hidden]")) return;
    copies[at]?.replaceChildren();
    if (field.hasAttribute("value")) copies[at]?.setAttribute("value", "[REDACTED]");
  });
  const markup = secretValues().reduce((text, value) => text.replaceAll(value, "[REDACTED]"), copy.outerHTML);
  return markup.length > MAX_HTML ? `${markup.slice(0, MAX_HTML - 1)}…` : markup;
}

export function describe(locals: number[], debug: boolean): (Description | null)[] {
  return locals.map(elementOf).map((element) => {
    if (!element) return null;
    const { x, y, width, height } = element.getBoundingClientRect();
    const description: Description = { selector: selectorOf(element), box: { x, y, width, height } };
    if (!debug) return description;
    const style = getComputedStyle(element);
    const styles = Object.fromEntries(STYLES.map((name) => [name, style.getPropertyValue(name)]));
    return { ...description, styles, html: markupOf(element) };
  });
}

const METHODS = ["data-method", "data-turbo-method"];

function defaultButtonOf(form: HTMLFormElement): Element | undefined {
  return [...form.elements].find(
    (it) => it.matches("button,input") && /^(submit|image)$/.test((it as HTMLInputElement).type),
  );
}

function opensWindow(sender: Element): boolean {
  const { form } = sender as HTMLInputElement;
  const target =
    sender.getAttribute("formtarget") ??
    form?.getAttribute("target") ??
    document.querySelector("base[target]")?.getAttribute("target");
  return !/^(|_self|_top|_parent)$/i.test(target ?? "");
}

function actionOf(sender: Element): string | null {
  const action =
    sender.getAttribute("formaction") ?? (sender as HTMLInputElement).form?.getAttribute("action") ?? "";
  return URL.canParse(action, document.baseURI) ? new URL(action, document.baseURI).href : null;
}

export function intent(local: number): Intent | null {
  const element = elementOf(local);
  if (!element) return null;
  const control = closest(element, isControl) ?? element.closest("label")?.control ?? element;
  const { form, type } = control as HTMLInputElement;
  const submits = Boolean(form) && (type === "submit" || type === "image");
  const method = (submits && control.getAttribute("formmethod")) || form?.getAttribute("method");
  const isSearch = (above: Element): boolean => above.matches("search,[role=search],[role=searchbox]");
  const isPage = control.matches("html,body");
  const isLine =
    control instanceof HTMLInputElement && !/^(submit|image|button|reset|checkbox|radio|file)$/.test(type);
  const submitter =
    form && !submits && (isLine || control.matches(":read-write")) ? defaultButtonOf(form) : undefined;
  const sender = submits ? control : isLine && form ? (submitter ?? control) : undefined;
  return {
    control: idOf(control),
    text: isPage ? "" : `${control.ariaLabel ?? ""} ${control.textContent}`.trim().slice(0, 80),
    secret: isSecret(control),
    submits,
    posts: method?.toLowerCase() === "post",
    inSearch: type === "search" || closest(control, isSearch) !== undefined,
    takesText: control.matches(":read-write"),
    isLine,
    submitter: submitter ? idOf(submitter) : null,
    opens: sender && opensWindow(sender) ? actionOf(sender) : null,
    method:
      METHODS.map((name) => control.getAttribute(name)).find(Boolean) ??
      (control.hasAttribute("hx-delete") ? "delete" : ""),
    toggle: stateToChange(control),
  };
}
