// A class set on `body` as a dialog opens must not cost a reading of the whole page. So for an element
// whose class, id or attribute changed, only what the rules with that word can style is read again.

import { Flag } from "./flags";
import { type Entry, entryOf, isLive, mark, Stale } from "./mirror";
import type { Rule } from "./rules";

/** Beyond this many, each element is simply read again with all below it. */
const MAX_SWITCHES = 50;

let switches: [word: string, entry: Entry][] = [];

export function noteSwitch(word: string, entry: Entry): void {
  // The rules of a shadow root are not traced, and they also style its host and what is slotted.
  const nearShadow = entry.shadow || entry.flags & Flag.InShadow;
  if (nearShadow || switches.length >= MAX_SWITCHES) mark(entry, Stale.Subtree);
  else switches.push([word, entry]);
}

/** `rules` are the document's; none if they cannot all be read, or were others when the changes came. */
export function markSwitched(rules: readonly Rule[] | undefined): void {
  for (const [word, entry] of switches.filter(([, entry]) => isLive(entry))) {
    const escaped = CSS.escape(word);
    const affected = rules?.filter((rule) => rule.text.includes(escaped));
    const keys = new Set(affected?.filter((rule) => !rule.isCompound).map((rule) => rule.key));
    if (!affected || keys.has("") || affected.some((rule) => rule.passesDown)) {
      mark(entry, Stale.Subtree);
    } else if (keys.size > 0) {
      const below = Element.prototype.querySelectorAll.call(entry.node, [...keys].join());
      for (const element of below) mark(entryOf(element), Stale.Facts);
    }
  }
  switches = [];
}
