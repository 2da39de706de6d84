// Options, as the command line that they stand for.

import { TabwrightError } from "./errors.js";
import { findProgram } from "./program.js";

/** Each is the flag of `tabwright mcp` with the same name. */
interface Flags {
  /** Use only this browser profile, by its id or label. */
  profile?: string;
  /** Work in this named session, which outlives the process. */
  session?: string;
  /** When to use a browser that tabwright starts. Default: when the person's is not connected. */
  launch?: "auto" | "always" | "never";
  headless?: boolean;
  browserPath?: string;
  browserArgs?: readonly string[];
  allowedOrigins?: readonly string[];
  blockedOrigins?: readonly string[];
  readOnly?: boolean;
  noScript?: boolean;
  /** Who decides: the caller by a token, a person (the default if the browser has a window), or nobody. */
  approvals?: "token" | "ask" | "off";
}

export interface Options extends Flags {
  /** The native program. Default: TABWRIGHT_BIN, or else the one that came with this package. */
  binary?: string;
  /** Further arguments of `tabwright mcp`. */
  args?: readonly string[];
  /** Added to this process's environment. */
  env?: Readonly<Record<string, string | undefined>>;
}

export interface Command {
  command: string;
  args: string[];
  env: Record<string, string>;
}

const FLAGS: Record<keyof Flags, string> = {
  profile: "--profile",
  session: "--session",
  launch: "--launch",
  headless: "--headless",
  browserPath: "--browser-path",
  browserArgs: "--browser-arg",
  allowedOrigins: "--allowed-origin",
  blockedOrigins: "--blocked-origin",
  readOnly: "--read-only",
  noScript: "--no-script",
  approvals: "--approvals",
};

/** What starts the MCP server on stdio, in the form that MCP clients take. */
export function mcpCommand({ binary, args, env, ...flags }: Options = {}): Command {
  const variables = Object.entries({ ...process.env, ...env });
  return {
    command: binary ?? findProgram(),
    args: ["mcp", ...Object.entries(flags).flatMap(toArguments), ...[args ?? []].flat()],
    env: Object.fromEntries(variables.filter((entry): entry is [string, string] => entry[1] !== undefined)),
  };
}

/** Options also come from untyped code and from OpenCode's settings, where a slip must not drop a guard. */
function toArguments([name, value]: [string, unknown]): string[] {
  if (!Object.hasOwn(FLAGS, name)) {
    const known = [...Object.keys(FLAGS), "binary", "args", "env"].join(", ");
    throw new TabwrightError("INVALID_OPTION", `There is no option ${name}. Use one of: ${known}.`);
  }
  const flag = FLAGS[name as keyof Flags];
  if (value === undefined || value === null || value === false) return [];
  if (value === true) return [flag];
  const values = [value].flat();
  if (name === "allowedOrigins" && values.length === 0) {
    throw new TabwrightError("INVALID_OPTION", "allowedOrigins names nothing. Fill it, or leave it out.");
  }
  return values.map((item) => `${flag}=${item}`);
}
