// Streamable HTTP, the proxy, and what every transport must carry: progress, cancellation and questions.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile, stat } from "node:fs/promises";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, test } from "node:test";
import { connect, connectHttp, Sandbox, serveHttp } from "../support/index.mjs";
import { StandIn } from "./stand-in.mjs";

const TOKEN = "a-token-for-this-test";
const OPEN = { name: "browser_session", arguments: { action: "open" } };

async function start(t, flags = []) {
  const env = { AGENT_BROWSER_AUTH_TOKEN: TOKEN };
  const sandbox = await Sandbox.create(t);
  const extension = await StandIn.start(sandbox);
  return { sandbox, extension, server: await serveHttp(sandbox, ["--launch=never", ...flags], { env }) };
}

/** One request with no protocol session. */
async function post(url, method, params, headers) {
  const accept = "application/json, text/event-stream";
  const sent = request(url, {
    method: "POST",
    headers: { accept, "content-type": "application/json", ...headers },
  });
  const [response] = await once(
    sent.end(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })),
    "response",
  );
  const body = await text(response);
  return { status: response.statusCode, ...JSON.parse(body.match(/^(?:data: )?(\{.*)$/m)?.[1] ?? "{}") };
}

test("a token guards everything but /healthz", async (t) => {
  const { sandbox, server } = await start(t);
  const status = async (url, headers) => (await post(url, "tools/list", {}, headers)).status;
  assert.equal(await status(server.url), 401);
  assert.equal(await status(server.url, { authorization: `Bearer ${TOKEN}x` }), 401);
  assert.equal(await status(server.url, { authorization: `bearer ${TOKEN}` }), 200);
  assert.equal(await status(`${server.url}?token=${TOKEN}`), 200);
  assert.equal((await fetch(new URL("/healthz", server.url))).status, 200);
  assert.deepEqual(
    (await sandbox.auditLog()).map(({ outcome }) => outcome),
    ["wrong_token", "wrong_token"],
  );
  assert.ok(!server.stderr.includes(TOKEN));
});

test("with no token given, one is made and kept owner-only, and every way in takes it", async (t) => {
  const sandbox = await Sandbox.create(t);
  const domshell = { command: ["domshell", "--port=0", "--mcp-port=0"] };
  const servers = await Promise.all([
    serveHttp(sandbox),
    serveHttp(sandbox),
    serveHttp(sandbox, [], domshell),
  ]);
  const path = join(sandbox.folder, "token");
  const token = (await readFile(path, "utf8")).trim();
  assert.match(token, /^[\da-f]{48}$/);
  assert.equal((await stat(path)).mode & 0o777, 0o600);
  for (const { url, stderr } of servers) {
    assert.ok(stderr.includes(path) && !stderr.includes(token), stderr);
    assert.equal((await post(url, "tools/list", {})).status, 401);
    assert.equal((await post(url, "tools/list", {}, { authorization: `Bearer ${token}` })).status, 200);
    const proxy = await connect(sandbox, [`--port=${new URL(url).port}`], { command: "proxy" });
    assert.ok((await proxy.client.listTools()).tools.length > 0);
  }
});

test("doctor names an entry that lacks the token, and install gives it one that works", async (t) => {
  const sandbox = await Sandbox.create(t);
  const { url } = await serveHttp(sandbox);
  const entry = { url, headers: { "X-Team": "a" } };
  const path = await sandbox.write(".cursor/mcp.json", JSON.stringify({ mcpServers: { tabwright: entry } }));
  assert.match((await sandbox.run(["doctor"])).stdout, /wants a token, and Cursor's entry/);
  assert.equal((await sandbox.run(["install", "--client=cursor"])).status, 0);
  const { url: kept, headers } = JSON.parse(await readFile(path, "utf8")).mcpServers.tabwright;
  assert.deepEqual([kept, headers["X-Team"]], [url, "a"]);
  assert.equal((await post(url, "tools/list", {}, headers)).status, 200);
});

test("with --no-auth it warns, and still turns away foreign hosts, origins and huge bodies", async (t) => {
  const { server } = await start(t, ["--no-auth"]);
  assert.match(server.stderr, /Other users of this machine can connect/);
  const status = async (headers, params = {}) =>
    (await post(server.url, "tools/list", params, headers)).status;
  assert.equal(await status({}), 200);
  assert.equal(await status({ host: "rebound.test" }), 403);
  for (const origin of ["https://page.test", "http://localhost:1", "null"])
    assert.equal(await status({ origin }), 403);
  assert.equal(await status({}, { cursor: "x".repeat(4 << 20) }), 413);
});

test("each protocol session has a session of its own, which ends with it", async (t) => {
  const { sandbox, server, extension } = await start(t);
  extension.serve((call, client) => ({ client, named: call.defaultSession }));
  const [one, two] = await Promise.all([1, 2].map(() => connectHttp(sandbox, server.url, { token: TOKEN })));
  const [first, second] = [await one.session("open"), await two.session("open")];
  assert.notEqual(first.client, second.client);
  assert.equal(first.named, null);
  const gone = once(extension, "gone");
  await one.client.transport.terminateSession();
  assert.equal((await gone)[1], first.client);
});

test("callers without protocol sessions never share a session by accident", async (t) => {
  const { server, extension } = await start(t, ["--no-auth"]);
  extension.serve((call) => ({ named: call.defaultSession }));
  const open = async () =>
    JSON.parse((await post(server.url, "tools/call", OPEN)).result.content[0].text).named;
  const [first, second] = [await open(), await open()];
  assert.match(first, /^\w{12}$/);
  assert.notEqual(first, second);
});

test("from protocol 2026-07-28 a question pauses the call, and the repeat does not run it again", async (t) => {
  const { server, extension } = await start(t, ["--no-auth"]);
  let calls = 0;
  extension.serve(async (call, client) => {
    calls++;
    return extension.ask(client, { askPerson: { question: "Pay?" } }, call);
  });
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": { name: "test", version: "1" },
    "io.modelcontextprotocol/clientCapabilities": { elicitation: { form: {} } },
  };
  const headers = { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": OPEN.name };
  const call = (more) => post(server.url, "tools/call", { ...OPEN, _meta, ...more }, headers);
  const { requestState, inputRequests } = (await call()).result;
  assert.equal(inputRequests.approve.params.message, "Pay?");
  const answer = {
    requestState,
    inputResponses: { approve: { action: "accept", content: { approve: true } } },
  };
  assert.equal((await call(answer)).result.content[0].text, '{"Ok":true}');
  assert.match((await call(answer)).error.message, /used or has expired/);
  assert.equal(calls, 1);
});

test("from protocol 2026-07-28 the client's roots are asked for in the call's result", async (t) => {
  const { sandbox, server, extension } = await start(t, ["--no-auth"]);
  const path = await sandbox.write("docs/a.txt", "abc");
  extension.serve((call, client) => extension.ask(client, { readUpload: { path, offset: 0 } }, call));
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": { name: "test", version: "1" },
    "io.modelcontextprotocol/clientCapabilities": { roots: {} },
  };
  const headers = { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": OPEN.name };
  const call = (more) => post(server.url, "tools/call", { ...OPEN, _meta, ...more }, headers);
  const { requestState, inputRequests } = (await call()).result;
  assert.equal(inputRequests.roots.method, "roots/list");
  const inputResponses = { roots: { roots: [{ uri: `file://${sandbox.home}/docs` }] } };
  const { result } = await call({ requestState, inputResponses });
  assert.equal(JSON.parse(result.content[0].text).Ok.base64, btoa("abc"));
});

test("the proxy names a wrong token and a server that is not there", async (t) => {
  const { sandbox, server } = await start(t);
  const proxy = (token) =>
    connect(sandbox, ["--port", new URL(server.url).port, "--token", token], { command: "proxy" });
  await assert.rejects(proxy("wrong"), /--port and --token/);
  server.process.kill();
  await server.process.ended;
  await assert.rejects(proxy(TOKEN), /--port and --token/);
});

for (const [name, open] of Object.entries({
  stdio: ({ sandbox }, elicit) => connect(sandbox, ["--launch=never"], { elicit }),
  HTTP: ({ sandbox, server }, elicit) => connectHttp(sandbox, server.url, { token: TOKEN, elicit }),
  proxy: ({ sandbox, server }, elicit) =>
    connect(sandbox, [`--port=${new URL(server.url).port}`, `--token=${TOKEN}`], {
      command: "proxy",
      elicit,
    }),
})) {
  describe(`over ${name}`, () => {
    test("progress reaches the client, and its cancellation reaches the core", async (t) => {
      const rig = await start(t);
      const agent = await open(rig);
      const stop = new AbortController();
      const running = agent.call(OPEN.name, OPEN.arguments, {
        signal: stop.signal,
        onprogress: (it) => stop.abort(it),
      });
      const [call, client] = await once(rig.extension, "call");
      const cancelled = once(rig.extension, "cancel");
      rig.extension.tell(client, { progress: { call: call.id, done: 1, total: 3, message: "click" } });
      await assert.rejects(running);
      assert.deepEqual(stop.signal.reason, { progress: 1, total: 3, message: "click" });
      assert.deepEqual((await cancelled)[0], { call: call.id });
    });

    test("only a filled form counts as the person's answer", async (t) => {
      const rig = await start(t);
      rig.extension.serve((call, client) =>
        rig.extension.ask(client, { askPerson: { question: "Pay?" } }, call),
      );
      const verdict = async (elicit) => (await (await open(rig, elicit)).session("open")).Ok;
      assert.equal(
        await verdict(({ message }) => ({ action: "accept", content: { approve: message === "Pay?" } })),
        true,
      );
      assert.equal(await verdict(() => ({ action: "accept", content: { approve: false } })), false);
      assert.equal(await verdict(() => ({ action: "decline" })), null);
      assert.equal(await verdict(undefined), null);
    });
  });
}
