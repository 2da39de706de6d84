// Leaving a page waits for the saves that the agent's input set off, and for nothing else.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/index.mjs";
import { autosaving, click, fill, SAVE, useServer } from "./server.mjs";

const { rig, open, saved, release } = useServer();
const elsewhere = () => rig.site.page("<h1>Elsewhere</h1>");
const leave = () => ({ action: "navigate", url: elsewhere() });

const WAYS_OUT = {
  navigate: () => rig.agent.must(leave()),
  reload: () => rig.agent.must({ action: "reload" }),
  back: () => rig.agent.must({ action: "back" }),
  close: () => rig.agent.must({ action: "close" }),
  finalize: () => rig.agent.finalize(),
  "the legacy navigate": () => rig.agent.call("browser_navigate", { url: elsewhere() }),
  "the shell's close": () => rig.agent.shell("close"),
  "the shell's group close": () => rig.agent.shell("group close"),
};
for (const [name, goAway] of Object.entries(WAYS_OUT))
  test(`${name} waits for a debounced autosave, and tells how it went`, async () => {
    await rig.agent.must(leave());
    await open(autosaving(900));
    const filled = await rig.agent.must(fill("Body", name));
    const left = await goAway();
    assert.deepEqual(saved(), [name]);
    assert.match(filled.text + left.text, /POST \/save 200/);
  });

test("a client's exit waits for the save, and then closes the tab", async () => {
  const [agent, url] = [await rig.connect(), rig.site.page(autosaving(1500))];
  await agent.must([{ action: "navigate", url }, fill("Body", "last words")]);
  await agent.close();
  await until(async () => (await rig.browser.tabs()).every((tab) => tab.url !== url), "the tab to close");
  assert.deepEqual(saved(), ["last words"]);
});

test("a command that ends its session waits for the save, and tells of its failure", async () => {
  const url = rig.site.page(autosaving(900, "?s=507"));
  const steps = JSON.stringify({ steps: [{ action: "navigate", url }, fill("Body", "called")] });
  const called = await rig.sandbox.run(["call", "run", steps, "--launch=never"]);
  assert.deepEqual(JSON.parse(called.stdout).requests, ["POST /save?s=507 507"]);
  const ran = await rig.sandbox.run(["sh", "--launch=never", "-c", `open ${url}\nfill body_input ran`]);
  assert.match(ran.stdout, /Request: POST \/save\?s=507 507/);
  assert.deepEqual(saved(), ["called", "ran"]);
});

test("a chain of a read, a pause and two writes runs to its end, off the step's clock", async () => {
  await open(`${SAVE}<button onclick="apply()">Apply</button><script>async function apply() {
    await fetch("/read?d=2000");
    await new Promise((resolve) => setTimeout(resolve, 600));
    await save("first", "?d=600");
    await save("second");
  }</script>`);
  await rig.agent.must([click("Apply"), { ...leave(), timeoutMs: 5000 }]);
  assert.deepEqual(saved(), ["first", "second"]);
});

const DEBOUNCES = {
  "that arms itself again": `let last, timer;
    const expire = () => Date.now() - last < 900 ? setTimeout(expire, 500) : send();
    field.oninput = () => { last = Date.now(); timer ??= setTimeout(expire, 500) }`,
  "on an interval":
    "field.oninput = () => { const id = setInterval(() => (clearInterval(id), send()), 900) }",
  "that starts in a later task": `const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => setTimeout(send, 900); field.oninput = () => port2.postMessage(0)`,
  "that the scheduler puts off": "field.oninput = () => scheduler.postTask(send, { delay: 2500 })",
  "that a worker puts off": `const worker = new Worker(URL.createObjectURL(new Blob(["onmessage = () => setTimeout(postMessage, 2500, 0)"])));
    worker.onmessage = send; field.oninput = () => worker.postMessage(0)`,
  "that looks for a dirty flag": `let dirty; field.oninput = () => dirty = true;
    setInterval(() => { if (dirty) send(); dirty = false }, 1500)`,
};
for (const [kind, script] of Object.entries(DEBOUNCES))
  test(`an autosave ${kind} is waited for`, async () => {
    await open(
      `${SAVE}<input id=field aria-label=Body><script>const send = () => save(field.value); ${script}</script>`,
    );
    await rig.agent.must([fill("Body", "kept"), leave()]);
    assert.deepEqual(saved(), ["kept"]);
  });

test("an autosave in another site's frame is waited for", async () => {
  await open(`<iframe src="${rig.site.page(autosaving(900), { host: "editor.localhost" })}"></iframe>`);
  const reply = await rig.agent.must([{ ...fill("Body", "framed"), timeoutMs: 10_000 }, leave()]);
  assert.deepEqual(saved(), ["framed"]);
  assert.deepEqual(reply.requests, [`POST ${rig.site.url("/save", "editor.localhost")} 200`]);
});

test("a link, a router's link and a button that navigates all let the autosave go first", async () => {
  const next = elsewhere();
  for (const way of [
    `<a href="${next}">Next</a>`,
    `<a href="/routed" onclick="clearTimeout(t); history.pushState(0, '', href); return false">Next</a>`,
    `<button onclick="location.href = '${next}'">Next</button>`,
  ]) {
    await open(autosaving(1200) + way);
    const reply = await rig.agent.must([fill("Body", way), click("Next")]);
    assert.equal(saved().at(-1), way);
    assert.equal(reply.url, way.includes("routed") ? rig.site.url("/routed") : next);
  }
});

test("a toast, an idle timer, polling and analytics hold nothing up", async () => {
  rig.site.route("/analytics/collect", () => {});
  await open(`<p id=toast></p><button>Copy</button><script>
    const poll = () => fetch("/read?hold", { method: "POST" }).then(poll);
    poll();
    setInterval(() => fetch("/read", { method: "POST", body: Math.random() }), 150);
    document.querySelector("button").onclick = () => {
      fetch("/analytics/collect", { method: "POST" });
      setTimeout(() => toast.remove(), 5000);
      setTimeout(() => report("idle"), 9000);
    };
    new MutationObserver(() => report("gone")).observe(document.body, { childList: true });
  </script>`);
  rig.site.reset();
  const reply = await rig.agent.must([click("Copy"), leave()]);
  assert.deepEqual([rig.site.reports("gone"), rig.site.reports("idle")], [[], []]);
  assert.deepEqual([reply.requests, reply.notices], [undefined, undefined]);
});

test("polling that a click began is not taken for a save", async () => {
  await open(`<button onclick="poll()">Watch</button>
    <script>const poll = () => fetch("/read").then(() => setTimeout(() => poll(), 700))</script>`);
  const reply = await rig.agent.must([click("Watch"), leave()]);
  assert.equal(reply.notices, undefined);
  assert.ok(rig.site.requests.filter(({ path }) => path === "/read").length <= 7);
});

test("a save that outlasts the wait is named", async () => {
  await open(`${SAVE}<button onclick="save('stuck', '?hold')">Apply</button>`);
  await rig.agent.must(click("Apply"));
  const reply = await rig.agent.finalize();
  assert.deepEqual(reply.requests, ["POST /save?hold pending"]);
  assert.match(reply.notices.join(), /still pending .* may be lost/);
  release();
});

test("a posted form lets an autosave go first, and is then sent once, as it was", async () => {
  const form = `<form method=post action="${elsewhere()}" onsubmit="report('submit')"><input name=a value="é &"><button name=b value=2>Next</button></form>`;
  await open(`<meta charset=utf-8>${autosaving(2500)}${form}`);
  await rig.agent.must([fill("Body", "kept"), click("Next")]);
  const posted = rig.site.requests.filter(({ method }) => method === "POST").map(({ body }) => String(body));
  assert.deepEqual([posted, rig.site.reports("submit")], [["kept", "a=%C3%A9+%26&b=2"], [true]]);
});
