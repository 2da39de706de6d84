// What passes between the hooks, the probe and the core.

import type { HookCommand, HookReport } from "../generated/core";

export const COMMAND_EVENT = "tabwright-command";
export const ANSWER_EVENT = "tabwright-answer";
/** Sent to each element that listens for clicks. */
export const CLICKABLE_EVENT = "tabwright-clickable";
/** The hooks cancel it if they know every such element. See `objects.rs`. */
export const KNOWS_CLICKS_EVENT = "tabwright-knows-clicks";
/** The most elements that one `showClickable` deals with. */
export const MAX_SHOWN = 500;
export const BINDING = "tabwrightReport";

/** The core's commands, and the probe's own. */
export type Command =
  | HookCommand
  | { kind: "ping" | "begin" | "timers" | "timersSoFar" | "reactions" | "hasInternals" | "showClickable" };

/** The answers to `mayLeave`, the gravest lowest. A frame without hooks answers 0. */
export const LEAVING = { free: 1, unsaved: -1, persons: -2 };

export interface Agent {
  /** Whether a step ran a moment ago. */
  isActing(): boolean;
  /** That, or the person is not looking. At other times the page behaves as it does without tabwright. */
  isUnattended(): boolean;
  report(report: HookReport): void;
}
