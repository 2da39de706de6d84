// The panel's end of the bridge: one client on a link of its own.

import type { Chunk } from "ext-core";
import type { ClientMessage, CoreMessage, HostRequest, Policy, Reply } from "../generated/core";
import { PANEL_CLIENT } from "./panel-client";

/** An open port alone does not keep the worker, and the shell's state in it, alive. */
const KEEP_ALIVE_MS = 20_000;

/** The person types these commands, so there is nobody else to approve them. */
const POLICY: Policy = {
  allowedOrigins: [],
  blockedOrigins: [],
  domains: [],
  write: true,
  sensitive: true,
  script: true,
  exposeCookies: false,
  approvals: "off",
  asksIfWindow: false,
  confirm: false,
};

export type HostAnswer = { Ok: unknown } | { Err: { code: string; message: string } };

export type Output = Pick<Reply, "text" | "isError" | "images">;

const LOST: Output = {
  text: "The extension restarted while this ran. It may have taken effect: look before you repeat it.",
  isError: true,
  images: [],
};

export class Connection {
  readonly #session = crypto.randomUUID();
  readonly #waiting = new Map<number, (reply: Output) => void>();
  readonly #serve: (request: HostRequest) => Promise<HostAnswer>;
  #port?: chrome.runtime.Port;
  #lastCall = 0;

  constructor(serve: (request: HostRequest) => Promise<HostAnswer>) {
    this.#serve = serve;
    this.#connect();
    setInterval(() => this.#port?.postMessage({ more: true, text: "" }), KEEP_ALIVE_MS);
  }

  call(tool: string, input: object, signal?: AbortSignal): Promise<Output> {
    const id = ++this.#lastCall;
    return new Promise((resolve) => {
      this.#waiting.set(id, resolve);
      this.#send({ call: { id, tool, arguments: input } });
      signal?.addEventListener("abort", () => this.#send({ cancel: { call: id } }));
    });
  }

  #connect(): void {
    const port = chrome.runtime.connect({ name: "panel" });
    let [frame, wasGreeted] = ["", false];
    port.onMessage.addListener(({ more, text }: Chunk) => {
      wasGreeted = true;
      frame += text;
      if (more) return;
      const message: CoreMessage | undefined = JSON.parse(frame).client?.message;
      frame = "";
      if (message) void this.#receive(message, port);
    });
    port.onDisconnect.addListener(() => {
      this.#port = undefined;
      for (const resolve of this.#waiting.values()) resolve(LOST);
      this.#waiting.clear();
      // A session whose client stays away is ended, and its tabs closed.
      if (wasGreeted) this.#connect();
    });
    this.#port = port;
    this.#send({ join: { ownSession: this.#session, policy: POLICY, isManaged: false } });
  }

  async #receive(message: CoreMessage, port: chrome.runtime.Port): Promise<void> {
    if ("reply" in message) {
      const { reply } = message;
      this.#waiting.get(reply.call)?.(reply.reply);
      this.#waiting.delete(reply.call);
    } else if ("ask" in message) {
      const { ask } = message;
      const result = await this.#serve(ask.request);
      if (this.#port === port) this.#send({ answer: { ask: ask.ask, result } });
    }
  }

  #send(message: ClientMessage): void {
    if (!this.#port) this.#connect();
    this.#post({ client: { client: PANEL_CLIENT, message } });
  }

  #post(frame: object): void {
    // The core's JSON reader refuses half of a surrogate pair.
    const wellFormed = (_: string, value: unknown): unknown =>
      typeof value === "string" ? value.toWellFormed() : value;
    this.#port?.postMessage({ more: false, text: JSON.stringify(frame, wellFormed) } satisfies Chunk);
  }
}
