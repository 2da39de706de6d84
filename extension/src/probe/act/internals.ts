// Which custom elements the core must ask Chromium about. The first question builds a whole accessibility tree.

import { unresolvedCustomElements } from "../capture";
import { tellHooks } from "./hooks";

const MAX_AT_ONCE = 60;

export function elementsWithInternals(): Element[] | null {
  const unresolved = unresolvedCustomElements();
  const isWorthAsking = unresolved.length > 0 && tellHooks({ kind: "hasInternals" }) >= 0;
  return isWorthAsking ? unresolved.slice(0, MAX_AT_ONCE) : null;
}
