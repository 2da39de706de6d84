// What the page says of the options of a list that it draws itself.

import type { OptionFacts } from "../../generated/core";
import { elementOf, lineage } from "./elements";
import { shownState } from "./toggles";

const OPTIONS =
  "[role=option],[role^=menuitem],[role=treeitem],[role=radio],[role=tab],input,label,li,[data-value],.item,[aria-disabled]";
const LISTS = "[role=listbox],[role=menu],[role=radiogroup],[role=tree],form,body";
const TOGGLES = "input[type=radio],input[type=checkbox],[role=checkbox]";
const HEADING = /header|heading|title|group-?label|group(\s|$)/i;
const CHOSEN = /(^|[\s_-])(selected|checked|chosen)(\s|$)/i;
const CHIP = /(^|[\s_-])(label|chip|tag|token|pill)(\s|$)/i;
const MENUS = "ul,ol,[role=listbox],[role=menu],[class*=menu i],[class*=list i],[class*=options i]";
const MAX_LEVELS = 6;
const MAX_GROUP_CHARS = 80;

function classOf(element: Element): string {
  return element.getAttribute("class") ?? "";
}

/** A list with no roles is known by its texts, which lie somewhere inside its items. */
function itemOf(element: Element): Element {
  return [...lineage(element)].slice(0, 3).find((above) => above.matches(OPTIONS)) ?? element;
}

function toggleOf(item: Element): Element | null {
  if (item instanceof HTMLLabelElement) return item.control;
  return item.matches(TOGGLES) ? item : item.querySelector(TOGGLES);
}

function markOf(item: Element): OptionFacts["mark"] {
  const toggle = item.matches("[role=treeitem]") ? null : toggleOf(item);
  const state = (toggle && shownState(toggle)) ?? item.getAttribute("aria-checked");
  if (state) return state === "true" ? "checked" : "unchecked";
  const stated = item.getAttribute("aria-selected");
  return (stated ? stated === "true" : CHOSEN.test(classOf(item))) ? "selected" : "none";
}

function isHeading(element: Element): boolean {
  const isSuch =
    element.matches("legend,h2,h3,h4,h5,h6,[role=presentation]") || HEADING.test(classOf(element));
  return isSuch && element.textContent.trim() !== "" && !element.querySelector(OPTIONS);
}

/** `known` has the heading above each element that was asked about, so that a long list is walked once. */
function headingBefore(element: Element, known: Map<Element, string>): string {
  let heading: string | undefined;
  for (let at = element.previousElementSibling; at && heading === undefined; at = at.previousElementSibling) {
    heading = isHeading(at) ? at.textContent : known.get(at);
  }
  known.set(element, heading ?? "");
  return heading ?? "";
}

function groupOf(item: Element, known: Map<Element, string>): string {
  for (const above of [...lineage(item)].slice(0, MAX_LEVELS)) {
    if (above.matches(LISTS)) break;
    const stated =
      above.matches("[role=group]") && (above.ariaLabel ?? above.ariaLabelledByElements?.[0]?.textContent);
    const name = (stated || headingBefore(above, known)).replace(/\s+/g, " ").trim();
    if (name) return name.slice(0, MAX_GROUP_CHARS);
  }
  return "";
}

/** ARIA gives an option no value, but libraries keep one in these attributes. */
function valueIn(item: Element): string | null {
  const holder = item instanceof HTMLLabelElement ? item.control : item;
  const values = ["data-value", "value", "data-key"].map((name) => holder?.getAttribute(name));
  return values.find((value) => value != null) ?? null;
}

/** What a list of several choices puts in its box as each is chosen. */
function isChip(item: Element): boolean {
  const isInMenu = [...lineage(item)].slice(1, 4).some((above) => above.matches(MENUS));
  return CHIP.test(classOf(item)) && !item.matches("[role],label") && !isInMenu;
}

export function optionFacts(locals: number[]): (OptionFacts | null)[] {
  const headings = new Map<Element, string>();
  const saysMany = (above: Element): boolean =>
    above.ariaMultiSelectable === "true" || /multi(ple|-?select)/i.test(classOf(above));
  return locals.map(elementOf).map((element) => {
    if (!element) return null;
    const item = itemOf(element);
    if (isHeading(item) && !item.matches("input,label,[data-value],[role]:not([role=presentation])"))
      return null;
    if (isChip(item)) return null;
    const isTicked =
      item.matches("[role=menuitemcheckbox]") || toggleOf(item)?.matches("[type=checkbox],[role=checkbox]");
    return {
      value: valueIn(item),
      group: groupOf(item, headings),
      disabled: item.matches(":disabled,[aria-disabled=true],.disabled"),
      mark: markOf(item),
      takesMany: isTicked || [...lineage(item)].slice(0, MAX_LEVELS).some(saysMany),
      family: item.matches("[role],input") ? "" : `${item.localName}.${item.classList[0] ?? ""}`,
    };
  });
}
