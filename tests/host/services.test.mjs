// What the host does for the core: artifacts, files and the audit log, at their limits.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdir, readFile, stat, symlink, truncate, utimes } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { connect, Sandbox, until } from "../support/index.mjs";
import { StandIn } from "./stand-in.mjs";

async function start(t, environment = () => ({})) {
  const sandbox = await Sandbox.create(t);
  const extension = await StandIn.start(sandbox);
  const agent = await connect(sandbox, ["--launch=never"], { env: await environment(sandbox) });
  const opened = agent.session("open");
  const [call, client] = await once(extension, "call");
  extension.reply(client, call, { ok: true }, { session: "mine" });
  await opened;
  const ask = (request) => extension.ask(client, request);
  const store = (id, text, session = "mine") =>
    ask({ storeArtifact: { session, id, mimeType: "text/plain", content: { text } } });
  return { sandbox, extension, agent, client, ask, store, folder: join(sandbox.folder, "artifacts") };
}

test("paging through an artifact loses and repeats nothing, at any budget", async (t) => {
  const { agent, store } = await start(t);
  const text = Array.from(
    { length: 3000 },
    (_, at) => ["😀", '"', "\n", "\u0001", "語", at][(at * at) % 7],
  ).join("");
  const { uri } = (await store("a", text)).Ok;
  for (const maxChars of [512, 513, 4096, 20_000]) {
    let read = "";
    let cursor;
    do {
      const page = await agent.observe("artifact", { uri, cursor, maxChars });
      read += page.result.text;
      cursor = page.cursor;
    } while (cursor);
    assert.equal(read, text);
  }
  assert.equal((await agent.client.readResource({ uri })).contents[0].text, text);
  assert.deepEqual(
    (await agent.client.listResources()).resources.map((it) => it.uri),
    [uri],
  );
  assert.equal((await agent.observe("artifact", { uri, cursor: "1" })).error.code, "CURSOR_EXPIRED");
});

test("an artifact that a reply has promised is waited for", async (t) => {
  const { agent, extension, store } = await start(t);
  extension.once("call", (call, client) => extension.reply(client, call, {}, { pendingArtifacts: ["late"] }));
  await agent.observe("outline");
  const reading = agent.observe("artifact", { uri: "browser://sessions/mine/artifacts/late" });
  await agent.client.ping();
  await store("late", "here");
  assert.equal((await reading).result.text, "here");
});

test("artifacts belong to their session, and no name leaves their folder", async (t) => {
  const { sandbox, agent, store, folder } = await start(t);
  const { uri } = (await store("a", "private")).Ok;
  const stranger = await connect(sandbox, ["--launch=never"]);
  assert.equal((await stranger.observe("artifact", { uri })).error.code, "ARTIFACT_NOT_FOUND");
  assert.equal(
    (await agent.observe("artifact", { uri, sessionId: "other" })).error.code,
    "ARTIFACT_NOT_FOUND",
  );
  await assert.rejects(stranger.client.readResource({ uri }), /no such artifact/);

  await store("../../escape", "text", "../..");
  assert.equal((await readdir(folder)).length, 4);
  for (const name of await readdir(folder))
    assert.equal((await stat(join(folder, name))).mode & 0o777, 0o600);
  await sandbox.write("secret", "text");
  const climbing = await agent.observe("artifact", { uri: "browser://sessions/mine/artifacts/../../secret" });
  assert.equal(climbing.error.code, "ARTIFACT_NOT_FOUND");
});

test("artifacts expire, the oldest give way, and a session's can be erased", async (t) => {
  const { agent, ask, store, folder } = await start(t);
  const exists = async ({ Ok: { uri } }) => (await agent.observe("artifact", { uri })).ok;
  const old = await store("old", "text");
  for (const name of await readdir(folder)) await utimes(join(folder, name), 0, 0);
  assert.equal(await exists(old), false);

  const first = await store("first", "text");
  await truncate((await agent.observe("artifact", { uri: first.Ok.uri })).result.path, 50 << 20);
  const second = await store("second", "text");
  assert.deepEqual([await exists(first), await exists(second)], [false, true]);
  await ask({ eraseArtifacts: { session: "mine" } });
  assert.deepEqual(await readdir(folder), []);
});

test("a folder that cannot be written gives a typed error", async (t) => {
  const { store } = await start(t, async (sandbox) => ({
    AGENT_BROWSER_ARTIFACT_DIR: await sandbox.write("file", ""),
  }));
  assert.equal((await store("a", "text")).Err.code, "ARTIFACT_STORE_FAILED");
});

test("uploads come only from the allowed roots, by real path", async (t) => {
  const { sandbox, ask } = await start(t, () => ({
    AGENT_BROWSER_ALLOWED_FILE_ROOTS: "/nowhere; ~/allowed",
  }));
  const at = (name) => `${sandbox.home}/${name}`;
  const read = (path, offset = 0) => ask({ readUpload: { path, offset } });
  const content = Buffer.from(Array.from({ length: 2_000_001 }, (_, index) => index % 251));
  await sandbox.write("allowed/a.png", content);
  const { Ok: head } = await read(at("allowed/a.png"));
  const { Ok: tail } = await read(at("allowed/a.png"), head.nextOffset);
  assert.deepEqual([head.name, head.mimeType, tail.nextOffset], ["a.png", "image/png", null]);
  assert.ok(Buffer.from(head.base64 + tail.base64, "base64").equals(content));

  await symlink(await sandbox.write("allowed-not/secret", "text"), at("allowed/link"));
  execFileSync("mkfifo", [at("allowed/pipe")]);
  for (const name of [
    "allowed-not/secret",
    "allowed/link",
    "allowed/../allowed-not/secret",
    "missing",
    "allowed/pipe",
  ]) {
    assert.equal((await read(at(name))).Err.code, "FILE_POLICY_BLOCKED", name);
  }
  assert.equal((await read("allowed/a.png")).Err.code, "FILE_POLICY_BLOCKED");
  assert.equal((await read(at("allowed/missing"))).Err.code, "FILE_UNREADABLE");
  await truncate(at("allowed/a.png"), 101 << 20);
  assert.equal((await read(at("allowed/a.png"))).Err.code, "LIMIT_EXCEEDED");
});

test("page text cannot forge a line of the audit log, which is private and rotates", async (t) => {
  const { sandbox, extension, client } = await start(t);
  const path = join(sandbox.folder, "audit.log");
  const target = 'Buy"}\n{"operation":"forged"}\u2028\u001b[2J\u009b';
  const record = { session: "mine", operation: "click", tier: "write", target, outcome: "ok" };
  extension.tell(client, { audit: record });
  await until(async () => (await sandbox.auditLog()).length);
  assert.deepEqual(
    (await sandbox.auditLog()).map((line) => line.target),
    [target],
  );
  assert.match(await readFile(path, "utf8"), /^[ -~]+\n$/);
  assert.equal((await stat(path)).mode & 0o777, 0o600);

  await truncate(path, 6 << 20);
  for (const operation of ["last", "first"]) extension.tell(client, { audit: { ...record, operation } });
  await until(
    async () => (await readdir(sandbox.folder)).includes("audit.log.1") && (await sandbox.auditLog()).length,
  );
  assert.deepEqual(
    (await sandbox.auditLog()).map((line) => line.operation),
    ["first"],
  );
});
