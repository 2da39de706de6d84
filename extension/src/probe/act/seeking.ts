// Looks through a list that draws only the rows in view.

import type { Glance } from "../../generated/core";
import { closest, elementOf } from "./elements";
import { scrollerOf } from "./scroll";
import { nextFrame } from "./settle";

const MAX_DRAWING_MS = 400;
const MAX_LOADING_MS = 3000;
const LOADING = "[aria-busy=true],[class*=skeleton i],[class*=row-loading]";
const order = new Intl.Collator("en", { numeric: true });

function plain(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/\s+/g, " ").trim();
}

/** Moves, and resolves once other content is drawn or it is clear that none will be. */
async function move(list: Element, scroller: Element, to: ScrollToOptions): Promise<void> {
  const state = (): string => `${scroller.scrollTop} ${scroller.scrollLeft}`;
  const [place, text, started] = [state(), list.textContent, performance.now()];
  scroller.scrollTo({ ...to, behavior: "instant" });
  if (state() === place) return;
  const waited = (): number => performance.now() - started;
  do await nextFrame();
  while (list.textContent === text && waited() < MAX_DRAWING_MS);
  while ((!list.textContent?.trim() || list.querySelector(LOADING)) && waited() < MAX_LOADING_MS)
    await nextFrame();
}

interface Piece {
  text: string;
  element: Element;
}

/** The whole text of each element that has text of its own, and the value of each field. */
function piecesOf(list: Element): Piece[] {
  const hasText = (it: Element): boolean =>
    [...it.childNodes].some((it) => it instanceof Text && it.data.trim());
  const inside = (root: ParentNode): Element[] =>
    [...root.querySelectorAll("*")].flatMap((it) => (it.shadowRoot ? [it, ...inside(it.shadowRoot)] : [it]));
  return inside(list).flatMap((element) => {
    if (element instanceof HTMLInputElement)
      return element.type === "text" ? [{ element, text: plain(element.value) }] : [];
    return hasText(element) ? [{ element, text: plain(element.textContent ?? "") }] : [];
  });
}

function directionOf(pieces: Piece[], wanted: string): number {
  const shape = (text: string): string => text.replace(/\d+/g, "0");
  const placed = pieces
    .filter(({ text }) => shape(text) === shape(wanted))
    .map(({ text, element }) => ({ text, box: element.getBoundingClientRect() }));
  for (const column of Map.groupBy(placed, ({ box }) => Math.round(box.left)).values()) {
    const texts = column.sort((one, other) => one.box.top - other.box.top).map(({ text }) => text);
    const slope = Math.sign(order.compare(texts.at(-1) ?? "", texts[0] ?? ""));
    const isSorted = texts.every((text, at) => slope * order.compare(text, texts[at - 1] ?? text) >= 0);
    if (!slope || !isSorted) continue;
    if (slope * order.compare(wanted, texts.at(-1) ?? "") > 0) return 1;
    if (slope * order.compare(wanted, texts[0] ?? "") < 0) return -1;
  }
  return 0;
}

export async function glanceAtRows(local: number, top: number | null, words: string): Promise<Glance | null> {
  const list = elementOf(local);
  if (!list) return null;
  const scroller = scrollerOf(local, true);
  if (top === null) await move(list, scrollerOf(local, false), { left: 0 });
  else await move(list, scroller, { top });
  const [wanted, pieces] = [plain(words), piecesOf(list)];
  const holds = ({ text }: Piece): boolean => {
    const at = text.indexOf(wanted);
    const [before, after] = [text.slice(0, at), text.slice(at + wanted.length)];
    return at >= 0 && !/[\p{L}\p{N}][-_.@/+,]?$/u.test(before) && !/^[-_.@/+,]?[\p{L}\p{N}]/u.test(after);
  };
  const rowOf = ({ element }: Piece): Element =>
    closest(element, (it) => it.matches("tr,li,[role=row]")) ?? element;
  const end = scroller.scrollHeight - scroller.clientHeight;
  return end < 1
    ? null
    : {
        isExact: pieces.some(({ text }) => text === wanted),
        holders: pieces.filter(holds).map(
          (it) =>
            piecesOf(rowOf(it))
              .map(({ text }) => text)
              .join(" ")
              .slice(0, 120) || it.text,
        ),
        direction: directionOf(pieces, wanted),
        top: scroller.scrollTop,
        end,
        step: Math.max(20, 0.85 * Math.min(scroller.clientHeight, innerHeight)),
      };
}

export async function scrollAcross(local: number, screens: number): Promise<number | null> {
  const row = elementOf(local);
  const scroller = scrollerOf(local, false);
  const { scrollLeft, scrollWidth, clientWidth } = scroller;
  if (
    !row ||
    scroller === document.scrollingElement ||
    (screens - 0.8) * clientWidth >= scrollWidth - clientWidth
  )
    return null;
  await move(row, scroller, {
    left: screens * clientWidth * (getComputedStyle(scroller).direction === "rtl" ? -1 : 1),
  });
  await nextFrame();
  return Math.abs(scrollLeft) / clientWidth;
}

export function isOnOtherLine(local: number, words: number): boolean {
  const [control, anchor] = [elementOf(local), elementOf(words)];
  const grid = control && anchor && closest(anchor, (it) => it.contains(control));
  if (!grid || !getComputedStyle(grid).display.endsWith("grid")) return false;
  const [own, other] = [anchor, control].map((inner) => [...grid.children].find((it) => it.contains(inner)));
  if (!own || !other) return false;
  const sharesLine = (one: Element, next: Element): boolean => {
    const [a, b] = [one.getBoundingClientRect(), next.getBoundingClientRect()];
    return a.top < b.bottom && b.top < a.bottom;
  };
  const isRival = (it: Element): boolean =>
    it !== other &&
    it.localName === own.localName &&
    it.getBoundingClientRect().left === own.getBoundingClientRect().left &&
    sharesLine(it, other);
  return !sharesLine(own, other) && [...grid.children].some(isRival);
}
