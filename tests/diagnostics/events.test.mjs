import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { until, useRig } from "../support/index.mjs";
import { flood } from "./flood.mjs";
import { observed, serve } from "./support.mjs";

const rig = useRig({ flags: ["--approvals=off", "--toolset=debug,shell", "--allow-write"] });
afterEach(async () => {
  await rig.agent.finalize();
  rig.site.reset();
});

test("the console folds repeats, puts errors first and includes other sites' frames", async () => {
  const frame = rig.site.page(`<script>console.warn("from the frame"); report("frame")</script>`, {
    host: "b.localhost",
  });
  await rig.agent.open(
    rig.site.page(`<iframe src="${frame}"></iframe><script>
      for (let i = 0; i < 5; i++) console.log("%c%s of %d", "color:red", "tick", 5, { a: 1, password: "hush" });
      null.name;</script><script>console.info("last")</script>`),
  );
  await rig.site.reported("frame");
  const { console: log } = await observed(rig.agent, "events");
  assert.deepEqual(
    log.events.map(({ level, text, count }) => [level, text, count]),
    [
      ["error", "Uncaught TypeError: Cannot read properties of null (reading 'name')", 1],
      ["warning", "from the frame", 1],
      ["info", "last", 1],
      ["log", "tick of 5 {a: 1, password: [REDACTED]}", 5],
    ],
  );
  assert.equal(log.totalEvents, 8);
  assert.match((await rig.agent.shell("console --errors")).text, /^error: Uncaught TypeError.* at http/);
});

test("a detached time is named, and the replayed console is not counted twice", async () => {
  const { tabId } = await rig.agent.open(rig.site.page(`<script>console.log("before")</script>`));
  assert.deepEqual((await rig.agent.call("browser_turn_end")).result.detached, [tabId]);
  await rig.browser.evaluate(tabId, () => console.log("meanwhile"));
  const reply = await rig.agent.observe("events");
  assert.deepEqual(
    reply.result.console.events.map(({ text, count }) => `${text} ${count}`),
    ["meanwhile 1", "before 1"],
  );
  assert.match(reply.notices.join(), /not recorded while the tab was detached/);
});

test("what an earlier page said comes last, and is marked", async () => {
  await rig.agent.open(rig.site.page(`<script src=/absent.js></script><script>throw "old"</script>`));
  const url = rig.site.page(
    `<script>new Worker(URL.createObjectURL(new Blob(["console.log('new')"])))</script>`,
  );
  await rig.agent.open(url);
  const { console: log, network } = await until(async () => {
    const events = await observed(rig.agent, "events");
    return events.console.events[0]?.text === "new" && events;
  });
  assert.ok(!log.events[0].earlierPage && log.events.find(({ text }) => text === "Uncaught old").earlierPage);
  const isEarlier = (end) => network.events.find(({ url }) => url.endsWith(end)).earlierPage;
  assert.deepEqual([isEarlier("/absent.js"), isEarlier(url)], [true, undefined]);
});

test("a claimed tab tells its past errors, apart from those of a blocked frame", async () => {
  const frame = rig.site.page(`<script>console.error("barred words")</script>`, { host: "b.localhost" });
  const url = rig.site.page(`<img src=/absent.png><iframe src="${frame}"></iframe>`);
  const tabId = await rig.browser.openTab(url);
  await rig.agent.session("claim-tab", { tabId });
  const { text } = await rig.agent.observe("events");
  for (const part of [/404.*absent.png/, /barred words/, /Reload it to see its requests/])
    assert.match(text, part);
  await rig.agent.finalize();

  const guarded = await rig.connect(["--blocked-origin=b.localhost"]);
  await guarded.session("claim-tab", { tabId });
  await guarded.must({ action: "reload" });
  const later = await guarded.observe("events");
  assert.match(later.text, /absent.png/);
  assert.doesNotMatch(later.text, /barred words/);
  await guarded.finalize();
});

test("a flood keeps its failures, and says what it dropped", () => flood(rig, 3000, 1050));

test("a message says what was logged, without labelled secrets", async () => {
  const cases = {
    "new (class Cart { n = 1; add = () => {} })": "Cart {n: 1, add: function}",
    "new Map([['a', 1], ['token', 'hush']]), new Set(['x'])": "Map(2) {a: 1, token: [REDACTED]} Set(1) {'x'}",
    "new Error('outer', { cause: new TypeError('inner') })": "Error: outer (cause: TypeError: inner)",
    "'100%% of %s, %d', 'it'": "100% of it, %d",
    "'token:', 'hush123'": "token: [REDACTED]",
    "'Authorization: Bearer hush'": "Authorization: Bearer [REDACTED]",
  };
  const calls = Object.keys(cases).map((logged) => `console.log(${logged});`);
  await rig.agent.open(
    rig.site.page(
      `<script>${calls.join("")} console.table([{ id: 7 }]); console.assert(false, "sum")</script>`,
    ),
  );
  const { console: log } = await observed(rig.agent, "events");
  assert.deepEqual(log.events.map(({ text }) => text).reverse(), [
    ...Object.values(cases),
    "[{id: 7}]",
    "Assertion failed: sum",
  ]);
});

test("a worker's messages and errors come once, with their objects and places", async () => {
  serve(
    rig.site,
    "/worker.js",
    "text/javascript",
    "console.warn('state', { a: 1 });\nthrow new Error('in worker')",
  );
  await rig.agent.open(
    rig.site.page(`<script>new Worker("/worker.js").onerror = () => report("thrown")</script>`),
  );
  await rig.site.reported("thrown");
  const { events } = await until(async () => {
    const { console: log } = await observed(rig.agent, "events");
    return log.returned > 1 && log;
  });
  assert.deepEqual(
    events.map(({ text, count, topFrame }) => [text, count, topFrame?.match(/worker.js:\d/)?.[0]]),
    [
      ["Uncaught Error: in worker", 1, "worker.js:2"],
      ["state {a: 1}", 1, "worker.js:1"],
    ],
  );
});

test("the present page's calls come before its many files, and its dialogs are listed", async () => {
  serve(rig.site, "/part.js", "text/javascript", "");
  serve(rig.site, "/favicon.ico", "image/x-icon", "");
  serve(rig.site, "/api", "text/plain", "", { status: 204 });
  const parts = Array.from({ length: 30 }, (_, index) => `<script src="/part.js?${index}"></script>`);
  const url = rig.site.page(
    `<script>fetch("/api")</script>${parts.join("")}<button onclick="confirm('Sure?')">Ask</button>`,
  );
  await rig.agent.open("about:blank");
  await rig.agent.must([
    { action: "reload" },
    { action: "navigate", url, waitUntil: "load" },
    { action: "click", target: { name: "Ask" } },
    { action: "handleDialog", value: "dismiss" },
  ]);
  const { result, notices } = await rig.agent.observe("events");
  const [{ requestId, ...call }, document, ...files] = result.network.events;
  assert.deepEqual(call, { method: "GET", url: rig.site.url("/api"), status: 204 });
  assert.deepEqual([document.url, document.earlierPage, files.length], [url, undefined, 5]);
  assert.match(notices.join(), /Give limit or query for more/);
  assert.ok((await observed(rig.agent, "events", { limit: 50 })).network.returned >= 32);
  const [{ type, message, accepted }] = result.dialogs.events;
  assert.deepEqual([type, message, accepted], ["confirm", "Sure?", false]);
});
