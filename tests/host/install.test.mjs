import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { connect, Sandbox, startBrowser } from "../support/index.mjs";

test("finds the only browser in a home with spaces and accents, and can be repeated", async (t) => {
  const sandbox = await Sandbox.create(t, "tw é ");
  const brave = join(sandbox.home, ".config/BraveSoftware/Brave-Browser");
  await mkdir(brave, { recursive: true });
  const install = async () =>
    JSON.parse((await sandbox.run(["install", "--json"], { env: { PATH: "" } })).stdout);
  const installed = await install();
  assert.deepEqual(await install(), installed);
  assert.deepEqual(installed.browsers, ["brave"]);
  const manifest = JSON.parse(await readFile(join(brave, "NativeMessagingHosts/com.tabwright.host.json")));
  assert.deepEqual(manifest.allowed_origins, [`chrome-extension://${installed.extensionId}/`]);
  assert.match(String(execFileSync(manifest.path, ["--version"])), /^tabwright \d/);
  assert.ok(existsSync(join(installed.extensionDir, "ext_core_bg.wasm")));
});

test("says so when there is no browser", async (t) => {
  const sandbox = await Sandbox.create(t);
  const { status, stderr } = await sandbox.run(["install"], { env: { PATH: "" } });
  assert.equal(status, 2);
  assert.match(stderr, /--browser/);
});

test("a browser in such a home connects, and stays connected through another install", async (t) => {
  const sandbox = await Sandbox.create(t, "tw é ");
  await startBrowser(sandbox);
  const agent = await connect(sandbox, ["--launch=never"]);
  assert.equal((await agent.session("open")).ok, true);
  assert.equal((await sandbox.run(["install", "--browser=Chromium"])).status, 0);
  assert.equal((await agent.session("open")).ok, true);
});
