// What a page says around a list: how long it is, that it is loading, and how it goes on.

import { closest, elementOf, holds, lineage } from "../act/elements";
import { entryOf, tracked } from "../capture/mirror";
import type { List } from "./list";
import { addressOf, isDrawn, textOf } from "./seen";

const NUMBER = String.raw`(\d{1,3}(?:[,.\u00a0\u202f]\d{3})+|\d+)`;
const RANGE = new RegExp(
  String.raw`${NUMBER}\s*(?:[-–]|to|bis|à|a)\s*${NUMBER}\s*(?:/|of|von|sur|de|di|van|av|из)\s*${NUMBER}(?![\d+/-])`,
  "g",
);
const PAGE_OF = /(?:page|seite|p[áa]gina|strona|sida)\s*(\d+)\s*(?:of|von|sur|de|di|van|av|z|\/)\s*(\d+)/i;
const COUNT = new RegExp(
  String.raw`(?:view|see|show) all \(?${NUMBER}|^${NUMBER} (?:results|products|items|rows|records|entries|ergebnisse|résultats|resultados)\b`,
  "i",
);
const TROUBLE =
  /went wrong|try again|(failed|unable) to load|could(n.t| not) (be )?load|too many requests|^error\b/i;
const SPINNER =
  "[aria-busy=true],[role=progressbar]:not([aria-valuenow]),[class*=spinner i],[class*=loading i],[class*=loader i],[id*=loading i]";
const LOADING_WORDS =
  /^(loading|fetching|please wait|lädt|wird geladen|chargement|cargando|carregando|загрузка|読み込み中|加载中)[\p{L}\s]{0,25}[.…\s]*$/iu;
const PAGER = "[class*=pagina i],[class*=pager i],[class*=paging i],[id*=pagina i],[id*=pager i],nav";
const ONWARD = /(^|[-_\s])(next|(load|show)[-_]?more)([-_\s]|page|$)/i;
const DEAD = /(^|[-_\s])(disabled|inactive|unavailable)([-_\s]|$)/i;

/** The list's holder and what is around it, short of the whole page. */
function around({ holder }: List, levels: number): Element[] {
  return [...lineage(holder)].slice(0, levels).filter((it) => it.localName !== "html");
}

/** What stands beside the rows, the nearest first. */
function* besideRows(list: List, levels: number): Generator<Element> {
  const rows = new Set(list.items.map((it) => it.pieces[0]));
  const ends = [list.items[0], list.items.at(-1)].flatMap((it) => it?.pieces[0] ?? []);
  for (const outer of around(list, levels)) {
    for (const child of outer.children) {
      if (!rows.has(child) && !ends.some((end) => holds(child, end)) && isDrawn(child)) yield child;
    }
  }
}

/** How many rows the drawn ones stand for, if the list draws only some. */
export function drawnOf(list: List): number | undefined {
  const first = list.items[0];
  const counted = Number(list.holder.getAttribute("aria-rowcount"));
  if (counted > 0) {
    const headers = new Set(
      Array.from(
        list.holder.querySelectorAll("[role=columnheader],thead th"),
        (it) => it.closest("tr,[role=row]")?.getAttribute("aria-rowindex") ?? it.parentElement,
      ),
    );
    return counted - headers.size;
  }
  const part = tracked.windows
    .get(entryOf(first?.pieces[0].parentElement) as never)
    ?.match(/of ([\d,]+)$/)?.[1];
  return Number(first?.pieces[0].getAttribute("aria-setsize")) > 0
    ? Number(first?.pieces[0].getAttribute("aria-setsize"))
    : part
      ? Number(part.replaceAll(",", ""))
      : undefined;
}

export function keepsRoom(list: List): boolean {
  const holder = entryOf(list.items[0]?.pieces[0].parentElement);
  return (holder !== undefined && tracked.windows.has(holder)) || (drawnOf(list) ?? 0) > list.items.length;
}

/** As in `26–50 of 130`, where that range is as long as the page. */
export function totalBeside(list: List, rows: number): number | undefined {
  for (const element of besideRows(list, 6)) {
    const text = element.textContent ?? "";
    for (const [, ...numbers] of text.length < 2000 ? text.matchAll(RANGE) : []) {
      const [first = 0, last = 0, total = 0] = numbers.map((it) => Number(it.replace(/\D/g, "")));
      if (last - first + 1 === rows && total >= last) return total;
    }
  }
  return undefined;
}

/** Words that speak of more than so many rows, or of a failure to load more. */
export function doubtBeside(list: List, rows: number): string | undefined {
  const last = list.items.at(-1)?.pieces[0] ?? list.holder;
  for (const element of besideRows(list, 3)) {
    const text = (element.textContent?.length ?? 0) < 600 ? textOf(element) : "";
    const [page, count] = [text.match(PAGE_OF), text.length < 60 ? text.match(COUNT) : null];
    const isAfter = Boolean(last.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING);
    if (page && Number(page[1]) < Number(page[2])) return page[0];
    if (count && Number((count[1] ?? count[2])?.replace(/\D/g, "")) > rows) return count[0];
    if (isAfter && text.length < 150 && TROUBLE.test(text)) return text;
  }
  return undefined;
}

export function isLoading(list: List): boolean {
  const end = list.items.at(-1)?.pieces[0].getBoundingClientRect().top ?? 0;
  const shows = (it: Element): boolean => {
    const { top, height } = it.getBoundingClientRect();
    return (
      it.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
      height > 2 &&
      top >= end &&
      top < end + 2 * innerHeight
    );
  };
  const isSign = (it: Element): boolean => {
    const text = it.textContent?.trim() ?? "";
    const spins = (): boolean =>
      [it, ...it.querySelectorAll(SPINNER)].some(
        (own) => own.matches(SPINNER) && shows(own) && own.getAnimations({ subtree: true }).length > 0,
      );
    return (
      text.length < 40 &&
      (LOADING_WORDS.test(text)
        ? shows(it) && (it as HTMLElement).checkVisibility() && !it.querySelector("[hidden]")
        : spins())
    );
  };
  return list.holder.matches("[aria-busy=true]") || [...besideRows(list, 3)].some(isSign);
}

export function markedNext(list: List): Element | undefined {
  const stated = document.querySelector<HTMLLinkElement>("link[rel~=next i]")?.href;
  const isMarked = (control: Element): boolean => {
    const names = [control, control.parentElement, control.firstElementChild]
      .map((it) => `${it?.getAttribute("class")} ${it?.getAttribute("id")}`)
      .join(" ");
    return (
      (stated !== undefined && addressOf(control) === stated) ||
      (ONWARD.test(names) &&
        (/more/i.test(names) || closest(control, (it) => it.matches(PAGER)) !== undefined))
    );
  };
  for (const beside of besideRows(list, 5)) {
    const found = [beside, ...beside.querySelectorAll("a,button")].find(
      (it) => it.matches("a,button") && isDrawn(it) && isMarked(it),
    );
    if (found) return found;
  }
  return undefined;
}

export function leadsNowhere(local: number): boolean {
  const control = elementOf(local);
  if (!control) return false;
  const isMarked = (it: Element): boolean =>
    it.matches(":disabled,[aria-disabled=true]") ||
    DEAD.test((it.getAttribute("class") ?? "").replace(/\S+:\S+/g, ""));
  const isHere =
    addressOf(control) === location.href &&
    !control.getAttribute("href")?.startsWith("#") &&
    control.getAttribute("href") !== "";
  return (
    [...lineage(control)].slice(0, 2).some(isMarked) ||
    getComputedStyle(control).pointerEvents === "none" ||
    (isHere && location.search !== "")
  );
}
