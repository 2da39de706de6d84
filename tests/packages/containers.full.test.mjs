// No engine is needed: the files are validated, and the commands that they hold are run here.

import assert from "node:assert/strict";
import { chmod, chown, cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { DockerfileParser } from "dockerfile-ast";
import { validate } from "dockerfile-utils";
import { parse as parsePlist } from "plist";
import {
  BINARY,
  connectHttp,
  MANAGED_FLAGS,
  REPOSITORY,
  Sandbox,
  startBrowser,
  startSite,
  until,
} from "../support/index.mjs";
import { doMainJob, exec, PKG } from "./support.mjs";

const TOKEN = "a-token-for-this-test";
const dockerfile = await readFile(join(PKG, "container/Dockerfile"), "utf8");

/** The last instruction of each kind in a stage, or in the stages that it builds on. */
function stage(name) {
  const stages = {};
  let current;
  for (const instruction of DockerfileParser.parse(dockerfile).getInstructions()) {
    if (instruction.getKeyword() === "FROM") {
      current = { ...stages[instruction.getImage()] };
      stages[instruction.getBuildStage()] = current;
    } else current[instruction.getKeyword()] = instruction.getArgumentsContent().replace(/\\\n/g, "");
  }
  return stages[name];
}

/** Runs a target's entry point as its user, on free ports, in a home of its own. */
async function runImage(t, target, { args = [], env = { AGENT_BROWSER_AUTH_TOKEN: TOKEN } } = {}) {
  const { USER, ENTRYPOINT, HEALTHCHECK } = stage(target);
  const uid = Number(USER);
  assert.ok(uid > 0, "Kubernetes takes only a number as proof that a user is not root");
  const sandbox = await Sandbox.create(t);
  const user = process.getuid() === 0 ? { uid, gid: uid } : {};
  if (user.uid) await chown(sandbox.home, uid, uid);
  const [init, , program, ...own] = JSON.parse(ENTRYPOINT);
  assert.equal(init, "tini");
  await cp(BINARY, join(sandbox.home, program));
  const flags = [...own.map((flag) => flag.replace(/port=\d+$/, "port=0")), ...args];
  const child = sandbox.spawn(join(sandbox.home, program), flags, { ...user, env });
  let log = "";
  child.stderr.on("data", (data) => {
    log += data;
  });
  await until(() => /MCP is at|needed/.test(log), "the server to speak").catch(() => assert.fail(log));
  const [port, bridge] = [/http:\S+:(\d+)/, /ws:\S+:(\d+)/].map((pattern) => log.match(pattern)?.[1]);
  const [checker, ...check] = JSON.parse(HEALTHCHECK.match(/\[.*/)[0].replace(":3210/", `:${port}/`));
  const url = `http://127.0.0.1:${port}/mcp`;
  return { sandbox, child, log, url, bridge: Number(bridge), checkHealth: () => exec(checker, check) };
}

/** A copy of pkg/container, with this as its .env. */
async function checkout(t, env) {
  const sandbox = await Sandbox.create(t, "tw é ");
  const folder = join(sandbox.home, "pkg/container");
  await cp(join(PKG, "container"), folder, { recursive: true });
  await sandbox.write("pkg/container/.env", env(await readFile(join(folder, ".env.example"), "utf8")));
  return { sandbox, folder };
}

const withToken = (example) => example.replace("TOKEN=", `TOKEN=${TOKEN}`);

test("the Dockerfile is valid, and neither target starts without a token", async (t) => {
  assert.deepEqual(validate(dockerfile), []);
  for (const target of ["bridge", "headless"]) {
    const { child, log } = await runImage(t, target, { env: { AGENT_BROWSER_AUTH_TOKEN: "" } });
    assert.deepEqual([(await child.ended)[0], /A token is needed/.test(log)], [2, true]);
  }
});

test("two copies of the headless target work side by side, and stop when told", async (t) => {
  const args = MANAGED_FLAGS.filter((flag) => flag !== "--headless");
  for (const copy of [await runImage(t, "headless", { args }), await runImage(t, "headless", { args })]) {
    await copy.checkHealth();
    assert.equal((await fetch(copy.url, { method: "POST" })).status, 401);
    const agent = await connectHttp(copy.sandbox, copy.url, { token: TOKEN });
    await doMainJob(agent, await startSite(copy.sandbox));
    await agent.finalize();
    copy.child.kill("SIGTERM");
    assert.deepEqual(await copy.child.ended, [0, null]);
    await assert.rejects(copy.checkHealth());
    await until(async () => (await copy.sandbox.processes()).length === 0, "its browser to end");
  }
});

test("the bridge target works in a person's browser that has no native host", async (t) => {
  const { url, bridge, checkHealth } = await runImage(t, "bridge");
  await checkHealth();
  const person = await Sandbox.create(t);
  const browser = await startBrowser(person, { native: false });
  const page = await browser.openTab(`${browser.extensionOrigin}/manifest.json`);
  const request = { bridge: "connect", token: TOKEN, port: bridge };
  assert.equal(
    (await browser.evaluate(page, (it) => chrome.runtime.sendMessage(it), request)).connected,
    true,
  );
  const { tabId } = await doMainJob(
    await connectHttp(person, url, { token: TOKEN }),
    await startSite(person),
  );
  assert.ok((await browser.tabs()).some(({ id }) => id === tabId));
});

test("Compose publishes each target's ports on loopback only, and demands the token in .env", async (t) => {
  const resolved = async (env) => {
    const { sandbox, folder } = await checkout(t, env);
    const args = ["--profile=headless", "config", "--format=json"];
    const options = { cwd: folder, env: sandbox.env };
    return JSON.parse(
      (await exec(join(REPOSITORY, "target/tools/bin/docker-compose"), args, options)).stdout,
    );
  };
  await assert.rejects(resolved(String), /put a token in it/);
  const { services } = await resolved((example) => withToken(example).replaceAll("\n", "\r\n"));
  assert.deepEqual(Object.keys(services), ["bridge", "headless"]);
  for (const { build, ports, environment } of Object.values(services)) {
    assert.equal(await readFile(join(build.context, build.dockerfile), "utf8"), dockerfile);
    const listening = stage(build.target).ENTRYPOINT.match(/(?<=port=)\d+/g);
    assert.deepEqual(
      ports.map((it) => `${it.host_ip} ${it.target}`),
      listening.map((it) => `127.0.0.1 ${it}`),
    );
    assert.equal(environment.AGENT_BROWSER_AUTH_TOKEN, TOKEN);
  }
});

test("the launchd template runs the ToolHive recipe, with the image's ports and the token's file", async (t) => {
  const { sandbox, folder } = await checkout(t, withToken);
  const template = await readFile(join(folder, "com.tabwright.toolhive.plist"), "utf8");
  const job = parsePlist(template.replace(/@(CHECKOUT|HOME)@/g, sandbox.home));
  assert.deepEqual([job.Label, job.RunAtLoad], ["com.tabwright.toolhive", true]);
  await chmod(await sandbox.write("bin/thv", '#!/bin/sh\nprintf "%s\\n" "$@"'), 0o755);
  const env = { PATH: `${join(sandbox.home, "bin")}:${job.EnvironmentVariables.PATH}` };
  const [script, ...args] = job.ProgramArguments;
  const given = (await exec(script, args, { env, cwd: "/" })).stdout.trim().split("\n");
  const valueAfter = (flag) => given[given.indexOf(flag) + 1];

  const [port, bridge] = stage("bridge").ENTRYPOINT.match(/(?<=port=)\d+/g);
  assert.deepEqual([given[0], given.at(-1)], ["run", "tabwright:bridge"]);
  assert.deepEqual([valueAfter("--target-port"), valueAfter("--publish")], [port, `${bridge}:${bridge}`]);
  assert.ok((await readFile(valueAfter("--env-file"), "utf8")).includes(TOKEN));
  await assert.rejects(exec(script, ["other"], { env }), /bridge or headless/);
});
