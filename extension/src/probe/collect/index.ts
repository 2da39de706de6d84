// Gives the core a list's rows, a batch at a time.

import type { ListBounds, ListColumn, ListState, RowBatch, RowWish } from "../../generated/core";
import { holds } from "../act/elements";
import { idOf } from "../capture";
import { listBy, listsOfPage } from "./finding";
import type { Field, List, Recipe } from "./list";
import { Reader } from "./reader";
import { hash } from "./seen";
import { doubtBeside, drawnOf, isLoading, keepsRoom, markedNext, totalBeside } from "./signs";

export { findLists } from "./finding";
export { leadsNowhere } from "./signs";

const BATCH_MS = 1000;

let current: { job: string; reader: Reader } | undefined;

function packed(rows: Field[][]): Pick<RowBatch, "columns" | "rows"> {
  const columns: ListColumn[] = [];
  const known = new Set<string>();
  for (const fields of rows) {
    for (const [at, { key, name, titled }] of fields.entries()) {
      if (known.has(key)) continue;
      known.add(key);
      columns.splice(columns.findIndex((it) => it.key === fields[at - 1]?.key) + 1, 0, {
        key,
        name: name.toWellFormed(),
        titled: titled ?? false,
      });
    }
  }
  const cells = rows.map((fields) => {
    const texts = new Map(fields.map(({ key, text }) => [key, text]));
    return columns.map(({ key }) => texts.get(key) ?? "");
  });
  const tellsApart = ({ key }: ListColumn, at: number): boolean =>
    /(^| )url$/.test(key) &&
    cells.length > 2 &&
    new Set(cells.map((row) => row[at] || cells[0]?.[at])).size === cells.length;
  const unique = columns.some(tellsApart);
  return { columns, rows: cells.map((cells) => ({ cells, unique })) };
}

export async function readRows({ job, recipe, isTurned, nudges, maxRows }: RowWish): Promise<RowBatch> {
  if (current?.job !== job) current = { job, reader: new Reader(JSON.parse(recipe)) };
  const { reader } = current;
  const rows: Field[][] = [];
  const view = reader.look();
  const change = view && reader.hasBegun ? (isTurned ? reader.whatBecame(view) : "growth") : "page";
  let state: ListState = !view ? "absent" : change === "nothing" ? "unchanged" : "going";
  if (state === "going" && change === "page") await reader.rewind();
  else if (state === "going" && nudges) await reader.nudge();
  const expectsMore = (list: List, last?: number): boolean =>
    keepsRoom(list) && (last ?? 0) < (drawnOf(list) ?? Infinity);
  const [deadline, first] = [performance.now() + BATCH_MS, [] as Field[][]];
  while (state === "going" && rows.length < maxRows && performance.now() < deadline) {
    const next = await reader.next(maxRows - rows.length, expectsMore);
    if (typeof next === "string") state = next;
    else for (const row of next) rows.push(row);
    if (first.length === 0) first.push(...rows.slice(0, 200));
  }
  const list = listBy(JSON.parse(recipe));
  const beginsPage = change === "page" && rows.length > 0;
  const stated = list && drawnOf(list);
  const isOfAll =
    stated !== undefined &&
    stated > (list?.items.length ?? 0) &&
    (list?.holder.hasAttribute("aria-rowcount") || !isTurned);
  return {
    state,
    ...packed(rows),
    pagePrint: beginsPage
      ? hash(
          first
            .flat()
            .map((it) => it.text)
            .join("\n"),
        )
      : null,
    total:
      (view && beginsPage ? totalBeside(view.list, view.rows.length) : undefined) ??
      (isOfAll ? stated : null),
    isLoading: list !== undefined && state !== "going" && isLoading(list),
  };
}

export function listBounds(recipe: string, rows: number): ListBounds | null {
  const list = listBy(JSON.parse(recipe) as Recipe);
  if (!list) return null;
  const [first, last] = [list.items[0], list.items.at(-1)].map((it) => it?.pieces[0] ?? list.holder) as [
    Element,
    Element,
  ];
  // Finding them all is slow, and a long list has few rivals.
  const others = list.items.length > 300 ? [] : listsOfPage();
  const marked = markedNext(list);
  return {
    first: idOf(first),
    last: idOf(last),
    rivals: others
      .filter(
        (it) =>
          !holds(it.holder, first) &&
          !holds(list.holder, it.holder) &&
          it.fieldsOf(it.items[0] as never).length > 2,
      )
      .map((it) => idOf(it.holder)),
    markedNext: marked ? idOf(marked) : null,
    doubt: doubtBeside(list, rows) ?? null,
  };
}
