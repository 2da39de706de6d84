// Fields that are made of several: the boxes of a code, and the sections of a date.

import type { Part, Unit } from "../../generated/core";
import { lineage } from "../act/elements";
import { idOf } from "../capture";

const CANDIDATES =
  "input:not([type=hidden],[type=checkbox],[type=radio],[type=button],[type=submit]),[role=spinbutton]";
const MAX_PARTS = 12;
const MAX_LEVELS = 4;
const MAX_BOX_PX = 80;
const CODE_WORDS = /otp|one-time|\bpin|digit|code/i;

const UNITS: [Unit, words: RegExp, greatest?: RegExp][] = [
  ["meridiem", /meridiem|day ?period|am\/pm/],
  ["year", /year|^(yy)?yy$/, /^\d{4,}$/],
  ["minute", /minute/],
  ["second", /second/],
  ["hour", /hour|^hh$/, /^23$/],
  ["month", /month/],
  ["day", /\bday|^dd$/, /^(28|29|30|31)$/],
];

function unitOf(part: Element): Unit | null {
  const names = ["data-type", "data-segment", "data-reka-date-field-segment", "aria-label", "placeholder"];
  const words = names.map((name) => part.getAttribute(name)?.toLowerCase() ?? "");
  const named = UNITS.find(([, pattern]) => words.some((it) => pattern.test(it)));
  return (named ?? UNITS.find(([, , greatest]) => greatest?.test(part.ariaValueMax ?? "")))?.[0] ?? null;
}

function isBox(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  if (element.maxLength === 1) return true;
  const words = [
    element.autocomplete,
    element.className,
    element.ariaLabel,
    element.parentElement?.className,
  ].join(" ");
  return CODE_WORDS.test(words) && element.value.length <= 1 && element.offsetWidth <= MAX_BOX_PX;
}

/** An input with arrows is a field of its own, whatever stands beside it. */
function isSection(element: Element): boolean {
  return (
    element.matches("[role=spinbutton]") &&
    (!(element instanceof HTMLInputElement) ||
      (element.type === "text" &&
        element.ariaValueMax !== null &&
        unitOf(element) !== null &&
        element.offsetWidth <= MAX_BOX_PX))
  );
}

function shownIn(part: Element): string {
  if (part instanceof HTMLInputElement) return part.value;
  const shown = part.textContent.replace(/\p{Cf}/gu, "").trim();
  return /^(\d+|[ap]\.?m\.?)$/i.test(shown) ? shown : (part.ariaValueNow ?? "");
}

/** The parts that an element is one of, or holds. */
export function partsOf(element: Element): Part[] {
  const isPart = (it: Element): boolean => isBox(it) || isSection(it);
  const around = isPart(element) ? [...lineage(element)].slice(1, 1 + MAX_LEVELS) : [element];
  let found: Element[] = [];
  for (const outer of around) {
    if (outer.matches("html,body") && found.length > 1) break;
    const parts = [...outer.querySelectorAll(CANDIDATES)].filter(isPart);
    // A code's boxes may stand in groups, but a date beside a date is another field.
    if (outer.matches("html") || parts.length > MAX_PARTS || (found.length > 1 && !parts.every(isBox))) break;
    if (outer.matches("body") && !(isPart(element) && element.parentElement === outer)) break;
    found = parts;
    if (found.length > 1 && outer.matches("[role=group],fieldset,form")) break;
  }
  const describe = (part: Element): Part => ({
    local: idOf(part),
    unit: isBox(part) ? null : unitOf(part),
    isBox: isBox(part),
    value: shownIn(part),
  });
  return found.length > 1 ? found.map(describe) : [];
}
