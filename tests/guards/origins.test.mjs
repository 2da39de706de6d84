// Each route by which a tab could reach a blocked origin.

import assert from "node:assert/strict";
import { once } from "node:events";
import { after, afterEach, beforeEach, test } from "node:test";
import { WebSocketServer } from "ws";
import { until, useRig } from "../support/index.mjs";
import { passwordManager } from "./password-manager.mjs";

const BANK = "bank.localhost";
const manager = await passwordManager();
const rig = useRig({
  flags: ["--approvals=off", "--toolset=core,shell", `--blocked-origin=${BANK}`],
  browser: { extensions: [manager.home] },
});
beforeEach(() => rig.site.reset());
afterEach(() => rig.agent.finalize());
after(() => manager.close());

const click = (name) => ({ action: "click", target: { name } });
const bank = (html = "<title>Balance 4711</title>Balance 4711") => rig.site.page(html, { host: BANK });
const reached = (host = BANK) => rig.site.requests.filter((it) => it.host === host).map((it) => it.path);
const redirect = (location) =>
  rig.site.route(`/hop-${Math.random()}`, (_, response) => response.writeHead(302, { location }).end());
const claim = (tabId) => rig.agent.session("claim-tab", { tabId });

async function socketServer(t) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  t.after(() => server.close());
  const hosts = [];
  server.on("connection", (socket, request) => {
    hosts.push(request.headers.host.split(":")[0]);
    socket.close();
  });
  const dial = (host) =>
    `new Promise((end) => { new WebSocket("ws://${host}:${server.address().port}/").onclose = () => end() })`;
  return { hosts, dial };
}

test("links, forms, scripts, redirects and new windows are refused, and the page stays", async () => {
  const target = bank();
  const routes = {
    Link: `<a href="${target.replace(BANK, "user@BANK.localhost.")}">Link</a>`,
    Hop: `<a href="${redirect(redirect(target))}">Hop</a>`,
    Form: `<form method="post" action="${target}"><button>Form</button></form>`,
    Script: `<button onclick="location = '${target}'">Script</button>`,
    Download: `<a download href="${target}">Download</a>`,
    Blank: `<a target="_blank" href="${target}">Blank</a>`,
    Window: `<button onclick="window.open('${target}')">Window</button>`,
    Popup: `<button onclick="window.open('${target}?oauth', 'auth', 'width=400')">Popup</button>`,
  };
  const url = rig.site.page(Object.values(routes).join(" "));
  const { tabId } = await rig.agent.open(url);
  for (const name of Object.keys(routes)) {
    const reply = await rig.agent.run(click(name));
    assert.deepEqual(reached(), [], name);
    assert.equal(reply.error?.code, "URL_POLICY_BLOCKED", `${name}: ${reply.text}`);
    assert.equal(await rig.browser.evaluate(tabId, "location.href"), url);
  }
  await until(async () => (await rig.browser.tabs()).length === 2, "no window to be left");
});

test("a real pop-up keeps its opener, and its redirects are judged", async () => {
  const signIn = rig.site.page(`<script>opener.postMessage("signed in", "*")</script>`, {
    host: "id.localhost",
  });
  const { tabId } = await rig.agent.open(
    rig.site.page(`<script>onmessage = ({ data, source }) => report("message", [data, source === popup])</script>
      <button onclick="popup = window.open('${signIn}?oauth', 'auth', 'width=400')">Good</button>
      <button onclick="window.open('${redirect(bank())}?oauth', 'other')">Bad</button>`),
  );
  await rig.agent.must(click("Good"));
  assert.deepEqual(await rig.site.reported("message"), [["signed in", true]]);
  const { newTabs } = await rig.agent.run(click("Bad"), { tab: { tabId } });
  const isRefused = async () =>
    /--blocked-origin/.test(
      (await rig.agent.observe("outline", newTabs[0] && { tabId: newTabs[0].tabId })).text,
    );
  await until(isRefused, "the refusal");
  assert.deepEqual(reached(), []);
});

test("frames, subresources, workers and WebSockets do not reach it; the person's tabs do", async (t) => {
  const [target, { hosts, dial }] = [bank(), await socketServer(t)];
  const attempts = `Promise.allSettled([fetch("${target}", { mode: "no-cors" }), ${dial(BANK)}, ${dial("ok.localhost")}])`;
  const worker = rig.site.route("/worker.js", (_, response) =>
    response
      .writeHead(200, { "content-type": "text/javascript" })
      .end(`${attempts}.then(() => postMessage(0))`),
  );
  const inner = rig.site.page(
    `<iframe src="${redirect(target)}"></iframe><script>onload = () => ${attempts}.then(() => report("tried"))</script>`,
    { host: "other.localhost" },
  );
  const url = rig.site.page(`<img src="${target}"><script src="${redirect(target)}"></script>
    <link rel="prefetch" href="${target}"><iframe src="${target}"></iframe><iframe src="${inner}"></iframe>
    <script>navigator.sendBeacon("${target}"); ${attempts}.then(() => report("tried"));
    new Worker("${worker}").onmessage = () => report("tried")</script>`);
  await rig.agent.open(url);
  await rig.site.reported("tried", 3);
  assert.deepEqual(reached(), []);
  assert.deepEqual(hosts, Array(3).fill("ok.localhost"));

  const own = await rig.browser.openTab(url, { active: false });
  await until(() => hosts.includes(BANK) && reached().length > 0, "the person's own requests");
  await rig.site.reported("tried", 6);
  await rig.browser.inWorker((id) => chrome.tabs.remove(id), own);
});

test("a list too long for the browser's rules closes every WebSocket", async (t) => {
  const { hosts, dial } = await socketServer(t);
  const origins = [...Array.from({ length: 2000 }, (_, index) => `n${index}.localhost`), BANK];
  const agent = await rig.connect([], { env: { AGENT_BROWSER_BLOCKED_ORIGINS: origins.join(",\r\n") } });
  t.after(() => agent.finalize());
  await agent.open(
    rig.site.page(`<img src="${bank()}"><script>${dial(BANK)}.then(() => report("tried"))</script>`),
  );
  await rig.site.reported("tried");
  assert.deepEqual([hosts, reached()], [[], []]);
});

test("an allow list binds pages and frames, but not what a page loads; other schemes never pass", async (t) => {
  const agent = await rig.connect(["--domains=shop.localhost"]);
  t.after(() => agent.finalize());
  const picture = rig.site.url("/picture", "cdn.localhost");
  const url = rig.site.page(`<img src="${picture}"><iframe src="${bank()}"></iframe>`, {
    host: "www.shop.localhost",
  });
  await agent.must({ action: "navigate", url, waitUntil: "load" });
  assert.deepEqual([reached("cdn.localhost"), reached()], [["/picture"], []]);
  assert.equal((await agent.observe("screenshot")).ok, true);
  const file = await rig.sandbox.write("note.txt", "");
  const popup = `${rig.browser.extensionOrigin}/popup.html`;
  for (const url of [
    bank(),
    `file://${file}`,
    popup,
    "javascript:report('ran')",
    "data:text/html,a",
    "chrome://version",
  ]) {
    assert.equal((await agent.run({ action: "navigate", url })).error?.code, "URL_POLICY_BLOCKED", url);
  }
  assert.deepEqual([reached(), rig.site.reports("ran")], [[], []]);
});

test("a blocked page in the person's tab is not listed, claimed or gone back to", async (t) => {
  const tabId = await rig.browser.openTab(bank());
  t.after(() => rig.browser.inWorker((id) => chrome.tabs.remove(id), tabId));
  const replies = [
    await rig.agent.session("open", { scope: "user" }),
    await rig.agent.shell("tabs\nwindows\nhere"),
  ];
  assert.equal((await claim(tabId)).error?.code, "URL_POLICY_BLOCKED");

  const next = rig.site.page(`<button onclick="history.back()">Return</button>`);
  await rig.browser.evaluate(tabId, (url) => void setTimeout(() => location.assign(url), 100), next);
  await until(async () => (await claim(tabId)).ok);
  rig.site.reset();
  for (const step of [{ action: "back" }, click("Return")]) {
    replies.push(await rig.agent.run(step));
    assert.equal(replies.at(-1).error?.code, "URL_POLICY_BLOCKED", replies.at(-1).text);
  }
  replies.push(await rig.agent.observe("extract"));
  for (const { text } of replies) assert.doesNotMatch(text, /Balance/);
  assert.deepEqual(reached(), []);
});

test("a blocked page that a laxer client opened is not read, pictured, acted in or heard", async (t) => {
  const [lax, more] = [await rig.connect(["--approvals=off"]), { sessionId: "lax" }];
  t.after(() => lax.finalize(more));
  const { tabId } = await lax.open(
    bank(`<title>Balance</title><button onclick="report('paid')">Balance</button>`),
    more,
  );
  const replies = [];
  for (const step of [
    { action: "click", target: { selector: "button" } },
    { action: "screenshot" },
    { action: "reload" },
  ]) {
    replies.push(await rig.agent.run(step, more));
    assert.equal(replies.at(-1).error?.code, "URL_POLICY_BLOCKED", replies.at(-1).text);
  }
  const lines = `cd ~/tabs/${tabId}\ntext\njs document.title\nfunctions\ndiff\nls ~/tabs`;
  replies.push(await rig.agent.shell(lines, { group_id: "lax" }));
  await rig.browser.evaluate(tabId, () => {
    reportError(new Error(document.title));
    setTimeout(() => alert(document.title), 100);
  });
  await until(async () => {
    replies.push(await rig.agent.observe("outline", more));
    return replies.at(-1).error?.code === "DIALOG_OPEN";
  });
  replies.push(await rig.agent.run({ action: "handleDialog", value: "dismiss" }, more));
  replies.push(await rig.agent.open(rig.site.page("Shop"), more));
  for (const { text, images } of replies) assert.ok(!text.includes("Balance") && images.length === 0, text);
  assert.deepEqual(rig.site.reports("paid"), []);
});

test("a blocked frame that loaded before the claim is not read, pictured or clicked", async (t) => {
  const frame = bank(`<body onclick="report('paid')" style="height: 100vh">Balance 4711`);
  const tabId = await rig.browser.openTab(rig.site.page(`<iframe src="${frame}"></iframe><p>Shop`));
  t.after(() => rig.browser.inWorker((id) => chrome.tabs.remove(id), tabId));
  await claim(tabId);
  assert.match((await rig.agent.observe("extract")).text, /^(?!.*Balance).*Shop/);
  for (const step of [{ action: "screenshot" }, { action: "click", target: { x: 60, y: 60 } }]) {
    assert.equal((await rig.agent.run(step)).error?.code, "URL_POLICY_BLOCKED");
  }
  assert.deepEqual(rig.site.reports("paid"), []);
  await rig.agent.must([{ action: "reload" }, { action: "screenshot" }]);
});

test("the rules hold between calls: after the debugger is thrown off, and after the worker stops", async (t) => {
  const [target, { hosts, dial }] = [bank(), await socketServer(t)];
  const url = rig.site.page(`<input aria-label="User">`, { host: "signin.localhost" });
  const { tabId } = await rig.agent.open(url);
  const attempts = `Promise.allSettled([fetch("${target}", { mode: "no-cors" }), ${dial(BANK)}]).then(() => {})`;
  const staysGuarded = async () => {
    await rig.browser.evaluate(tabId, attempts);
    const isOnline = () => fetch("/").then(Boolean, () => false);
    await until(async () => (await rig.browser.attached()).includes(tabId), "the debugger to return");
    await until(() => rig.browser.evaluate(tabId, isOnline), "the tab to be online");
    await rig.browser.evaluate(tabId, (url) => location.assign(url), target);
    await until(
      async () => /--blocked-origin/.test((await rig.agent.observe("outline")).text),
      "the refusal",
    );
    assert.deepEqual([hosts, reached()], [[], []]);
  };
  await rig.agent.run({ action: "type", target: { name: "User" }, value: "abcdefghijklmnopqrst" });
  await staysGuarded();
  await rig.browser.stopWorker();
  await until(async () => (await rig.agent.session("open")).ok, "the worker");
  await staysGuarded();

  await rig.agent.finalize({ keep: [tabId] });
  await until(
    async () => (await rig.browser.evaluate(tabId, attempts)) ?? hosts.length > 0,
    "the rules to lift",
  );
});
