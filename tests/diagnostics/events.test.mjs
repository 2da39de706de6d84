import assert from "node:assert/strict";
import { once } from "node:events";
import { afterEach, test } from "node:test";
import { buildSync } from "esbuild";
import validate from "har-validator";
import { WebSocketServer } from "ws";
import { until, useRig } from "../support/index.mjs";
import { flood } from "./flood.mjs";
import { artifactBytes, capability, observed, serve } from "./support.mjs";

const rig = useRig({ flags: ["--approvals=off", "--toolset=debug,shell", "--allow-write"] });
afterEach(async () => {
  await rig.agent.finalize();
  rig.site.reset();
});

const inspect = async (input) => (await capability(rig.agent, "network.inspect", input)).events;
const BYTES = Buffer.from(Array.from({ length: 3000 }, (_, index) => index % 256));

async function openShop(agent = rig.agent) {
  const { site } = rig;
  serve(site, "/favicon.ico", "image/x-icon", "");
  serve(site, "/api/user", "application/json", '{"name":"Ada","access_token":"hush-body"}', {
    headers: { "set-cookie": "sid=hush-cookie", "x-trace": "t1" },
  });
  serve(site, "/api/broken", "text/plain", "it broke", { status: 500 });
  serve(site, "/moved", "text/plain", "", { status: 302, headers: { location: "/blob" } });
  serve(site, "/blob", "application/octet-stream", BYTES);
  site.route("/cut", (_, response) => response.destroy());
  const shop = site.page(`<script type=module>
    const read = (...given) => fetch(...given).then((response) => response.arrayBuffer(), () => {});
    await read("/api/user?api_key=hush-query", {
      method: "POST", headers: { authorization: "Bearer " + "hush-header" },
      body: new URLSearchParams({ user: "ada", password: "hush-form" }) });
    for (const path of ["/api/broken", "/api/broken", "/moved", "/cut"]) await read(path);
    report("done");
  </script>`);
  await agent.open(shop);
  await site.reported("done");
}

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

test("requests come with failures first, and by every filter", async () => {
  await openShop();
  const { network } = await observed(rig.agent, "events");
  const [cut, broken] = network.events;
  assert.deepEqual([cut.lifecycle, cut.error], ["failed", "net::ERR_EMPTY_RESPONSE"]);
  assert.deepEqual([broken.status, broken.count], [500, 2]);
  const one = await observed(rig.agent, "inspect", { target: { requestId: broken.requestId } });
  assert.deepEqual([one.resourceType, one.sizes.bodyBytes], ["fetch", 8]);
  assert.ok(one.requestAt <= one.finishedAt && one.timing.totalMs >= 0);

  const paths = async (input) => (await inspect(input)).map(({ url }) => new URL(url).pathname);
  assert.deepEqual(await paths({ methods: ["post"], resourceTypes: ["Fetch"] }), ["/api/user"]);
  assert.deepEqual(await paths({ statusMin: 400, limit: 1 }), ["/api/broken"]);
  assert.deepEqual(await paths({ urlIncludes: "/API/", statusMax: 299 }), ["/api/user"]);
  assert.deepEqual(await paths({ failed: true }), ["/cut", "/api/broken", "/api/broken"]);
  const [{ redirects }] = await inspect({ urlIncludes: "/moved" });
  assert.deepEqual(redirects, [{ url: rig.site.url("/moved"), method: "GET", status: 302 }]);
  assert.match((await rig.agent.shell("network broken")).text, /^500 GET \S+\/api\/broken \(×2\)/);
  assert.match((await rig.agent.shell(`network --id ${broken.requestId} --body`)).text, /it broke/);
});

test("headers and bodies come on request, without secrets, and binary ones intact", async () => {
  await openShop();
  const [plain] = await inspect({ urlIncludes: "/api/user" });
  assert.ok(!plain.requestHeaders && !plain.responseBody);
  const [user] = await inspect({ urlIncludes: "/api/user", includeHeaders: true, includeBody: "both" });
  assert.equal(user.responseHeaders["x-trace"], "t1");
  assert.equal(user.responseHeaders["set-cookie"], "[REDACTED]");
  assert.equal(user.requestBody.text, "user=ada&password=[REDACTED]");
  assert.deepEqual(JSON.parse(user.responseBody.text), { name: "Ada", access_token: "[REDACTED]" });
  const [blob] = await inspect({ urlIncludes: "/blob", includeBody: "response", bodyDelivery: "artifact" });
  assert.deepEqual(await artifactBytes(rig.agent, blob.responseBody.artifact), BYTES);

  const { har } = await capability(rig.agent, "network.har", { includeBody: "both" });
  const text = String(await artifactBytes(rig.agent, har));
  const { log } = await validate.har(JSON.parse(text));
  const statuses = log.entries.map(
    ({ request, response }) => `${new URL(request.url).pathname} ${response.status}`,
  );
  for (const hop of ["/moved 302", "/blob 200", "/cut 0"]) assert.ok(statuses.includes(hop), hop);
  assert.doesNotMatch(text + JSON.stringify(user), /hush-(body|cookie)|=hush|Bearer hush/);
});

test("bodies wait for approval, and headers do not", async () => {
  const agent = await rig.connect();
  await openShop(agent);
  await capability(agent, "network.inspect", { includeHeaders: true, limit: 1 });
  const input = { urlIncludes: "broken", includeBody: "response", limit: 1 };
  const paused = await agent.run({ action: "capability", capability: "network.inspect", input });
  assert.equal(paused.status, "approval_required");
  assert.doesNotMatch(paused.text, /it broke/);
  assert.match((await agent.call("browser_run", { approvalToken: paused.approvalToken })).text, /it broke/);
});

test("each hop keeps its own headers, a CORS failure says why, and a binary upload is intact", async () => {
  const { site } = rig;
  serve(site, "/hop", "text/plain", "", { status: 307, headers: { location: "/end", "x-hop": "first" } });
  serve(site, "/end", "text/plain", "unread", { status: 500, headers: { "x-hop": "last" } });
  const foreign = serve(site, "/cors", "text/plain", "", {
    host: "b.localhost",
    headers: { "access-control-allow-credentials": "true" },
  });
  await rig.agent.open(
    site.page(`<script type=module>
      await fetch("/hop", { method: "PUT", body: Uint8Array.from({ length: 3000 }, (_, index) => index) });
      await fetch("${foreign}").catch(() => report("done"))</script>`),
  );
  await site.reported("done");
  const [cors] = await inspect({ urlIncludes: "/cors", includeHeaders: true });
  assert.match(cors.error, /MissingAllowOriginHeader/);
  assert.deepEqual([cors.status, cors.responseHeaders["access-control-allow-credentials"]], [200, "true"]);
  await until(async () => (await inspect({ methods: ["PUT"] }))[0].finishedAt);
  const [put] = await inspect({ methods: ["PUT"], includeBody: "both" });
  assert.deepEqual([Buffer.from(put.requestBody.base64, "base64"), put.responseBody.text], [BYTES, "unread"]);
  const { har } = await capability(rig.agent, "network.har", { methods: ["PUT"] });
  const { entries } = JSON.parse(await artifactBytes(rig.agent, har)).log;
  const hops = entries.map(({ response }) => response.headers.find(({ name }) => name === "x-hop").value);
  assert.deepEqual(hops, ["first", "last"]);
});

test("WebSocket frames are counted, and their payloads are bodies", async (t) => {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  t.after(() => {
    for (const socket of server.clients) socket.terminate();
    server.close();
  });
  server.on("connection", (socket) => socket.on("message", () => socket.send("pong")));
  await once(server, "listening");
  await rig.agent.open(
    rig.site.page(`<script>const socket = new WebSocket("ws://127.0.0.1:${server.address().port}");
      socket.onopen = () => socket.send('{"token":"hush"}'); socket.onmessage = () => report("pong")</script>`),
  );
  await rig.site.reported("pong");
  const [{ status, webSocket }] = await inspect({ resourceTypes: ["websocket"] });
  assert.deepEqual([status, webSocket], [101, { framesSent: 1, framesReceived: 1 }]);
  const [full] = await inspect({ resourceTypes: ["websocket"], includeBody: "both" });
  assert.deepEqual(
    full.webSocket.frames.map(({ text }) => text),
    ['{"token":"[REDACTED]"}', "pong"],
  );
});

test("a flood keeps its failures, and says what it dropped", () => flood(rig, 3000, 1050));

const CART = `type Cart = { items?: string[] };

function total(cart: Cart): number {
  if (!cart.items) throw new Error(document.currentScript!.id);
  return 1;
}
total({});`;

async function stacks(agent, html) {
  await agent.open(rig.site.page(html));
  const { events } = await capability(agent, "events.console", { includeStack: true });
  return (id) => events.find(({ text }) => text.endsWith(`: ${id}`)) ?? assert.fail(JSON.stringify(events));
}

test("an error in a minified bundle maps to its TypeScript line, or says why not", async () => {
  const { site } = rig;
  const stdin = { contents: CART, loader: "ts", sourcefile: "src/cart.ts" };
  const options = {
    stdin,
    bundle: true,
    minify: true,
    sourcemap: "external",
    outfile: "app.js",
    write: false,
  };
  const [map, code] = buildSync(options).outputFiles.map(({ text }) => text);
  const index = { version: 3, sections: [{ offset: { line: 1, column: 0 }, map: JSON.parse(map) }] };
  serve(site, "/external.map", "application/json", map);
  serve(site, "/index.map", "application/json", JSON.stringify(index));
  serve(site, "/broken.map", "application/json", "{ not json");
  const using = (address, text = code) => `${text}//# sourceMappingURL=${address}`;
  const inline = using(`data:application/json;base64,${btoa(map)}`);
  const mapped = {
    external: using("external.map"),
    inline,
    index: using("index.map", `\n${code}`),
    header: code,
    elsewhere: using(site.url("/external.map", "c.localhost")),
    evaluated: `eval(${JSON.stringify(`${inline}\n//# sourceURL=webpack-internal:///./cart.ts`)})`,
    logged: `try { eval(${JSON.stringify(`${inline}\n//# sourceURL=logged.ts`)}) } catch (e) { console.error(e) }`,
  };
  const unmapped = {
    broken: using("broken.map"),
    missing: using("missing.map"),
    blocked: using(site.url("/external.map", "b.localhost")),
    bare: code,
  };
  const tag = ([id, text]) => {
    const headers = id === "header" ? { sourcemap: "/external.map" } : {};
    return `<script id=${id} src="${serve(site, `/${id}.js`, "text/javascript", text, { headers })}"></script>`;
  };
  const tags = Object.entries({ ...mapped, ...unmapped }).map(tag);
  const agent = await rig.connect(["--blocked-origin=b.localhost"]);
  const row = await stacks(agent, `${tags.join("")}\n<p><script id=embedded>${inline}</script>`);
  for (const id of [...Object.keys(mapped), "embedded"]) {
    assert.match(row(id).stack.join(), /^src\/cart.ts:4:\d+,src\/cart.ts:7:1/, JSON.stringify(row(id)));
  }
  const causes = { broken: /broken/, missing: /404/, blocked: /blocked-origin/, bare: /names no map/ };
  for (const [id, cause] of Object.entries(causes)) {
    assert.match(row(id).topFrame, new RegExp(`/${id}.js:1:`));
    assert.match(row(id).sourceMap, cause);
  }
  assert.ok(site.requests.every(({ host }) => host !== "b.localhost"));
  await agent.finalize();
});
