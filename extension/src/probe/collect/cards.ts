// The fields of repeated cards, lined up by where in a card each stands.

import { classesOf, type Field, type Item, type Recipe } from "./list";
import { addressOf, childrenOf, firstLinkIn, isField, isOutOfSight, ownText, textOf } from "./seen";

const MAX_PARTS = 200;
const PRICE =
  /^[~\s]*(from )?([$€£¥₹]|[A-Z]{3} ?)\s?\d[\d.,\s]*~*$|^\d[\d.,\s]*\s?([$€£¥₹]|kr|zł|[A-Z]{3})$/i;
/** Classes that say how something looks, and not what it is. */
const LOOKS =
  /^(css|sc|jsx|mui|ant|el|v|ng|svelte|text|font|bg|[mp][trblxyse]?|w|h|d|col|row|flex|grid|gap|items|justify|align|border|rounded|leading|line|truncate|block|inline|hidden|small|large|bold|muted|btn|js|u|is|opacity|relative|absolute|cursor|sr|visually)([-_A-Z0]|$)|[:[\]/]|0/;
const VAGUE =
  /^(wrap(per)?|inner|container|content|item|body|box|link|text|value|card|left|right|top|bottom)$/;

export interface Part extends Field {
  link?: string;
}

function nameOf(way: Element[], text: string): string {
  for (const element of way.slice(-3).reverse()) {
    const stated = ["itemprop", "data-label", "data-field"]
      .map((it) => element.getAttribute(it))
      .find(Boolean);
    if (stated) return stated;
  }
  if (way.some((it) => it.matches("h1,h2,h3,h4,h5,h6,[role=heading]"))) return "title";
  for (const element of way.slice(-2).reverse()) {
    const names = [element.getAttribute("data-testid") ?? "", ...classesOf(element)].filter(
      (it) => it && !LOOKS.test(it),
    );
    const words = names.map(
      (it) =>
        it
          .split(/--/)[0]
          ?.split(/__|[-_]|(?=[A-Z])/)
          .map((word) => word.toLowerCase()) ?? [],
    );
    const word = words
      .map((it) => it.findLast((word) => /^\p{L}{3,}$/u.test(word) && !VAGUE.test(word)))
      .find(Boolean);
    if (word) return word;
  }
  if (way.some((it) => it.localName === "time")) return "date";
  return PRICE.test(text) ? "price" : "text";
}

/** Shops set a price's sign and cents apart. */
function isAmount({ textContent, childElementCount }: Element): boolean {
  return childElementCount > 1 && /^([$€£¥₹]\d[\d.,]*|\d[\d.,]*[$€£¥₹])$/.test(textContent?.trim() ?? "");
}

/** Each piece of text or picture in a card, in order. Several may have one key. */
export function partsOf(card: Element): Part[] {
  const parts: Part[] = [];
  let label: string | undefined;
  const visit = (element: Element, way: Element[], key: string, link: string | undefined): void => {
    if (parts.length >= MAX_PARTS || way.length > 30 || isOutOfSight(element)) return;
    if (element !== card && element.matches("button,input[type=checkbox],input[type=radio]")) return;
    link = addressOf(element) ?? link;
    if (element instanceof HTMLImageElement) {
      const source = [element.getAttribute("data-src"), element.src].find(
        (it) => it && !it.startsWith("data:"),
      );
      const text =
        source && URL.canParse(source, element.baseURI) ? new URL(source, element.baseURI).href : "";
      if (text && !parts.some((it) => it.key === "image"))
        parts.push({ key: "image", name: "image", text, link });
    } else if (
      ownText(element) ||
      isField(element) ||
      element.matches("dt,dd,h1,h2,h3,h4,h5,h6") ||
      isAmount(element)
    ) {
      const text = textOf(element);
      if (text && (element.localName === "dt" || /^[^:\d]{1,30}:$/.test(text)))
        label = text.replace(/\s*:$/, "");
      else if (text) {
        const lead = element.firstElementChild?.matches("b,strong,span,label")
          ? text.match(/^([^:\d]{1,30}): (.+)/)
          : null;
        const isLed = lead && element.firstElementChild?.textContent?.trim().replace(/:$/, "") === lead[1];
        const [name, value] = isLed ? [lead[1], lead[2]] : [label, text];
        parts.push({
          key: name ? `:${name}` : key,
          name: name ?? nameOf(way, text),
          text: value ?? text,
          link: link ?? firstLinkIn(element),
        });
        label = undefined;
      }
    } else {
      for (const child of childrenOf(element)) {
        const [first] = classesOf(child);
        // Bare wrappers come and go between cards.
        const step = first
          ? `.${first}`
          : child.matches("div,span,a,b,strong,em,i,ins")
            ? ""
            : child.localName;
        visit(child, [...way, child], step ? `${key} ${step}` : key, link);
      }
    }
  };
  visit(card, [], "", undefined);
  return parts;
}

/** The keys that each card has equally often. Such parts are columns of their own, and others, such as tags, are joined. */
export function countsIn(cards: Element[]): Record<string, number> {
  const all = cards.map((card) => Map.groupBy(partsOf(card), (part) => part.key));
  const counts = new Map<string, number>();
  for (const [key, { length }] of all[0] ?? []) {
    if (length > 1 && all.every((it) => it.get(key)?.length === length)) counts.set(key, length);
  }
  return Object.fromEntries(counts);
}

export function fieldsOfCard({ pieces: [card] }: Item, { counts = {} }: Recipe): Field[] {
  const fields: Field[] = [];
  const links = new Set<string>();
  const parts = partsOf(card);
  const add = ({ key, name, text, link }: Part): void => {
    fields.push({ key, name, text });
    if (!link || key === "image" || links.has(link)) return;
    fields.push({ key: `${key} url`, name: `${name} url`, text: link });
    links.add(link);
  };
  const main =
    addressOf(card) ?? parts.find((it) => it.name === "title" && it.link)?.link ?? firstLinkIn(card);
  if (main) links.add(main);
  for (const [key, [first, ...others]] of Map.groupBy(parts, (part) => part.key)) {
    if (!first) continue;
    const count = Object.hasOwn(counts, key) ? (counts[key] ?? 1) : 1;
    const all = [first, ...others];
    for (const [at, part] of all.slice(0, count).entries()) {
      const text =
        at === count - 1
          ? all
              .slice(at)
              .map((it) => it.text)
              .join(", ")
          : part.text;
      add({ ...part, key: at === 0 ? key : `${key} ${at}`, text });
    }
  }
  return main ? [...fields, { key: "url", name: "url", text: main }] : fields;
}
