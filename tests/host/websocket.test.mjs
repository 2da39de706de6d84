// `tabwright domshell`, and the bridge by which a browser with no native host reaches it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { after, before, test } from "node:test";
import { WebSocket, WebSocketServer } from "ws";
import {
  connect,
  connectHttp,
  Sandbox,
  serveHttp,
  startBrowser,
  startSite,
  until,
} from "../support/index.mjs";

const TOKEN = "a-token-for-this-test";
let sandbox, browser, site;

before(async () => {
  sandbox = await Sandbox.create();
  site = await startSite(sandbox);
  browser = await startBrowser(sandbox, { native: false });
  await browser.openTab(`${browser.extensionOrigin}/manifest.json`);
});
after(() => sandbox.close());

const tell = (request) =>
  browser.evaluate(
    `${browser.extensionOrigin}/manifest.json`,
    (it) => chrome.runtime.sendMessage(it),
    request,
  );

/** In a home of its own, as in a container. */
async function serve(t, port = 0, flags = [`--token=${TOKEN}`]) {
  const container = await Sandbox.create(t);
  const command = ["domshell", `--port=${port}`, "--mcp-port=0", "--launch=never", "--allow-write"];
  const server = await serveHttp(container, flags, { command });
  return { ...server, container, port: Number(server.stderr.match(/ws:\S+:(\d+)/)[1]) };
}

test("an agent works through the bridge, which outlasts a restart of the server", async (t) => {
  const first = await serve(t);
  assert.equal((await tell({ bridge: "connect", token: ` ${TOKEN}\n`, port: first.port })).connected, true);
  const url = site.page(`<button onclick="report('pressed', event.isTrusted)">Go</button>`);
  const agent = await connectHttp(first.container, first.url, { token: TOKEN });
  await agent.shell(`open ${url}\nclick go_btn`);
  assert.deepEqual(site.reports("pressed"), [true]);
  const about = JSON.parse((await agent.call("domshell_about")).text);
  assert.deepEqual([about.extension_bridged, about.ws_bridge_port], [true, first.port]);

  await first.container.close();
  const second = await serve(t, first.port);
  await until(async () => (await second.container.sockets()).length === 1);
  assert.deepEqual(await tell({ bridge: "disconnect" }), { connected: false });
  await until(async () => (await second.container.sockets()).length === 0);
});

test("a token is made and printed when none is given, and a wrong one is refused", async (t) => {
  const server = await serve(t, 0, []);
  const { connected, problem } = await tell({ bridge: "connect", token: "wrong", port: server.port });
  assert.equal(connected, false);
  assert.match(problem, /refused the token/);
  assert.deepEqual(await server.container.sockets(), []);
  const [token] = server.stderr.match(/\b[0-9a-f]{48}\b/);
  assert.equal((await tell({ bridge: "connect", token, port: server.port })).connected, true);
});

test("a web page's Origin is refused", async (t) => {
  const server = await serve(t);
  const [error] = await once(
    new WebSocket(`ws://127.0.0.1:${server.port}`, { origin: site.url("") }),
    "error",
  );
  assert.match(error.message, /403/);
});

test("a server without the token learns neither it nor anything else", async (t) => {
  const impostor = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  t.after(() => impostor.close());
  await once(impostor, "listening");
  const heard = [];
  impostor.on("connection", (socket, request) => {
    socket.send('{"nonce":"n"}');
    socket.on("message", (data) => {
      heard.push(JSON.stringify([request.url, request.headers, String(data)]));
      socket.send(data.toString());
    });
  });
  const { connected, problem } = await tell({
    bridge: "connect",
    token: TOKEN,
    port: impostor.address().port,
  });
  assert.equal(connected, false);
  assert.match(problem, /does not hold the token/);
  assert.equal(heard.length, 1);
  assert.ok(!heard[0].includes(TOKEN));
});

test("started by a client, it serves stdio too, and shares the bridge of one that has the ports", async (t) => {
  const first = await serve(t);
  await tell({ bridge: "connect", token: TOKEN, port: first.port });
  const env = { DOMSHELL_WS_PORT: String(first.port), MCP_PORT: new URL(first.url).port };
  const agent = await connect(first.container, ["--launch=never", "--no-confirm"], {
    command: "domshell",
    env,
  });
  assert.match((await agent.shell("tabs")).text, /manifest\.json|about:blank/);

  const byHand = await first.container.spawn(first.process.spawnfile, ["domshell"], { env, stdio: "ignore" })
    .ended;
  assert.equal(byHand[0], 2);
  assert.match((await first.container.run(["domshell", "-v"])).stdout, /\d+\.\d+/);
});
