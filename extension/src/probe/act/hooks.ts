// The probe's line to the hooks in the page's own world.

import { ANSWER_EVENT, COMMAND_EVENT, type Command } from "../../hooks/messages";

/** Returns the hooks' answer. The page can forge it, so it is only ever a number. */
export function tellHooks(command: Command): number {
  let answer = 0;
  const hear = (event: Event): void => {
    answer = Number((event as CustomEvent).detail) || 0;
  };
  addEventListener(ANSWER_EVENT, hear);
  dispatchEvent(new CustomEvent(COMMAND_EVENT, { detail: JSON.stringify(command) }));
  removeEventListener(ANSWER_EVENT, hear);
  return answer;
}
