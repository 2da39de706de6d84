// What can be told from the text of a selector, as the browser serialises it.

export interface Selector {
  /** Without pseudo-elements, so that it matches the elements that the rule affects. */
  readonly text: string;
  /** A class (with its dot) or tag that each of those elements has; empty if there is none. */
  readonly key: string;
  /** It can start or stop matching an element although no attribute of it or its ancestors changes. */
  readonly reaches: boolean;
  /** Matches the ancestors that a change inside them can switch, as `.row` in `.row:has(img) b`. */
  readonly anchor: string | undefined;
  /** It steps from an element to its siblings. */
  readonly sideways: boolean;
  /** It asks about one element only. */
  readonly isCompound: boolean;
}

const TOKEN = /\\.|"(?:[^"\\]|\\.)*"|[()[\]]|[^\\"()[\]]+/gs;
const PSEUDO_ELEMENT = /(^|[\s>+~,(])?::(?:before|after|details-content)/g;
/** Such as a scroll bar or a placeholder. */
const NO_NODE = /::(?!before|after|details-content|slotted|part)/;
const SIDEWAYS = /[+~](?!=)|:nth-[^)]* of /;
const REACHING = /:(nth|first|last|only|empty|focus|target)/;
const CLIMBING = /((?:^|(?<=[\s>+~,(]))[\w.#-]+)?:(?:has\(|hover|focus-within|(?:user-)?(?:in)?valid)/g;

/** The selector with all that is escaped, quoted or in brackets overwritten, and of the same length. */
function outermost(selector: string): string {
  let depth = 0;
  return selector.replace(TOKEN, (token) => {
    if (token === "(" || token === "[") depth += 1;
    const shown = depth === 0 && !/^[\\"]/.test(token) ? token : "\\".repeat(token.length);
    if (token === ")" || token === "]") depth -= 1;
    return shown;
  });
}

/** The members of a selector list that style an element or the text before or after it. */
export function splitList(list: string): string[] {
  let start = 0;
  const members = outermost(list)
    .split(",")
    .map(({ length }) => {
      start += length + 1;
      return list.slice(start - length - 1, start - 1).trim();
    });
  return members.filter((member) => !NO_NODE.test(member));
}

export function withoutPseudo(selector: string): string {
  return selector.replace(PSEUDO_ELEMENT, (_, lead?: string) => (lead === undefined ? "" : `${lead}*`));
}

export function analyse(written: string): Selector {
  const text = withoutPseudo(written);
  const subject = outermost(text).split(" ").at(-1) ?? "";
  const key = subject.match(/\.[\w-]+(?=$|[.:#])/) ?? subject.match(/^[a-z][a-z\d-]*(?=$|[.:#])/);
  const sideways = SIDEWAYS.test(text);
  const anchor = anchorOf(text);
  return {
    text,
    key: key?.[0] ?? "",
    reaches: sideways || !!anchor || REACHING.test(text),
    anchor,
    sideways,
    isCompound: !/[ (]/.test(text),
  };
}

function anchorOf(selector: string): string | undefined {
  // The element that `:has(+ b)` switches is no ancestor of the one that changed.
  if (/:has\((.*, )?[+~]/.test(selector)) return "*";
  const anchors = [...selector.matchAll(CLIMBING)].map(([, compound]) => compound ?? "*");
  // The end of an escaped name, as in `.\32 xl`, would pass for a tag.
  return anchors.length === 0 ? undefined : /\\[\da-f]+ /.test(selector) ? "*" : anchors.join();
}
