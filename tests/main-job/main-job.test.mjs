// An agent opens a page, reads it, acts on it and is told what changed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { useRig } from "../support/index.mjs";

const rig = useRig();

const FORM = `<title>Join</title><h1>Join us</h1>
  <form onsubmit="event.preventDefault(); report('sent', Object.fromEntries(new FormData(this)));
                  problem.textContent = 'Choose a plan'">
    <label>Name <input name="name"></label> <label>Email <input name="email" type="email"></label>
    <label><input type="checkbox" name="news"> Newsletter</label> <button>Continue</button>
  </form><div style="height: 3000px"></div><p id="problem" role="alert"></p>`;

const refOf = (lines, words) => lines.find((line) => line.includes(words)).match(/n\d+/)[0];

test("a form task takes two calls, and the reply tells of an error below the fold", async () => {
  const { page, tabId } = await rig.agent.open(rig.site.page(FORM));
  const target = (words) => ({ nodeId: refOf(page, words) });
  const { changes } = await rig.agent.must([
    { action: "fill", target: target('"Name"'), value: "Ada" },
    { action: "fill", target: target('"Email"'), value: "ada@example.test" },
    { action: "click", target: target('"Newsletter"') },
    { action: "click", target: target('"Continue"') },
  ]);
  assert.deepEqual(rig.site.reports("sent"), [{ name: "Ada", email: "ada@example.test", news: "on" }]);
  assert.match(changes[0], /alert "Choose a plan"/);
  assert.equal((await rig.browser.tabs()).find(({ id }) => id === tabId).active, false);
});

test("a link near the end of a long page is found and followed", async () => {
  const opened = await rig.agent.open(rig.site.url("/docs/std/vec/struct.Vec.html"));
  assert.equal(opened.truncated, true);
  const { result } = await rig.agent.observe("search", { query: "TryInto", target: { role: "link" } });
  const link = result.results.find(({ label }) => label === "TryInto");
  const { page, tabId } = await rig.agent.must({ action: "click", target: { nodeId: link.node_id } });
  assert.match(await rig.browser.evaluate(tabId, "location.pathname"), /convert\/trait.TryInto.html$/);
  assert.ok(page.some((line) => /heading "Trait TryInto/.test(line)));
});

test("paging to the end gives the whole text, as the artifact does", async () => {
  const rows = Array.from({ length: 400 }, (_, row) => `<p>Line ${row} 🙂 of the story.</p>`);
  await rig.agent.open(rig.site.page(rows.join("")));
  const first = await rig.agent.observe("extract");
  let text = first.result.text;
  for (let { cursor } = first; cursor; ) {
    const next = await rig.agent.observe("extract", { cursor });
    text += next.result.text;
    cursor = next.cursor;
  }
  assert.deepEqual(text.match(/\d+/g).map(Number), [...rows.keys()]);
  const { contents } = await rig.agent.client.readResource({ uri: first.artifact });
  assert.equal(JSON.parse(contents[0].text).result.text, text);
  assert.equal((await rig.agent.observe("extract", { cursor: "old" })).status, "cursor_expired");
});

test("a reply says when nothing changed, and the next one reports a late change", async () => {
  const { tabId } = await rig.agent.open(rig.site.page("<button>Idle</button><p id='out'></p>"));
  const click = { action: "click", target: { name: "Idle" } };
  assert.equal((await rig.agent.must(click)).unchanged, true);
  await rig.browser.evaluate(tabId, "out.textContent = 'Arrived late'");
  assert.match((await rig.agent.observe("search", { query: "idle" })).changes[0], /Arrived late/);
  assert.equal((await rig.agent.must(click)).unchanged, true);
});

test("a bad address and a site that is down each name their cause, and the server goes on", async () => {
  const failure = async (url) => (await rig.agent.run({ action: "navigate", url })).error;
  assert.match((await failure("not a url")).message, /is not a URL.*such as/);
  assert.equal((await failure("file:///etc/hostname")).code, "URL_POLICY_BLOCKED");
  const down = await failure(rig.site.route("/down", (_, response) => response.destroy()));
  assert.equal(down.code, "NAVIGATION_FAILED");
  assert.match(down.message, /ERR_EMPTY_RESPONSE/);
  assert.equal((await rig.agent.observe("outline")).status, "navigation_failed");
  assert.equal((await rig.agent.open(rig.site.url("/missing"))).httpStatus, 404);
  assert.equal((await rig.agent.open(rig.site.page(FORM))).title, "Join");
});

test("a malformed step stops the chain before any of it runs", async () => {
  const url = rig.site.page("<p>Never loaded</p>", { path: "/never" });
  const { error } = await rig.agent.run([{ action: "navigate", url }, { action: "click" }]);
  assert.deepEqual([error.code, error.step, error.message], ["INVALID_REQUEST", 1, "click needs target."]);
  assert.ok(rig.site.requests.every(({ path }) => path !== "/never"));
});

test("returnMode, onError and postObserve shape the reply", async () => {
  await rig.agent.open(rig.site.page(FORM));
  const steps = [
    { action: "click", target: { name: "Nowhere" }, timeoutMs: 250, onError: "continue" },
    { action: "find", value: "email field", id: "field" },
    { action: "fill", target: { fromStep: "field" }, value: "a@b.test" },
  ];
  const all = await rig.agent.run(steps, { returnMode: "all", postObserve: { mode: "extract" } });
  assert.deepEqual([all.ok, all.status, all.summary], [false, "partial", "2/3 actions completed"]);
  assert.deepEqual(
    all.results.map(({ ok }) => ok),
    [false, true, true],
  );
  assert.equal(all.results[1].result.results[0].label, "Email");
  assert.match(all.observation.text, /Join us/);
  assert.equal(await rig.browser.evaluate(all.tabId, "document.forms[0].email.value"), "a@b.test");
  assert.equal((await rig.agent.must(steps[1], { returnMode: "summary" })).results, undefined);
});
