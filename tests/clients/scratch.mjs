// The real clients, in a sandbox's home, with no way off this machine.

import { once } from "node:events";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { REPOSITORY } from "../support/index.mjs";

const PROGRAMS = join(REPOSITORY, "tests/clients/node_modules/.bin");

const QUIET = {
  DO_NOT_TRACK: "1",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  // OpenCode installs a package beside its configuration when it starts.
  npm_config_offline: "true",
};

const QUIET_CODEX = [
  "check_for_update_on_startup=false",
  "analytics.enabled=false",
  "feedback.enabled=false",
  "features.plugins=false",
].flatMap((setting) => ["-c", setting]);

/** Serves on a free loopback port until the sandbox closes, and returns the origin. */
export async function serveOnLoopback(sandbox, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  sandbox.defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** `name` is a program of this folder's packages, or a path. `spawn` gives the child; `run` waits for its end. */
export async function realClient(sandbox, name) {
  const deadEnd = createServer((_, response) => response.writeHead(403).end());
  deadEnd.on("connect", (_, socket) => socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n"));
  const proxy = await serveOnLoopback(sandbox, deadEnd);
  const confined = { ...QUIET, HTTP_PROXY: proxy, HTTPS_PROXY: proxy, NO_PROXY: "127.0.0.1,localhost" };
  const spawn = (args, { env, ...options } = {}) =>
    sandbox.spawn(resolve(PROGRAMS, name), [...(name === "codex" ? QUIET_CODEX : []), ...args], {
      env: { ...confined, ...env },
      ...options,
    });
  const run = async (args, options) => {
    const child = spawn(args, { stdio: ["ignore", "pipe", "pipe"], ...options });
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      child.ended,
    ]);
    return { status, stdout, stderr };
  };
  return { spawn, run };
}
