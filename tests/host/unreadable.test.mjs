// A request that cannot be parsed is answered, under its id where that can be made out.

import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { BINARY, Sandbox, serveHttp } from "../support/index.mjs";

const call = (value, id) =>
  Buffer.concat([
    Buffer.from('{"jsonrpc":"2.0","method":"tools/call","params":{"name":"browser_run","arguments":{"a":"'),
    Buffer.from(value),
    Buffer.from(`"}},"id":${JSON.stringify(id)}}`),
  ]);
const FAULTS = [
  [call("half \\ud83d", 7), 7, -32700],
  [call([0xff, 0xc3], "eight"), "eight", -32700],
  ['{"jsonrpc":"2.0","id":9,"method":"tools/call","params":{', 9, -32700],
  [
    `{"jsonrpc":"2.0","id":10,"method":"ping","params":{"a":${"[".repeat(500)}${"]".repeat(500)}}}`,
    10,
    -32700,
  ],
  ['{"jsonrpc":"2.0","id":11,"method":4}', 11, -32600],
  ["{nonsense", undefined, -32700],
];
const clientInfo = { name: "test", version: "1" };
const OPENING = {
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo },
};
const written = (message) => JSON.stringify({ jsonrpc: "2.0", ...message });

for (const command of ["mcp", "domshell", "proxy"]) {
  test(`on the stdio of ${command}`, async (t) => {
    const sandbox = await Sandbox.create(t);
    const port = command === "proxy" && new URL((await serveHttp(sandbox)).url).port;
    const flags = { mcp: [], domshell: ["--port=0", "--mcp-port=0"], proxy: [`--port=${port}`] }[command];
    const server = sandbox.spawn(BINARY, [command, ...flags]);
    const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
    const write = (line) => server.stdin.write(Buffer.concat([Buffer.from(line), Buffer.from("\n")]));
    const ask = async (line) => {
      write(line);
      return JSON.parse((await lines.next()).value);
    };
    await ask(written(OPENING));
    write(written({ method: "notifications/initialized" }));
    const huge = [written({ id: 12, method: "ping", params: { a: "x".repeat(17 << 20) } }), 12, -32600];
    for (const [line, id, code] of [...FAULTS, huge]) {
      const answer = await ask(line);
      assert.deepEqual([answer.id, answer.error.code], [id, code]);
    }
    write('{"jsonrpc":"2.0","method":"notifications/message","params":"\\ud83d"}');
    assert.deepEqual(await ask(written({ id: 2, method: "ping" })), { jsonrpc: "2.0", id: 2, result: {} });
  });
}

test("over HTTP, with a protocol session and without", async (t) => {
  const { url } = await serveHttp(await Sandbox.create(t), ["--no-auth"]);
  const usual = { accept: "application/json, text/event-stream", "content-type": "application/json" };
  const post = (body, headers) => fetch(url, { method: "POST", body, headers: { ...usual, ...headers } });
  const session = (await post(written(OPENING))).headers.get("mcp-session-id");
  for (const headers of [{}, { "mcp-session-id": session }]) {
    for (const [body, id, code] of FAULTS) {
      const response = await post(body, headers);
      const answer = await response.json();
      assert.deepEqual([response.status, answer.id, answer.error.code], [400, id, code]);
    }
  }
});
