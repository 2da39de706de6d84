export type ErrorCode =
  "INVALID_OPTION" | "INVALID_REQUEST" | "PROGRAM_NOT_FOUND" | "SERVER_ENDED" | "CLOSED";

/** A fault outside the browser. What goes wrong in the browser is a reply with `ok: false`. */
export class TabwrightError extends Error {
  override readonly name = "TabwrightError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** A write may have reached the page. Look before you repeat it. */
    readonly uncertain = false,
  ) {
    super(message);
  }
}
