// The server on stdio, with no browser.

import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { BINARY, connect, Sandbox } from "../support/index.mjs";

const names = async (agent) => (await agent.client.listTools()).tools.map(({ name }) => name);

test("lists exactly the four tools, briefly, in schemas that strict clients accept", async (t) => {
  const sandbox = await Sandbox.create(t);
  const agent = await connect(sandbox);
  const { tools } = await agent.client.listTools();
  assert.deepEqual(await names(agent), [
    "browser_run",
    "browser_observe",
    "browser_session",
    "browser_finalize",
  ]);
  assert.ok(JSON.stringify(tools).length <= 12_000, `${JSON.stringify(tools).length} characters`);
  const check = (schema) => {
    assert.equal(typeof schema.type, "string");
    for (const keyword of ["$ref", "$schema", "format", "anyOf", "oneOf", "allOf"])
      assert.ok(!(keyword in schema));
    [...Object.values(schema.properties ?? {}), schema.items].filter(Boolean).forEach(check);
  };
  for (const { inputSchema, description } of tools) {
    assert.ok(inputSchema.properties && inputSchema.required);
    assert.ok(description.length <= 2048);
    // Codex drops the descriptions of a larger one.
    assert.ok(JSON.stringify(inputSchema).length < 5000, `${JSON.stringify(inputSchema).length} bytes`);
    check(inputSchema);
  }
  assert.equal((await sandbox.processes()).length, 1, "listing starts no browser");
});

test("--toolset and --granular choose the tools, and others cannot be called", async (t) => {
  const sandbox = await Sandbox.create(t);
  const shell = await connect(sandbox, ["--toolset=shell", "--launch=never"]);
  assert.deepEqual((await names(shell)).sort(), ["domshell_about", "domshell_execute"]);
  for (const tool of ["browser_run", "stop_sessions", "shell_complete"]) {
    await assert.rejects(shell.call(tool), /no tool/);
  }
  assert.equal(JSON.parse((await shell.call("domshell_about")).text).extension_bridged, false);
  assert.equal((await names(await connect(sandbox, ["--toolset", "Core, SHELL"]))).length, 6);
  assert.ok((await names(await connect(sandbox, ["--toolset=shell", "--granular"]))).includes("domshell_ls"));
});

test("a tool that can load a page is marked read-only only where it cannot", async (t) => {
  const sandbox = await Sandbox.create(t);
  const hints = async (flag) => {
    const { tools } = await (
      await connect(sandbox, ["--toolset=core,shell", "--granular", flag])
    ).client.listTools();
    const hint = (name) => tools.find((tool) => tool.name === name).annotations.readOnlyHint;
    return ["browser_observe", "domshell_ls"].map(hint);
  };
  assert.deepEqual(await hints("--allow-write"), [false, true]);
  assert.deepEqual(await hints("--read-only"), [true, true]);
});

test("bad calls get typed errors, and the server goes on", async (t) => {
  const sandbox = await Sandbox.create(t);
  const agent = await connect(sandbox, ["--launch=never"]);
  const unknown = await agent.call("browser_run", { stepz: [] });
  assert.equal(unknown.error.code, "INVALID_REQUEST");
  assert.match(unknown.error.message, /stepz.*steps/);
  const huge = await agent.run({ action: "type", value: "x".repeat(5 << 20) });
  assert.equal(huge.error.code, "LIMIT_EXCEEDED");
  const absent = await agent.session("open");
  assert.equal(absent.isError, true);
  assert.equal(absent.error.code, "NO_BROWSER_PROFILE");
  assert.match(absent.error.message, /tabwright install/);
  const outcomes = (await sandbox.auditLog()).map(({ outcome }) => outcome);
  assert.deepEqual(outcomes, ["invalid_request", "limit_exceeded", "no_browser_profile"]);
});

test("structuredContent is sent only when asked for", async (t) => {
  const sandbox = await Sandbox.create(t);
  const call = async (...flags) => {
    const agent = await connect(sandbox, ["--launch=never", ...flags]);
    return agent.client.callTool({ name: "browser_session", arguments: { action: "open" } });
  };
  assert.equal((await call()).structuredContent, undefined);
  const { structuredContent, content } = await call("--structured-content");
  assert.deepEqual(structuredContent, JSON.parse(content[0].text));
});

test("survives server/discover and garbage, writes only protocol, and exits when stdin closes", async (t) => {
  const sandbox = await Sandbox.create(t);
  const server = sandbox.spawn(BINARY, ["mcp"]);
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const request = async (id, method, params) => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\r\n`);
    const answer = JSON.parse((await lines.next()).value);
    assert.equal(answer.id, id);
    return answer;
  };
  await request(1, "server/discover", {});
  const clientInfo = { name: "test", version: "1" };
  await request(2, "initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  server.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\nnot json\n\n');
  assert.equal((await request(3, "tools/list")).result.tools.length, 4);
  server.stdin.end();
  assert.deepEqual(await server.ended, [0, null]);
  assert.equal((await lines.next()).done, true);
});

test("settings that cannot work are refused at the start, by name", async (t) => {
  const sandbox = await Sandbox.create(t);
  const file = await sandbox.write("file", "");
  for (const [flags, message, env] of [
    [["--toolset=everything"], /no toolset everything/],
    [["--allowed-origin="], /--allowed-origin names nothing/],
    [[], /AGENT_BROWSER_ALLOWED_ORIGINS names nothing/, { AGENT_BROWSER_ALLOWED_ORIGINS: " ; " }],
    [["--blocked-origin=https://a b/"], /a b/],
    [["--tab-idle=soon"], /such as 90s/],
    [["--read-only", "--allow-write"], /cannot be used with/],
    [[`--log-file=${file}/audit.log`], /audit log/],
    [["--auth-token-env=UNSET"], /UNSET is not set/],
    [["--transport=http", "--host=0.0.0.0", "--no-auth"], /token is needed/],
    [["--no-auth"], /for --transport http/],
    [["--blocked-origin=“bank.example”"], /“bank.example”.*can match no host/],
    [["--domains=‘shop.example’"], /can match no host/],
    [[], /can match no host/, { AGENT_BROWSER_BLOCKED_ORIGINS: "a.example, «b.example»" }],
    [["--blocked-origin=bank.example:99999"], /port that no URL has/],
    [["--blocked-origin="], /--blocked-origin names nothing/],
    [[], /names no folder/, { AGENT_BROWSER_ALLOWED_FILE_ROOTS: "“/tmp”" }],
  ]) {
    const { status, stdout, stderr } = await sandbox.run(["mcp", ...flags], { env });
    assert.deepEqual({ status, stdout }, { status: 2, stdout: "" }, String(flags));
    assert.match(stderr, message);
  }
});
