// What passes between the hooks, the probe and the core.

export const COMMAND_EVENT = "tabwright-command";
export const ANSWER_EVENT = "tabwright-answer";
export const BINDING = "tabwrightReport";

export type Command =
  | { kind: "ping" | "begin" | "timers" | "rest" | "mayLeave" | "allowLeave" | "realPopups" | "hasInternals" }
  | { kind: "resumeLeaving" | "startDownload" | "dropDownload" }
  | ({ kind: "lendClipboard" } & Copied)
  | { kind: "message"; handle: number; data: unknown; origin: string }
  | { kind: "debounces" | "goOn" }
  | { kind: "follow"; ms: number }
  | { kind: "earlierRequests"; exist: boolean }
  | { kind: "closed"; handle: number }
  | { kind: "timersSoFar" | "reactions" };

/** A `handle` numbers the windows that a frame opened. 0 is the frame's own opener. */
export type Report =
  | { kind: "open"; url: string; handle: number | null }
  | { kind: "message"; handle: number; data: unknown; targetOrigin: string }
  | { kind: "close"; handle: number }
  | { kind: "debounces"; dueMs: number[] }
  | { kind: "timerRuns"; isCaused: boolean }
  | { kind: "reads"; url: string }
  | { kind: "timerRan" | "holdsNavigation" }
  | { kind: "unsaved"; isPersons: boolean }
  | { kind: "program"; url: string }
  | { kind: "prompt"; prompt: Prompt; isRefused: boolean }
  | ({ kind: "copied" } & Copied)
  | { kind: "print" | "needsOpener" | "download" };

/** The answers to `mayLeave`, the gravest lowest. A frame without hooks answers 0. */
export const LEAVING = { free: 1, unsaved: -1, persons: -2 };

export interface Copied {
  text: string;
  html: string;
}

/** See `Prompt` in `ext-core/src/engine/prompts.rs`. */
export type Prompt =
  | "location"
  | "notifications"
  | "camera"
  | "microphone"
  | "clipboard"
  | "device"
  | "screen"
  | "payment"
  | "share"
  | "files"
  | "window"
  | "passkey"
  | "other";

export interface Agent {
  /** Whether a step ran a moment ago. */
  isActing(): boolean;
  /** That, or the person is not looking. At other times the page behaves as it does without tabwright. */
  isUnattended(): boolean;
  report(report: Report): void;
}
