import assert from "node:assert/strict";
import { once } from "node:events";
import { afterEach, test } from "node:test";
import validate from "har-validator";
import { WebSocketServer } from "ws";
import { until, useRig } from "../support/index.mjs";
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
  const [cut] = await inspect({
    urlIncludes: "/api/user",
    includeBody: "request",
    bodyMaxChars: 4,
    includeTiming: false,
  });
  assert.deepEqual([cut.requestBody.text, cut.requestBody.truncated, cut.timing], ["user", true, undefined]);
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
  const [stored] = await inspect({
    resourceTypes: ["websocket"],
    includeBody: "both",
    bodyDelivery: "artifact",
  });
  assert.equal(stored.webSocket.frames, undefined);
  assert.deepEqual(
    JSON.parse(await artifactBytes(rig.agent, stored.webSocket.allFrames.artifact)),
    full.webSocket.frames,
  );
});

test("a response is timed by the wire, however busy the page is, and says where it came from", async () => {
  const { site } = rig;
  serve(site, "/kept", "text/plain", "kept", { headers: { "cache-control": "max-age=600" } });
  const worker = `onactivate = () => clients.claim();
    onfetch = (event) => event.request.url.endsWith("/made") && event.respondWith(new Response("made"))`;
  serve(site, "/service.js", "text/javascript", worker);
  await rig.agent.open(
    site.page(
      `<script type=module>
      const read = (path) => fetch(path).then((response) => response.text());
      const first = read("/kept");
      for (const end = performance.now() + 300; performance.now() < end; );
      await first.then(() => read("/kept"));
      navigator.serviceWorker.oncontrollerchange = () => read("/made").then(() => report("done"));
      navigator.serviceWorker.register("/service.js")</script>`,
      { host: "service.localhost" },
    ),
  );
  await site.reported("done");
  const [made, again, first] = await inspect({ resourceTypes: ["fetch"] });
  assert.deepEqual([made.fromServiceWorker, again.fromCache, first.fromCache], [true, true, undefined]);
  const times = [first.requestAt, first.responseAt, first.finishedAt];
  assert.deepEqual(times.toSorted(), times);
});
