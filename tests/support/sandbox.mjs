// A home folder of a test's own, and everything that was started in it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const BINARY = resolve(process.env.TABWRIGHT_BIN ?? join(REPOSITORY, "target/debug/tabwright"));

export class Sandbox {
  #cleanups = [];
  /** What `tabwright` is here. A test of a package sets it. */
  binary = BINARY;

  /** With a test's context, it closes when that test ends. */
  static async create(test, prefix = "tw-") {
    const sandbox = new Sandbox();
    sandbox.home = await mkdtemp(join(tmpdir(), prefix));
    sandbox.folder = join(sandbox.home, ".tabwright");
    sandbox.env = { PATH: process.env.PATH, HOME: sandbox.home, RUST_BACKTRACE: "1" };
    // Where a client would start the server, and so where uploads may come from.
    sandbox.project = join(sandbox.home, "project");
    // A test that wants a download names a hub of its own.
    sandbox.env.AGENT_BROWSER_DISABLE_SEMANTIC_MODEL = "1";
    test?.after(() => sandbox.close());
    return sandbox;
  }

  defer(cleanup) {
    this.#cleanups.push(cleanup);
  }

  async write(name, content) {
    const path = join(this.home, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
    return path;
  }

  spawn(program, args, { env, ...options } = {}) {
    const child = spawn(program, args, { cwd: this.home, env: { ...this.env, ...env }, ...options });
    child.ended = once(child, "exit").catch((error) => [error.message]);
    child.stdin?.on("error", () => {});
    this.defer(async () => {
      child.kill();
      const stubborn = setTimeout(() => child.kill("SIGKILL"), 5000);
      await child.ended;
      clearTimeout(stubborn);
    });
    return child;
  }

  /** Runs `tabwright ...args` to its end. */
  async run(args, { input = "", ...options } = {}) {
    const child = this.spawn(this.binary, args, options);
    child.stdin.end(input);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      child.ended,
    ]);
    return { status, stdout, stderr };
  }

  async auditLog() {
    const log = await readFile(join(this.folder, "audit.log"), "utf8").catch(() => "");
    return log.split("\n").slice(0, -1).map(JSON.parse);
  }

  /** One for each connected profile. */
  async sockets() {
    const names = await readdir(join(this.folder, "run")).catch(() => []);
    return names.filter((name) => name.endsWith(".sock")).map((name) => join(this.folder, "run", name));
  }

  /** The live processes that inherited this home, detached ones too. Linux only. */
  async processes() {
    const found = [];
    for (const pid of (await readdir("/proc")).filter((name) => /^\d+$/.test(name))) {
      const read = async (name) =>
        (await readFile(`/proc/${pid}/${name}`, "utf8").catch(() => "")).split("\0");
      const command = await read("cmdline");
      // Chromium overwrites its environment with its title.
      const isOurs =
        (await read("environ")).includes(`HOME=${this.home}`) || command.join(" ").includes(`=${this.home}/`);
      if (isOurs) found.push({ pid: Number(pid), command });
    }
    return found;
  }

  /** The native hosts that browsers have started. */
  async relays() {
    return (await this.processes()).filter(({ command }) => command[1]?.startsWith("chrome-extension://"));
  }

  async close() {
    for (const cleanup of this.#cleanups.splice(0).reverse()) await cleanup();
    if ((await readdir(this.folder).catch(() => [])).includes("managed")) await this.run(["stop"]);
    await rm(this.home, { recursive: true, force: true, maxRetries: 10 });
  }
}
