// Works out from the page's style sheets which elements a change may have restyled, so that a capture
// need not read the style of all the others.

import type { Root } from "./flat-tree";
import { entryOf, mark, Stale } from "./mirror";
import { markNeighbours } from "./neighbours";
import { due, pause } from "./pause";
import { type Rule, readSheet, ruleCount, type Sheet } from "./rules";

/** With more new or lost rules than this it is quicker to read everything again. */
const MAX_TRACED_RULES = 200;
/** With more places changed than this, their common scope is searched instead of each. */
const MAX_TRACED_PLACES = 20;
const WORD = /(?:[\w-]|\\[0-9a-f]{1,6} ?|\\.|[^\0-\x7f])+/gi;

interface Styles {
  sheets: Map<CSSStyleSheet, Loaded>;
  /** The elements that each reaching rule matched when last asked. */
  matches: Map<Rule, Set<Element>>;
  /** Elements that some rule gives generated text; found anew for each large read. */
  generating: Rule[];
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
/** Some rule gives generated text to elements of another root. */
let generatesAcrossRoots = false;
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

/** `word` is a class, id or attribute; `:` a state, `:focus` the focus, and the empty word a list of children. */
export function noteStyleCause(word: string, node: Node): void {
  const nodes = causes.get(word) ?? new Set();
  // A page that is never captured again must not pile them up.
  if (nodes.size <= MAX_TRACED_PLACES) causes.set(word, nodes.add(node));
  else nodes.add(document);
}

function select(scope: ParentNode, rule: Rule): Iterable<Element> {
  try {
    return scope.querySelectorAll(rule.selector);
  } catch {
    // A sheet accepts some selectors that a query does not, such as those with a namespace.
    opaque = true;
    return [];
  }
}

function load(source: CSSStyleSheet): Loaded {
  const count = ruleCount(source);
  const last = count > 0 ? source.cssRules[count - 1] : undefined;
  const known = loaded.get(source);
  if (known?.count === count && known.last === last && !(last instanceof CSSImportRule)) return known;
  const sheet = { ...readSheet(source), count, last };
  const old = new Set(known?.rules);
  for (const rule of sheet.rules.filter((rule) => !old.has(rule))) {
    for (const word of rule.selector.match(WORD) ?? []) words.add(word);
    generatesAcrossRoots ||= rule.generates && /:host|::slotted|::part/.test(rule.selector);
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
export function syncSheets(root: Root): void {
  const before = styles.get(root);
  const sheets = new Map(
    [...root.styleSheets, ...root.adoptedStyleSheets].map((sheet) => [sheet, load(sheet)]),
  );
  const [was, now] = [new Set(before?.sheets.values()), new Set(sheets.values())];
  const changed = [...was.symmetricDifference(now)];
  if (before && changed.length === 0) return;
  const rulesOf = (all: Set<Loaded>): Set<Rule> => new Set([...all].flatMap((sheet) => sheet.rules));
  const rules = rulesOf(now);
  const matches = new Map<Rule, Set<Element>>();
  for (const rule of rules) {
    if (rule.reaches) matches.set(rule, before?.matches.get(rule) ?? new Set(select(root, rule)));
  }
  styles.set(root, { sheets, matches, generating: [...rules].filter((rule) => rule.generates) });
  if (!before) return;
  const traced = rulesOf(was).symmetricDifference(rules);
  if (root !== document || traced.size > MAX_TRACED_RULES || changed.some((sheet) => sheet.opaque)) {
    mark(entryOf(root instanceof ShadowRoot ? root.host : root), Stale.Subtree);
    return;
  }
  for (const rule of traced) for (const element of select(root, rule)) mark(entryOf(element), Stale.Subtree);
}

/** Marks what the changes noted since the last call may have restyled. */
export async function markRestyled(): Promise<void> {
  for (const root of [document, ...changedRoots]) syncSheets(root);
  changedRoots.clear();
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
      rematch(root, rule, places.has(root) || places.size > MAX_TRACED_PLACES ? [root] : places);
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
    if (!rule.selector.includes(escaped)) continue;
    const climbs = /:(has|focus-within|valid|invalid)/.test(rule.selector);
    const scope = climbs ? root : (node.parentNode ?? root);
    rules.set(rule, (rules.get(rule) ?? new Set<ParentNode>()).add(scope));
  }
}

function rematch(root: Root, rule: Rule, places: Iterable<ParentNode>): void {
  const matched = styles.get(root)?.matches.get(rule);
  if (!matched) return;
  for (const place of places) {
    const now = new Set(select(place, rule));
    for (const element of matched) {
      if (now.delete(element) || (element.isConnected && (element === place || !place.contains(element))))
        continue;
      matched.delete(element);
      mark(entryOf(element), Stale.Subtree);
    }
    for (const element of now) {
      matched.add(element);
      mark(entryOf(element), Stale.Subtree);
    }
  }
}

export function mayGenerateText(element: Element): boolean {
  if (opaque || generatesAcrossRoots) return true;
  const root = rootOf(element);
  return Boolean(root && styles.get(root)?.generating.length);
}
