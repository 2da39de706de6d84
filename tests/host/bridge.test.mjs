// The relay and a client's end of it, against an extension that misbehaves.

import assert from "node:assert/strict";
import { once } from "node:events";
import { stat } from "node:fs/promises";
import { createConnection } from "node:net";
import { dirname } from "node:path";
import { test } from "node:test";
import { connect, Sandbox, until } from "../support/index.mjs";
import { frame, onFrames, StandIn } from "./stand-in.mjs";

async function start(t, { profile, flags = [], env, prefix } = {}) {
  const sandbox = await Sandbox.create(t, prefix);
  const extension = await StandIn.start(sandbox, profile);
  return { sandbox, extension, agent: await connect(sandbox, ["--launch=never", ...flags], { env }) };
}

test("only the owner can reach the socket, which goes with its relay", async (t) => {
  const { sandbox, extension } = await start(t);
  const [socket] = await sandbox.sockets();
  assert.equal((await stat(socket)).mode & 0o777, 0o600);
  assert.equal((await stat(dirname(socket))).mode & 0o777, 0o700);
  extension.relay.stdin.end();
  await extension.relay.ended;
  assert.deepEqual(await sandbox.sockets(), []);
});

test("a home too long for a socket's path still works", async (t) => {
  const { extension, agent } = await start(t, { prefix: `tw-${"long".repeat(30)}` });
  extension.serve(() => ({ ok: true }));
  assert.equal((await agent.session("open")).ok, true);
});

test("a large request arrives whole, in messages that Chromium accepts", async (t) => {
  const { extension, agent } = await start(t);
  const value = '語😀"\u0001'.repeat(200_000);
  extension.serve((call) => ({ ok: call.arguments.steps[0].value === value }));
  assert.equal((await agent.run({ action: "type", value })).ok, true);
  assert.ok(extension.largestMessage < 1 << 20);
});

test("replies find their callers in any order", async (t) => {
  const { sandbox, extension, agent } = await start(t);
  const other = await connect(sandbox, ["--launch=never"]);
  const held = [];
  extension.on("call", (call, client) => held.unshift([client, call, { name: call.arguments.name }]));
  const names = ["a", "b", "c", "d"];
  const replies = Promise.all(names.map((name, at) => [agent, other][at % 2].session("name", { name })));
  await until(() => held.length === names.length);
  for (const reply of held) extension.reply(...reply);
  assert.deepEqual(
    (await replies).map(({ name }) => name),
    names,
  );
});

test("neighbouring versions work together, and others say which side to update", async (t) => {
  const near = await start(t, { profile: { protocol: 2, somethingNew: true } });
  near.extension.serve(async (call, client) => ({
    answer: await near.extension.ask(client, { somethingNew: {} }, call),
  }));
  assert.equal((await near.agent.session("open")).answer.Err.code, "MALFORMED_FRAME");

  const far = await start(t, { profile: { protocol: 3 } });
  const { error } = await far.agent.session("open");
  assert.equal(error.code, "VERSION_MISMATCH");
  assert.match(error.message, /Update the tabwright program/);
});

test("a malformed frame from the extension ends the call, and the next one works", async (t) => {
  const { extension, agent } = await start(t);
  extension.once("call", () => extension.relay.stdin.write(frame("{not json")));
  const { error } = await agent.run({ action: "reload" });
  assert.deepEqual([error.code, error.uncertain], ["MALFORMED_FRAME", true]);
  extension.serve(() => ({ ok: true }));
  assert.equal((await agent.session("open")).ok, true);
});

test("a client's malformed or oversized frame is refused, and harms no other client", async (t) => {
  const { sandbox, extension, agent } = await start(t);
  extension.serve(() => ({ ok: true }));
  const socket = createConnection((await sandbox.sockets())[0]);
  const refusals = [];
  onFrames(socket, ({ refused }) => refused && refusals.push(refused.code));
  socket.write(frame("{not json"));
  await until(() => refusals.length);
  socket.write(Buffer.from([255, 255, 255, 255]));
  await once(socket, "close");
  assert.deepEqual(refusals, ["MALFORMED_FRAME", "MALFORMED_FRAME"]);
  assert.equal((await agent.session("open")).ok, true);
});

test("a call lost with its relay is uncertain and is not sent again; the client rejoins", async (t) => {
  const { sandbox, extension, agent } = await start(t);
  extension.on("call", () => extension.relay.kill("SIGKILL"));
  const { error } = await agent.run({ action: "reload" });
  assert.deepEqual([error.code, error.uncertain, error.retryable], ["PROFILE_DISCONNECTED", true, false]);

  const successor = await StandIn.start(sandbox);
  const tools = [];
  successor.serve(({ tool }) => ({ ok: tools.push(tool) }));
  assert.deepEqual(await until(() => successor.joins[0]), extension.joins[0]);
  await agent.session("open");
  assert.deepEqual(tools, ["browser_session"]);
  assert.equal((await sandbox.sockets()).length, 1, "the dead relay's socket is cleared away");
});

test("flags and variables reach the core as one policy", async (t) => {
  const sandbox = await Sandbox.create(t);
  const extension = (await StandIn.start(sandbox)).serve(() => ({ ok: true }));
  const joinOf = async (flags, env) => {
    const agent = await connect(sandbox, ["--launch=never", ...flags], { env });
    const joined = once(extension, "join");
    await (flags.includes("--toolset=shell") ? agent.shell("pwd") : agent.session("open"));
    return (await joined)[0];
  };
  const { policy, idle } = await joinOf(
    ["--blocked-origin=a.test", "--no-script", "--confirm", "--tab-idle=1.5"],
    {
      AGENT_BROWSER_BLOCKED_ORIGINS: ' "b.test" ;\r\n*.c.test,',
      OPENCODE_BROWSER_BLOCKED_ORIGINS: "weaker.test",
      OPENCODE_BROWSER_ALLOWED_ORIGINS: "*.test",
    },
  );
  assert.deepEqual(policy.blockedOrigins, ["a.test", "b.test", "*.c.test"]);
  assert.deepEqual(policy.allowedOrigins, ["*.test"]);
  assert.deepEqual([policy.write, policy.script, policy.approvals, idle.tabMs], [true, false, "ask", 1500]);

  const tiers = async (...flags) => {
    const { write, sensitive, approvals } = (await joinOf(flags)).policy;
    return [write, sensitive, approvals];
  };
  assert.deepEqual(await tiers(), [true, false, "token"]);
  assert.deepEqual(await tiers("--read-only"), [false, false, "token"]);
  assert.deepEqual(await tiers("--toolset=shell"), [false, false, "off"]);
  assert.deepEqual(await tiers("--toolset=shell", "--allow-write"), [true, false, "off"]);
  assert.deepEqual(await tiers("--toolset=shell", "--allow-all"), [true, true, "off"]);
});
