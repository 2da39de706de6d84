// MathML says by an element's place what it is: an exponent, an index, a denominator.

import { Look } from "./looks";
import type { Entry } from "./mirror";

/** The looks of the second and third operand. */
const SCRIPTS = new Map<string, number[]>([
  ["msup", [Look.Raised]],
  ["mover", [Look.Raised]],
  ["mroot", [Look.Raised]],
  ["msub", [Look.Lowered]],
  ["munder", [Look.Lowered]],
  ["msubsup", [Look.Lowered, Look.Raised]],
  ["munderover", [Look.Lowered, Look.Raised]],
]);

export function isInFormula({ node }: Entry): boolean {
  return node instanceof MathMLElement;
}

export function scriptOf({ node }: Entry, parent: Entry): number {
  const looks = SCRIPTS.get(parent.tag);
  return looks?.[[...(parent.node as Element).children].indexOf(node as Element) - 1] ?? 0;
}

/** The signs that are drawn before and after a part, and are no text in the page. */
function signsOf(part: Element): [string, string] {
  const outer = part.parentElement?.localName;
  const isRoot = part.localName === "msqrt" || part.localName === "mroot";
  const isGroup = outer === "mfrac" && part.childElementCount > 1;
  const [open, close] = isRoot ? ["√(", ")"] : isGroup ? ["(", ")"] : ["", ""];
  // The 2 of two and a half must not join the numerator.
  if (part.localName === "mfrac" && !isGroup) {
    const [before, after] = [part.previousElementSibling, part.nextElementSibling];
    return [before ? " " : "", after && after.localName !== "mfrac" ? " " : ""];
  }
  return [outer === "mfrac" && part.previousElementSibling ? `/${open}` : open, close];
}

/** The text of a token, with the signs of the parts that begin or end with it. */
export function withSigns(text: string, token: Entry): string {
  let [isFirst, isLast] = [text.trim() !== "", text.trim() !== ""];
  let part: Element | null = token.node as Element;
  for (; part instanceof MathMLElement && (isFirst || isLast); part = part.parentElement) {
    const [before, after] = signsOf(part);
    text = (isFirst ? before : "") + text + (isLast ? after : "");
    isFirst &&= !part.previousElementSibling;
    isLast &&= !part.nextElementSibling;
  }
  return text;
}
