// Sessions own their tabs, keep apart, and leave nothing behind.

import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { until, useRig } from "../support/index.mjs";

const rig = useRig({ flags: ["--approvals=off"] });
const NEW = { tab: { mode: "new" } };
const tab = async (id) => (await rig.browser.tabs()).find((it) => it.id === id);
const groupOf = async (id) => {
  const { groupId } = await tab(id);
  return (await rig.browser.groups()).find((group) => group.id === groupId);
};
const form = (name) =>
  rig.site.page(
    `<label>Word <input id="word"></label><button onclick="report('${name}', word.value)">Go</button>`,
  );
const send = (value) => [
  { action: "fill", target: { name: "Word" }, value },
  { action: "click", target: { name: "Go" } },
];

afterEach(() => rig.agent.finalize());

test("a session's tabs form a named group, and finalize closes, keeps and delivers", async () => {
  const url = rig.site.page("<h1>Work</h1>");
  const ids = [];
  for (let count = 0; count < 3; count++) ids.push((await rig.agent.open(url, NEW)).tabId);
  const [closed, handed, delivered] = ids;
  await rig.agent.session("name", { name: "Trip" });
  for (const id of ids) assert.equal((await groupOf(id)).title, "Trip");
  assert.deepEqual(
    (await rig.agent.session("open")).result.tabs.map(({ id }) => id),
    ids,
  );

  assert.equal((await rig.agent.finalize({ keep: [handed, 5] })).status, "tab_not_owned");
  await rig.agent.finalize({ keep: [handed, { tabId: delivered, status: "deliverable" }] });
  assert.equal(await tab(closed), undefined);
  assert.equal(await groupOf(handed), undefined);
  assert.equal((await groupOf(delivered)).title, "tabwright deliverables");
  assert.deepEqual(await rig.browser.attached(), []);
  await rig.browser.inWorker(
    (ids) => chrome.tabs.ungroup(ids).then(() => chrome.tabs.remove(ids)),
    [handed, delivered],
  );
});

test("a person's tab is entered only by a claim, and given back open", async () => {
  const tabId = await rig.browser.openTab(form("theirs"));
  assert.equal((await rig.agent.run(send("no"))).status, "no_tab");
  assert.equal((await rig.agent.run(send("no"), { tab: { tabId } })).status, "tab_not_owned");
  const { tabs } = (await rig.agent.session("open", { scope: "user" })).result;
  assert.equal(tabs.length, (await rig.browser.tabs()).length);
  assert.equal(tabs.find(({ id }) => id === tabId).claimable, true);

  await rig.agent.must(send("one"), { tab: { mode: "claim", tabId } });
  assert.equal((await rig.agent.session("claim-tab", { tabId, sessionId: "rival" })).status, "tab_not_owned");
  await rig.agent.session("new-tab");
  await rig.agent.session("claim-tab", { tabId });
  await rig.agent.must(send("two"));
  await rig.agent.session("release-tab", { tabId });
  assert.deepEqual(rig.site.reports("theirs"), ["one", "two"]);
  assert.equal((await tab(tabId)).groupId, -1);
  assert.ok(!(await rig.browser.attached()).includes(tabId));
  await rig.agent.session("claim-tab", { tabId });
  assert.deepEqual((await rig.agent.finalize()).result.released, [tabId]);
  assert.ok(await tab(tabId));
});

test("eight clients work at once, each in its own tab", async () => {
  const agents = await Promise.all(Array.from({ length: 8 }, () => rig.connect()));
  const slowly = (steps) => steps.map((step) => ({ ...step, timeoutMs: 50_000 }));
  const work = (agent, at) =>
    agent.must(slowly([{ action: "navigate", url: form(`client${at}`) }, ...send(`word${at}`)]));
  const replies = await Promise.all(agents.map(work));
  for (const at of agents.keys()) assert.deepEqual(rig.site.reports(`client${at}`), [`word${at}`]);
  assert.equal((await agents[0].observe("outline", { tabId: replies[1].tabId })).status, "tab_not_owned");
  const seen = await agents[0].session("open", { scope: "user" });
  assert.ok(!seen.text.includes(replies[1].sessionId));
  await Promise.all(agents.map((agent) => agent.finalize()));
});

test("two callers on one connection keep apart, and one's tab closing stops only that one", async () => {
  const [left, right] = [{ sessionId: "left" }, { sessionId: "right" }];
  const { tabId } = await rig.agent.open(form("left"), left);
  await rig.agent.open(form("right"), right);
  const waits = { action: "click", target: { name: "Not yet" }, timeoutMs: 30_000 };
  const cut = rig.agent.run([...send("l"), waits, ...send("never")], left);
  await Promise.all([rig.agent.must(send("r"), right), rig.site.reported("left")]);
  await rig.browser.inWorker((id) => chrome.tabs.remove(id), tabId);
  assert.equal((await cut).error.code, "TAB_CLOSED");
  assert.equal((await rig.agent.run(send("never"), left)).status, "no_tab");
  assert.deepEqual([rig.site.reports("left"), rig.site.reports("right")], [["l"], ["r"]]);
  await Promise.all([left, right].map((session) => rig.agent.finalize(session)));
});

test("ten sessions, half of them killed, leave no tab, group, attachment or process", async () => {
  const before = (await rig.browser.tabs()).length;
  const url = rig.site.page("<h1>Litter</h1>");
  const agents = [];
  for (let count = 0; count < 10; count++) {
    agents.push(await rig.connect());
    await agents.at(-1).open(url);
  }
  await Promise.all(agents.map((agent, at) => (at % 2 ? agent.close() : process.kill(agent.pid, "SIGKILL"))));
  await until(async () => (await rig.browser.tabs()).length === before);
  assert.deepEqual([await rig.browser.groups(), await rig.browser.attached()], [[], []]);
  const isAlive = ({ pid }) => {
    try {
      return process.kill(pid, 0);
    } catch {
      return false;
    }
  };
  await until(() => !agents.some(isAlive));
});

test("an idle tab is detached and keeps its refs, unless a policy needs it attached", async () => {
  const agent = await rig.connect(["--tab-idle=1"]);
  const guarded = await rig.connect(["--tab-idle=1", "--blocked-origin=blocked.localhost"]);
  const kept = (await guarded.open(form("kept"))).tabId;
  const inner = rig.site.page("<button onclick='report(`idle`)'>Inner</button>", { host: "b.localhost" });
  const url = rig.site.page(
    `<button onclick="report('idle')">Outer</button><iframe src="${inner}"></iframe>`,
  );
  const { tabId, page } = await agent.must({ action: "navigate", url, waitUntil: "load" });
  await until(async () => !(await rig.browser.attached()).includes(tabId));
  assert.deepEqual(await rig.browser.attached(), [kept]);
  const refs = page.filter((line) => line.includes("button")).map((line) => line.match(/n\d+/)[0]);
  await agent.must(refs.map((nodeId) => ({ action: "click", target: { nodeId } })));
  assert.equal(rig.site.reports("idle").length, 2);
  await Promise.all([agent.finalize(), guarded.finalize()]);
});

test("a named session outlives its client, until its idle limit", async () => {
  const first = await rig.connect(["--session-idle=5"]);
  const { tabId } = await first.open(form("named"), { sessionId: "lasting" });
  await first.close();
  await rig.agent.must(send("again"), { sessionId: "lasting" });
  assert.deepEqual(rig.site.reports("named"), ["again"]);
  await until(async () => !(await tab(tabId)));
});

test("a ref is never given to another element, even by a new worker", async () => {
  const numbers = (lines) => lines.map((line) => Number(line.match(/n(\d+)/)[1]));
  const before = numbers((await rig.agent.open(form("restart"))).page);
  await rig.browser.stopWorker();
  const { result } = await until(async () => {
    const reply = await rig.agent.observe("outline");
    return reply.ok && reply;
  });
  assert.ok(Math.min(...numbers(result.outline)) > Math.max(...before));
});
