// Greys out elements for a picture. An animation leaves the markup as it is, so no observer hears of it.

import { elementOf } from "./elements";
import { nextFrame } from "./settle";

/** Without contrast every pixel is the same grey, provided that none is transparent. */
const GREY = { filter: "contrast(0)", backgroundColor: "gray", color: "transparent" };

const covers: Animation[] = [];

export async function cover(locals: number[], ms: number): Promise<void> {
  for (const element of new Set(locals.map(elementOf))) {
    if (element) covers.push(element.animate([GREY, GREY], ms));
  }
  // A frame in another process must have drawn them.
  if (window !== top) await nextFrame().then(nextFrame);
}

export function uncover(): void {
  for (const animation of covers.splice(0)) animation.cancel();
}
