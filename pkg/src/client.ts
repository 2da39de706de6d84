// Calls tools on a server that starts with the first call, and again if it has died.

import { type Approver, Connection } from "./connection.js";
import { TabwrightError } from "./errors.js";
import type { Command } from "./options.js";
import { type Reply, toReply } from "./reply.js";

/** The server could not read a request much past these, and so could not answer it. */
const MAX_ARGUMENT_BYTES = 8 << 20;
const MAX_DEPTH = 100;

export interface CallContext {
  /** The named session to work in, unless the arguments name one. */
  sessionId?: string;
  /** Cancels the call. Steps that have run stay done. */
  signal?: AbortSignal;
}

export class Client {
  readonly #connect: () => Connection;
  #connection: Connection | undefined;
  #isClosed = false;

  constructor(command: Command, approve?: Approver) {
    this.#connect = () => new Connection(command, approve);
  }

  async call(tool: string, args: unknown, { sessionId, signal }: CallContext = {}): Promise<Reply> {
    if (this.#isClosed) throw new TabwrightError("CLOSED", "This agent is closed. Create another.");
    const fields = toFields(args);
    if (sessionId) fields.sessionId ||= sessionId;
    if (!this.#connection || this.#connection.hasEnded) this.#connection = this.#connect();
    return toReply(tool, await this.#connection.callTool(tool, fields, signal));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#connection?.close();
  }
}

/** OpenAI's models give their arguments as JSON text, which is empty when there are none. */
function toFields(args: unknown): Record<string, unknown> {
  const text = typeof args === "string" ? args.trim() || "{}" : JSON.stringify(args ?? {});
  const refusal = (problem: string): Error =>
    new TabwrightError("INVALID_REQUEST", `The arguments ${problem}`);
  if (Buffer.byteLength(text) > MAX_ARGUMENT_BYTES) throw refusal("are too large. Send at most 4 MiB.");
  let fields: unknown;
  try {
    fields = JSON.parse(text);
  } catch (error) {
    throw refusal(`are not JSON: ${(error as Error).message}`);
  }
  if (typeof fields !== "object" || !fields || Array.isArray(fields)) throw refusal("must be an object.");
  if (isDeeperThan(MAX_DEPTH, fields)) throw refusal(`are nested more than ${MAX_DEPTH} deep.`);
  return fields as Record<string, unknown>;
}

function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== "object" || !value) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(depth - 1, inner));
}
