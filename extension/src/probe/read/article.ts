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
const BESIDE =
  "nav,aside,footer,article,figure,[id*=comment i],[class*=comment i],[class*=related i],[class*=promo i],[class*=teaser i],[class*=card i]";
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
  const whole = copy.body.cloneNode(true) as Element;
  const article =
    nodes > MAX_NODES
      ? null
      : new Readability(copy, { serializer: (node) => node as Element }).parse()?.content;
  const texts = Array.from(article?.querySelectorAll(`[${MARK}]`) ?? []);
  return widened(texts, whole).map((it) => Number(it.getAttribute(MARK)));
}

/** Of an article in several sections, Readability may take only the longest. */
function widened(texts: Element[], whole: Element): Element[] {
  const length = (all: Element[]): number => all.reduce((sum, it) => sum + (it.textContent?.length ?? 0), 0);
  const middle = texts[Math.floor(texts.length / 2)]?.getAttribute(MARK);
  const around = whole.querySelector(`[${MARK}="${middle}"]`)?.closest("article,main,[itemprop=articleBody]");
  if (!around) return texts;
  const isBeside = (text: Element): boolean => {
    const beside = text.closest(BESIDE);
    return beside !== null && beside !== around && around.contains(beside);
  };
  const own = [...around.querySelectorAll(`:is(p,li,h2,h3,h4,pre,td,th,blockquote) [${MARK}]`)].filter(
    (it) => !isBeside(it),
  );
  const prose = own.filter((it) => it.closest("p") && !it.closest("a"));
  return length(prose) > 1.6 * length(texts) ? own : texts;
}
