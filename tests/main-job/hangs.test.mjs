// Dialogs, silent servers and busy scripts never hang a call, or another tab.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until, useRig } from "../support/index.mjs";

const rig = useRig({ flags: ["--approvals=off"] });
const click = (name, more) => ({ action: "click", target: { name }, ...more });
const answer = (value, more) => ({ action: "handleDialog", value, ...more });
const NEW = { tab: { mode: "new" } };

test("each kind of dialog is state, and gets the answer that the step gives", async () => {
  await rig.agent.open(
    rig.site.page(`<button onclick="alert('Hello'); report('answer', 'seen')">Alert</button>
      <button onclick="report('answer', confirm('Sure?'))">Confirm</button>
      <button onclick="report('answer', prompt('Name?', 'Ada'))">Prompt</button>`),
  );
  const { dialog } = await rig.agent.must(click("Alert"));
  assert.deepEqual([dialog.type, dialog.message], ["alert", "Hello"]);
  assert.equal((await rig.agent.observe("outline")).status, "dialog_open");
  assert.equal((await rig.agent.run(click("Confirm"))).error.uncertain, false);
  await rig.agent.must([
    answer("accept"),
    click("Confirm"),
    answer("dismiss"),
    click("Confirm"),
    answer("accept"),
  ]);
  await rig.agent.must([
    click("Prompt"),
    answer("accept", { promptText: "山田" }),
    click("Prompt"),
    answer("accept"),
  ]);
  assert.deepEqual(await rig.site.reported("answer", 5), ["seen", false, true, "山田", "Ada"]);
  assert.equal((await rig.agent.run(answer("accept"))).status, "no_dialog");
});

test("a dialog while the page loads, or in another site's frame, is answered too", async () => {
  const loading = await rig.agent.open(rig.site.page("<script>alert('Early')</script><h1>After</h1>"));
  assert.equal(loading.dialog.message, "Early");
  assert.match((await rig.agent.must(answer("accept"))).page[0], /After/);
  const inner = rig.site.page("<button onclick='report(`framed`, confirm(`Sure?`))'>Ask</button>", {
    host: "b.localhost",
  });
  await rig.agent.open(rig.site.page(`<iframe src="${inner}"></iframe>`));
  await rig.agent.must([click("Ask", { timeoutMs: 15000 }), answer("accept")]);
  assert.deepEqual(await rig.site.reported("framed"), [true]);
});

test("unsaved work holds a navigation, a link and a close until it is accepted", async () => {
  const next = rig.site.page("<title>Next</title>");
  const url =
    rig.site.page(`<button onclick="onbeforeunload = (event) => event.preventDefault()">Edit</button>
    <a href="${next}">Away</a>`);
  for (const leaving of [{ action: "navigate", url: next }, click("Away"), { action: "close" }]) {
    const { tabId } = await rig.agent.must([{ action: "navigate", url }, click("Edit")], NEW);
    const where = async () => (await rig.browser.tabs()).find(({ id }) => id === tabId)?.url;
    assert.equal((await rig.agent.run(leaving)).dialog.type, "beforeunload");
    await rig.agent.must(answer("dismiss"));
    assert.equal(await where(), url);
    await rig.agent.run(leaving);
    await rig.agent.must(answer("accept"));
    assert.equal(await where(), leaving.action === "close" ? undefined : next);
  }
});

test("a site that never answers times out, and the tab stays usable", async () => {
  const silent = rig.site.route("/silent", () => {});
  await rig.agent.open(rig.site.page(`<h1>Before</h1><a href="${silent}">Silent</a>`));
  assert.equal((await rig.agent.run({ action: "navigate", url: silent, timeoutMs: 500 })).status, "timeout");
  assert.match((await rig.agent.observe("extract")).result.text, /Before/);
  assert.equal(
    (await rig.agent.must(click("Silent", { timeoutMs: 3000 }))).busy,
    "waiting for the next page",
  );
  assert.equal((await rig.agent.observe("outline")).busy, "waiting for the next page");
  assert.equal((await rig.agent.open(rig.site.page("<title>After</title>"))).title, "After");
});

test("a page that never ends is read as far as it goes", async () => {
  const url = rig.site.route("/trickle", (_, response) => {
    response.writeHead(200, { "content-type": "text/html" }).write(`<h1>So far</h1>${" ".repeat(2000)}`);
  });
  const opened = await rig.agent.run({ action: "navigate", url, timeoutMs: 4000 });
  assert.deepEqual([opened.busy, opened.page.length], ["still loading", 1]);
});

test("an endless script makes its write uncertain, blocks no other tab, and can be left", async () => {
  const url = rig.site.page("<button onclick='report(`spun`); for (;;);'>Spin</button>", {
    host: "spin.localhost",
  });
  await rig.agent.open(url, NEW);
  const stuck = rig.agent.run(click("Spin", { timeoutMs: 3000 }));
  await rig.site.reported("spun");
  await rig.agent.open(rig.site.page("<h1>Free</h1>"), { sessionId: "other" });
  const { error } = await stuck;
  assert.deepEqual([error.code, error.uncertain, error.retryable], ["TIMEOUT", true, false]);
  assert.match((await rig.agent.must({ action: "reload" })).page[0], /Spin/);
  assert.equal(rig.site.reports("spun").length, 1);

  const { tabId } = await rig.agent.run(click("Spin", { timeoutMs: 1000 }));
  await rig.agent.must({ action: "close" });
  assert.ok((await rig.browser.tabs()).every(({ id }) => id !== tabId));
});

test("a stuck frame does not hold up its page", async () => {
  const inner = rig.site.page("<script>onmessage = () => { report('stuck'); for (;;); }</script>", {
    host: "c.localhost",
  });
  const url = rig.site.page(
    `<iframe src="${inner}"></iframe><button onclick="report('outer')">Outer</button>`,
  );
  const { tabId } = await rig.agent.must({ action: "navigate", url, waitUntil: "load" }, NEW);
  await rig.browser.evaluate(tabId, "frames[0].postMessage(1, '*')");
  await rig.site.reported("stuck");
  await rig.agent.must(click("Outer"));
  assert.deepEqual(rig.site.reports("outer"), [true]);
  await rig.agent.must({ action: "close" });
});

test("printing opens no dialog", async () => {
  await rig.agent.open(rig.site.page("<button onclick='print(); report(`printed`)'>Print</button>"), NEW);
  assert.match((await rig.agent.must(click("Print"))).notices[0], /asked to print/);
  await until(() => rig.site.reports("printed").length);
});
