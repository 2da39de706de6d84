// The name of the icon that an element draws, for a control that has no name of its own.

import type { Meaning } from "./classes";
import { attributeOf } from "./flat-tree";

const GLYPH = /\p{Co}/u;
/** A picture that only gives a sprite its box. */
const BLANK = /^(dot|blank|spacer|pixel|clear|cleardot|transparent|1x1|s)$/;

/** `generated` is the text of its `::before` and `::after`. */
export function iconOf(
  element: Element,
  tag: string,
  meaning: Meaning | undefined,
  generated: string,
): string | undefined {
  const read = (name: string): string => attributeOf(element, name);
  if (tag === "use") return (read("href") || read("xlink:href")).match(/#(?:icons?[-_])?(.+)/)?.[1];
  if (tag === "img") {
    const file = read("src").match(/^(?!data:).*?([\w-]+)\.(?:svg|png|gif)(?:$|\?)/)?.[1];
    return !file || BLANK.test(file) ? meaning?.icon : file;
  }
  if (tag === "svg" || tag.endsWith("-icon")) {
    const stated = ["data-icon", "data-lucide", "name", "icon", "fonticon", "svgicon"]
      .map(read)
      .find(Boolean);
    return stated ?? read("data-testid").match(/^(\w+)Icon$/)?.[1] ?? meaning?.icon;
  }
  return meaning?.icon ?? (GLYPH.test(generated) ? read("class").trim().split(/\s+/).at(-1) : undefined);
}
