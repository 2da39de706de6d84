// The lines that Monaco draws. Where it is bundled, the page holds no way to its model.

import type { Shown } from "./editors";

/** Inlay hints, suggestions and colour swatches, which stand among the text. */
const INJECTED = /ghost-text|dyn-rule-|colorpicker-color-decoration|mtkoverflow/;

function topOf(line: Element | null): number {
  return Number.parseFloat((line as HTMLElement | null)?.style.top ?? "");
}

function textOf(line: Element): string {
  const spans = [...line.querySelectorAll("span > span")].filter((span) => !INJECTED.test(span.className));
  const pieces = spans.map(({ className, textContent }) =>
    /mtk[wz]/.test(className)
      ? textContent.replace(/[→￫]\u00a0*/g, "\t").replace(/[·⸱]\u200c?/g, " ")
      : textContent,
  );
  return pieces.join("").replaceAll("\u00a0", " ");
}

export function monacoText(root: Element): Shown {
  const content = root.querySelector<HTMLElement>(".lines-content");
  const rows = [...(content?.querySelector(":scope > .view-lines")?.children ?? [])];
  rows.sort((a, b) => topOf(a) - topOf(b));
  const numbers = new Map<number, number>();
  for (const number of root.querySelector(".margin-view-overlays")?.querySelectorAll(".line-numbers") ?? []) {
    if (/^\d+$/.test(number.textContent))
      numbers.set(topOf(number.parentElement), Number(number.textContent));
  }
  const lines: string[] = [];
  for (const row of rows) {
    // A row without a number is the rest of a wrapped line.
    const isRest = numbers.size > 0 && !numbers.has(topOf(row)) && lines.length > 0;
    lines.push(isRest ? lines.pop() + textOf(row).trimStart() : textOf(row));
  }
  const text = lines.join("\n");
  const [top, bottom] = [rows[0], rows.at(-1)].map((row) => row?.getBoundingClientRect());
  if (!top || !bottom) return { text, part: "not drawn yet" };

  const stated = [...numbers.values()];
  const first = stated.length > 0 ? Math.min(...stated) : Math.round(topOf(rows[0] ?? null) / top.height) + 1;
  const last = Math.max(first + lines.length - 1, ...stated);
  const port = (root.querySelector(".editor-scrollable") ?? root).getBoundingClientRect();
  const room = content?.querySelector(":scope > .view-lines")?.getBoundingClientRect().bottom ?? 0;
  const hasEnd = bottom.bottom < port.bottom - 1 || room - bottom.bottom < bottom.height;
  const isWhole = last - first < lines.length && !root.querySelector(".mtkoverflow");
  if (first === 1 && hasEnd && isWhole) return { text };
  const [from, to] = [first, last].map((number) => number.toLocaleString("en"));
  return { text, part: `lines ${from}-${to} of ${hasEnd ? to : "more"}${isWhole ? "" : ", some folded"}` };
}
