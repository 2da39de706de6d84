// Which files an agent can upload, and on whose word. The page says what it got.

import assert from "node:assert/strict";
import { symlink } from "node:fs/promises";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { isSiteQuestion } from "../consent/person.mjs";
import { until, useRig } from "../support/index.mjs";

const rig = useRig();
beforeEach(() => rig.site.reset());

const at = (name) => join(rig.sandbox.home, name);
const file = (name) => rig.sandbox.write(name, name);
const upload = (...files) => ({ action: "upload", target: { selector: "input" }, files });
const got = () => rig.site.reports("file");

async function start(t, flags, options) {
  await file("project/a.txt");
  const agent = await rig.connect(flags, { cwd: at("project"), ...options });
  t.after(() => agent.finalize());
  await agent.open(
    rig.site.page(`<a download=report.txt href="data:,downloaded">Get</a>
      <input type=file multiple onchange="[...files].forEach(async (it) => report('file', await it.text())); value = ''">`),
  );
  return agent;
}

async function refused(agent, path, reason = /ALLOWED_FILE_ROOTS/) {
  const { error } = await agent.run(upload(path));
  assert.equal(error?.code, "FILE_POLICY_BLOCKED", path);
  assert.match(error.message, reason);
}

test("the working folder and the session's downloads are open; nothing hidden or outside is", async (t) => {
  const agent = await start(t, ["--approvals=off"]);
  await symlink(await file(".ssh/id"), at("project/photo.png"));
  await refused(agent, at("project/photo.png"), /leads to ".*\.ssh\/id"/);
  for (const name of [
    "diary.txt",
    "project-2/a.txt",
    "project/.env",
    "project/.git/config",
    "Downloads/old.txt",
  ]) {
    await refused(agent, await file(name));
  }
  await agent.must(upload(await file("project/sub/b.txt")));
  await agent.must({ action: "click", target: { name: "Get" } });
  const saved = await until(
    async () => (await agent.observe("downloads")).text.match(/"path":"([^"]+)"/)?.[1],
  );
  await agent.must(upload(saved));
  await refused(await start(t, ["--approvals=off"]), saved);
  assert.deepEqual(await rig.site.reported("file", 2), ["project/sub/b.txt", "downloaded"]);
});

test("the home folder, or one above it, is no working folder", async (t) => {
  for (const cwd of [rig.sandbox.home, "/"]) {
    await refused(await start(t, ["--approvals=off"], { cwd }), at("project/a.txt"));
  }
  assert.deepEqual(got(), []);
});

test("the client's roots take the working folder's place, as they stand at each call", async (t) => {
  let roots = ["my docs", "."];
  const list = () => roots.map((name) => ({ uri: pathToFileURL(at(name)).href }));
  const [inRoot, later] = [await file("my docs/a.txt"), await file("later/a.txt")];
  const agent = await start(t, ["--approvals=off"], { roots: list });
  await refused(agent, at("project/a.txt"));
  await agent.must(upload(inRoot));
  roots = ["later"];
  await refused(agent, inRoot);
  await agent.must(upload(later));
  assert.deepEqual(await rig.site.reported("file", 2), ["my docs/a.txt", "later/a.txt"]);
});

test("AGENT_BROWSER_ALLOWED_FILE_ROOTS opens a hidden folder, and closes every other", async (t) => {
  const elicit = () => assert.fail("nobody is asked");
  const path = await file(".config/app/a.txt");
  const agent = await start(t, ["--approvals=off"], {
    elicit,
    env: { AGENT_BROWSER_ALLOWED_FILE_ROOTS: at(".config/app") },
  });
  await refused(agent, at("project/a.txt"));
  await agent.must(upload(path));
  assert.deepEqual(await rig.site.reported("file"), [".config/app/a.txt"]);
});

test("a file in the folder needs no token, and no token covers another", async (t) => {
  const agent = await start(t, []);
  const resume = ({ approvalToken }) => agent.call("browser_run", { approvalToken });
  const outside = await agent.run(upload(at("project/a.txt"), await file("diary.txt")));
  assert.match(outside.instruction, /The person has not answered/);
  assert.equal((await resume(outside)).error?.code, "FILE_POLICY_BLOCKED");
  await symlink(at("project/a.txt"), at("alias.txt"));
  await agent.must(upload(at("alias.txt")));
  assert.deepEqual(await rig.site.reported("file"), ["project/a.txt"]);
});

for (const mode of ["off", "token", "ask"]) {
  test(`with --approvals ${mode}, the person's yes lets one other file go, once`, async (t) => {
    const [questions, answers] = [[], [true, false]];
    const elicit = ({ message }) => {
      if (isSiteQuestion(message)) return { action: "accept", content: { approve: true } };
      questions.push(message);
      return { action: "accept", content: { approve: answers.shift() } };
    };
    const agent = await start(t, [`--approvals=${mode}`], { elicit });
    await symlink(await file(".aws/keys"), at(`project/${mode}.txt`));
    await agent.must(upload(at(`project/${mode}.txt`)));
    assert.equal((await agent.run(upload(at(`project/${mode}.txt`)))).error?.code, "APPROVAL_DENIED");
    assert.equal(questions.length, 2);
    assert.match(questions[0], /127\.0\.0\.1.*\.aws\/keys/s);
    assert.deepEqual(await rig.site.reported("file"), [".aws/keys"]);
  });
}
