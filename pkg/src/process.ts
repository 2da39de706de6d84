// A running server, whatever its transport.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { TabwrightError } from "./errors.js";
import type { Command } from "./options.js";
import { cannotRun } from "./program.js";

const KEPT_LOG_CHARS = 2000;
const PATIENCE_MS = 5000;

interface Handle {
  ref?(): unknown;
  unref?(): unknown;
}

export class ServerProcess {
  readonly child: ChildProcessWithoutNullStreams;
  /** Resolves with the cause. */
  readonly ended: Promise<TabwrightError>;
  /** The end of its stderr. */
  log = "";

  constructor({ command, args, env }: Command) {
    this.child = spawn(command, args, { env, windowsHide: true });
    // A write to a server that has gone is reported through `ended`.
    this.child.stdin.on("error", () => {});
    this.child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.log = (this.log + text).slice(-KEPT_LOG_CHARS);
    });
    this.ended = new Promise((resolve) => {
      this.child.on("error", (error) => resolve(cannotRun(command, error)));
      this.child.on("close", (status, signal) => {
        const message = `tabwright ended (${signal ?? `status ${status}`}). ${this.log}`;
        resolve(new TabwrightError("SERVER_ENDED", message.trim()));
      });
    });
  }

  /** Whether it keeps this process from exiting. */
  hold(holds: boolean): void {
    const { child } = this;
    for (const handle of [child, child.stdin, child.stdout, child.stderr] as Handle[]) {
      handle[holds ? "ref" : "unref"]?.();
    }
  }

  /** Waits for an end that has been asked for, and forces it if it does not come. */
  async awaitEnd(): Promise<void> {
    const force = setTimeout(() => this.child.kill("SIGKILL"), PATIENCE_MS);
    await this.ended;
    clearTimeout(force);
  }
}
