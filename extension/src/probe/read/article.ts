// Which texts make up a page's article. Readability judges a copy, so the page is not touched.

import { Readability } from "@mozilla/readability";
import { Flag } from "../capture/flags";
import { type Entry, entryOf } from "../capture/mirror";

const MARK = "data-text";
const COPIED = [
  "class",
  "id",
  "role",
  "href",
  "rel",
  "itemprop",
  "aria-modal",
  "summary",
  "colspan",
  "rowspan",
];
const MAX_DEPTH = 200;
const MAX_NODES = 150_000;

export function mainTexts(): number[] {
  const copy = document.implementation.createHTMLDocument(document.title);
  let nodes = 0;
  const copyInto = (outer: Element, entry: Entry): void => {
    if (entry.flags & Flag.Unrendered || entry.depth > MAX_DEPTH || nodes++ > MAX_NODES) return;
    if (!entry.tag) {
      const { data } = entry.node as Text;
      // Readability moves and remakes elements, and this one outlasts that.
      const text = data.trim() ? outer.appendChild(copy.createElement("span")) : outer;
      if (text !== outer) text.setAttribute(MARK, `${entry.id}`);
      text.append(data);
      return;
    }
    const element = outer.appendChild(
      copy.createElement(/^[a-z][a-z\d]*$/.test(entry.tag) && entry.tag !== "form" ? entry.tag : "div"),
    );
    for (const name of COPIED) {
      const value = (entry.node as Element).getAttribute(name);
      if (value !== null) element.setAttribute(name, value);
    }
    for (const child of entry.children) copyInto(element, child);
  };
  for (const child of entryOf(document.body)?.children ?? []) copyInto(copy.body, child);
  const article =
    nodes > MAX_NODES
      ? null
      : new Readability(copy, { serializer: (node) => node as Element }).parse()?.content;
  return Array.from(article?.querySelectorAll(`[${MARK}]`) ?? [], (it) => Number(it.getAttribute(MARK)));
}
