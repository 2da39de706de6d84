// Picks from a style sheet the rules that can alter what a capture reports.

import { due, pause } from "./pause";
import { analyse, type Selector, splitList, withoutPseudo } from "./selectors";

export interface Rule extends Selector {
  /** It gives `::before` or `::after` some text. */
  readonly generates: boolean;
  /** It can restyle what is inside the element without altering the element's own facts. */
  readonly passesDown: boolean;
}

export interface Sheet {
  readonly rules: Rule[];
  /** The queries of its `@media` rules. */
  readonly media: string[];
  /** It, or one that it imports, is of another origin or uses `@scope`. */
  opaque: boolean;
}

const RELEVANT =
  /(^|; )(display|visibility|content(-visibility)?|cursor|white-space(-collapse)?|overflow(-[xy])?|text-transform|float|position|all|--[^:]*):/;
/** Values that hide or reveal, strike out or raise. Most rules with these properties do none of that. */
const RELEVANT_VALUE =
  /(^|; )(opacity: [01]|(max-)?(height|width): 0(px)?|vertical-align: (sub|super))( !important)?;|line-through/;
const GENERATING = /(^|; )content: (?!none|normal|"";)/;

const parsed = new WeakMap<CSSRule, Sheet>();

/** How many rules a sheet has at its top level; -1 if it may not be read. */
export function ruleCount(sheet: CSSStyleSheet): number {
  if (sheet.disabled) return 0;
  try {
    return sheet.cssRules.length;
  } catch {
    return -1;
  }
}

export async function readSheet(source: CSSStyleSheet): Promise<Sheet> {
  const count = ruleCount(source);
  const sheet: Sheet = { rules: [], media: [source.media.mediaText], opaque: count < 0 };
  for (const rule of count > 0 ? [...source.cssRules] : []) {
    const part =
      rule instanceof CSSImportRule && rule.styleSheet ? await readSheet(rule.styleSheet) : readTopRule(rule);
    for (const found of part.rules) sheet.rules.push(found);
    for (const query of part.media) sheet.media.push(query);
    sheet.opaque ||= part.opaque;
    if (due()) await pause();
  }
  return sheet;
}

/** Cached, so that a sheet to which script adds rules one by one yields the same `Rule`s each time. */
function readTopRule(top: CSSRule): Sheet {
  const known = parsed.get(top);
  if (known) return known;
  const part: Sheet = { rules: [], media: [], opaque: false };
  const stack: [CSSRule, string][] = [[top, ""]];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const [rule, outer] = next;
    let selector = outer;
    if (rule instanceof CSSStyleRule) {
      selector = outer
        ? rule.selectorText.replaceAll("&", `:is(${withoutPseudo(outer)})`)
        : rule.selectorText;
    }
    const declarations = selector && "style" in rule ? (rule.style as CSSStyleDeclaration).cssText : "";
    const isRelevant = RELEVANT.test(declarations) || RELEVANT_VALUE.test(declarations);
    for (const member of isRelevant ? splitList(selector) : []) {
      part.rules.push(describe(member, declarations));
    }
    if (rule instanceof CSSMediaRule) part.media.push(rule.media.mediaText);
    if (rule instanceof CSSScopeRule) part.opaque = true;
    if (rule instanceof CSSGroupingRule || rule instanceof CSSStyleRule) {
      for (const inner of rule.cssRules) stack.push([inner, selector]);
    }
  }
  parsed.set(top, part);
  return part;
}

function describe(written: string, declarations: string): Rule {
  const generates = /::(before|after)/.test(written) && GENERATING.test(declarations);
  const passesDown = /(^|; )--/.test(declarations) || /::(part|details-content)/.test(written);
  return { ...analyse(written), generates, passesDown };
}
