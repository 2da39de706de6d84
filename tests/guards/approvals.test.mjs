// What needs approval, and what a token is bound to. The popup's part is in tests/panel.

import assert from "node:assert/strict";
import { afterEach, beforeEach, test } from "node:test";
import { isSiteQuestion } from "../consent/person.mjs";
import { until, useRig } from "../support/index.mjs";

const rig = useRig({ flags: ["--toolset=core,shell"] });
beforeEach(() => rig.site.reset());
afterEach(() => rig.agent.finalize());

const click = (name) => ({ action: "click", target: { name } });
const resume = ({ approvalToken }, more, agent = rig.agent) =>
  agent.call("browser_run", { approvalToken, ...more });
const done = () => rig.site.reports("done");
const button = (name, more = "") => `<button ${more} onclick="report('done', '${name}')">${name}</button>`;

async function pauses(steps, more, agent = rig.agent) {
  const reply = await agent.run(steps, more);
  assert.equal(reply.status, "approval_required", `${JSON.stringify(steps)}: ${reply.text}`);
  return reply;
}

test("every way of reaching a consequential control asks, and runs once when approved", async () => {
  const framed = rig.site.page(button("アカウントを削除"), { host: "other.localhost" });
  const { page } = await rig.agent.open(
    rig.site.page(`<button id="wipe" style="display: block; width: 200px; height: 60px" onclick="report('done')"><b>Delete account</b></button>
      <button aria-label="Close" id="disguised" onclick="report('done')">Pay now</button>
      <label for="leave">Goodbye</label> <button id="leave" onclick="report('done')">Remove me</button>
      <a href="#" onclick="report('done')">Konto löschen</a>
      <button accesskey="d" onclick="report('done')">Erase</button> <iframe src="${framed}"></iframe>
      <form method="post" onsubmit="report('done'); return false"><input aria-label="Note"><button>Send it</button></form>`),
  );
  const nodeId = page.join("\n").match(/(n\d+) button "Delete account"/)[1];
  const wipe = { selector: "#wipe" };
  const ways = [
    { action: "click", target: { nodeId } },
    { action: "click", target: { selector: "#wipe b" } },
    { action: "click", target: { x: 20, y: 20 } },
    { action: "click", target: { path: "delete_account_btn" } },
    { action: "click", target: { selector: "label" } },
    { action: "click", target: { selector: "#disguised" } },
    { action: "press", key: "Enter", target: wipe },
    [
      { action: "focus", target: wipe },
      { action: "press", key: "Space" },
    ],
    { action: "drag", target: wipe, to: wipe },
    { action: "shell", value: "for find delete --type button : click {}" },
    click("Konto löschen"),
    click("アカウントを削除"),
    click("Send it"),
    { action: "type", target: { name: "Note" }, value: "hello\n" },
  ];
  for (const [count, way] of ways.entries()) {
    const paused = await pauses(way);
    assert.equal(done().length, count, JSON.stringify(way));
    const { text } = await resume(paused);
    assert.equal(done().length, count + 1, `${JSON.stringify(way)}: ${text}`);
  }
  await pauses({ action: "press", key: "Alt+d" });
});

test("harmless steps never ask", async () => {
  await rig.agent.must([
    {
      action: "navigate",
      url: rig.site.page(`${button("Deleted items")} ${button("Delete")} <a href="#how">How to delete a file</a>
        <label><input type="checkbox">Send me news</label> <input aria-label="Name">
        <form role="search" onsubmit="report('done', 'search'); return false"><input aria-label="Words"></form>`),
    },
    click("Deleted items"),
    click("How to delete a file"),
    click("Send me news"),
    { action: "hover", target: { name: "Delete" } },
    { action: "fill", target: { name: "Name" }, value: "delete my password" },
    { action: "type", target: { name: "Words" }, value: "pay\n" },
    { action: "close" },
  ]);
  assert.deepEqual(done(), ["Deleted items", "search"]);
});

test("a chain resumes at the paused step, and a later flagged step gets a new token", async () => {
  await rig.agent.open(rig.site.page(["One", "Buy", "Two", "Pay"].map((name) => button(name)).join("")));
  const first = await pauses(["One", "Buy", "Two", "Pay"].map(click));
  assert.deepEqual([first.summary, done()], ["1/4 actions completed", ["One"]]);
  const swapped = await resume(first, { steps: [click("Pay")] });
  assert.equal(swapped.error?.code, "INVALID_REQUEST");
  const second = await resume(first);
  assert.deepEqual([second.status, done()], ["approval_required", ["One", "Buy", "Two"]]);
  assert.equal((await resume(first)).error?.code, "APPROVAL_TOKEN_INVALID");
  const statuses = (await Promise.all([resume(second), resume(second)])).map(({ status }) => status);
  assert.deepEqual(statuses.sort(), ["approval_token_invalid", "completed"]);
  assert.deepEqual(done(), ["One", "Buy", "Two", "Pay"]);
});

test("what the request shows is asked before anything runs", async () => {
  await rig.agent.open(
    rig.site.page(`<button onclick="report('done', confirm('Are you sure?'))">Go</button>`),
  );
  assert.equal((await pauses([click("Go"), { action: "clipboardWrite", value: "a" }])).summary, undefined);
  await rig.agent.must({ action: "find", value: "Go" });
  const paused = await pauses([click("Go"), { action: "handleDialog", value: "accept" }]);
  assert.deepEqual(done(), []);
  assert.equal((await resume(paused)).status, "completed");
  assert.deepEqual(done(), [true]);
});

test("a token dies when its element is relabelled or replaced, or its tab goes to another site", async () => {
  const url = rig.site.page(button("Pay 5", "id='pay'"));
  const changes = [
    () => document.querySelector("button").replaceChildren("Pay 500"),
    () => document.querySelector("button").replaceWith(document.querySelector("button").cloneNode(true)),
    () => location.assign(location.href.replace("127.0.0.1", "other.localhost")),
  ];
  for (const change of changes) {
    const { tabId } = await rig.agent.open(url);
    const paused = await pauses({ action: "click", target: { selector: "#pay" } });
    await rig.browser.evaluate(tabId, change);
    if (change === changes.at(-1)) {
      await until(async () => (await rig.agent.observe("outline")).text.includes("other.localhost"));
    }
    assert.equal((await resume(paused)).error?.code, "APPROVAL_TOKEN_INVALID", String(change));
  }
  assert.deepEqual(done(), []);
});

test("a token is of no use in another session, to another client, or after its session", async () => {
  await rig.agent.open(rig.site.page(button("Pay")));
  const paused = await pauses(click("Pay"));
  const replies = [
    await resume(paused, { sessionId: "another" }),
    await resume(paused, {}, await rig.connect()),
  ];
  await rig.agent.finalize();
  replies.push(await resume(paused));
  assert.deepEqual(
    replies.map(({ status }) => status),
    Array(3).fill("approval_token_invalid"),
  );
  assert.deepEqual(done(), []);
});

test("a lax client is held to the approvals of the session that it joins", async (t) => {
  const more = { sessionId: "strict" };
  t.after(() => rig.agent.finalize(more));
  await rig.agent.open(rig.site.page(button("Pay")), more);
  await pauses(click("Pay"), more, await rig.connect(["--approvals=off"]));
  assert.deepEqual(done(), []);
});

test("closing one of the person's tabs asks", async () => {
  const tabId = await rig.browser.openTab(rig.site.page("Draft"), { active: false });
  const isOpen = async () => (await rig.browser.tabs()).some(({ id }) => id === tabId);
  const paused = await pauses({ action: "close" }, { tab: { mode: "claim", tabId } });
  assert.equal(await isOpen(), true);
  await resume(paused);
  assert.equal(await isOpen(), false);
});

test("with --approvals ask, the client's form carries the person's answer and shows the script", async () => {
  const asked = [];
  const elicit = ({ message, requestedSchema }) => {
    if (!isSiteQuestion(message)) asked.push(message);
    const [field] = requestedSchema.required;
    return { action: "accept", content: { [field]: asked.length !== 1 } };
  };
  const agent = await rig.connect(["--confirm"], { elicit });
  await agent.open(rig.site.page(button("Pay")));
  const refused = await agent.run([{ ...click("Pay"), onError: "continue" }, click("Pay")]);
  assert.deepEqual([refused.error?.code, done()], ["APPROVAL_DENIED", []]);
  await agent.must({ action: "shell", value: "js report('done', 'script')" });
  assert.deepEqual(done(), ["script"]);
  assert.match(asked[1], /report\('done', 'script'\)/);
  await agent.close();
});
