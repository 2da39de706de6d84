// What tables and cards have in common.

/** By which a list is known again. It is JSON that the core keeps between pages. */
export interface Recipe {
  kind: "table" | "cards";
  /** The way to the table, or to each card. */
  path: string[];
  /** Of a table: its columns' titles, and which of those on that way it is. */
  titles?: string[];
  nth?: number;
  /** Of cards: the fields that come once, or equally often, in each. */
  counts?: Record<string, number>;
  /** Of cards: the element that the caller chose, by its id or by which of its kind it is. */
  scope?: { path: string[]; nth: number };
}

export interface Field {
  key: string;
  name: string;
  text: string;
  titled?: boolean;
}

export interface Item {
  /** A grid's row is in several pieces if some columns are pinned. */
  pieces: [Element, ...Element[]];
  /** Its place in the whole list, if the page says it. */
  index?: number;
}

export interface List {
  holder: Element;
  items: Item[];
  fieldsOf(item: Item): Field[];
}

const STATE =
  /^(is-|has-)|^(odd|even|first|last|active|selected|current|hover|focus(ed)?|open|show|visible|loaded|alt|alternate)$/;

export function classesOf(element: Element): string[] {
  const all = (element.getAttribute("class") ?? "").split(/\s+/);
  return all.filter((name) => name && !STATE.test(name)).map((name) => name.replace(/\d+/g, "0"));
}

export function statedIndex(element: Element): number | undefined {
  const stated = ["aria-rowindex", "aria-posinset", "data-index", "data-item-index"]
    .map((it) => element.getAttribute(it))
    .find(Boolean);
  return /^\d+$/.test(stated ?? "") ? Number(stated) : undefined;
}
