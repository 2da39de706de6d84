// Each break is made for real, one at a time, and then mended as `doctor` says.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmod, cp, mkdir, readFile, rename, rm, symlink, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { frame, StandIn } from "../host/stand-in.mjs";
import { BINARY, MANAGED_FLAGS, Sandbox, startBrowser, until } from "../support/index.mjs";
import { ask, readJson } from "./support.mjs";

const BRAVE = ".config/BraveSoftware/Brave-Browser";

const codes = ({ checks }, status) => checks.filter((it) => it.status === status).map(({ code }) => code);

/** Returns the first break, which must be `code`. */
async function diagnose(sandbox, code, ...flags) {
  const report = await ask(sandbox, ["doctor", ...flags], { status: 1 });
  const first = report.checks.find((check) => !check.ok);
  assert.deepEqual([report.ok, first.code], [false, code], JSON.stringify(report.checks));
  return first;
}

function runFix(sandbox, { fix }) {
  const command = fix.match(/^Run: (.*)/)?.[1] ?? fix.match(/chmod u\+w [^)]+/)[0];
  execFileSync("/bin/sh", ["-c", command.replace(/^tabwright/, '"$0"'), BINARY], { env: sandbox.env });
}

test("in a home with spaces and accents, each break has its own diagnosis and a fix that works", async (t) => {
  const sandbox = await Sandbox.create(t, "tw é ");
  const browser = await startBrowser(sandbox, { name: BRAVE });
  const { binary, manifests } = await ask(sandbox, ["install", "--browser=brave", "--client=cursor"]);
  const edit = async (change) =>
    writeFile(manifests[0], JSON.stringify({ ...(await readJson(manifests[0])), ...change }));
  const replaceBinary = (script) => rm(binary).then(() => writeFile(binary, script, { mode: 0o755 }));
  const tabsBefore = (await browser.tabs()).map(({ id, active }) => [id, active]);
  const healthy = await ask(sandbox, ["doctor"]);
  const passed = healthy.checks.filter(({ status }) => status === "ok").map(({ name }) => name);
  assert.deepEqual([...new Set(passed)], ["files", "host", "client", "connection", "settings", "tab"]);

  const breaks = {
    "manifest-missing": () => rm(manifests[0]),
    "manifest-invalid": () => writeFile(manifests[0], "{"),
    "manifest-other-id": () => edit({ allowed_origins: [`chrome-extension://${"a".repeat(32)}/`] }),
    "program-missing": () => rename(binary, `${binary}.moved`),
    "program-unusable": () => chmod(binary, 0o644),
    "program-outdated": () => replaceBinary("#!/bin/sh\necho tabwright 0.0.9\n"),
    "log-unwritable": () => chmod(sandbox.folder, 0o500),
  };
  for (const [code, makeBreak] of Object.entries(breaks)) {
    await makeBreak();
    runFix(sandbox, await diagnose(sandbox, code));
  }
  await ask(sandbox, ["doctor"]);

  const verified = await ask(sandbox, ["verify"]);
  assert.deepEqual([verified.managed, verified.steps.map(({ ok }) => ok)], [false, Array(5).fill(true)]);
  assert.deepEqual(
    (await browser.tabs()).map(({ id, active }) => [id, active]),
    tabsBefore,
  );
  await browser.quit();
  await until(async () => (await sandbox.sockets()).length === 0);
  await diagnose(sandbox, "browser-closed");
});

test("no registered host is a break, though verify works in the managed browser", async (t) => {
  const sandbox = await Sandbox.create(t);
  await diagnose(sandbox, "no-browser");
  const verified = await ask(sandbox, ["verify", ...MANAGED_FLAGS], { env: sandbox.env });
  assert.equal(verified.managed, true);
  await mkdir(join(sandbox.home, BRAVE), { recursive: true });
  runFix(sandbox, await diagnose(sandbox, "host-not-registered"));
  await diagnose(sandbox, "extension-not-loaded");
  assert.equal((await ask(sandbox, ["verify", "--launch=never"], { status: 1 })).steps[0].ok, false);
  await rm(join(sandbox.folder, "extension/worker.js"));
  await diagnose(sandbox, "extension-files");
});

test("an extension under another id is found, and connects after the fix", async (t) => {
  const sandbox = await Sandbox.create(t);
  const { extensionDir } = await ask(sandbox, ["install", "--browser=brave"]);
  const copy = join(sandbox.home, "copy");
  await cp(extensionDir, copy, { recursive: true });
  const { key: _, ...manifest } = await readJson(join(copy, "manifest.json"));
  await writeFile(join(copy, "manifest.json"), JSON.stringify(manifest));
  const browser = await startBrowser(sandbox, { name: BRAVE, extensions: [copy] });
  const workers = async () => (await browser.targets()).filter(({ url }) => url.endsWith("/worker.js"));
  await until(async () => (await workers()).length === 2);
  await browser.quit();
  await until(async () => (await sandbox.sockets()).length === 0);
  runFix(sandbox, await diagnose(sandbox, "extension-other-id"));
  const { allowed_origins } = await readJson(
    join(sandbox.home, BRAVE, "NativeMessagingHosts/com.tabwright.host.json"),
  );
  assert.equal(allowed_origins.length, 2);
  await diagnose(sandbox, "browser-closed");
});

test("an extension that is off or silent, a damaged record and a blocked folder are told apart", async (t) => {
  const sandbox = await Sandbox.create(t);
  const { extensionId, extensionDir } = await ask(sandbox, ["install", "--browser=brave"]);
  const prefer = (more) => {
    const settings = { [extensionId]: { path: extensionDir, ...more } };
    return sandbox.write(`${BRAVE}/Default/Preferences`, JSON.stringify({ extensions: { settings } }));
  };
  await prefer({ disable_reasons: [1] });
  await diagnose(sandbox, "extension-disabled");
  await prefer({ disable_reasons: [] });
  await symlink(`host-${process.pid}`, join(sandbox.home, BRAVE, "SingletonLock"));
  await diagnose(sandbox, "extension-silent");
  await sandbox.write(".tabwright/tabwright-install.json", "{");
  await diagnose(sandbox, "record-unusable");
  await sandbox.write(".tabwright/artifacts", "a file in the folder's place");
  await diagnose(sandbox, "folder-unwritable");
});

test("warns of what opencode-chromium left, and does not judge a path that only the client can read", async (t) => {
  const sandbox = await Sandbox.create(t);
  await ask(sandbox, ["install", "--browser=brave"]);
  await sandbox.write(`${BRAVE}/NativeMessagingHosts/com.opencode.browser.plugin.json`, "{}");
  await sandbox.write(".codex/skills/opencode-browser-plugin/SKILL.md", "");
  await sandbox.write(".config/opencode/opencode.json", '{"plugins": [{"package": "opencode-chromium"}]}');
  await sandbox.write(".codex/config.toml", '[mcp_servers.tabwright]\ncommand = "gone"\nenabled = false');
  const tabwright = { command: `\${userHome}/.tabwright/bin/tabwright`, args: ["mcp"] };
  await sandbox.write(".cursor/mcp.json", JSON.stringify({ mcpServers: { tabwright } }));
  const report = await ask(sandbox, ["doctor"], { status: 1 });
  assert.deepEqual(codes(report, "warning").sort(), ["client-disabled", ...Array(3).fill("replaced-tool")]);
  assert.deepEqual(codes(report, "broken"), ["extension-not-loaded"]);
});

test("Snap and Flatpak browsers are named as confined", async (t) => {
  const sandbox = await Sandbox.create(t);
  await mkdir(join(sandbox.home, ".var/app/com.brave.Browser"), { recursive: true });
  const wrapper = await sandbox.write("bin/chromium-browser", '#!/bin/sh\nexec /snap/bin/chromium "$@"\n');
  await chmod(wrapper, 0o755);
  const env = { PATH: dirname(wrapper) };
  const { checks } = await ask(sandbox, ["doctor"], { status: 1, env });
  const confined = checks.filter(({ code }) => code === "browser-confined").map(({ detail }) => detail);
  assert.match(confined.join(), /Chromium is confined by Snap.*Brave is confined by Flatpak/);
  assert.match((await sandbox.run(["install"], { env })).stderr, /confined by Snap/);
});

test("a host or an extension that is running an older version is a break", async (t) => {
  const sandbox = await Sandbox.create(t);
  await ask(sandbox, ["install", "--browser=brave"]);
  const standIn = await StandIn.start(sandbox, { protocol: 7 });
  await diagnose(sandbox, "protocol-mismatch");
  standIn.relay.kill();
  await standIn.relay.ended;

  const profile = { protocol: 1, extensionVersion: "0.0.9", profileId: "olderHost001", browserName: "Old" };
  const greeting = { profile, managed: false, sessions: 0, connectedAt: "", hostVersion: "0.0.9" };
  const older = createServer((socket) =>
    socket
      .on("error", () => {})
      .resume()
      .end(frame(JSON.stringify({ greeting }))),
  );
  await new Promise((listening) => older.listen(join(sandbox.folder, "run/older.sock"), listening));
  sandbox.defer(() => older.close());
  assert.deepEqual(codes(await ask(sandbox, ["doctor"], { status: 1 }), "broken"), [
    "running-host-outdated",
    "tab-failed",
  ]);
});

test("notices duplicate tools, the tools that we replace, and entries that fail", async (t) => {
  const sandbox = await Sandbox.create(t);
  const servers = (mcpServers) => JSON.stringify({ mcpServers });
  const unrelated = { command: "npx", args: ["files", "/src/tabwright"] };
  await sandbox.write(
    ".cursor/mcp.json",
    servers({ domshell: { url: "http://127.0.0.1:3001/mcp" }, unrelated }),
  );
  await sandbox.write(".codex/config.toml", '[mcp_servers.opencode-browser-plugin]\ncommand = "node"\n');
  await sandbox.write(
    ".claude.json",
    servers({ domshell: { command: BINARY, args: ["mcp", "--toolset=shell"] } }),
  );
  await ask(sandbox, ["install", "--client=opencode,opencode-mcp,cursor,claude-code"]);
  const warned = async () =>
    (await ask(sandbox, ["doctor"], { status: 1 })).checks.filter((it) => it.name === "client" && it.code);
  assert.deepEqual(
    (await warned()).map(({ code, detail }) => [code, detail.match(/^\w+/)[0]]),
    [
      ["replaced-tool", "Codex"],
      ["replaced-tool", "Cursor"],
      ["duplicate-tools", "OpenCode"],
    ],
  );

  const file = join(sandbox.home, ".cursor/mcp.json");
  await writeFile(file, (await readFile(file, "utf8")).replace('"mcp"]', '"mcp","--no-such-flag"]'));
  await rm(join(sandbox.folder, "opencode/index.js"));
  await writeFile(join(sandbox.home, ".claude.json"), '{"mcpServers": {"tabwright": {}');
  const failing = (await warned()).filter(({ ok }) => !ok);
  assert.deepEqual(
    failing.map(({ code }) => code),
    ["config-invalid", "plugin-missing", "server-fails"],
  );
  assert.match(failing[2].detail, /--no-such-flag/);
});
