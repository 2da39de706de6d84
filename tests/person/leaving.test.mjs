// "Leave site?" never takes the focus, and only the person gives up their unsaved text.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openPopup } from "../panel/pages.mjs";
import { until } from "../support/index.mjs";
import { answer, claim, click, fill, said, useDesk } from "./desk.mjs";

const desk = useDesk();
const { rig } = desk;
const away = () => rig.site.page("<h1>Away</h1>", { path: "/away" });
const OBJECTIONS = {
  listener: "addEventListener('beforeunload', (event) => note.value && event.preventDefault())",
  handler: "onbeforeunload = () => (note.value ? 'Unsaved' : undefined)",
  none: "",
};
const editor = (objection, more = "") =>
  rig.site.page(`<title>Letter</title><form method=post action="${away()}">
    <textarea id=note name=note aria-label=Note rows=8></textarea><button>Save</button></form>
    <form method=post action="/away"><button name=language value=de>Deutsch</button></form>
    <a href="/away">Away</a> <a href="about:blank">Blank</a>${more}<script>${OBJECTIONS[objection]}</script>`);

async function draft(url, id = "note") {
  const tabId = await rig.browser.openTab(url);
  await desk.write(tabId, id, "mine");
  await desk.turnAway();
  return tabId;
}
const asking = (approve) =>
  rig.connect(["--approvals=off"], { elicit: () => ({ action: "accept", content: { approve } }) });
const arrivals = () => rig.site.requests.filter(({ path }) => path === "/away");

for (const objection of Object.keys(OBJECTIONS)) {
  test(`text typed before the claim outlasts every way of leaving (the page's objection: ${objection})`, async () => {
    const tabId = await draft(editor(objection));
    const changes = await desk.watchFront();
    const ways = [
      { action: "navigate", url: away() },
      { action: "navigate", url: "about:blank" },
      { action: "reload" },
    ];
    for (const way of [...ways, click("Away"), click("Blank"), click("Deutsch")]) {
      const reply = await rig.agent.run(way, claim(tabId));
      assert.match(reply.dialog?.message ?? reply.text, /person's unsaved/, JSON.stringify(way));
      await rig.agent.must(answer("dismiss"));
    }
    assert.equal((await rig.agent.run({ action: "close" })).error.code, "TAB_LEFT_TO_PERSON");
    assert.deepEqual([await desk.read(tabId, "note.value"), arrivals(), await changes()], ["mine", [], []]);

    const agent = await asking(true);
    await agent.run(ways[0], claim(tabId));
    await agent.must(answer("accept"));
    assert.deepEqual([arrivals().length, await changes()], [1, []]);
    await agent.finalize();
  });
}

test("the model cannot answer for the person, who can refuse or agree", async (t) => {
  const tabId = await draft(editor("listener"));
  const refusing = await asking(false);
  await refusing.run(click("Deutsch"), claim(tabId));
  assert.equal((await refusing.run(answer("accept"))).error.code, "APPROVAL_DENIED");
  await refusing.finalize();

  await rig.agent.run(click("Deutsch"), claim(tabId));
  const { status, approvalToken, instruction } = await rig.agent.run(answer("accept"));
  assert.deepEqual([status, /The person has not answered/.test(instruction)], ["approval_required", true]);
  const resumed = rig.agent.call("browser_run", { approvalToken });
  const popup = await openPopup(rig.browser, t);
  await popup.shows("discards unsaved text");
  assert.doesNotMatch(await popup.text(), /Always/);
  assert.deepEqual([await desk.read(tabId, "note.value"), arrivals()], ["mine", []]);
  await popup.click("Allow once");
  assert.equal((await resumed).ok, true);
  await until(() => arrivals().length);
  assert.equal(String(arrivals()[0].body), "language=de");
});

test("the form that holds the person's text is sent, and a search box is no draft", async () => {
  const tabId = await draft(editor("listener"));
  const changes = await desk.watchFront();
  await rig.agent.must(click("Save"), claim(tabId));
  assert.deepEqual([String(arrivals()[0].body), await changes()], ["note=mine", []]);
  const searched = await draft(rig.site.page("<input id=note type=search>"));
  await rig.agent.open(away(), claim(searched));
});

test("a rich editor's text counts, in the agent's own tab as in a claimed one", async () => {
  const url = rig.site.page("<div id=rich contenteditable style='height:200px'></div>");
  const own = (await rig.agent.open(url)).tabId;
  await desk.turnTo(own);
  await desk.write(own, "rich", "mine");
  for (const tabId of [own, await draft(url, "rich")]) {
    assert.equal((await rig.agent.run({ action: "reload" }, claim(tabId))).dialog.type, "beforeunload");
    assert.equal(await desk.read(tabId, "rich.textContent"), "mine");
  }
});

test("a page that leaves by itself, long after a step, is held without the focus", async () => {
  const own = (await rig.agent.must([{ action: "navigate", url: editor("listener") }, fill("Note", "mine")]))
    .tabId;
  const theirs = await draft(editor("listener"));
  await rig.agent.observe("outline", {
    tabId: (await rig.agent.session("claim-tab", { tabId: theirs })).activeTabId,
  });
  const changes = await desk.watchFront();
  for (const tabId of [own, theirs]) {
    await desk.read(
      tabId,
      "{ const now = performance.now.bind(performance); performance.now = () => now() + 60_000 }",
    );
    await desk.read(tabId, "void setTimeout(() => (location = '/away'))");
    await until(async () => (await rig.agent.observe("outline", { tabId })).dialog);
    assert.equal(await desk.read(tabId, "note.value"), "mine");
  }
  assert.deepEqual([arrivals(), await changes()], [[], []]);
});

test("the person's text in another site's frame is kept, and they keep their tab", async () => {
  const field = `<textarea id=note style="width:99%;height:130px" oninput="report('typed')"></textarea>`;
  const inner = rig.site.page(`${field}<script>${OBJECTIONS.listener}</script>`, { host: "b.localhost" });
  const tabId = await rig.browser.openTab(
    rig.site.page(`<iframe src="${inner}"></iframe><a href="${away()}">Away</a>
    <button onclick="setTimeout(() => (location = '/away'))">Script</button>`),
  );
  await until(async () => {
    await desk.click(tabId, "iframe");
    await desk.type("x");
    return rig.site.reports("typed").length;
  });
  const front = (await desk.turnAway()).id;
  const changes = await desk.watchFront();
  assert.equal((await rig.agent.run({ action: "reload" }, claim(tabId))).dialog.type, "beforeunload");
  const reply = await rig.agent.run([answer("dismiss"), click("Away")]);
  assert.match(reply.dialog?.message ?? said(reply), /person's/, reply.text);
  assert.match(await rig.browser.evaluate(inner, "note.value"), /^x+$/);
  assert.deepEqual([arrivals(), await desk.front(), await changes()], [[], front, []]);

  await rig.agent.must(answer("dismiss"));
  assert.match(said(await rig.agent.run(click("Script"))), /kept from leaving/);
  await until(async () => (await desk.front()) === front);
  assert.match(await rig.browser.evaluate(inner, "note.value"), /^x+$/);
});

test("a tab that was given back asks the person as it always did", async () => {
  const tabId = await draft(editor("listener"));
  await rig.agent.must({ action: "hover", target: { name: "Away" } }, claim(tabId));
  await rig.agent.finalize();
  await desk.turnTo(tabId);
  const { devtools } = rig.browser;
  await devtools.within(await rig.browser.target((await desk.tab(tabId)).url), async (send) => {
    const opened = new Promise((resolve) => devtools.once("Page.javascriptDialogOpening", resolve));
    await send("Page.enable");
    await desk.click(tabId, "a");
    assert.equal((await opened).type, "beforeunload");
    await send("Page.handleJavaScriptDialog", { accept: false });
  });
});

test("a script or a router does not take their text away, unless a server has it", async () => {
  const send =
    "fetch('/away', { method: 'PUT', body: JSON.stringify({ text: note.value }) }).then(() => (location = '/away'))";
  const tabId = await draft(
    editor(
      "none",
      `<button onclick="location = '/away'">Leave</button><button onclick="${send}">Send</button>
      <a href="/inbox" onclick="note.remove(); return false">Inbox</a>`,
    ),
  );
  for (const name of ["Leave", "Inbox"]) {
    assert.match(
      (await rig.agent.run(click(name), claim(tabId))).dialog?.message ?? "",
      /person's unsaved/,
      name,
    );
    await rig.agent.must(answer("dismiss"));
  }
  assert.deepEqual([await desk.read(tabId, "note.value"), arrivals()], ["mine", []]);
  await rig.agent.must(click("Send"));
  await until(() => arrivals().length === 2);
});

test("fill replaces their text only on their word, and may add to it", async () => {
  const tabId = await draft(editor("none"));
  for (const [approve, value, held] of [
    [false, "other", "mine"],
    [false, "mine too", "mine too"],
    [true, "other", "other"],
  ]) {
    const agent = await asking(approve);
    await agent.run(fill("Note", value), claim(tabId));
    assert.equal(await desk.read(tabId, "note.value"), held);
    await agent.finalize();
  }
});

test("Cancel, Escape and a tab ask before they take the person's text, and a banner's Close does not", async () => {
  const tabId = await draft(
    rig.site.page(`<div role=dialog aria-label=Compose><textarea id=note aria-label=Note></textarea>
    <button onclick="note.remove()">Cancel</button><button onclick="note.remove()">×</button></div>
    <div role=tab onclick="note.remove()">Sent</div>
    <div role=dialog aria-label=Cookies>We use some. <button onclick="parentNode.remove()">Close</button></div>
    <script>onkeydown = ({ key }) => void (key === "Escape" && note.remove())</script>`),
  );
  for (const way of [click("Cancel"), click("×"), click("Sent"), { action: "press", key: "Escape" }]) {
    const reply = await rig.agent.run(way, claim(tabId));
    assert.match(reply.dialog?.message ?? reply.text, /person's unsaved/, JSON.stringify(way));
    await rig.agent.must(answer("dismiss"));
  }
  await rig.agent.must(click("Close"));
  assert.equal(await desk.read(tabId, "note.value"), "mine");
});

test("their text still counts in a preview and as a tag", async () => {
  for (const [field, move] of [
    ["<textarea id=note></textarea>", "note.hidden = true"],
    ["<input id=note>", "note.value = ''"],
  ]) {
    const tabId = await rig.browser.openTab(rig.site.page(`<div><span id=shown></span>${field}</div>`));
    await rig.agent.must({ action: "hover", target: { selector: "#note" } }, claim(tabId));
    await desk.turnTo(tabId);
    await desk.write(tabId, "note", "mine");
    await desk.turnAway();
    await desk.read(tabId, `shown.textContent = note.value; ${move}`);
    const reply = await rig.agent.run({ action: "reload" }, claim(tabId));
    assert.match(reply.dialog?.message ?? reply.text, /person's unsaved/, field);
    await rig.agent.must(answer("dismiss"));
  }
});
