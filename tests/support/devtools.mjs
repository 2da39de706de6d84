// The DevTools protocol over a browser's debugging pipe, which the product knows nothing about.

import { EventEmitter } from "node:events";

export class DevTools extends EventEmitter {
  #lastId = 0;
  #waiting = new Map();
  #commands;
  #gone;

  constructor(browser) {
    super();
    this.#commands = browser.stdio[3].on("error", () => {});
    this.#gone = browser.ended.then(() => ({ error: { message: "the browser has exited" } }));
    let held = "";
    const answers = browser.stdio[4].setEncoding("utf8").on("error", () => {});
    answers.on("data", (data) => {
      const pieces = data.split("\0");
      pieces[0] = held + pieces[0];
      held = pieces.pop();
      for (const piece of pieces) this.#receive(JSON.parse(piece));
    });
  }

  #receive(message) {
    if (message.method) return this.emit(message.method, message.params, message.sessionId);
    this.#waiting.get(message.id)?.(message);
    this.#waiting.delete(message.id);
  }

  async send(method, params, sessionId) {
    const id = ++this.#lastId;
    const answer = new Promise((resolve) => this.#waiting.set(id, resolve));
    this.#commands.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const { result, error } = await Promise.race([answer, this.#gone]);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  /** Attaches only for as long as `use(send)` runs, so that the target is otherwise left as it was. */
  async within(targetId, use) {
    const { sessionId } = await this.send("Target.attachToTarget", { targetId, flatten: true });
    try {
      return await use((method, params) => this.send(method, params, sessionId));
    } finally {
      await this.send("Target.detachFromTarget", { sessionId }).catch(() => {});
    }
  }

  /** `code` is an expression, or a function to call with `args`. */
  async evaluate(targetId, code, ...args) {
    const expression = typeof code === "function" ? `(${code})(...${JSON.stringify(args)})` : code;
    const { result, exceptionDetails: thrown } = await this.within(targetId, (send) =>
      send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true }),
    );
    if (thrown) throw new Error(thrown.exception?.description ?? thrown.text);
    return result.value;
  }
}
