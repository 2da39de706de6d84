import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chmod, mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { connect, Sandbox, startBrowser } from "../support/index.mjs";
import { ask, readJson, tree } from "./support.mjs";

test("finds the only browser in a home with spaces and accents, and can be repeated", async (t) => {
  const sandbox = await Sandbox.create(t, "tw é ");
  const brave = join(sandbox.home, ".config/BraveSoftware/Brave-Browser");
  await mkdir(brave, { recursive: true });
  const install = async () =>
    JSON.parse((await sandbox.run(["install", "--json"], { env: { PATH: "" } })).stdout);
  const installed = await install();
  assert.deepEqual(await install(), { ...installed, changed: false, changedFiles: [] });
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

test("registers five browsers, keeps a store's id through an upgrade, and unregisters", async (t) => {
  const sandbox = await Sandbox.create(t);
  const [store, browsers] = ["b".repeat(32), "--browser=chrome,chromium,edge,brave,vivaldi"];
  assert.equal((await ask(sandbox, ["install", browsers, "--dry-run"])).manifests.length, 5);
  assert.deepEqual(await tree(sandbox.home, /^$/), {});

  await ask(sandbox, ["install", browsers, `--extension-id=${store}`]);
  const { manifests, extensionId } = await ask(sandbox, ["install"]);
  assert.equal(manifests.length, 5);
  const origins = [extensionId, store].map((id) => `chrome-extension://${id}/`);
  for (const manifest of manifests) assert.deepEqual((await readJson(manifest)).allowed_origins, origins);

  await ask(sandbox, ["uninstall", "--browser=edge"]);
  assert.deepEqual(manifests.map(existsSync), [true, true, false, true, true]);
  await ask(sandbox, ["uninstall"]);
  assert.deepEqual(await tree(sandbox.home), {});
});

test("the installed copy finds its own folder without TABWRIGHT_HOME", async (t) => {
  const sandbox = await Sandbox.create(t);
  const env = { TABWRIGHT_HOME: join(sandbox.home, "elsewhere") };
  const { binary } = await ask(sandbox, ["install", "--browser=chromium"], { env });
  const again = JSON.parse(execFileSync(binary, ["install", "--json"], { env: { HOME: sandbox.home } }));
  assert.deepEqual([again.binary, again.changed], [binary, false]);
});

test("says how to get the command, unless it is on the PATH for good", async (t) => {
  const sandbox = await Sandbox.create(t);
  await chmod(await sandbox.write("_npx/node_modules/.bin/tabwright", "#!/bin/sh\n"), 0o755);
  const bin = join(sandbox.folder, "bin");
  const isTold = async (PATH) => {
    const { next } = await ask(sandbox, ["install", "--browser=brave"], { env: { PATH } });
    return next.some((step) => step.includes(`add ${bin} to your PATH`));
  };
  assert.deepEqual(
    [await isTold(join(sandbox.home, "_npx/node_modules/.bin")), await isTold(bin)],
    [true, false],
  );
});

test("version agrees with --version, and bash completes commands and clients", async (t) => {
  const sandbox = await Sandbox.create(t);
  assert.equal(
    `tabwright ${(await ask(sandbox, ["version"])).version}\n`,
    (await sandbox.run(["--version"])).stdout,
  );
  const script = await sandbox.write("complete.bash", (await sandbox.run(["completions", "bash"])).stdout);
  const driver = `. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
    _tabwright tabwright "\${@: -1}" "\${@: -2:1}"; echo "\${COMPREPLY[@]}"`;
  const complete = (line) => String(execFileSync("bash", ["-c", driver, script, ...line.split(" ")])).trim();
  assert.equal(complete("tabwright unin"), "uninstall");
  assert.equal(complete("tabwright install --client cl"), "claude-desktop claude-code");
  for (const shell of ["zsh", "fish", "PowerShell"])
    assert.match((await sandbox.run(["completions", shell])).stdout, /dry-run/);
});

test("a browser whose folder cannot be written stops no other", async (t) => {
  const sandbox = await Sandbox.create(t);
  await sandbox.write(".config/chromium/NativeMessagingHosts", "a file in the folder's place");
  const { errors, manifests } = await ask(sandbox, ["install", "--browser=chromium,edge"], { status: 1 });
  assert.match(errors.join(), /not registered with Chromium/);
  assert.deepEqual(manifests.map(existsSync), [true]);
});
