// What passes between the hooks, the probe and the core.

export const COMMAND_EVENT = "tabwright-command";
export const ANSWER_EVENT = "tabwright-answer";
export const BINDING = "tabwrightReport";

export type Command =
  | { kind: "ping" | "begin" | "timers" | "rest" | "mayLeave" | "allowLeave" | "realPopups" | "hasInternals" }
  | { kind: "message"; handle: number; data: unknown; origin: string }
  | { kind: "debounces" | "goOn" }
  | { kind: "follow"; ms: number }
  | { kind: "earlierRequests"; exist: boolean }
  | { kind: "closed"; handle: number };

/** A `handle` numbers the windows that a frame opened. 0 is the frame's own opener. */
export type Report =
  | { kind: "open"; url: string; handle: number | null }
  | { kind: "message"; handle: number; data: unknown; targetOrigin: string }
  | { kind: "close"; handle: number }
  | { kind: "debounces"; dueMs: number[] }
  | { kind: "timerRuns"; isCaused: boolean }
  | { kind: "reads"; url: string }
  | { kind: "timerRan" | "holdsNavigation" }
  | { kind: "unsaved"; url: string }
  | { kind: "print" | "needsOpener" };

export interface Agent {
  /** Whether a step ran a moment ago. At other times the page behaves as it does without tabwright. */
  isActing(): boolean;
  report(report: Report): void;
}
