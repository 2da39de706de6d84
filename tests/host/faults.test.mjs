// Each fault ends the running call with a typed error, the next call works, and no write happens twice.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox, startBrowser, startRig, until, useRig } from "../support/index.mjs";

const FORM = `<title>Order</title><button onclick="report('order')">Order</button>`;
const ORDER = { action: "click", target: { name: "Order" } };
/** The call is still running when the fault strikes. */
const ORDER_AND_WAIT = {
  ...ORDER,
  settle: { condition: "exists", target: { selector: "#never" }, timeoutMs: 15_000 },
};
const FLAGS = ["--approvals=off"];

const rig = useRig({ flags: FLAGS });

async function strikeDuringOrder({ agent, site }, strike) {
  site.reset();
  const { tabId } = await agent.open(site.page(FORM));
  const running = agent.run(ORDER_AND_WAIT);
  await site.reported("order");
  await strike(tabId);
  const reply = await running;
  assert.equal(reply.isError, true, reply.text);
  return { error: reply.error ?? reply.results.at(-1).error, tabId };
}

const killHost = async () => process.kill((await rig.sandbox.relays())[0].pid, "SIGKILL");

/** The product has no way to panic on demand, so the core's next look at the clock traps instead. */
const trapCore = () =>
  rig.browser.inWorker(() => {
    const { now } = Date;
    Date.now = () => {
      Date.now = now;
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });

for (const [fault, strike] of Object.entries({
  "the host killed": killHost,
  "the worker stopped": () => rig.browser.stopWorker(),
  "the core trapped": trapCore,
})) {
  test(`${fault}: the write is uncertain, and the session keeps its tab`, async () => {
    const before = await rig.sandbox.sockets();
    const { error, tabId } = await strikeDuringOrder(rig, strike);
    await until(async () => (await rig.sandbox.sockets()).some((socket) => !before.includes(socket)));
    assert.deepEqual([error.code, error.uncertain, error.retryable], ["PROFILE_DISCONNECTED", true, false]);
    const next = await rig.agent.observe("outline");
    assert.deepEqual([next.ok, next.tabId], [true, tabId], next.text);
    assert.equal(rig.site.reports("order").length, 1);
    await rig.agent.must(ORDER);
    assert.equal(rig.site.reports("order").length, 2);
  });
}

test("a client that dies together with the host leaves no tab", async () => {
  const agent = await rig.connect();
  const { tabId } = await agent.open(rig.site.page(FORM));
  await killHost();
  process.kill(agent.pid, "SIGKILL");
  const isClosed = async () => (await rig.browser.tabs()).every(({ id }) => id !== tabId);
  await until(isClosed, "its tab to close", 120_000);
});

test("a discarded tab ends its call, and the session goes on", async () => {
  const discard = (tabId) => rig.browser.inWorker((id) => chrome.tabs.discard(id), tabId);
  assert.match((await strikeDuringOrder(rig, discard)).error.code, /^(TAB_|DEBUGGER_DETACHED)/);
  await rig.agent.open(rig.site.page(FORM));
  await rig.agent.must(ORDER);
  assert.equal(rig.site.reports("order").length, 2);
});

test("a crashed tab is named, and can be navigated again", async () => {
  const crash = async () => {
    const { url } = (await rig.browser.tabs()).findLast((tab) => tab.title === "Order");
    rig.browser.devtools.within(await rig.browser.target(url), (send) => send("Page.crash")).catch(() => {});
  };
  assert.equal((await strikeDuringOrder(rig, crash)).error.code, "TAB_CRASHED");
  await rig.agent.open(rig.site.page(FORM));
  await rig.agent.must(ORDER);
  assert.equal(rig.site.reports("order").length, 2);
});

test("a tab that the person closes is named, and no other is used in its place", async () => {
  const close = (tabId) => rig.browser.inWorker((id) => chrome.tabs.remove(id), tabId);
  assert.equal((await strikeDuringOrder(rig, close)).error.code, "TAB_CLOSED");
  assert.equal((await rig.agent.run(ORDER)).isError, true);
  await rig.agent.open(rig.site.page(FORM));
  assert.equal(rig.site.reports("order").length, 1);
});

test("a cancelled call runs no further step", async () => {
  rig.site.reset();
  await rig.agent.open(rig.site.page(FORM));
  const stop = new AbortController();
  const waiting = {
    ...ORDER,
    settle: { condition: "exists", target: { selector: "#later" }, timeoutMs: 15_000 },
  };
  const running = rig.agent.call("browser_run", { steps: [waiting, ORDER] }, { signal: stop.signal });
  await rig.site.reported("order");
  stop.abort();
  await assert.rejects(running);
  const { tabId } = await rig.agent.observe("outline");
  await rig.browser.evaluate(tabId, `document.body.insertAdjacentHTML("beforeend", "<p id=later>Later</p>")`);
  await rig.agent.must({ action: "assert", target: { selector: "#later" } });
  assert.equal(rig.site.reports("order").length, 1);
});

test("the browser restarted: the same client goes on, in none of the person's tabs", async (t) => {
  const own = await startRig({ flags: FLAGS });
  t.after(own.close);
  const { error } = await strikeDuringOrder(own, () => own.browser.quit());
  assert.match(error.code, /PROFILE_DISCONNECTED|TAB_CLOSED|DEBUGGER_DETACHED/);
  const browser = await startBrowser(own.sandbox);
  const theirs = (await browser.tabs()).map(({ id }) => id);
  assert.ok(!theirs.includes((await own.agent.open(own.site.page(FORM))).tabId));
  assert.equal(own.site.reports("order").length, 1);
});

test("with nowhere to store artifacts, a screenshot says so and other calls work", async () => {
  const agent = await rig.connect([], {
    env: { AGENT_BROWSER_ARTIFACT_DIR: await rig.sandbox.write("file", "") },
  });
  await agent.open(rig.site.page(FORM));
  const reply = await agent.observe("screenshot", { delivery: "artifact" });
  assert.equal(reply.error?.code, "ARTIFACT_STORE_FAILED", reply.text);
  assert.equal((await agent.observe("outline")).ok, true);
});

test("another extension's frame throws the debugger off; no key is typed twice, and the tab recovers", async (t) => {
  const sandbox = await Sandbox.create(t);
  const manifest = {
    manifest_version: 3,
    name: "Password manager",
    version: "1",
    content_scripts: [{ matches: ["http://*/*"], js: ["offer.js"] }],
    web_accessible_resources: [{ resources: ["menu.html"], matches: ["http://*/*"] }],
  };
  const offer = () =>
    addEventListener("focusin", () => {
      const menu = Object.assign(document.createElement("iframe"), {
        src: chrome.runtime.getURL("menu.html"),
      });
      document.body.append(menu);
    });
  await sandbox.write("manifest.json", JSON.stringify(manifest));
  await sandbox.write("offer.js", `(${offer})()`);
  await sandbox.write("menu.html", "Saved sign-ins");
  const { agent, site, close } = await startRig({ flags: FLAGS, browser: { extensions: [sandbox.home] } });
  t.after(close);

  const value = "abcdefghijklmnopqrst";
  const target = { name: "User" };
  await agent.open(site.page(`<input aria-label="User" oninput="report('typed', value)">`));
  const reply = await agent.run({ action: "type", target, value });
  const typed = site.reports("typed").at(-1) ?? "";
  assert.ok(value.startsWith(typed), typed);
  if (reply.ok) assert.equal(typed, value);
  else assert.match(reply.text, /DEBUGGER_DETACHED.*extension/);
  await agent.must({ action: "fill", target, value: "ada" });
  assert.equal(site.reports("typed").at(-1), "ada");
});
