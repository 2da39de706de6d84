// For changes of style that give no signal and cannot be worked out: look again around their likely cause.

import { Flag } from "./flags";
import { type Entry, entryOf, mark, Stale } from "./mirror";

const NEIGHBOURS = 100;

/** Marks the nodes nearest to `node`: its ancestors, its descendants, its siblings, then its cousins. */
export function markNeighbours(node: Node): void {
  let budget = NEIGHBOURS;
  let from: Entry | undefined;
  for (let centre = entryOf(node); centre; from = centre, centre = centre.parent) {
    mark(centre, Stale.Facts);
    if (budget <= 0) continue;
    const position = from ? centre.children.indexOf(from) : -1;
    const after = centre.children.slice(position + 1, position + 1 + budget);
    const queue = [...after, ...centre.children.slice(Math.max(0, position - 4), Math.max(0, position))];
    for (const entry of queue) {
      if (!entry.tag) continue;
      if (budget-- <= 0) break;
      mark(entry, Stale.Facts);
      if (!(entry.flags & Flag.Unrendered)) queue.push(...entry.children.slice(0, budget));
    }
  }
}
