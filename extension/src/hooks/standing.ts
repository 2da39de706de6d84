// Asks the presence script where the tab stands, and whose work is in a document.

import { STANDING_ANSWER, STANDING_QUESTION, type Standing } from "../presence/messages";

const { parse } = JSON;
/** A frame that has no such script has never been in front. */
const UNSEEN: Standing = { place: "behind", isTheirs: false, draft: "none", hasDraftBelow: false };

export function standingOf(frame: Window = window): Standing {
  let standing = UNSEEN;
  const hear = (event: Event): void => {
    standing = parse((event as CustomEvent<string>).detail);
  };
  frame.addEventListener(STANDING_ANSWER, hear);
  frame.dispatchEvent(new Event(STANDING_QUESTION));
  frame.removeEventListener(STANDING_ANSWER, hear);
  return standing;
}
