// The browser that tabwright starts, and the commands that use it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, MANAGED_FLAGS, Sandbox, startBrowser, startSite, until } from "../support/index.mjs";

const COUNTER = `<title>Counter</title><button onclick="report('count', ++count); report('automated', navigator.webdriver)">Add</button><script>count = 0</script>`;
const ADD = { action: "click", target: { name: "Add" } };

const nothingIsLeft = (sandbox) =>
  until(async () => (await sandbox.processes()).length === 0, "every process to end");

test("clients that start at once share one browser, which ends with the last of them", async (t) => {
  const sandbox = await Sandbox.create(t);
  const site = await startSite(sandbox);
  const url = site.page(COUNTER);
  const [one, two] = await Promise.all([1, 2].map(() => connect(sandbox, MANAGED_FLAGS)));
  for (const reply of await Promise.all([one.open(url), two.open(url)]))
    assert.match(reply.text, /managed browser/);
  assert.equal((await sandbox.relays()).length, 1);

  await one.close();
  assert.doesNotMatch((await two.must(ADD)).text, /managed browser/);
  assert.deepEqual([site.reports("count"), site.reports("automated")], [[1], [false]]);
  process.kill(two.pid, "SIGKILL");
  await nothingIsLeft(sandbox);
});

test("a browser that was stopped under a client starts again, and says so", async (t) => {
  // MCP clients pass on no locale, which Chromium needs for such a home.
  const sandbox = await Sandbox.create(t, "tw é ");
  const url = (await startSite(sandbox)).page(COUNTER);
  const agent = await connect(sandbox, MANAGED_FLAGS);
  await agent.open(url);
  assert.match((await sandbox.run(["stop"])).stdout, /managed browser has ended/);
  assert.match((await agent.open(url)).text, /just launched/);
});

test("the person's browser is preferred, unless --launch says always", async (t) => {
  const sandbox = await Sandbox.create(t);
  const url = (await startSite(sandbox)).page(COUNTER);
  const browser = await startBrowser(sandbox);
  const theirTabs = async () => (await browser.tabs()).filter((tab) => tab.url === url).length;
  await (await connect(sandbox, [...MANAGED_FLAGS, "--launch=always"])).open(url);
  assert.equal(await theirTabs(), 0);
  await (await connect(sandbox, MANAGED_FLAGS)).open(url);
  assert.equal(await theirTabs(), 1);
});

test("a program that is missing or is no browser gives a typed error each time", async (t) => {
  const sandbox = await Sandbox.create(t);
  for (const [path, cause] of [
    ["/no/such/browser", /not a program/],
    ["false", /exited at once/],
  ]) {
    const agent = await connect(sandbox, [`--browser-path=${path}`]);
    for (const { error } of [await agent.session("open"), await agent.session("open")]) {
      assert.equal(error.code, "BROWSER_LAUNCH_FAILED");
      assert.match(error.message, cause);
    }
  }
});

test("with --session, the page and the browser outlive each call, until `stop`", async (t) => {
  const sandbox = await Sandbox.create(t);
  const site = await startSite(sandbox);
  const call = (steps) =>
    sandbox.run(["call", "run", JSON.stringify({ steps }), "--session=job", ...MANAGED_FLAGS]);
  for (const step of [{ action: "navigate", url: site.page(COUNTER) }, ADD, ADD]) {
    const { status, stdout } = await call([step]);
    assert.equal(status, 0, stdout);
  }
  assert.deepEqual(site.reports("count"), [1, 2]);
  assert.equal((await sandbox.run(["stop"])).status, 0);
  await nothingIsLeft(sandbox);
});

test("a named session and its browser end at the idle limit", async (t) => {
  const sandbox = await Sandbox.create(t);
  const args = [
    "call",
    "session",
    '{"action":"new-tab"}',
    "--session=job",
    "--session-idle=1s",
    ...MANAGED_FLAGS,
  ];
  assert.equal((await sandbox.run(args)).status, 0);
  await nothingIsLeft(sandbox);
});
