// The rows of a table or an ARIA grid.

import { closest } from "../act/elements";
import { type Field, type Item, type List, statedIndex } from "./list";
import { firstLinkIn, outermost, textOf } from "./seen";

export const TABLES = "table:not([role=presentation],[role=none]),[role=table],[role=grid],[role=treegrid]";
const ROWS = "tr,[role=row]";
const CELLS = "td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]";
const MAX_SPAN = 200;

/** A cell that spans is in each place that it covers. */
type Laid = Map<number, Element>;

function cellsOf(row: Element): Element[] {
  return [...outermost(row, (it) => it.matches(CELLS))];
}

function isHeader(row: Element): boolean {
  if (row.parentElement?.localName === "thead") return true;
  const cells = cellsOf(row);
  const heads = (cell: Element): boolean => cell.matches("th:not([scope=row],[role]),[role=columnheader]");
  return (
    cells.some(heads) &&
    cells.every((cell) => heads(cell) || (!cell.textContent?.trim() && cells.filter(heads).length > 1))
  );
}

function rowsOf(table: Element): Element[] {
  const found = outermost(
    table,
    (it) => it.matches(`${ROWS},tfoot`) || (table.localName === "table" && it.matches(TABLES)),
  );
  return [...found].filter((it) => it.matches(ROWS));
}

function spanOf(cell: Element, name: string): number {
  if (name === "rowspan" && cell.getAttribute(name) === "0") return 65534;
  return Math.min(
    Number(cell.getAttribute(name) ?? cell.getAttribute(`aria-${name}`)) || 1,
    name === "colspan" ? MAX_SPAN : 65534,
  );
}

/** `reaching` holds the cells that come down from the rows above, and for how many more. */
function layOut(pieces: Element[], reaching = new Map<number, [Element, number]>()): Laid {
  const laid: Laid = new Map();
  for (const [column, [cell, rows]] of reaching) {
    laid.set(column, cell);
    if (rows > 1) reaching.set(column, [cell, rows - 1]);
    else reaching.delete(column);
  }
  let column = 1;
  for (const cell of pieces.flatMap(cellsOf)) {
    while (laid.has(column)) column++;
    column = Number(cell.getAttribute("aria-colindex")) || column;
    const down = spanOf(cell, "rowspan") - 1;
    for (const end = column + spanOf(cell, "colspan"); column < end; column++) {
      laid.set(column, cell);
      if (down > 0) reaching.set(column, [cell, down]);
    }
  }
  return laid;
}

/** A header that stays in place as the rows scroll is often a table of its own. */
function headerApart(table: Element): Element[] {
  let levels = 0;
  const around = closest(table, (it) => ++levels > 4 || it.querySelectorAll(TABLES).length > 1);
  const tables = levels > 4 ? [] : [...(around?.querySelectorAll(TABLES) ?? [])];
  const before = tables[tables.indexOf(table) - 1];
  const rows = before ? rowsOf(before) : [];
  return rows.every(isHeader) ? rows : [];
}

function titlesOf(header: Element[]): Map<number, string> {
  const titles = new Map<number, string[]>();
  const reaching = new Map<number, [Element, number]>();
  for (const pieces of Map.groupBy(header, (row) => statedIndex(row) ?? row).values()) {
    for (const [column, cell] of layOut(pieces, reaching)) {
      const own =
        cell.querySelector("input:not([type=hidden]),select") &&
        !cell.querySelector("a,span,div")?.textContent?.trim()
          ? ""
          : textOf(cell).replace(/\s*[▲▼↑↓⇅↕△▽]+$/, "");
      const parts = titles.get(column) ?? [];
      titles.set(column, own && own !== parts.at(-1) ? [...parts, own] : parts);
    }
  }
  return new Map([...titles].map(([column, parts]) => [column, parts.join(" / ")]));
}

export function readTable(table: Element): List & { titles: string[] } {
  const rows = rowsOf(table);
  const headerRows = new Set(rows.filter(isHeader));
  const firstOfBody = rows.findIndex((row) => !headerRows.has(row));
  const leading = rows.slice(0, firstOfBody < 0 ? rows.length : firstOfBody);
  // The pieces of a pinned header may come after some rows.
  const header = [...new Set([...leading, ...[...headerRows].filter((row) => row.localName !== "tr")])];
  const titles = titlesOf(header.length > 0 ? header : headerApart(table));
  const body = rows.filter((row) => !headerRows.has(row));
  // Such as a group's heading, a row's details or "No data".
  const isAcross = (row: Element): boolean => {
    const only = row.childElementCount === 1 ? row.firstElementChild : null;
    return row.childElementCount === 0 || (only !== null && spanOf(only, "colspan") > 1);
  };
  const items: Item[] = [];
  for (const [first, ...others] of Map.groupBy(
    body.filter((row) => !isAcross(row)),
    (row) => statedIndex(row) ?? row,
  ).values()) {
    // Rows of one parent are no pieces of each other, whatever their numbers say.
    const isSplit = others.every((it) => it.parentElement !== first?.parentElement);
    if (first && isSplit) items.push({ pieces: [first, ...others], index: statedIndex(first) });
    else if (first) for (const row of [first, ...others]) items.push({ pieces: [row] });
  }
  const spanned = new Map<Item, Laid>();
  if (table.querySelector("td[rowspan],th[rowspan]:not(thead *)")) {
    const reaching = new Map<number, [Element, number]>();
    for (const [at, item] of items.entries()) {
      // A span ends with its group of rows.
      if (item.pieces[0].parentElement !== items[at - 1]?.pieces[0].parentElement) reaching.clear();
      spanned.set(item, layOut(item.pieces, reaching));
    }
  }
  const keys = new Map<number, string>();
  for (const [column, title] of titles) {
    const twins = [...titles].filter(([other, it]) => it === title && other < column).length;
    keys.set(column, title && !table.hasAttribute("aria-colcount") ? `${title} ${twins}` : `${column}`);
  }
  function fieldsOf(item: Item): Field[] {
    const laid = spanned.get(item) ?? layOut(item.pieces);
    return [...laid]
      .sort(([one], [other]) => one - other)
      .flatMap(([column, cell]) => {
        const [key, title] = [keys.get(column) ?? `${column}`, titles.get(column)];
        const name = title || `column ${column}`;
        const isRepeat = laid.get(column - 1) === cell;
        const picture = (): string => {
          const icon = cell.querySelector("img[alt],[aria-label]:not(input),[title]:not(input),svg > title");
          return (
            ["alt", "aria-label", "title"].map((it) => icon?.getAttribute(it)).find(Boolean) ??
            icon?.textContent ??
            ""
          );
        };
        const field = { key, name, text: isRepeat ? "" : textOf(cell) || picture(), titled: Boolean(title) };
        const link = !isRepeat && field.text && cell.childElementCount > 0 ? firstLinkIn(cell) : undefined;
        return link ? [field, { key: `${key} url`, name: `${name} url`, text: link }] : [field];
      });
  }
  return { holder: table, items, fieldsOf, titles: [...titles.values()].filter(Boolean) };
}
