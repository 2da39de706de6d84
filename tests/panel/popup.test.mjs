// The popup: state, Stop, approvals and grants.

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { allowSites } from "../consent/person.mjs";
import { startBrowser, until, useRig } from "../support/index.mjs";
import { openPopup } from "./pages.mjs";

const rig = useRig({ flags: ["--approvals=ask"] });
beforeEach(async () => {
  rig.site.reset();
  await allowSites(rig, "127.0.0.1", "other.localhost");
});

const DELETE = { action: "click", target: { name: "Delete account" } };
const account = (host) =>
  rig.site.page(`<title>Account</title><button onclick="report('deleted')">Delete account</button>`, {
    host,
  });
const badge = () => rig.browser.inWorker(() => chrome.action.getBadgeText({}));
const deletions = () => rig.site.reports("deleted").length;

test("it lists sessions and tabs as they come, with their titles as text", async (t) => {
  const popup = await openPopup(rig.browser, t);
  await popup.shows("No agent is working here");
  await rig.agent.session("name", { name: "<i>Shopping</i>" });
  await rig.agent.open(rig.site.page("<title>&lt;img src=x> Basket</title>"));
  await popup.shows("<img src=x> Basket");
  assert.match(await popup.text(), /Connected\s+1 agent is connected.*test <i>Shopping<\/i>\s+1 tab/s);
  await rig.agent.finalize();
  await popup.shows("No agent is working here");
});

test("a label typed there names the profile for agents", async (t) => {
  const popup = await openPopup(rig.browser, t);
  await popup.click("Profile label");
  await popup.type(" 仕事 ");
  await popup.press("Enter");
  await until(async () => (await rig.agent.session("open", { profile: "仕事" })).ok, "the label");
});

test("the person denies a step, and allows one once", async (t) => {
  const popup = await openPopup(rig.browser, t);
  await rig.agent.open(account());
  const denied = rig.agent.run(DELETE);
  await popup.shows('a click on button "Delete account"');
  assert.equal(await badge(), "1");
  await popup.click("Deny");
  assert.equal((await denied).error.code, "APPROVAL_DENIED");
  assert.equal(await badge(), "");
  assert.equal(deletions(), 0);

  await until(async () => !(await popup.text()).includes("Waiting for you"));
  const twice = rig.agent.run([DELETE, DELETE]);
  await popup.shows("Waiting for you");
  await popup.evaluate(() => document.querySelector(".question").setAttribute("id", "first"));
  await popup.click("Allow once");
  await until(() => popup.evaluate(() => Boolean(document.querySelector(".question:not(#first)"))));
  await popup.click("Allow once", 2);
  await popup.click("Deny");
  assert.equal((await twice).status, "partial", "the second half of a double click approves nothing");
  assert.equal(deletions(), 1);
});

test("a grant for the session covers that session and origin, until it is revoked", async (t) => {
  const popup = await openPopup(rig.browser, t);
  const refuses = async (steps, more) => {
    await until(async () => !(await popup.text()).includes("Waiting for you"));
    const run = rig.agent.run(steps, more);
    await popup.click("Deny");
    assert.equal((await run).error.code, "APPROVAL_DENIED");
  };
  const visit = { action: "navigate", url: account() };
  const granted = rig.agent.must([visit, DELETE, DELETE]);
  await popup.click("For this task");
  await granted;
  await refuses([{ action: "navigate", url: account("other.localhost") }, DELETE]);
  await refuses([visit, DELETE], { sessionId: "another" });
  await popup.click("Revoke");
  await refuses([visit, DELETE]);
  assert.equal(deletions(), 2);
});

test("Stop ends a running call and every session, and refuses calls until Resume", async (t) => {
  const { tabId } = await rig.agent.open(account());
  const popup = await openPopup(rig.browser, t);
  const waiting = rig.agent.run(DELETE);
  await popup.shows("Waiting for you");
  await popup.click("Stop");
  assert.equal((await waiting).error.code, "STOPPED_BY_USER");
  await popup.shows("Stopped");
  await until(async () => !(await rig.browser.attached()).includes(tabId), "the debugger to let go");
  assert.ok((await rig.browser.tabs()).some((tab) => tab.id === tabId));
  await until(async () => (await rig.browser.groups()).length === 0, "the groups to go");

  const visit = { action: "navigate", url: rig.site.page("later", { path: "/later" }) };
  assert.equal((await rig.agent.run(visit)).error.code, "STOPPED_BY_USER");
  assert.ok(rig.site.requests.every(({ path }) => path !== "/later"));
  await popup.click("Resume");
  await popup.shows("Connected");
  await rig.agent.must(visit);
  assert.equal(deletions(), 0);
});

test("the extension's scripts in a web page reach neither controls, shell nor settings", async () => {
  const tabId = await rig.browser.openTab(rig.site.page("<p>A page"));
  const [{ result }] = await rig.browser.inWorker((tabId) => {
    const func = async () => {
      const port = chrome.runtime.connect({ name: "panel" });
      const link = await new Promise((resolve) => {
        port.onMessage.addListener(() => resolve("greeted"));
        port.onDisconnect.addListener(() => resolve("closed"));
      });
      const control = await chrome.runtime.sendMessage({ control: { kind: "stop" } }).catch(() => null);
      const settings = await chrome.storage?.local.get().catch(() => null);
      return { link, hasControl: Boolean(control), hasSettings: Boolean(settings) };
    };
    return chrome.scripting.executeScript({ target: { tabId }, func });
  }, tabId);
  assert.deepEqual(result, { link: "closed", hasControl: false, hasSettings: false });
  assert.equal(await badge(), "");
});

test("one lasting grant covers 50 actions and a restart of the browser", async (t) => {
  const visit = { action: "navigate", url: account() };
  const popup = await openPopup(rig.browser);
  const first = rig.agent.must([visit, DELETE]);
  await popup.click("Always");
  await first;
  await rig.browser.quit();
  await until(async () => (await rig.sandbox.sockets()).length === 0, "the host to leave");
  rig.browser = await startBrowser(rig.sandbox);

  const agent = await rig.connect(["--approvals=ask"], { elicit: () => assert.fail("asked again") });
  await agent.open(visit.url);
  for (let chain = 0; chain < 7; chain++) await agent.must(Array(7).fill(DELETE));
  assert.equal(deletions(), 50);

  const reopened = await openPopup(rig.browser, t);
  await reopened.shows(`${rig.site.url("")} · always`);
  await reopened.click("Revoke");
  const asked = agent.run(DELETE);
  await reopened.click("Deny");
  assert.equal((await asked).error.code, "APPROVAL_DENIED");
});
