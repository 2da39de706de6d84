// As much of an MCP client as our own server needs. The official one is twenty times the plugin's size.

import { createInterface } from "node:readline";
import { TabwrightError } from "./errors.js";
import type { Command } from "./options.js";
import { ServerProcess } from "./process.js";

export type Approver = (question: string) => boolean | Promise<boolean>;

export interface ToolResult {
  content: ({ type: "text"; text: string } | { type: "image"; data: string; mimeType: string })[];
  isError?: boolean;
}

interface Message {
  id?: number | string;
  method?: string;
  params?: { message?: string };
  result?: unknown;
  error?: { message: string };
}

interface Waiter {
  resolve(result: unknown): void;
  reject(error: unknown): void;
  mayWrite: boolean;
}

export class Connection {
  hasEnded = false;
  readonly #server: ServerProcess;
  readonly #approve: Approver | undefined;
  readonly #waiting = new Map<Message["id"], Waiter>();
  readonly #ready: Promise<void>;
  #lastId = 0;

  constructor(command: Command, approve?: Approver) {
    this.#approve = approve;
    this.#server = new ServerProcess(command);
    createInterface(this.#server.child.stdout).on("line", (line) => this.#receive(line));
    void this.#server.ended.then((cause) => this.#fail(cause));
    this.#ready = this.#request("initialize", {
      protocolVersion: "2025-11-25",
      capabilities: approve ? { elicitation: { form: {} } } : {},
      clientInfo: { name: "tabwright-sdk", version: "1" },
    }).then(() => this.#send({ method: "notifications/initialized" }));
  }

  async callTool(name: string, args: unknown, signal?: AbortSignal): Promise<ToolResult> {
    await this.#ready;
    return (await this.#request("tools/call", { name, arguments: args }, signal)) as ToolResult;
  }

  /** The server ends its own session when its stdin closes. */
  async close(): Promise<void> {
    for (const id of this.#waiting.keys()) this.#cancel(id);
    this.#fail(new TabwrightError("CLOSED", "The agent was closed during this call."));
    this.#server.child.stdin.end();
    await this.#server.awaitEnd();
  }

  async #request(method: string, params: object, signal?: AbortSignal): Promise<unknown> {
    signal?.throwIfAborted();
    if (this.hasEnded) throw await this.#server.ended;
    const id = ++this.#lastId;
    const abort = (): void => {
      this.#cancel(id);
      this.#waiting.get(id)?.reject(signal?.reason);
    };
    signal?.addEventListener("abort", abort);
    this.#server.hold(true);
    try {
      return await new Promise((resolve, reject) => {
        this.#waiting.set(id, { resolve, reject, mayWrite: method === "tools/call" });
        this.#send({ id, method, params });
      });
    } finally {
      signal?.removeEventListener("abort", abort);
      this.#waiting.delete(id);
      // A script that forgets to close still exits, and that closes the server's stdin.
      this.#server.hold(this.#waiting.size > 0);
    }
  }

  #cancel(requestId: Message["id"]): void {
    this.#send({ method: "notifications/cancelled", params: { requestId } });
  }

  #fail({ code, message }: TabwrightError): void {
    this.hasEnded = true;
    for (const { reject, mayWrite } of this.#waiting.values()) {
      reject(new TabwrightError(code, message, mayWrite));
    }
  }

  #send(message: object): void {
    this.#server.child.stdin.write(`${wellFormed(JSON.stringify({ jsonrpc: "2.0", ...message }))}\n`);
  }

  #receive(line: string): void {
    let message: Message;
    try {
      message = JSON.parse(line);
    } catch {
      this.#fail(new TabwrightError("SERVER_ENDED", `This is no MCP server. It said: ${line.slice(0, 200)}`));
      this.#server.child.kill();
      return;
    }
    const { id, method, params, result, error } = message;
    if (method === "elicitation/create") void this.#answer(id, params?.message ?? "");
    else if (method) return;
    else if (error) this.#waiting.get(id)?.reject(new TabwrightError("INVALID_REQUEST", error.message));
    else this.#waiting.get(id)?.resolve(result);
  }

  async #answer(id: Message["id"], question: string): Promise<void> {
    let approve = false;
    try {
      approve = (await this.#approve?.(question)) === true;
    } catch (error) {
      process.emitWarning(`approve threw, so the step is refused: ${error}`);
    }
    this.#send({ id, result: { action: "accept", content: { approve } } });
  }
}

/** The server refuses half a surrogate pair, which slicing a string leaves so easily. */
function wellFormed(json: string): string {
  // JSON.stringify escapes only the surrogates that stand alone.
  return json.replace(/\\\\|\\ud[89a-f][\da-f]{2}/g, (match) => (match === "\\\\" ? match : "\ufffd"));
}
