// What outlasts a stuck page, Memory Saver, a sleep and a restart, and what an uninstall ends.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openPopup } from "../panel/pages.mjs";
import { startBrowser, until, useRig } from "../support/index.mjs";
import { claim, click, NEW } from "./desk.mjs";

// Tabs of a site share a process, as they do in a browser with many tabs.
const browser = { flags: ["--process-per-site"] };
const rig = useRig({ flags: ["--approvals=off"], browser });
const tab = async (id) => (await rig.browser.tabs()).find((it) => it.id === id);
const page = () => rig.site.page(`<h1>Here</h1><button onclick="report('clicked')">Go</button>`);
const stored = async (key) => (await rig.browser.inWorker((key) => chrome.storage.local.get(key), key))[key];

async function restart() {
  await rig.browser.quit();
  await until(async () => (await rig.sandbox.sockets()).length === 0, "the host to leave");
  rig.browser = await startBrowser(rig.sandbox, browser);
  rig.agent = await rig.connect(["--approvals=off"]);
}

test("a stuck page is not ended with a tab of the person's in its process", async () => {
  const host = "shared.localhost";
  const theirs = await rig.browser.openTab(rig.site.page("<script>draft = 'mine'</script>", { host }));
  const gate = {};
  const held = rig.site.route("/held", (_, response) => (gate.response = response));
  const block = `const request = new XMLHttpRequest(); request.open('GET', '${new URL(held).pathname}', false); request.send()`;
  await rig.agent.open(rig.site.page(`<button onclick="${block}">Stick</button>`, { host }));
  assert.equal((await rig.agent.run(click("Stick", { timeoutMs: 2000 }))).error.code, "TIMEOUT");
  assert.match(
    (await rig.agent.run({ action: "reload" })).error.message,
    new RegExp(`person's tab ${theirs}`),
  );
  await rig.agent.must({ action: "close" });
  gate.response.end();
  assert.equal(await rig.browser.evaluate(theirs, "draft"), "mine");
});

test("a discarded tab works when it is claimed, and a session keeps its own", async () => {
  const discard = async (id) => (await rig.browser.inWorker((id) => chrome.tabs.discard(id), id)).id;
  const listed = await rig.browser.openTab(page(), { active: false });
  const theirs = await discard(listed);
  assert.equal((await rig.agent.must(click("Go"), claim(listed))).tabId, theirs);
  const read = await discard(await rig.browser.openTab(page(), { active: false }));
  await rig.agent.session("claim-tab", { tabId: read });
  assert.match((await rig.agent.observe("extract")).result.text, /Here/);

  const { tabId } = await rig.agent.open(page(), NEW);
  assert.deepEqual([(await tab(tabId)).autoDiscardable, (await tab(theirs)).autoDiscardable], [false, false]);
  const own = await discard(tabId);
  await rig.agent.must(click("Go"));
  assert.equal(rig.site.reports("clicked").length, 2);
  assert.deepEqual((await rig.agent.finalize()).result.closed, [own]);
  await until(async () => (await tab(theirs)).autoDiscardable);
});

test("a night's sleep is not idleness", async () => {
  const named = { sessionId: "overnight" };
  const { tabId } = await rig.agent.open(page(), named);
  const witness = await rig.connect(["--approvals=token", "--session=witness", "--session-idle=2"]);
  const short = (await witness.open(page())).tabId;
  await rig.browser.inWorker(() => {
    const { now } = Date;
    Date.now = () => now() + 8 * 3600_000;
  });
  await until(async () => !(await tab(short)), "a session that is really idle to end");
  assert.equal((await rig.agent.observe("outline", named)).tabId, tabId);
});

test("Stop lasts across a restart of the browser, and so does Resume", async () => {
  await (await openPopup(rig.browser)).click("Stop");
  await until(() => stored("stop"));
  await restart();
  rig.site.reset();
  assert.equal((await rig.agent.run({ action: "navigate", url: page() })).error.code, "STOPPED_BY_USER");
  assert.deepEqual(
    [rig.site.requests, await rig.browser.inWorker(() => chrome.action.getBadgeText({}))],
    [[], "off"],
  );
  const popup = await openPopup(rig.browser);
  await popup.click("Resume");
  await popup.shows("Connected");
  await popup.close();
  await rig.browser.stopWorker();
  await until(async () => (await rig.agent.run({ action: "navigate", url: page() })).ok);
});

test("records of another version grant nothing, and are not written over", async () => {
  const origin = rig.site.url("");
  const profile = { version: 2, id: (await stored("profile")).id, names: ["Work"] };
  const grants = { version: 2, grants: [{ origin, risk: "consequential-control", until: "yesterday" }] };
  await rig.browser.inWorker((records) => chrome.storage.local.set(records), { profile, grants });
  await rig.browser.stopWorker();
  const agent = await rig.connect(["--approvals=token"]);
  assert.equal(await until(async () => (await agent.session("open")).profileId), profile.id);
  await agent.open(rig.site.page(`<button onclick="report('deleted')">Delete account</button>`));
  assert.equal((await agent.run(click("Delete account"))).status, "approval_required");
  const label = () => chrome.runtime.sendMessage({ control: { kind: "label", label: "Home" } });
  assert.match((await (await openPopup(rig.browser)).evaluate(label)).error, /left as it is/);
  assert.deepEqual(
    [await stored("profile"), await stored("grants"), rig.site.reports("deleted")],
    [profile, grants, []],
  );
});

test("uninstall ends every session first, and a dry run none", async () => {
  const own = (await rig.agent.open(page(), NEW)).tabId;
  const named = (await rig.agent.open(page(), { sessionId: "named" })).tabId;
  await rig.sandbox.run(["uninstall", "--dry-run"]);
  assert.ok((await tab(own)) && (await tab(named)));
  const { status, stdout } = await rig.sandbox.run(["uninstall", "--json"]);
  assert.deepEqual([status, JSON.parse(stdout).ok], [0, true]);
  assert.deepEqual(
    [await tab(own), await tab(named), await rig.browser.attached()],
    [undefined, undefined, []],
  );
});
