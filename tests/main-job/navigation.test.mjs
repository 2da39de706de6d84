// Moving between pages, and waiting for what a step set going.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { until, useRig } from "../support/index.mjs";

const rig = useRig({ flags: ["--approvals=off"] });
const click = (name, more) => ({ action: "click", target: { name }, ...more });
const said = (reply) => (reply.changes ?? reply.page ?? []).join("\n");

test("back, forward and reload move through history, within a document too", async () => {
  const second = rig.site.page("<title>Second</title><a href='#part'>Part</a>", { host: "b.localhost" });
  const first = rig.site.page(`<title>First</title><a href="${second}">Next</a>`, { path: "/first" });
  const { tabId } = await rig.agent.open(first, { tab: { mode: "new" } });
  const here = () => rig.browser.evaluate(tabId, "location.href");
  assert.equal((await rig.agent.run({ action: "back" })).status, "navigation_failed");
  await rig.agent.must([click("Next"), click("Part"), { action: "back" }]);
  assert.equal(await here(), second);
  assert.equal((await rig.agent.must({ action: "back" })).title, "First");
  await rig.agent.must({ action: "reload", bypassCache: true });
  assert.equal(
    rig.site.requests.findLast(({ path }) => path === "/first").headers["cache-control"],
    "no-cache",
  );
  assert.match(said(await rig.agent.must({ action: "forward" })), /link "Part"/);
  await rig.agent.open(`${second}#other`);
  assert.equal(await here(), `${second}#other`);
});

test("waitUntil load waits for pictures, and the default does not", async () => {
  const held = [];
  const picture = rig.site.route("/slow.png", (_, response) => held.push(response));
  const gallery = (visit) => rig.site.page(`<h1>Gallery</h1><img src="${picture}?${visit}">`);
  const { tabId } = await rig.agent.open(gallery(1));
  assert.equal(await rig.browser.evaluate(tabId, "document.readyState"), "interactive");
  const loading = rig.agent.must({ action: "navigate", url: gallery(2), waitUntil: "load" });
  await until(() => held.length === 2);
  held[1].end();
  await loading;
  assert.equal(await rig.browser.evaluate(tabId, "document.readyState"), "complete");
});

test("a reply holds what a request, a timer and a redirect brought", async () => {
  const data = rig.site.route("/data", (_, response) => setTimeout(() => response.end("From afar"), 150));
  const landing = rig.site.page("<h1>Landed</h1>");
  const bounce = rig.site.page(`<script>location.replace("${landing}")</script>`);
  await rig.agent.open(
    rig.site.page(`<p id="out"></p><a href="${bounce}">Leave</a>
      <button onclick="fetch('${data}').then((it) => it.text()).then((text) => out.textContent = text)">Load</button>
      <button onclick="setTimeout(() => out.textContent = 'Debounced', 300)">Later</button>`),
  );
  assert.match(said(await rig.agent.must(click("Load"))), /From afar/);
  assert.match(said(await rig.agent.must(click("Later"))), /Debounced/);
  assert.match(said(await rig.agent.must(click("Leave"))), /heading "Landed"/);
});

test("a ticking clock is not waited for, and an endless request is called busy", async () => {
  const endless = rig.site.route("/endless", () => {});
  await rig.agent.open(
    rig.site.page(`<p id="clock"></p><button>Plain</button><button onclick="fetch('${endless}')">Ask</button>
      <script>setInterval(() => clock.textContent = performance.now(), 10)</script>`),
  );
  assert.equal((await rig.agent.must(click("Plain"))).busy, undefined);
  assert.equal((await rig.agent.must(click("Ask"))).busy, "still updating");
  assert.equal((await rig.agent.must(click("Plain"))).busy, undefined);
  const { results } = await rig.agent.must(
    click("Plain", { settle: { condition: "dom-quiet", timeoutMs: 300 } }),
  );
  assert.deepEqual(results[0].settle, { condition: "dom-quiet", settled: false, timedOut: true });
});

test("each settle condition waits for the page, and one that never holds fails", async () => {
  const url =
    rig.site.page(`<p id="spinner">Working</p><p id="out">None</p><button onclick="setTimeout(() => {
    spinner.remove(); out.textContent = 'Done'; out.className = 'done'; }, 700)">Go</button>`);
  const conditions = [
    { condition: "exists", target: { selector: ".done" } },
    { condition: "not-exists", target: { selector: "#spinner" } },
    { condition: "contains", target: { selector: "#out" }, value: "Done" },
  ];
  for (const settle of conditions) {
    const { tabId } = await rig.agent.must([
      { action: "navigate", url },
      click("Go", { settle: { ...settle, timeoutMs: 15000 } }),
    ]);
    assert.equal(await rig.browser.evaluate(tabId, "out.textContent"), "Done");
  }
  const quiet = await rig.agent.must({
    action: "hover",
    target: { name: "Go" },
    settle: { condition: "dom-quiet" },
  });
  assert.equal(quiet.results[0].settle.settled, true);
  const never = { condition: "contains", value: "Never", timeoutMs: 200 };
  assert.equal((await rig.agent.run(click("Go", { settle: never }))).error.code, "SETTLE_TIMEOUT");
});

test("a chain stops when the page leaves under it", async () => {
  const other = rig.site.page("<label>City <input oninput='report(`wrong`)'></label>");
  await rig.agent.open(
    rig.site.page(`<label>Name <input oninput="setTimeout(() => location = '${other}', 1500)"></label>`),
  );
  const fill = (name) => ({ action: "fill", target: { name }, value: "x" });
  const { error } = await rig.agent.run([fill("Name"), { ...fill("City"), timeoutMs: 20_000 }]);
  assert.deepEqual([error.code, error.step], ["UNEXPECTED_NAVIGATION", 1]);
  assert.deepEqual(rig.site.reports("wrong"), []);
});

test("a download is reported with its final path, and the person's own is not", async () => {
  const file = (name) =>
    rig.site.route(`/${name}`, (_, response) => {
      response.writeHead(200, { "content-disposition": `attachment; filename=${name}` }).end(name);
    });
  await rig.browser.inWorker((url) => chrome.downloads.download({ url }), file("private.txt"));
  await rig.agent.open(rig.site.page(`<a href="${file("report.txt")}">Report</a>`));
  assert.equal((await rig.agent.must(click("Report"))).downloads[0].name, "report.txt");
  assert.equal((await rig.agent.open(file("direct.txt"))).downloads[0].name, "direct.txt");
  const events = await until(async () => {
    const { events } = (await rig.agent.observe("downloads")).result;
    return events.every(({ path }) => path) && events;
  });
  const contents = await Promise.all(events.map(({ path }) => readFile(path, "utf8")));
  assert.deepEqual(contents, ["report.txt", "direct.txt"]);
});

test("a page's errors are told, and its workers run", async () => {
  const worker = rig.site.route("/worker.js", (_, response) => {
    response.writeHead(200, { "content-type": "text/javascript" }).end("postMessage('up')");
  });
  await rig.agent.open(
    rig.site.page(`<button onclick="missing()">Break</button>
      <script>new Worker("${worker}").onmessage = () => report("worker")</script>`),
  );
  assert.match((await rig.agent.must(click("Break"))).pageErrors[0], /missing is not defined/);
  await rig.site.reported("worker");
});
