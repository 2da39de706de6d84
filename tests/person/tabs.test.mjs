// A tab that the person looks at or works in is theirs, and their keys go where they meant them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/index.mjs";
import { click, fill, NEW, said, useDesk } from "./desk.mjs";

const desk = useDesk();
const { rig } = desk;
const SHOW = { action: "show" };
const FIELD = `<textarea id=note aria-label=Note rows=8 cols=40></textarea>`;
const notes = () => rig.site.page(`${FIELD}<button onclick="report('clicked')">Go</button>`);
const checkout = () =>
  rig.site.page(
    `<form onsubmit="report('paid'); return false"><input id=code aria-label=Code><button>Pay</button></form>`,
  );
const isReleased = async (id) =>
  (await desk.tab(id)).groupId === -1 && !(await rig.browser.attached()).includes(id);

test("a tab in front is left by finalize, close, a client's exit and idleness", async () => {
  const endings = {
    finalize: async (agent) => assert.match(said(await agent.finalize()), /not closed, as it is in front/),
    async close(agent) {
      const reply = await agent.run({ action: "close" });
      assert.equal(reply.error.code, "TAB_LEFT_TO_PERSON");
      assert.match(said(reply), /in front/);
    },
    exit: (agent) => agent.close(),
    idleness() {},
  };
  for (const [name, end] of Object.entries(endings)) {
    const agent = await rig.connect([
      "--approvals=token",
      ...(name === "idleness" ? ["--session=idle", "--session-idle=4"] : []),
    ]);
    const { tabId } = await agent.open(notes());
    await desk.turnTo(tabId);
    await end(agent);
    await until(() => isReleased(tabId), name);
    assert.equal(await desk.front(), tabId, name);
  }
});

test("a tab that the person typed in is left, also by a new worker, and one they only saw is closed", async () => {
  const seen = (await rig.agent.must([{ action: "navigate", url: notes() }, SHOW])).tabId;
  await rig.agent.must({ action: "type", target: { name: "Note" }, value: "the agent's own" });
  const before = (await rig.agent.open(notes(), NEW)).tabId;
  await desk.turnTo(before);
  await desk.write(before, "note", "first");
  const after = (await rig.agent.open(notes(), NEW)).tabId;
  await desk.restartWorker();
  await desk.turnTo(after);
  await desk.write(after, "note", "second");
  await desk.turnAway();
  const reply = await rig.agent.finalize();
  assert.deepEqual([reply.result.closed, reply.result.released], [[seen], [before, after]]);
  assert.match(said(reply), /has typed in it/);
  assert.deepEqual(
    [await desk.read(before, "note.value"), await desk.read(after, "note.value")],
    ["first", "second"],
  );
});

test("typing in another site's frame of a detached tab counts too", async () => {
  const inner = rig.site.page(`<input style="width:99%;height:130px" oninput="report('typed', value)">`, {
    host: "b.localhost",
  });
  const agent = await rig.connect(["--approvals=token", "--tab-idle=1"]);
  const { tabId } = await agent.open(rig.site.page(`<iframe src="${inner}"></iframe>`));
  await until(async () => !(await rig.browser.attached()).includes(tabId));
  await desk.turnTo(tabId);
  await until(async () => {
    await desk.click(tabId, "iframe");
    await desk.type("x");
    return rig.site.reports("typed").length;
  });
  await desk.turnAway();
  assert.deepEqual((await agent.finalize()).result.released, [tabId]);
});

test("a tab that is taken out of the group is the person's at once, and stays in their group", async () => {
  const loose = (await rig.agent.open(notes())).tabId;
  const moved = (await rig.agent.open(notes(), NEW)).tabId;
  const waiting = rig.agent.run(click("Not yet", { timeoutMs: 30_000 }));
  await until(async () => (await desk.tab(moved)).groupId !== -1);
  const group = await rig.browser.inWorker((id) => chrome.tabs.group({ tabIds: id }), moved);
  await rig.browser.inWorker((id) => chrome.tabs.ungroup(id), loose);
  await until(async () => (await rig.browser.attached()).length === 0);
  const replies = [
    await waiting,
    await rig.agent.run(click("Go"), { tab: { tabId: loose } }),
    await rig.agent.finalize(),
  ];
  assert.deepEqual([replies[0].ok, replies[1].ok, rig.site.reports("clicked")], [false, false, []]);
  assert.match(said(...replies), /out of the group/);
  assert.deepEqual([(await desk.tab(loose)).groupId, (await desk.tab(moved)).groupId], [-1, group]);
});

test("show waits for the end of the person's sentence, and catches none of the next", async () => {
  const theirs = await rig.browser.openTab(notes());
  const { tabId } = await rig.agent.must([
    { action: "navigate", url: checkout() },
    { action: "focus", target: { name: "Code" } },
  ]);
  await desk.write(theirs, "note", "Dear ");
  const [shown] = await Promise.all([rig.agent.run(SHOW), desk.type("Ada, see you soon\n", 100)]);
  assert.equal(shown.ok, true, shown.text);
  assert.equal(await desk.read(theirs, "note.value"), "Dear Ada, see you soon\n");
  assert.equal(await desk.front(), tabId);

  await desk.type("and then\n");
  await until(() => desk.read(tabId, "document.documentElement.textContent.includes('ignoring keys')"));
  await rig.agent.must({ action: "type", target: { name: "Code" }, value: "A1" });
  await rig.agent.finalize();
  await desk.type("more\n");
  await desk.write(tabId, "code", "B2");
  assert.deepEqual([await desk.read(tabId, "code.value"), rig.site.reports("paid")], ["A1B2", []]);
  await desk.key("Return");
  await rig.site.reported("paid");
});

test("show gives up while the person goes on typing", async () => {
  const theirs = await rig.browser.openTab(notes());
  await rig.agent.open(checkout());
  await desk.write(theirs, "note", "a");
  let reply;
  const showing = rig.agent.run({ ...SHOW, timeoutMs: 5000 }).then((given) => (reply = given));
  while (!reply) await desk.type("words ", 60);
  assert.deepEqual([(await showing).error.code, await desk.front()], ["PERSON_IS_ACTIVE", theirs]);
});

test("the person's click or key stops the agent's input, and the agent's own does not", async () => {
  const { tabId } = await rig.agent.open(notes());
  for (const stepIn of [() => desk.click(tabId, "#note"), () => desk.key("Left")]) {
    await desk.turnTo(tabId);
    await until(async () => (await rig.agent.run([fill("Note", "a"), click("Go")])).ok, "the agent's turn");
    rig.site.reset();
    const long = { action: "type", target: { name: "Note" }, value: "b".repeat(2000), timeoutMs: 60_000 };
    const running = rig.agent.run([{ ...long, onError: "continue" }, click("Go")]);
    await until(() => desk.read(tabId, "note.value.length > 20"));
    await stepIn();
    const { error } = await running;
    assert.deepEqual([error.code, error.uncertain], ["PERSON_IS_ACTIVE", true]);
    assert.ok((await desk.read(tabId, "note.value.length")) < 2000);
    await stepIn();
    assert.equal((await rig.agent.run(click("Go"))).error.code, "PERSON_IS_ACTIVE");
    assert.deepEqual([(await rig.agent.observe("outline")).ok, rig.site.reports("clicked")], [true, []]);
    await desk.turnAway();
    await rig.agent.must(click("Go"));
  }
});

test("show waits for them to leave the address bar", async () => {
  const theirs = await rig.browser.openTab(notes());
  const { tabId } = await rig.agent.open(checkout());
  await desk.write(theirs, "note", "a");
  await desk.key("ctrl+l");
  await until(() => desk.read(theirs, "!document.hasFocus()"));
  const url = rig.site.page("There", { path: "/there" });
  await Promise.all([rig.agent.must(SHOW), desk.type(`${url}\n`, 100)]);
  assert.deepEqual([(await desk.tab(theirs)).url, await desk.front()], [url, tabId]);
});
