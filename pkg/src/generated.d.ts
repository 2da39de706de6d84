// Stands in, for the linter, for the module that release/generate.ts writes from the program's schemas.

import type { Dialects } from "./dialects.js";

export declare const TOOLS: Dialects;

export interface ToolArguments {
  browser_run: object;
  browser_observe: object;
  browser_session: object;
  browser_finalize: object;
}
