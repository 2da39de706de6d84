// Finds a page's lists, ranks them, and finds one of them again.

import type { FoundList } from "../../generated/core";
import { closest, elementOf, holds, lineage } from "../act/elements";
import { flatParent, idOf } from "../capture";
import { countsIn, fieldsOfCard, partsOf } from "./cards";
import { classesOf, type List, type Recipe, statedIndex } from "./list";
import { childrenOf, outermost } from "./seen";
import { readTable, TABLES } from "./tables";

const SAMPLE = 12;
const MAX_LISTS = 6;
const MAX_DEPTH = 100;
const ASIDE =
  "nav,aside,footer,[role=navigation],[role=complementary],[role=contentinfo],[role=banner],[role=menu],[role=menubar],[role=tablist]";
const ASIDE_NAME =
  /(^|[-_\s])(nav|navbar|navigation|(mega|sub)?menu|dropdown|site-header|footer|sidebar|breadcrumbs?|pagination|filters?|facets?|cookies?|related|recommend\w*|faq|accordion|carousel|swiper|slick|slider)([-_\s]|$)/i;
const NO_CARD =
  "br,hr,img,input,label,option,td,th,thead,tbody,h1,h2,h3,h4,h5,h6,b,i,em,strong,code,pre,dt,dd";

interface Candidate {
  list: List;
  recipe: Recipe;
  score: number;
  about: string;
  /** Of cards: how many parts each has. */
  parts?: number;
}

/** What each child is to its siblings: its tag, and the class that it shares with most of them. */
function stepsOf(children: Element[]): string[] {
  const named = children.map((child) => classesOf(child).map((name) => `${child.localName} ${name}`));
  const counts = new Map<string, number>();
  for (const name of named.flatMap((names) => [...new Set(names)]))
    counts.set(name, (counts.get(name) ?? 0) + 1);
  return children.map((child, at) => {
    const best = named[at]?.reduce(
      (best, name) => ((counts.get(name) ?? 0) > (counts.get(best) ?? 0) ? name : best),
      "",
    );
    // The items of a list are alike, whichever of them is highlighted.
    return best && !child.matches("li,tr,article,body")
      ? best
      : child.matches("li,tr,article,body")
        ? child.localName
        : `${child.localName} `;
  });
}

function fits(element: Element, step: string): boolean {
  const [tag, name] = step.split(" ");
  if (element.localName !== tag || name === undefined) return element.localName === tag;
  return name ? classesOf(element).includes(name) : classesOf(element).length === 0;
}

function follow(root: Element, path: string[]): Element[] {
  return path.reduce((level, step) => level.flatMap(childrenOf).filter((it) => fits(it, step)), [root]);
}

function pathTo(element: Element): string[] {
  return [...lineage(element)]
    .slice(0, -1)
    .reverse()
    .map((it) => it.localName);
}

function holderOf(cards: Element[]): Element | undefined {
  const [first, last] = [cards[0], cards.at(-1)];
  return first && last && closest(first, (it) => it !== first && holds(it, last));
}

function cardList(cards: Element[], recipe: Recipe): List | undefined {
  const holder = holderOf(cards);
  const items = cards.map((card) => ({ pieces: [card] as [Element], index: statedIndex(card) }));
  return holder && { holder, items, fieldsOf: (item) => fieldsOfCard(item, recipe) };
}

function sampleOf<T>(all: T[]): T[] {
  const count = Math.min(all.length, SAMPLE);
  return Array.from({ length: count }, (_, at) => all[Math.floor((at * all.length) / count)] as T);
}

/** How much a place on the page speaks for its being the main content. */
function standingOf(holder: Element): number {
  const around = [...lineage(holder)].filter((it) => !it.matches("html,body"));
  const { width } = holder.getBoundingClientRect();
  const isNamed = (it: Element): boolean =>
    ASIDE_NAME.test(`${it.getAttribute("class")} ${it.getAttribute("id")}`);
  const isNamedAside = around.some((it) => isNamed(it) && !it.querySelector("main,[role=main],h1"));
  const isInMain = around.some((it) => it.matches("main,[role=main]"));
  const isAside = around.some((it) => it.matches(ASIDE) || (it.localName === "header" && !isInMain));
  const isInModal = around.some((it) => it.matches("dialog:modal,[aria-modal=true]"));
  return (
    (isAside ? 0.05 : isNamedAside ? 0.2 : 1) *
    (isInMain ? 1.5 : 1) *
    (isInModal ? 5 : 1) *
    (width > 0 && width < 0.3 * innerWidth ? 0.4 : 1)
  );
}

function judgeTable(table: Element): Candidate | undefined {
  const list = readTable(table);
  const rows = sampleOf(list.items).map((item) =>
    list.fieldsOf(item).filter((it) => !it.key.endsWith(" url")),
  );
  const hasTitles = list.titles.length > 1;
  // Its rows are cards, each in one cell.
  if (!hasTitles && rows.every((row) => row.filter((it) => it.text).length < 2)) return undefined;
  const isLayout =
    !hasTitles && (table.querySelector("table,h1,h2,input[type=text]") !== null || list.items.length < 2);
  if (isLayout || !(rows.some((row) => row.some((it) => it.text)) || hasTitles)) return undefined;
  const weight = rows.reduce(
    (sum, row) =>
      sum +
      Math.min(
        row.reduce((sum, it) => sum + 12 + Math.min(it.text.length, 60), 0),
        300,
      ),
    0,
  );
  const count = Math.max(list.items.length, Math.min(Number(table.getAttribute("aria-rowcount")) || 0, 100));
  const path = pathTo(table);
  const recipe: Recipe = {
    kind: "table",
    path,
    titles: list.titles,
    nth: follow(document.documentElement, path).indexOf(table),
  };
  const score = (1 + (weight / (rows.length || 1)) * count) * (hasTitles ? 4 : 1) * standingOf(table);
  return {
    list,
    recipe,
    score,
    about: `table of ${list.items.length}: ${(hasTitles ? list.titles : (rows[0] ?? []).map((it) => it.text)).filter(Boolean).join(", ")}`,
  };
}

function judgeCards(cards: Element[], recipe: Recipe): Candidate | undefined {
  const sample = sampleOf(cards)
    .map(partsOf)
    .filter((parts) => parts.some((it) => it.key !== "image"));
  const list = sample.length >= 2 ? cardList(cards, recipe) : undefined;
  if (!list) return undefined;
  const keys = sample.map((parts) => new Set(parts.map((it) => it.key)));
  const mean = (values: number[]): number => values.reduce((sum, it) => sum + it, 0) / values.length;
  const shareOf = (key: string): number => (keys.filter((it) => it.has(key)).length - 1) / (keys.length - 1);
  const likeness = mean(keys.map((own) => mean([...own].map(shareOf))));
  const texts = sample.map((parts) => parts.filter((it) => it.key !== "image").map((it) => it.text));
  const size = mean(
    texts.map((own) =>
      Math.min(
        own.reduce((sum, it) => sum + 12 + Math.min(it.length, 100), 0),
        300,
      ),
    ),
  );
  const variety = new Set(texts.map(String)).size / texts.length;
  const parts = mean(sample.map((it) => it.length));
  const isProse = cards[0]?.localName === "p";
  const hasLinks = mean(sample.map((own) => Number(own.some((it) => it.link))));
  const filled = (cards.length * sample.length) / Math.min(cards.length, SAMPLE);
  const score =
    filled *
    size *
    likeness ** 2 *
    Math.max(variety, 0.2) *
    (parts < 1.5 ? 0.1 : 1) *
    (isProse ? 0.1 : 1) *
    (1 + hasLinks) *
    (cards.length < 3 ? 0.3 : 1);
  return {
    list,
    recipe,
    score: score * standingOf(list.holder),
    parts: likeness > 0.5 ? parts : undefined,
    about: `${cards.length} items: ${texts[0]?.join(", ")}`,
  };
}

function candidatesIn(root: Element, scope?: Recipe["scope"]): Candidate[] {
  const found: (Candidate | undefined)[] = [];
  // Elements on one way are taken together, so that cards are found in all the rows of their grid.
  const visit = (level: Element[], path: string[]): void => {
    const groups = new Map<string, { members: Element[]; parents: Set<Element> }>();
    for (const parent of level) {
      const table = parent.matches(TABLES) ? judgeTable(parent) : undefined;
      found.push(table);
      if (table) continue;
      const children = childrenOf(parent);
      for (const [at, step] of stepsOf(children).entries()) {
        const group = groups.get(step) ?? { members: [], parents: new Set() };
        group.members.push(children[at] as Element);
        group.parents.add(parent);
        groups.set(step, group);
      }
    }
    for (const [step, { members, parents }] of path.length < MAX_DEPTH ? groups : []) {
      if (members.length >= 1.5 * parents.size && !members[0]?.matches(NO_CARD)) {
        found.push(judgeCards(members, { kind: "cards", path: [...path, step], scope }));
      }
      visit(members, [...path, step]);
    }
  };
  visit([root], []);
  const all = found.filter((it) => it !== undefined).filter((it) => it.score > 0);
  const size = ({ list, parts = 0 }: Candidate): number => list.items.length * parts;
  // Such as the rows of a grid of cards, or sections that each hold some.
  const isWrapper = (outer: Candidate): boolean =>
    outer.recipe.kind === "cards" &&
    all.some(
      (inner) =>
        (inner.parts ?? 0) >= 2 &&
        inner.recipe.path.length > outer.recipe.path.length &&
        size(inner) >= 0.75 * size(outer) &&
        inner.list.items.length >= 1.5 * outer.list.items.length &&
        inner.score > 0.15 * outer.score &&
        outer.recipe.path.every((step, at) => inner.recipe.path[at] === step),
    );
  const ranked = all
    .sort((one, other) => other.score - one.score)
    .slice(0, 10 * MAX_LISTS)
    .filter((it) => !isWrapper(it));
  const apart: Candidate[] = [];
  for (const next of ranked) {
    const overlaps = ({ list }: Candidate): boolean => {
      const [own, other] = [
        next.list.items[0]?.pieces[0] ?? next.list.holder,
        list.items[0]?.pieces[0] ?? list.holder,
      ];
      return (
        list.items.some((it) => holds(it.pieces[0], own)) ||
        next.list.items.some((it) => holds(it.pieces[0], other))
      );
    };
    if (apart.length < MAX_LISTS && !apart.some(overlaps)) apart.push(next);
  }
  return apart;
}

export function listsOfPage(): List[] {
  const all = candidatesIn(document.documentElement);
  return all
    .filter((it) => it.score >= 0.1 * (all[0]?.score ?? 0) && it.list.items.length > 2)
    .map((it) => it.list);
}

function candidatesAt(element: Element): Candidate[] {
  const table = closest(element, (it) => it.matches(TABLES));
  const own = table && !element.querySelector(TABLES) ? judgeTable(table) : undefined;
  if (own) return [own];
  const scopeOf = (root: Element): Recipe["scope"] => {
    const path = pathTo(root);
    return { path, nth: follow(document.documentElement, path).indexOf(root) };
  };
  // A heading stands for what follows it, and a card for its list.
  const after = element.matches("h1,h2,h3,h4,h5,h6")
    ? [element.nextElementSibling, element.parentElement?.nextElementSibling]
    : [];
  const siblings = element.parentElement
    ? candidatesIn(element.parentElement, scopeOf(element.parentElement))
    : [];
  const ofCard = siblings
    .slice(0, 1)
    .filter(({ list }) => list.items.some((it) => it.pieces[0] === element) && list.items.length > 2);
  if (ofCard.length > 0) return ofCard;
  for (const root of [element, ...after, ...[...lineage(element)].slice(1, 5)]) {
    const found = root ? candidatesIn(root, scopeOf(root)) : [];
    const isAround = root && root !== element && holds(root, element) && after.length === 0;
    const meant = found.filter(
      ({ list }) => !isAround || list.items.some((it) => holds(it.pieces[0], element)),
    );
    if (meant.length > 0) return meant;
  }
  return [];
}

export function findLists(scope: number | null): FoundList[] {
  const element = scope === null ? undefined : elementOf(scope);
  const found = element
    ? candidatesAt(element)
    : scope === null
      ? candidatesIn(document.documentElement)
      : [];
  return found.map(({ list, recipe, score, about }) => {
    if (recipe.kind === "cards") recipe.counts = countsIn(sampleOf(list.items).map((it) => it.pieces[0]));
    return {
      holder: idOf(list.holder),
      score,
      about: about.slice(0, 70).toWellFormed(),
      recipe: JSON.stringify(recipe),
    };
  });
}

/** A card that is featured or sold out may have another tag or class, and the same fields. */
function withTheirLikes(cards: Element[]): Element[] {
  const known = new Set(cards);
  const siblings = [...new Set(cards.map((it) => flatParent(it)))].flatMap((parent) =>
    parent ? childrenOf(parent) : [],
  );
  if (siblings.length === cards.length) return cards;
  const keysOf = (card: Element): Set<string> => new Set(partsOf(card).map((it) => it.key));
  const usual = sampleOf(cards).slice(0, 4).map(keysOf);
  const isLike = (other: Element): boolean => {
    if (/head|caption|skeleton|placeholder/i.test(other.getAttribute("class") ?? "")) return false;
    const own = keysOf(other);
    return usual.some((keys) => keys.intersection(own).size >= Math.max(2, 0.6 * keys.union(own).size));
  };
  return siblings.filter((it) => known.has(it) || isLike(it));
}

export function listBy(recipe: Recipe): List | undefined {
  const page = document.documentElement;
  if (recipe.kind === "cards") {
    const root = recipe.scope ? follow(page, recipe.scope.path)[recipe.scope.nth] : page;
    return root && cardList(withTheirLikes(follow(root, recipe.path)), recipe);
  }
  const isIt = ({ titles }: { titles: string[] }): boolean =>
    recipe.titles?.length
      ? 2 * titles.filter((it) => recipe.titles?.includes(it)).length > titles.length
      : true;
  const placed = follow(page, recipe.path)[recipe.nth ?? 0];
  const atPlace = placed?.matches(TABLES) ? readTable(placed) : undefined;
  // A grid that draws only some columns has other titles as it is scrolled across.
  if (atPlace && (isIt(atPlace) || placed?.hasAttribute("aria-colcount"))) return atPlace;
  const alike = recipe.titles?.length
    ? [...outermost(page, (it) => it.matches(TABLES))].map(readTable).filter(isIt)
    : [];
  return alike.length === 1 ? alike[0] : undefined;
}
