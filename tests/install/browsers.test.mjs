// Browsers that differ from the usual one: by their settings, their age, their system or their maker.

import assert from "node:assert/strict";
import { chmod } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { click, go } from "../consent/person.mjs";
import {
  CHROMIUM,
  connect,
  copyExtension,
  MANAGED_FLAGS,
  Sandbox,
  startBrowser,
  startSite,
  until,
} from "../support/index.mjs";
import { ask, assertRestricted, diagnoses, readJson } from "./support.mjs";

async function start(t, browserFor = () => ({})) {
  const sandbox = await Sandbox.create(t);
  const [site, browser] = [await startSite(sandbox), await startBrowser(sandbox, await browserFor(sandbox))];
  return { sandbox, site, browser, agent: await connect(sandbox, ["--launch=never"]) };
}

const withPrelude = (prelude) => async (sandbox) => ({ unpacked: await copyExtension(sandbox, prelude) });

test('"Site access" is named at once, and a site that it lists still works', async (t) => {
  const { sandbox, site, browser, agent } = await start(t);
  const [url, other] = [site.page("<h1>Shut</h1>"), site.page("<h1>Open</h1>", { host: "localhost" })];
  await agent.open(other);
  await browser.openTab("chrome://extensions/");
  const set = (method, ...args) =>
    browser.evaluate(
      "chrome://extensions",
      (method, args) => chrome.developerPrivate[method](...args),
      method,
      args,
    );
  const extensionId = new URL(browser.extensionOrigin).host;
  await set("updateExtensionConfiguration", { extensionId, hostAccess: "ON_CLICK" });
  await until(
    async () => !(await browser.inWorker(() => chrome.permissions.contains({ origins: ["http://*/*"] }))),
  );

  assertRestricted(await agent.run(go(url)), /Site access/);
  assert.ok(!site.requests.some(({ host }) => host === "127.0.0.1"));
  assertRestricted(await agent.run({ action: "reload" }), /Site access/);
  const claimed = await agent.run(
    { action: "screenshot" },
    { tab: { mode: "claim", tabId: await browser.openTab(url) } },
  );
  assertRestricted(claimed, /Site access/);
  assert.equal((await diagnoses(sandbox))["site-access"].status, "broken");

  await set("addHostPermission", extensionId, "http://localhost/*");
  assert.match((await agent.open(other, { tab: { mode: "new" } })).text, /Open/);
  assert.equal((await diagnoses(sandbox))["site-access"].status, "warning");
});

test("a second copy of the extension is named, until it is removed", async (t) => {
  const { sandbox, site, browser, agent } = await start(t, async (sandbox) => {
    const unpacked = await copyExtension(sandbox);
    return { unpacked, extensions: [unpacked.original] };
  });
  await until(async () => (await sandbox.sockets()).length === 2);
  const url = site.page("<h1>One</h1>");
  assertRestricted(await agent.run(go(url)), /two copies/);
  const found = await diagnoses(sandbox);
  assert.deepEqual([found["second-copy"].status, found["tab-failed"]], ["broken", undefined]);
  await browser.inWorker(() => void chrome.management.uninstallSelf()).catch(() => {});
  await until(async () => (await sandbox.sockets()).length === 1);
  await agent.open(url);
});

test("a browser that is too old is named, as the person's and as the managed one", async (t) => {
  const sandbox = await Sandbox.create(t);
  await sandbox.write(".config/chromium/Last Version", "131.0.6778.85");
  await ask(sandbox, ["install"]);
  const step = go("about:blank");
  assertRestricted(await (await connect(sandbox, ["--launch=never"])).run(step), /Chromium 131.*140/);
  assert.equal((await diagnoses(sandbox))["browser-outdated"].status, "broken");
  const managed = await connect(sandbox, [
    ...MANAGED_FLAGS,
    "--browser-arg=--user-agent=Mozilla/5.0 Chrome/131.0.0.0",
  ]);
  assertRestricted(await managed.run(step), /Chromium 131.*140/);
});

test("a store's user is led to the program, and is not told to load a second copy", async (t) => {
  const sandbox = await Sandbox.create(t);
  const unpacked = await copyExtension(sandbox);
  const browser = await startBrowser(sandbox, { unpacked, native: false, name: ".config/chromium" });
  const tab = await browser.openTab(`${browser.extensionOrigin}/welcome.html`);
  const command = await until(() =>
    browser.evaluate(tab, () => document.querySelector("#status code")?.textContent),
  );
  assert.equal(command, `npx tabwright init --extension-id ${unpacked.id}`);
  const { stdout, stderr } = await sandbox.run(command.split(" ").slice(2), {
    env: { PATH: "" },
    input: "\n".repeat(3),
  });
  assert.match(stderr, /It will:.*Let agents work in .*Chromium/s);
  assert.doesNotMatch(stdout + stderr, /Load unpacked/);
  await (await connect(sandbox, ["--launch=never"])).open((await startSite(sandbox)).page("Here"));
});

test("on macOS, editing keys carry their commands", async (t) => {
  const { site, browser, agent } = await start(
    t,
    withPrelude('Object.defineProperty(navigator, "platform", { value: "MacIntel" })'),
  );
  const { tabId } = await agent.open(
    site.page(`<textarea aria-label=Note onkeydown="self.last = [event.key, event.metaKey]"></textarea>`),
  );
  const after = async (...keys) => {
    await agent.must([
      { action: "fill", target: { name: "Note" }, value: "one two\nthree four" },
      ...keys.map((key) => ({ action: "press", key })),
    ]);
    return browser.evaluate(tabId, () => document.querySelector("textarea").value);
  };
  // Linux's own bindings would do nothing for these, or something else.
  assert.equal(await after("Meta+ArrowLeft", "x"), "one two\nxthree four");
  assert.equal(await after("Meta+ArrowUp", "x"), "xone two\nthree four");
  assert.equal(await after("Alt+Backspace"), "one two\nthree ");
  assert.equal(await after("Meta+Shift+ArrowLeft", "x"), "one two\nx");
  assert.equal(await after("Mod+A", "x"), "x");
  await after("Mod+A");
  assert.equal((await browser.evaluate(tabId, "last"))[1], true);
});

test("without tab groups, as in Vivaldi, a tab is worked in and handed over", async (t) => {
  const { site, browser, agent } = await start(
    t,
    withPrelude("chrome.tabGroups = chrome.tabs.group = undefined"),
  );
  const { tabId } = await agent.must([
    go(site.page(`<button onclick="report('pressed')">Go</button>`)),
    click("Go"),
  ]);
  const { ok, text } = await agent.finalize({ keep: [{ tabId, status: "deliverable" }] });
  assert.deepEqual([ok, /error|failed/i.test(text), site.reports("pressed")], [true, false, [true]], text);
  assert.equal((await browser.tabs()).find(({ id }) => id === tabId).groupId, -1);
});

test("Brave finds the host in its default folder, whatever folder it runs in", async (t) => {
  const sandbox = await Sandbox.create(t);
  const program = await sandbox.write("brave", `#!/bin/sh\nexec ${CHROMIUM} "$@"\n`);
  await chmod(program, 0o755);
  const flags = MANAGED_FLAGS.map((flag) => flag.replace(/^(--browser-path=).*/, `$1${program}`));
  await (await connect(sandbox, flags)).open("about:blank");
  const manifest = join(
    sandbox.home,
    ".config/BraveSoftware/Brave-Browser/NativeMessagingHosts/com.tabwright.host.json",
  );
  assert.equal((await readJson(manifest)).path, sandbox.binary);
  const { manifests } = await ask(sandbox, [
    "install",
    "--browser=brave",
    `--user-data-dir=${sandbox.home}/own`,
  ]);
  assert.ok(manifests.includes(manifest));
});
