// Works out from the page's style sheets which elements a change may have restyled, so that a capture
// need not read the style of all the others.

import { Flag } from "./flags";
import { attributeOf, parentElement, type Root } from "./flat-tree";
import { type Entry, entryOf, mark, Stale } from "./mirror";
import { markNeighbours } from "./neighbours";
import { due, pause } from "./pause";
import { type Rule, readSheet, ruleCount, type Sheet } from "./rules";
import { markSwitched } from "./switches";

/** With more new or lost rules than this it is quicker to read everything again. */
const MAX_TRACED_RULES = 200;
/** With more places changed than this, their common scope is searched instead of each. */
const MAX_TRACED_PLACES = 20;
const MAX_TRACED_ROOTS = 1000;
const WORD = /(?:[\w-]|\\[0-9a-f]{1,6} ?|\\.|[^\0-\x7f])+/gi;

interface Styles {
  sheets: Set<Loaded>;
  rules: Rule[];
  /** The elements that each reaching rule matched when last asked. */
  matches: Map<Rule, Set<Element>>;
  /** The rules that generate text, by their keys. */
  generating: Map<string, Rule[]>;
}

interface Loaded extends Sheet {
  count: number;
  last: CSSRule | undefined;
}

const styles = new WeakMap<Root, Styles>();
const loaded = new WeakMap<CSSStyleSheet, Loaded>();
/** Every class, id and attribute name in the rules that matter. */
const words = new Set<string>();
const queries = new Map<string, { list: MediaQueryList; matched: boolean }>();
/** Some rules cannot be inspected, so any change may restyle anything. */
let opaque = false;
const sizeWhenSwept = new WeakMap<Set<Element>, number>();
const changedRoots = new Set<Root>();
const causes = new Map<string, Set<Node>>();

function rootOf(node: Node): Root | undefined {
  const root = Node.prototype.getRootNode.call(node);
  return root instanceof ShadowRoot || root instanceof Document ? root : undefined;
}

export function stylesMention(word: string): boolean {
  return (opaque && word !== "style") || words.has(CSS.escape(word));
}

export function noteSheetChange(node: Node): void {
  const root = rootOf(node);
  if (root) changedRoots.add(root);
}

/** `word` is a class, id or attribute; a pseudo-class, or `:` for any; or empty for a list of children. */
export function noteStyleCause(word: string, node: Node): void {
  const nodes = causes.get(word) ?? new Set();
  // A page that is never captured again must not pile them up.
  const place = nodes.size <= MAX_TRACED_PLACES ? node : rootOf(node);
  if (place) causes.set(word, nodes.add(nodes.size < MAX_TRACED_ROOTS ? place : document));
}

function select(scope: ParentNode, rule: Rule): Iterable<Element> {
  try {
    const { querySelectorAll } = scope instanceof Element ? Element.prototype : scope;
    return querySelectorAll.call(scope, rule.text);
  } catch {
    // A sheet accepts some selectors that a query does not, such as those with a namespace.
    opaque = true;
    return [];
  }
}

function matches(element: Element, selector: string): boolean {
  try {
    return Element.prototype.matches.call(element, selector);
  } catch {
    opaque = true;
    return true;
  }
}

async function load(source: CSSStyleSheet): Promise<Loaded> {
  const count = ruleCount(source);
  const last = count > 0 ? source.cssRules[count - 1] : undefined;
  const known = loaded.get(source);
  if (known?.count === count && known.last === last && !(last instanceof CSSImportRule)) return known;
  const sheet = { ...(await readSheet(source)), count, last };
  const old = new Set(known?.rules);
  for (const rule of sheet.rules.filter((rule) => !old.has(rule))) {
    for (const word of rule.text.match(WORD) ?? []) words.add(word);
  }
  for (const query of sheet.media.filter((query) => !queries.has(query))) {
    const list = matchMedia(query);
    queries.set(query, { list, matched: list.matches });
  }
  opaque ||= sheet.opaque;
  loaded.set(source, sheet);
  return sheet;
}

/** Takes in a root's sheets, and marks the elements that new or lost rules match. */
export async function syncSheets(root: Root): Promise<void> {
  const before = styles.get(root);
  const sheets = new Set<Loaded>();
  for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) sheets.add(await load(sheet));
  const was = before?.sheets ?? new Set<Loaded>();
  const changed = [...was.symmetricDifference(sheets)];
  if (before && changed.length === 0) return;
  const rulesOf = (all: Set<Loaded>): Set<Rule> => new Set([...all].flatMap((sheet) => sheet.rules));
  const rules = rulesOf(sheets);
  const matched = new Map<Rule, Set<Element>>();
  for (const rule of [...rules].filter((rule) => rule.reaches)) {
    matched.set(rule, before?.matches.get(rule) ?? new Set(select(root, rule)));
    if (due(32)) await pause();
  }
  const generators = [...rules].filter((rule) => rule.generates);
  styles.set(root, {
    sheets,
    rules: [...rules],
    matches: matched,
    generating: Map.groupBy(generators, (rule) => rule.key),
  });
  if (!before) return;
  const traced = rulesOf(was).symmetricDifference(rules);
  if (root !== document || traced.size > MAX_TRACED_RULES || changed.some((sheet) => sheet.opaque)) {
    mark(entryOf(root instanceof ShadowRoot ? root.host : root), Stale.Subtree);
    return;
  }
  for (const rule of traced) {
    for (const element of select(root, rule)) mark(entryOf(element), Stale.Subtree);
    if (due(32)) await pause();
  }
}

/** Marks what the changes noted since the last call may have restyled. */
export async function markRestyled(): Promise<void> {
  const roots = new Set([document, ...changedRoots]);
  changedRoots.clear();
  const before = styles.get(document);
  for (const root of roots) await syncSheets(root);
  markSwitched(opaque || styles.get(document) !== before ? undefined : before?.rules);
  for (const query of queries.values()) {
    if (query.list.matches !== query.matched) mark(entryOf(document), Stale.Subtree);
    query.matched = query.list.matches;
  }
  const noted = [...causes];
  causes.clear();
  const scopes = new Map<Root, Map<Rule, Set<ParentNode>>>();
  for (const [word, nodes] of noted) {
    for (const node of nodes) {
      if (opaque || rootOf(node) !== document) markNeighbours(node);
      addScopes(scopes, word, node);
    }
  }
  for (const [root, rules] of scopes) {
    for (const [rule, places] of rules) {
      const isWide = places.has(root) || places.size > MAX_TRACED_PLACES;
      for (const place of isWide ? [root] : places) rematch(root, rule, place);
      if (due(32)) await pause();
    }
  }
}

/** Adds, for each rule that the change can switch, the part of the page in which it can. */
function addScopes(scopes: Map<Root, Map<Rule, Set<ParentNode>>>, word: string, node: Node): void {
  const root = rootOf(node);
  if (!root) return;
  const rules = scopes.get(root) ?? new Map<Rule, Set<ParentNode>>();
  scopes.set(root, rules);
  const escaped = word.startsWith(":") ? word : CSS.escape(word);
  for (const rule of styles.get(root)?.matches.keys() ?? []) {
    if (!rule.text.includes(escaped)) continue;
    const scope = node instanceof Element ? scopeOf(rule, node) : null;
    rules.set(rule, (rules.get(rule) ?? new Set<ParentNode>()).add(scope ?? root));
  }
}

function scopeOf(rule: Rule, changed: Element): ParentNode | null {
  if (rule.anchor === "*") return null;
  let top = changed;
  for (let at: Element | null = changed; at && rule.anchor; at = parentElement(at)) {
    if (matches(at, rule.anchor)) top = at;
  }
  return rule.sideways ? parentElement(top) : top;
}

function rematch(root: Root, rule: Rule, place: ParentNode): void {
  const matched = styles.get(root)?.matches.get(rule);
  if (!matched) return;
  const now = new Set(select(place, rule));
  if (place instanceof Element && matches(place, rule.text)) now.add(place);
  for (const element of formerMatches(matched, place)) {
    if (now.has(element)) continue;
    matched.delete(element);
    mark(entryOf(element), Stale.Subtree);
  }
  for (const element of now) {
    if (matched.has(element)) continue;
    matched.add(element);
    mark(entryOf(element), Stale.Subtree);
  }
}

/** Those in `place`, found from the smaller side. Now and then also those that have left the page. */
function formerMatches(matched: Set<Element>, place: ParentNode): Element[] {
  const isBloated = matched.size > 2 * (sizeWhenSwept.get(matched) ?? 0);
  if (place instanceof Element && !isBloated) {
    const inside = Element.prototype.getElementsByTagName.call(place, "*");
    if (!inside.item(matched.size)) return [place, ...inside].filter((element) => matched.has(element));
  }
  sizeWhenSwept.set(matched, matched.size);
  return [...matched].filter(
    (element) => !element.isConnected || Node.prototype.contains.call(place, element),
  );
}

/** Asking for the style of `::before` and `::after` is the dearest part of a capture, so most are spared. */
export function mayGenerateText({ node, tag, shadow, parent, flags }: Entry, classes: string): boolean {
  const element = node as Element;
  const inShadow = flags & Flag.InShadow;
  if (opaque || shadow || parent?.tag === "slot" || (inShadow && attributeOf(element, "part"))) return true;
  const generating = styles.get((inShadow && rootOf(element)) || document)?.generating;
  if (!generating?.size) return false;
  const applies = (key: string): boolean =>
    generating.get(key)?.some((rule) => matches(element, rule.text)) ?? false;
  return applies(tag) || applies("") || (classes.match(/\S+/g) ?? []).some((name) => applies(`.${name}`));
}
