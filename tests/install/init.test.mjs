import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdir, readFile, stat } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { connect, connectHttp, Sandbox, startBrowser, until } from "../support/index.mjs";
import { ask, readJson, tree } from "./support.mjs";

async function furnished(t, ...folders) {
  const sandbox = await Sandbox.create(t, "tw é ");
  for (const folder of [".config/chromium", ...folders])
    await mkdir(join(sandbox.home, folder), { recursive: true });
  return sandbox;
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

test("sets up what it finds, names the missing step, and then makes a real round trip", async (t) => {
  const sandbox = await furnished(t, ".codex", ".cursor", ".config/opencode");
  const first = await ask(sandbox, ["init", "--yes"]);
  assert.deepEqual(first.browsers, ["chromium"]);
  assert.deepEqual(
    [...new Set(first.clients.map(({ client }) => client))],
    ["opencode", "codex", "cursor", "skills"],
  );
  assert.deepEqual([first.ready, first.missing.code], [false, "extension-not-loaded"]);
  assert.ok(first.missing.fix.includes(first.extensionDir));

  await startBrowser(sandbox, { name: ".config/chromium" });
  const second = await ask(sandbox, ["init", "--yes"]);
  assert.deepEqual(
    [second.changed, second.ready, second.missing, second.verification.managed],
    [false, true, null, false],
  );
  assert.ok(
    (await sandbox.auditLog()).some(({ operation, outcome }) => operation === "click" && outcome === "ok"),
  );
});

test("writes only what the person agrees to, and nothing if nobody answers", async (t) => {
  const sandbox = await furnished(t, ".cursor", ".config/Code/User");
  const before = await tree(sandbox.home, /^$/);
  const unanswered = await sandbox.run(["init"], { env: { PATH: "" }, input: "y\n" });
  assert.deepEqual([unanswered.status, /--yes/.test(unanswered.stderr)], [2, true]);
  await ask(sandbox, ["init", "--dry-run", "--transport=http"]);
  assert.deepEqual(await tree(sandbox.home, /^$/), before);

  const { clients, manifests } = await ask(sandbox, ["init"], { input: "\r\nNo\nwhat?\nY\n" });
  assert.deepEqual([manifests.length, clients.map(({ client }) => client)], [1, ["vscode"]]);
});

test("over HTTP, clients get a new token that the printed command's server takes", async (t) => {
  const sandbox = await furnished(t, ".cursor", ".config/Claude");
  const init = ["init", "--yes", "--transport=http", `--port=${await freePort()}`];
  const { next, missing } = await ask(sandbox, init);
  assert.equal(missing.code, "server-unreachable");
  const file = join(sandbox.home, ".cursor/mcp.json");
  const { url, headers } = (await readJson(file)).mcpServers.tabwright;
  const token = headers.Authorization.match(/^Bearer ([0-9a-f]{48})$/)[1];
  assert.equal((await stat(file)).mode & 0o077, 0);

  sandbox.spawn("/bin/sh", ["-c", `exec ${next[0].split("running: ")[1]}`], { stdio: "ignore" });
  await until(() => fetch(new URL("/healthz", url)).catch(() => false));
  assert.equal((await (await connectHttp(sandbox, url, { token })).client.listTools()).tools.length, 4);
  await assert.rejects(connectHttp(sandbox, url));
  const again = await ask(sandbox, init);
  assert.deepEqual([again.changed, again.missing.code], [false, "extension-not-loaded"]);
  assert.equal((await ask(sandbox, ["configure"])).changed, false);

  await ask(sandbox, ["configure", ...init.slice(2), "--token=another"]);
  const { checks } = await ask(sandbox, ["doctor"], { status: 1 });
  assert.deepEqual(
    checks.filter(({ name }) => name === "client").map(({ code }) => code),
    ["token-refused", "token-refused"],
  );
  await ask(sandbox, ["configure", "--transport=stdio"]);
  assert.deepEqual(Object.keys((await readJson(file)).mcpServers.tabwright).sort(), [
    "args",
    "command",
    "type",
  ]);
});

test("with the bridge, clients' servers share one port whatever their options, and hand it on", async (t) => {
  const sandbox = await furnished(t, ".cursor");
  const port = await freePort();
  const { next, missing } = await ask(sandbox, ["init", "--yes", `--bridge=${port}`]);
  const token = (await readFile(join(sandbox.folder, "token"), "utf8")).trim();
  assert.ok(next[0].endsWith(`connect ${token} --port ${port}`));
  assert.equal(missing.code, "bridge-silent");

  await ask(sandbox, ["configure", "--", "--no-script"]);
  const [, ...flags] = (await readJson(join(sandbox.home, ".cursor/mcp.json"))).mcpServers.tabwright.args;
  const first = await connect(sandbox, [...flags, "--launch=never"]);
  const second = await connect(sandbox, [...flags, "--launch=never"]);
  await first.close();
  const browser = await startBrowser(sandbox, { native: false });
  const page = `${browser.extensionOrigin}/manifest.json`;
  await browser.openTab(page);
  const dial = (request) => browser.evaluate(page, (it) => chrome.runtime.sendMessage(it), request);
  await until(async () => (await dial({ bridge: "connect", port, token })).connected);
  await until(async () => (await second.session("open")).ok);
  assert.equal((await ask(sandbox, ["init", "--yes", `--bridge=${port}`])).ready, true);
});
