// The rows that a list draws at one moment, and which of them an earlier moment had.

import type { Field, Item, List } from "./list";
import { offsetOf } from "./port";

const PLACEHOLDER = /^(loading|please wait|lädt|wird geladen|chargement|cargando|…|\.\.\.)[.…\s]*$/i;
const LOADING = "[aria-busy=true],[class*=skeleton i],[class*=row-loading]";

export class Row {
  readonly element: Element;
  readonly index: number | undefined;
  readonly offset: number;
  readonly height: number;
  #read: () => Field[];
  #fields: Field[] | undefined;
  #print: string | undefined;

  constructor(list: List, item: Item, port: Element) {
    [this.element] = item.pieces;
    this.index = item.index;
    const box =
      this.element.getClientRects().length > 0
        ? this.element
        : (this.element.firstElementChild ?? this.element);
    this.offset = offsetOf(box, port);
    this.height = box.getBoundingClientRect().height;
    this.#read = () => list.fieldsOf(item);
  }

  /** Read when first needed, as most rows of a list that grows are known by their elements. */
  get fields(): Field[] {
    this.#fields ??= this.#read();
    return this.#fields;
  }

  get print(): string {
    this.#print ??= this.fields
      .map((it) => it.text)
      .filter(Boolean)
      .join("\n");
    return this.#print;
  }

  get isPlaceholder(): boolean {
    if (this.element.matches(LOADING)) return true;
    return this.print === "" || this.print.split("\n").every((it) => PLACEHOLDER.test(it));
  }

  /** It is the row that `earlier` was. */
  inherit(earlier: Row): void {
    this.#print ??= earlier.print;
  }
}

/** What tells these rows apart and stays as their clocks and prices tick: their first cell, if that is no mere count. */
function keyAmong(rows: Row[]): (row: Row | undefined) => string | undefined {
  const lead = (row: Row | undefined): string | undefined => row?.print.split("\n", 1)[0];
  const leads = rows.map(lead);
  const tells =
    rows.length > 2 &&
    new Set(leads).size === rows.length &&
    !leads.every((it, at) => Number.parseInt(it ?? "", 10) === at + 1);
  return tells ? lead : (row) => row?.print;
}

function isIndexed(rows: Row[]): boolean {
  return (
    rows.every((it) => it.index !== undefined) && new Set(rows.map((it) => it.index)).size === rows.length
  );
}

/** In the order in which they show. */
export function snapshotOf(list: List, port: Element): Row[] {
  const rows = list.items.map((item) => new Row(list, item, port));
  if (isIndexed(rows)) return rows.sort((one, other) => (one.index ?? 0) - (other.index ?? 0));
  const isPlaced = rows[0] && getComputedStyle(rows[0].element).position === "absolute";
  return isPlaced ? rows.sort((one, other) => one.offset - other.offset) : rows;
}

/** The rows of `now` that `before` did not have. `undefined` if the two do not touch, so that rows may lie between. */
export function newRows(before: Row[], now: Row[]): Row[] | undefined {
  const [first, last, lead] = [before[0], before.at(-1), now[0]];
  if (!first || !last || !lead) return now;
  const byElement = new Map(now.map((row) => [row.element, row]));
  const hasMoved = Math.abs(lead.offset - first.offset) > 1;
  const keepsFirst =
    lead.element === first.element &&
    (hasMoved ? lead.print === first.print && now.length > before.length : true);
  if (keepsFirst && lead.index === first.index && before.every((row) => byElement.has(row.element))) {
    for (const row of before) byElement.get(row.element)?.inherit(row);
    const known = new Set(before.map((row) => row.element));
    return now.filter((row) => !known.has(row.element));
  }
  if (isIndexed(before) && isIndexed(now)) {
    const later = now.filter((row) => (row.index ?? 0) > (last.index ?? 0));
    // A row that has the focus stays drawn, far from the others.
    const gap = later.findIndex((row, at) => row.index !== (last.index ?? 0) + 1 + at);
    const touches =
      now.some((row) => row.index === last.index) &&
      gap === 0 &&
      (later[0]?.offset ?? 0) - last.offset < 4 * last.height;
    return gap < 0 ? later : touches ? later.slice(0, 1) : gap === 0 ? undefined : later.slice(0, gap);
  }
  // Drawn anew from its start, with more at its end.
  const key = keyAmong(before);
  if (!hasMoved && before.every((row, at) => key(now[at]) === key(row))) return now.slice(before.length);
  return byPlace(before, now);
}

/** Rows may really be equal, so one is known by its text and its place together. */
function byPlace(before: Row[], now: Row[]): Row[] | undefined {
  const key = keyAmong(before);
  const [earlier, later] = [Map.groupBy(before, key), Map.groupBy(now, key)];
  const shifts = [...earlier].flatMap(([print, [own, ...twins]]) => {
    const [other, ...others] = later.get(print) ?? [];
    return own && other && twins.length + others.length === 0 ? [{ own, by: other.offset - own.offset }] : [];
  });
  const isAt = (row: Row, shift: number) => (other: Row) =>
    Math.abs(row.offset - other.offset - shift) <= row.height / 2;
  const staysPut = now.some((row) => earlier.get(key(row))?.some(isAt(row, 0)));
  // Rows that are measured late, or dropped from the top, move the others.
  const shift = staysPut ? 0 : (shifts.findLast(({ own }) => own === before.at(-1))?.by ?? 0);
  const isKnown = (row: Row): boolean => earlier.get(key(row))?.some(isAt(row, shift)) ?? false;
  const lastKnown = now.findLastIndex(
    (row) => isKnown(row) || (shift !== 0 && key(row) === key(before.at(-1))),
  );
  const hasOverlap = lastKnown >= 0;
  const isSame = (row: Row): boolean =>
    before.some((it) => it.element === row.element && isAt(row, shift)(it));
  const end = (before.at(-1)?.offset ?? 0) + shift;
  const isMoved = (row: Row): boolean =>
    row.offset <= end + 2 * row.height &&
    shifts.some(({ own, by }) => key(own) === key(row) && Math.abs(by - shift) < 2 * row.height + 1);
  return hasOverlap ? now.slice(lastKnown + 1).filter((row) => !isSame(row) && !isMoved(row)) : undefined;
}

/** After a control was pressed: whether these are the rows of another page. */
export function isAnotherPage(before: Row[], now: Row[]): boolean {
  const key = keyAmong(before);
  const known = new Set(before.map(key));
  const [last, kept] = [before.at(-1), now.filter((row) => known.has(key(row)))];
  const hasGrown =
    now.length > before.length
      ? before.filter((row, at) => key(now[at]) === key(row)).length * 2 > before.length
      : false;
  const runsOn =
    kept.length > 1 &&
    kept.some((row) => row.element === last?.element && key(row) === key(last) && row !== now.at(-1));
  return (
    !hasGrown && !runsOn && now.filter((row, at) => key(before[at]) !== key(row)).length * 2 > now.length
  );
}
