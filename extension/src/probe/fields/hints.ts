// What a page says about how a field wants its values written.

import type { Hints } from "../../generated/core";
import { closest, elementOf } from "../act/elements";
import { labelsOf } from "../act/surfaces";

const FORMAT_ATTRIBUTES =
  /^(aria-label|aria-placeholder|title|data-(.*-)?(format|inputformat|placeholder|mask))$/;
const MAX_CAPTION = 200;
const MAX_TEXTS_BESIDE = 20;

const NO_HINTS: Hints = {
  placeholder: "",
  captions: [],
  takesDecimals: false,
  localNumber: "",
  localDate: "",
  months: [],
};

/** A first format in a language takes milliseconds. */
const byLanguage = new Map<string, Partial<Hints>>();

function localHints(language: string): Partial<Hints> {
  const options = { timeZone: "UTC", calendar: "gregory", numberingSystem: "latn" };
  const write = (format: Intl.DateTimeFormatOptions, month: number): string =>
    new Intl.DateTimeFormat(language, { ...options, ...format }).format(Date.UTC(2028, month, 25));
  const months = (format: Intl.DateTimeFormatOptions): string[] =>
    Array.from({ length: 12 }, (_, month) => write(format, month).replace(/\bde\b|[\d.,\s]/g, ""));
  return {
    localNumber: new Intl.NumberFormat(language, options).format(1.5),
    localDate: write({ year: "numeric", month: "2-digit", day: "2-digit" }, 10),
    // Some languages decline a month's name after a day.
    months: [...months({ month: "long" }), ...months({ month: "long", day: "numeric" })],
  };
}

export function hintsOf(local: number): Hints {
  const field = elementOf(local);
  if (!field) return NO_HINTS;
  const root = field.getRootNode() as Document | ShadowRoot;
  const ids = `${field.getAttribute("aria-labelledby")} ${field.getAttribute("aria-describedby")}`.split(
    /\s+/,
  );
  const beside = field.nextElementSibling?.matches("small,[class*=hint],[class*=help]")
    ? field.nextElementSibling
    : null;
  const captions = [
    ...[...field.attributes].filter(({ name }) => FORMAT_ATTRIBUTES.test(name)).map(({ value }) => value),
    ...[...labelsOf(field), ...ids.map((id) => root.getElementById(id)), beside].map(
      (it) => it?.textContent ?? "",
    ),
  ];
  const hints = {
    ...NO_HINTS,
    placeholder: field.getAttribute("placeholder") ?? "",
    captions: captions.map((it) => it.trim().slice(0, MAX_CAPTION).toWellFormed()),
    takesDecimals: field.getAttribute("inputmode") === "decimal",
  };
  const language = closest(field, (above) => above.hasAttribute("lang"))?.getAttribute("lang") ?? "";
  // English is written in either order, and is what a template says of a page in any language.
  if (/^(en)?$/i.test(language)) return hints;
  try {
    const local = byLanguage.get(language) ?? localHints(language);
    byLanguage.set(language, local);
    return { ...hints, ...local };
  } catch {
    // It is no language tag.
    return hints;
  }
}

export function dialCodeOf(field: Element): string | null {
  const walker = document.createTreeWalker(field.parentElement ?? field, NodeFilter.SHOW_TEXT);
  for (let count = 0; count < MAX_TEXTS_BESIDE && walker.nextNode(); count++) {
    const { textContent, parentElement } = walker.currentNode;
    const isShown = parentElement?.checkVisibility() && !parentElement.closest("option,[role=option]");
    if (isShown && /^\s*\+\d{1,3}\s*$/.test(textContent ?? "")) return textContent?.trim() ?? null;
  }
  return null;
}

/** The first of two text inputs that share a picker. */
export function isStartOfRange(field: Element): boolean {
  const box = [field.parentElement, field.parentElement?.parentElement].find((it) =>
    it?.matches("[class*=range i]:is([class*=date i],[class*=time i],[class*=picker i])"),
  );
  const inputs = [...(box?.querySelectorAll("input") ?? [])];
  return inputs.length === 2 && inputs[0] === field && inputs[0].type === "text";
}
