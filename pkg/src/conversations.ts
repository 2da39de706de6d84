// The four tools for a host with many conversations, each of which gets the browser session of its own id.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Client } from "./client.js";
import type { McpTool } from "./dialects.js";
import { TabwrightError } from "./errors.js";
import { type Command, mcpCommand, type Options } from "./options.js";
import { cannotRun } from "./program.js";
import type { Reply } from "./reply.js";

const COMMAND_TIMEOUT_MS = 20_000;

export class Conversations {
  readonly #command: Command;
  readonly #client: Client;
  readonly #open = new Set<string>();

  constructor(options: Options) {
    if (options.session) {
      throw new TabwrightError("INVALID_OPTION", "Leave out session: each conversation has its own.");
    }
    this.#command = mcpCommand(options);
    this.#client = new Client(this.#command);
  }

  /** From the program itself, so that the two cannot differ. */
  async tools(): Promise<McpTool[]> {
    return JSON.parse(await this.#run("schema", "--dialect=mcp"));
  }

  async call(id: string, tool: string, args: unknown, signal: AbortSignal): Promise<Reply> {
    this.#open.add(id);
    const reply = await this.#client.call(tool, args, { sessionId: id, signal });
    if (reply.status === "finalized" && reply.sessionId === id) this.#open.delete(id);
    return reply;
  }

  /** Unlike browser_finalize, `stop` starts no browser. If it fails, the session's idle limit ends it. */
  async end(id: string): Promise<void> {
    if (this.#open.delete(id)) await this.#run("stop", `--session=${id}`).catch(() => {});
  }

  async close(): Promise<void> {
    await this.#client.close();
    await Promise.all([...this.#open].map((id) => this.end(id)));
  }

  async #run(...args: string[]): Promise<string> {
    const { command, env } = this.#command;
    const options = { env, timeout: COMMAND_TIMEOUT_MS, windowsHide: true };
    try {
      return (await promisify(execFile)(command, args, options)).stdout;
    } catch (error) {
      throw cannotRun(command, error as Error);
    }
  }
}
