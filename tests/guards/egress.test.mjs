// Where the agent's text, scripts and headers can go. The servers say what reached them.

import assert from "node:assert/strict";
import { once } from "node:events";
import { afterEach, beforeEach, test } from "node:test";
import { WebSocketServer } from "ws";
import { until, useRig } from "../support/index.mjs";

const [SHOP, CDN, OTHER] = ["shop.localhost", "cdn.localhost", "other.localhost"];
const rig = useRig({ flags: ["--approvals=off", "--toolset=core,shell", `--domains=${SHOP}`] });
beforeEach(() => rig.site.reset());
afterEach(() => rig.agent.finalize());

const at = (host, path = "/x") => rig.site.url(path, host);
const reached = (host) => rig.site.requests.filter((it) => it.host === host).map((it) => it.path);
const fill = (value = "note") => ({ action: "fill", target: { name: "Comment" }, value });
const click = (name) => ({ action: "click", target: { name } });
const shop = (html) => rig.site.page(`<img src="${at(CDN, "/logo")}">${html}`, { host: SHOP });
const redirect = (location, host) =>
  rig.site.route(`/hop-${Math.random()}`, (_, response) => response.writeHead(302, { location }).end(), host);
const script = (path, code) =>
  rig.site.route(
    path,
    (_, response) => response.writeHead(200, { "content-type": "text/javascript" }).end(code),
    SHOP,
  );

async function sockets(t) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  t.after(() => server.close());
  const seen = [];
  server.on("connection", (socket, { headers }) => {
    seen.push({ host: headers.host.split(":")[0], headers });
    socket.close();
  });
  const { port } = server.address();
  const dial = (host) =>
    `new Promise((end) => { new WebSocket("ws://${host}:${port}/").onclose = () => end() })`;
  return { seen, dial, port };
}

const send = (url) => `fetch("${url}", { mode: "no-cors" })`;

test("after text is entered, no route reaches an unlisted origin that the page had not loaded from", async (t) => {
  const { seen, dial } = await sockets(t);
  // Chromium shows an extension no WebSocket of a worker that belongs to no frame.
  const socket = (path) => (/shared|service/.test(path) ? "0" : dial(OTHER));
  const attempts = (path) =>
    `Promise.allSettled([${send(at(OTHER, path))}, ${socket(path)}, ${send(at(CDN, path))}])`;
  script("/worker.js", `onmessage = () => ${attempts("/worker")}.then(() => postMessage(0))`);
  script(
    "/shared.js",
    `onconnect = ({ ports: [port] }) => port.onmessage = () => ${attempts("/shared")}.then(() => port.postMessage(0))`,
  );
  script(
    "/service.js",
    `onmessage = (event) => event.waitUntil(${attempts("/service")}.then(() => event.source.postMessage(0)))`,
  );
  const frame = rig.site.page(
    `<script>onmessage = () => ${attempts("/frame")}.then(() => report("tried"))</script>`,
    {
      host: `in.${SHOP}`,
    },
  );
  await rig.agent.open(
    shop(`<textarea aria-label=Comment></textarea><div id=out></div><iframe src="${frame}" onload="report('ready')"></iframe>
    <script type=module>
      const { serviceWorker } = navigator;
      await serviceWorker.register("/service.js");
      const [worker, { port }] = [new Worker("/worker.js"), new SharedWorker("/shared.js")];
      worker.onmessage = port.onmessage = serviceWorker.onmessage = () => report("tried");
      const { active } = await serviceWorker.ready;
      document.querySelector("textarea").oninput = async () => {
        out.innerHTML = '<img src="${at(OTHER, "/image")}"><link rel=stylesheet href="${at(OTHER, "/style")}">' +
          '<link rel=prefetch href="${at(OTHER, "/prefetch")}"><img src="${redirect(at(OTHER, "/hop"), SHOP)}">';
        navigator.sendBeacon("${at(OTHER, "/beacon")}");
        for (const other of [worker, port, active]) other.postMessage(0);
        frames[0].postMessage(0, "*");
        await Promise.allSettled([${attempts("/page")}, ${dial(SHOP)}, fetch("${at(OTHER, "/put")}", { method: "PUT" })]);
        report("tried");
      };
      report("ready");
    </script>`),
  );
  await rig.site.reported("ready", 2);
  const replies = [await rig.agent.must(fill())];
  await rig.site.reported("tried", 5);
  assert.deepEqual([reached(OTHER), seen.map(({ host }) => host)], [[], [SHOP]]);
  assert.deepEqual(reached(CDN).sort(), ["/frame", "/logo", "/page", "/service", "/shared", "/worker"]);
  replies.push(await rig.agent.observe("outline"));
  assert.match(
    replies.flatMap(({ notices }) => notices).join(),
    /request to http:\/\/other\.localhost:\d+ was blocked/,
  );
});

test("a click seals nothing, a script does, and the next page loads what it needs", async () => {
  const leaving = `addEventListener("pagehide", () => navigator.sendBeacon("${at(OTHER, "/bye")}"))`;
  await rig.agent.open(
    shop(`<button onclick='${send(at("lazy.localhost"))}.then(() => report("lazy"))'>More</button>`),
  );
  await rig.agent.must(click("More"));
  await rig.site.reported("lazy");
  await rig.agent.shell(
    `js ${leaving}; await Promise.allSettled([${send(at(OTHER))}, ${send(at("lazy.localhost", "/again"))}])`,
  );
  const next = rig.site.page(`<img src="${at("next.localhost")}" onerror="report('next')">`, {
    host: `next.${SHOP}`,
  });
  await rig.agent.open(next);
  await rig.site.reported("next");
  assert.deepEqual([reached("next.localhost"), reached("lazy.localhost")], [["/x"], ["/x", "/again"]]);

  const { tabId } = await rig.agent.must({ action: "back" });
  const isSameDocument = await rig.browser.evaluate(
    tabId,
    () => performance.getEntriesByType("navigation")[0].type !== "back_forward",
  );
  if (isSameDocument) await rig.browser.evaluate(tabId, `${send(at(OTHER))}.catch(() => {})`);
  assert.deepEqual(reached(OTHER), []);
});

test("a claimed page keeps what it had loaded from, and stays sealed when the worker restarts", async (t) => {
  const tabId = await rig.browser.openTab(shop("<input aria-label=Comment>"));
  t.after(() => rig.browser.inWorker((id) => chrome.tabs.remove(id), tabId));
  await rig.agent.session("claim-tab", { tabId });
  await rig.agent.must(fill());
  const attempt = (path) =>
    rig.browser.evaluate(
      tabId,
      `Promise.allSettled([${send(at(OTHER, path))}, ${send(at(CDN, path))}]).then(() => {})`,
    );
  await attempt("/1");
  await rig.browser.stopWorker();
  await until(async () => (await rig.agent.observe("outline")).ok, "the worker");
  await attempt("/2");
  assert.deepEqual([reached(OTHER), reached(CDN)], [[], ["/logo", "/1", "/2"]]);
  await rig.agent.finalize();
  await until(async () => (await attempt("/3")) ?? reached(OTHER).length > 0, "the seal to lift");
});

for (const flag of [`--domains=${SHOP}`, `--blocked-origin=${OTHER}`]) {
  test(`under ${flag}, the first request of a window that could not be held back does not leave`, async (t) => {
    const agent = await rig.connect(["--approvals=off", flag]);
    t.after(() => agent.finalize());
    const routes = (host) => ({
      Post: `<form method=post target=_blank action="${at(host)}"><button>Post</button></form>`,
      Opener: `<a target=_blank rel=opener href="${at(host)}">Opener</a>`,
      Blank: `<button onclick="window.open('', 'w', 'width=400').location = '${at(host)}'">Blank</button>`,
    });
    for (const [name, html] of Object.entries(routes(OTHER))) {
      await agent.open(shop(html), { tab: { mode: "new" } });
      await agent.run(click(name));
    }
    await agent.open(shop(routes(`pay.${SHOP}`).Post), { tab: { mode: "new" } });
    await agent.run(click("Post"));
    await until(() => reached(`pay.${SHOP}`).includes("/x"), "the allowed window");
    assert.deepEqual(reached(OTHER), []);
  });
}

test("extra headers go to the sites that the agent opens, and to headerOrigins", async (t) => {
  const agent = await rig.connect(["--approvals=off"]);
  t.after(() => agent.finalize());
  const { seen, dial, port } = await sockets(t);
  const configure = async (environment) =>
    assert.equal((await agent.session("configure", { environment })).ok, true);
  const told = () =>
    [...new Set(rig.site.requests.filter((it) => it.headers["x-key"] === "k").map((it) => it.host))].sort();
  const frame = rig.site.page(`<img src="/in-frame" onerror="report('loaded')">`, {
    host: "frame.localhost",
  });
  const url =
    shop(`<iframe src="${frame}"></iframe><a href="${rig.site.page("Away", { host: "link.localhost" })}">Away</a>
    <script>Promise.all([${send(redirect(at(OTHER), SHOP))}, ${send("/own")}, ${dial(OTHER)}]).then(() => report("loaded"))</script>`);
  const visit = async () => {
    rig.site.reset();
    await agent.open(url);
    await rig.site.reported("loaded", 2);
    await agent.must(click("Away"));
  };
  await configure({ headers: { "X-Key": "k" } });
  await visit();
  await agent.open(redirect(rig.site.page("Landed", { host: "landing.localhost" }), SHOP));
  assert.deepEqual(told(), [SHOP]);
  assert.ok(rig.site.requests.every(({ host, headers }) => host !== SHOP || headers["x-key"] === "k"));
  assert.ok(
    [CDN, OTHER, "frame.localhost", "link.localhost", "landing.localhost"].every((it) => reached(it).length),
  );
  assert.equal(seen[0].headers["x-key"], undefined);

  await configure({ headerOrigins: [CDN, `http://other.*:${port}`] });
  await visit();
  assert.deepEqual([told(), seen[1].headers["x-key"]], [[CDN, SHOP], "k"]);
  assert.match(
    (await agent.session("configure", { environment: { headerOrigins: ["a b"] } })).text,
    /no valid host/,
  );

  rig.site.reset();
  const own = await rig.browser.openTab(url, { active: false });
  t.after(() => rig.browser.inWorker((id) => chrome.tabs.remove(id), own));
  await rig.site.reported("loaded", 2);
  assert.deepEqual(told(), []);
});

test("a sealed page sends nothing elsewhere as its tab closes, and still saves", async () => {
  for (const end of [() => rig.agent.must({ action: "close" }), () => rig.agent.finalize()]) {
    rig.site.reset();
    await rig.agent.open(
      shop(`<input aria-label=Comment oninput='fetchLater("${at(OTHER)}", { mode: "no-cors" })'><script>
      onpagehide = () => { for (const url of ["${at(OTHER)}", "${at(SHOP, "/last")}"]) navigator.sendBeacon(url) }</script>`),
    );
    await rig.agent.must(fill());
    await end();
    await until(() => reached(SHOP).includes("/last"));
    await rig.agent.open(shop("Later"));
    assert.deepEqual(reached(OTHER), []);
  }
});
