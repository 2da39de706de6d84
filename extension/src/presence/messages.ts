// What passes between the presence script, the worker and the hooks.

/** The name of the script's one function, in the extension's world. */
export const ENTRY = "tabwrightPresence";
/** The hooks ask with the first event, and get a `Standing` in the second. */
export const STANDING_QUESTION = "tabwright-standing";
export const STANDING_ANSWER = "tabwright-standing-answer";
/** The hooks tell of a request's body that a server has taken. */
export const BODY_SENT = "tabwright-body-sent";

/** `active` is the front tab of a window that lacks the focus. No session holds a `free` tab. */
export type Place = "behind" | "active" | "watched" | "free";

export type Order =
  | { kind: "place"; place: Place }
  | { kind: "claimed" | "mayLeave" | "allowLeave" | "lowerShield" | "draftBelow" }
  | { kind: "isInDraft" | "giveUpDraft" }
  | { kind: "raiseShield"; wasBusy: boolean }
  | { kind: "admit"; inputs: string[] };

/** A trusted event, which the core puts down to the agent or to the person. It never says which key. */
export interface Input {
  kind: "press" | "key" | "edit";
  /** `none` is a modifier or a shortcut, such as the one that switches tabs. */
  effect: "none" | "touches" | "types";
  /** Milliseconds since the epoch. */
  at: number;
}

export interface Standing {
  place: Place;
  /** The person has clicked or typed in this document. */
  isTheirs: boolean;
  /** Their text in its fields: `sent` if the form that is being submitted has all of it. */
  draft: "none" | "open" | "sent";
  /** They have typed in one of the tab's frames. */
  hasDraftBelow: boolean;
}
