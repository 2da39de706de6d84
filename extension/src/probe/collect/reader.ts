// Reads a list from its top to its end, and scrolls it so that no row is passed.

import type { ListState } from "../../generated/core";
import { nextFrame } from "../act/settle";
import { listBy } from "./finding";
import type { Field, List, Recipe } from "./list";
import { isAtEnd, portOf, scrollPort } from "./port";
import { isAnotherPage, newRows, type Row, snapshotOf } from "./snapshot";

/** For a list that keeps room for further rows to draw them. */
const DRAWING_MS = 2500;
/** A row that stays empty among others is empty. */
const BLANK_MS = 400;
const MAX_SCREENS_ACROSS = 100;

interface View {
  list: List;
  port: Element;
  rows: Row[];
}

function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
}

export class Reader {
  readonly #recipe: Recipe;
  /** The last drawn rows, of which each has been given out. */
  #before: Row[] = [];
  /** How much the list draws above its port, and so how much further a step can go. */
  #lead = 0;
  #mayLead = true;
  #columns = 0;

  constructor(recipe: Recipe) {
    this.#recipe = recipe;
  }

  get hasBegun(): boolean {
    return this.#before.length > 0;
  }

  look(): View | undefined {
    const list = listBy(this.#recipe);
    const port = list && portOf(list.items[0]?.pieces[0] ?? list.holder);
    return list && port && { list, port, rows: snapshotOf(list, port) };
  }

  /** After a control was pressed. */
  whatBecame({ rows }: View): "page" | "growth" | "nothing" {
    const drawn = rows.filter((row) => !row.isPlaceholder);
    if (drawn.length === 0) return "nothing";
    if (isAnotherPage(this.#before, drawn)) return "page";
    const end = this.#before.at(-1)?.offset ?? 0;
    const hasRoom = !isAtEnd(portOf(drawn[0]?.element as Element)) && end > (drawn.at(-1)?.offset ?? 0);
    return newRows(this.#before, drawn)?.length || hasRoom ? "growth" : "nothing";
  }

  async rewind(): Promise<void> {
    this.#before = [];
    const view = this.look();
    const [first] = view?.rows ?? [];
    if (!view || !first || !scrollPort(view.port, { top: 0 })) return;
    // A list that draws only some rows now draws others.
    const roomAbove = (): number => (this.look()?.rows[0]?.offset ?? 0) - view.port.clientHeight;
    const [deadline, isDeep] = [performance.now() + DRAWING_MS, view.port !== document.scrollingElement];
    do await nextFrame();
    while (
      isDeep &&
      roomAbove() > 0 &&
      this.look()?.rows[0]?.offset === first.offset &&
      performance.now() < deadline
    );
    await nextFrame();
  }

  async nudge(): Promise<void> {
    const port = this.look()?.port;
    const top = port?.scrollTop ?? 0;
    for (const to of port ? [top - 2 * port.clientHeight, top] : []) {
      if (port) scrollPort(port, { top: to });
      await nextFrame();
      await nextFrame();
    }
  }

  /** The next rows, or why there are none. */
  async next(
    most: number,
    expectsMore: (list: List, lastIndex?: number) => boolean,
  ): Promise<Field[][] | ListState> {
    let [since, looks, hasMissed, lastPrints] = [performance.now(), 0, false, ""];
    for (;;) {
      const view = this.look();
      if (!view) return "absent";
      const { list, port, rows } = view;
      const [fresh, waited] = [newRows(this.#before, rows), performance.now() - since];
      const ready = fresh && this.#drawn(fresh, waited).slice(0, most);
      // An empty cell may be one that is drawn a frame later.
      const prints = ready?.some((row) => row.fields.some((it) => !it.text))
        ? ready.map((row) => row.print).join()
        : "";
      if (ready?.length && (!prints || (prints === lastPrints && looks > 2) || waited > BLANK_MS))
        return this.#give(view, ready);
      lastPrints = prints;
      const last = this.#before.at(-1);
      if (!fresh && last && looks > 2 && !hasMissed) {
        [this.#mayLead, hasMissed, since] = [this.#lead === 0 && this.#mayLead, true, performance.now()];
        this.#lead = 0;
        scrollPort(port, { top: last.offset - port.clientHeight / 2 });
      } else if (fresh?.length === 0 && looks > 2) {
        const isAwaited =
          expectsMore(list, last?.index) &&
          !isAtEnd(port) &&
          port.scrollTop + port.clientHeight > (last?.offset ?? 0) + 2 * (last?.height ?? 0);
        if (isAtEnd(port)) return "end";
        if (!isAwaited || waited > DRAWING_MS) {
          if (hasMissed && waited > DRAWING_MS) return "stalled";
          const next = Math.max(
            port.scrollTop + port.clientHeight / (hasMissed ? 4 : 1),
            isAwaited || hasMissed ? 0 : (last?.offset ?? 0),
          );
          if (!scrollPort(port, { top: next })) return "end";
          [looks, since] = [1, hasMissed ? since : performance.now()];
        }
      } else if (waited > DRAWING_MS)
        return fresh?.every((row) => !row.print) && isAtEnd(port) ? "end" : "stalled";
      await (looks++ < 2 && !prints ? nextTask() : nextFrame());
    }
  }

  /** The leading rows that are whole. */
  #drawn(fresh: Row[], waited: number): Row[] {
    const cells = (row: Row): number => row.fields.filter((it) => !it.key.endsWith(" url")).length;
    const isGrid = this.#recipe.kind === "table" && fresh[0]?.index !== undefined;
    if (isGrid) this.#columns = Math.max(this.#columns, ...fresh.map(cells));
    const lastFilled = fresh.findLastIndex((row) => !row.isPlaceholder);
    const lacks = (row: Row, at: number): boolean => {
      if (!row.isPlaceholder) return isGrid && cells(row) < this.#columns && waited < BLANK_MS;
      // Such as a spacer or an advert's slot. A numbered row is data that has yet to come.
      return !(row.print === "" && at < lastFilled && (row.index === undefined || waited > BLANK_MS));
    };
    const end = fresh.findIndex(lacks);
    return end < 0 ? fresh : fresh.slice(0, end);
  }

  async #give({ port, rows }: View, ready: Row[]): Promise<Field[][]> {
    const last = ready.at(-1) as Row;
    const given = ready.filter((row) => row.print !== "");
    const fields = await this.#withOtherColumns(given);
    this.#before = rows.slice(0, rows.indexOf(last) + 1);
    for (const row of this.#before) row.inherit(row);
    const above = port.scrollTop - (rows[0]?.offset ?? 0);
    if (this.#mayLead && port.scrollTop > 0)
      this.#lead = Math.max(
        0,
        Math.min(
          above - last.height,
          (rows[0]?.offset ?? 0) > 2 * port.clientHeight ? above : 0,
          port.clientHeight * 3,
        ),
      );
    scrollPort(port, {
      top: Math.max(port.scrollTop, last.offset + this.#lead - (this.#lead > 0 ? 0 : last.height)),
    });
    return fields;
  }

  /** Of a grid that draws only the columns in view. */
  async #withOtherColumns(rows: Row[]): Promise<Field[][]> {
    const [first] = rows;
    const port = first && portOf(first.element, true);
    const drawn = [...(first?.element.querySelectorAll("td,[role=gridcell],[role=cell]") ?? [])];
    const width = drawn.reduce((sum, cell) => sum + cell.getBoundingClientRect().width, 0);
    const isPartial =
      port &&
      port !== document.scrollingElement &&
      drawn.some((it) => it.hasAttribute("aria-colindex")) &&
      width < port.scrollWidth - 40 &&
      port.scrollWidth > port.clientWidth + 40;
    if (!isPartial) return rows.map((row) => row.fields);
    const merged = rows.map((row) => new Map(row.fields.map((it) => [it.key, it])));
    const screens = Math.min(
      Math.ceil((port.scrollWidth - port.clientWidth) / (0.8 * port.clientWidth)),
      MAX_SCREENS_ACROSS,
    );
    // It goes to and fro, from wherever it stands.
    const places = Array.from({ length: screens + 1 }, (_, at) => at * 0.8 * port.clientWidth);
    for (const left of port.scrollLeft > 0 ? places.reverse() : places) {
      if (!scrollPort(port, { left })) continue;
      let [now, prints, earlier] = [[] as Row[], "", "-"];
      for (let frames = 0; frames < 30 && (frames < 2 || prints !== earlier); frames++) {
        await nextFrame();
        now = this.look()?.rows ?? [];
        [earlier, prints] = [prints, now.map((row) => `${row.fields.length} ${row.print}`).join()];
      }
      for (const [at, row] of rows.entries()) {
        const same = now.find((it) =>
          row.index === undefined ? Math.abs(it.offset - row.offset) < 1 : it.index === row.index,
        );
        if (!same) throw new Error("the grid dropped a row as it was scrolled across");
        for (const field of same.fields)
          if (!merged[at]?.get(field.key)?.text) merged[at]?.set(field.key, field);
      }
    }
    this.#columns = 0;
    const place = (field: Field): number => Number.parseInt(field.key, 10) || 0;
    return merged.map((fields) => [...fields.values()].sort((one, other) => place(one) - place(other)));
  }
}
