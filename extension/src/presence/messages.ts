// What passes between the presence script, the worker and the hooks.

import type { Order, Place } from "../generated/core";

/** The name of the script's one function, in the extension's world. */
export const ENTRY = "tabwrightPresence";
/** The hooks ask with the first event, and get a `Standing` in the second. */
export const STANDING_QUESTION = "tabwright-standing";
export const STANDING_ANSWER = "tabwright-standing-answer";
/** The hooks tell of a request's body that a server has taken. */
export const BODY_SENT = "tabwright-body-sent";

/** The core's orders, and the one that the worker adds for the frames above a draft. */
export type PresenceOrder = Order | { kind: "draftBelow" };

export interface Standing {
  place: Place;
  /** The person has clicked or typed in this document. */
  isTheirs: boolean;
  /** Their text in its fields: `sent` if the form that is being submitted has all of it. */
  draft: "none" | "open" | "sent";
  /** They have typed in one of the tab's frames. */
  hasDraftBelow: boolean;
}
