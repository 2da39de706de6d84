// Plays the extension against the real relay, to produce frames that a sound extension never sends.

import { EventEmitter, once } from "node:events";
import { endianness } from "node:os";
import { BINARY, until } from "../support/index.mjs";

export function frame(text) {
  const body = Buffer.from(text);
  const length = Buffer.alloc(4);
  length[`writeUInt32${endianness()}`](body.length);
  return Buffer.concat([length, body]);
}

export function onFrames(stream, receive) {
  let held = Buffer.alloc(0);
  stream.on("data", (data) => {
    held = Buffer.concat([held, data]);
    while (held.length >= 4) {
      const end = 4 + held[`readUInt32${endianness()}`]();
      if (held.length < end) return;
      receive(JSON.parse(held.subarray(4, end)), end - 4);
      held = held.subarray(end);
    }
  });
}

/** Emits each client's `join`, `call`, `cancel` and `answer`, and `gone`, with the client's number second. */
export class StandIn extends EventEmitter {
  largestMessage = 0;
  joins = [];
  #lastAsk = 0;

  static async start(sandbox, profile = {}) {
    const standIn = new StandIn(sandbox.spawn(BINARY, ["chrome-extension://stand-in/"]));
    const hello = { protocol: 1, extensionVersion: "0", profileId: "standIn00001", browserName: "Stand-in" };
    standIn.send({ hello: { ...hello, ...profile } });
    await once(standIn, "welcome");
    return standIn;
  }

  constructor(relay) {
    super();
    this.relay = relay;
    this.on("join", (caller) => this.joins.push(caller));
    let text = "";
    onFrames(relay.stdout, (chunk, size) => {
      this.largestMessage = Math.max(this.largestMessage, size);
      text += chunk.text;
      if (chunk.more) return;
      const { welcome, client, clientGone } = JSON.parse(text);
      text = "";
      if (welcome) this.emit("welcome", welcome);
      if (clientGone) this.emit("gone", undefined, clientGone.client);
      if (client) this.emit(...Object.entries(client.message)[0], client.client);
    });
  }

  send(message) {
    this.relay.stdin.write(frame(JSON.stringify({ more: false, text: JSON.stringify(message) })));
  }

  tell(client, message) {
    this.send({ client: { client, message } });
  }

  reply(client, call, envelope, more) {
    const reply = {
      text: JSON.stringify(envelope),
      isError: false,
      images: [],
      pendingArtifacts: [],
      ...more,
    };
    this.tell(client, { reply: { call: call.id, reply } });
  }

  /** Answers every call with what `respond(call, client)` returns. */
  serve(respond) {
    this.on("call", async (call, client) => {
      const session = call.arguments.sessionId ?? call.defaultSession ?? "own";
      this.reply(client, call, await respond(call, client), { session });
    });
    return this;
  }

  /** Resolves with the host's `{Ok}` or `{Err}`. */
  async ask(client, request, call) {
    const ask = ++this.#lastAsk;
    let result;
    const listen = (answer) => {
      if (answer.ask === ask) result = answer.result;
    };
    this.on("answer", listen).tell(client, { ask: { ask, call: call?.id, request } });
    await until(() => result, "the host's answer");
    this.off("answer", listen);
    return result;
  }
}
