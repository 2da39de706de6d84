// Picks from a style sheet the rules that can alter what a capture reports.

export interface Rule {
  /** Without pseudo-elements, so that it matches the elements that the rule affects. */
  readonly selector: string;
  /** It gives `::before` or `::after` some text. */
  readonly generates: boolean;
  /** A change to one element can make it apply to another that is not inside it. */
  readonly reaches: boolean;
  /** A node that comes or goes can. */
  readonly structural: boolean;
}

export interface Sheet {
  readonly rules: Rule[];
  /** The queries of its `@media` rules. */
  readonly media: string[];
  /** It, or one that it imports, is of another origin or uses `@scope` or `@container`. */
  opaque: boolean;
}

const RELEVANT =
  /(^|; )(display|visibility|content(-visibility)?|cursor|white-space(-collapse)?|overflow(-[xy])?|float|position|all|--[^:]*):/;
const PSEUDO_ELEMENT = /(^|[\s>+~,(])?::(?!slotted|part)[\w-]+(\([^)]*\))?/g;
const STRUCTURAL = /[+~](?!=)|:(has|nth|first|last|only|empty)/;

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

export function readSheet(source: CSSStyleSheet): Sheet {
  const count = ruleCount(source);
  const sheet: Sheet = { rules: [], media: [source.media.mediaText], opaque: count < 0 };
  for (const rule of count > 0 ? source.cssRules : []) {
    const part =
      rule instanceof CSSImportRule && rule.styleSheet ? readSheet(rule.styleSheet) : readTopRule(rule);
    for (const found of part.rules) sheet.rules.push(found);
    for (const query of part.media) sheet.media.push(query);
    sheet.opaque ||= part.opaque;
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
    if (RELEVANT.test(declarations)) part.rules.push(describe(selector, declarations));
    if (rule instanceof CSSMediaRule) part.media.push(rule.media.mediaText);
    if (rule instanceof CSSScopeRule || rule instanceof CSSContainerRule) part.opaque = true;
    if (rule instanceof CSSGroupingRule || rule instanceof CSSStyleRule) {
      for (const inner of rule.cssRules) stack.push([inner, selector]);
    }
  }
  parsed.set(top, part);
  return part;
}

function withoutPseudo(selector: string): string {
  return (
    selector.replace(PSEUDO_ELEMENT, (_, lead?: string) => (lead === undefined ? "" : `${lead}*`)) || "*"
  );
}

function describe(written: string, declarations: string): Rule {
  const structural = STRUCTURAL.test(written);
  return {
    selector: withoutPseudo(written).replace(/^(?=[,\s])/, "*"),
    generates: /::(before|after)/.test(written) && /(^|; )content: (?!none|normal|"";)/.test(declarations),
    reaches: structural || /:(focus-within|valid|invalid)/.test(written),
    structural,
  };
}
