// `tabwright models`, against a stand-in hub.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { cp, readFile, truncate } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { BINARY, Sandbox, startSite, until } from "../support/index.mjs";
import { hubRequests, publish, sendHalf } from "./hub.mjs";
import { tiny } from "./models.mjs";

const DEFAULT = "Snowflake/snowflake-arctic-embed-xs";

async function start(t) {
  const sandbox = await Sandbox.create(t);
  const site = await startSite(sandbox);
  sandbox.env.HF_ENDPOINT = site.url("/");
  const models = (...args) => sandbox.run(["models", ...args]);
  const list = async (env) => JSON.parse((await sandbox.run(["models", "list", "--json"], { env })).stdout);
  const weights = join(sandbox.folder, "models", DEFAULT.replace("/", "--"), "model.safetensors");
  const holds = async (name) =>
    assert.deepEqual(await readFile(weights), await readFile(tiny(`${name}/model.safetensors`)));
  return { sandbox, site, models, list, weights, holds };
}

test("models are listed, pulled and removed", async (t) => {
  const { site, models, list, weights, holds } = await start(t);
  publish(site, DEFAULT, "bert");
  publish(site, "Qwen/Qwen3-Embedding-0.6B", "qwen3");
  publish(site, "Qwen/Qwen3-Reranker-0.6B", "qwen3-reranker");
  assert.match(
    (await models("list")).stdout,
    /^snowflake +Snowflake\/snowflake-arctic-embed-xs +not downloaded$/m,
  );
  assert.equal(site.requests.length, 0);

  assert.equal((await models("pull")).status, 0);
  await holds("bert");
  assert.deepEqual(
    (await list()).map(({ state }) => state),
    ["ready", "missing", "missing"],
  );
  assert.equal((await models("pull", "Deep")).status, 0);
  site.reset();
  assert.equal((await models("pull", "semantic,deep")).status, 0);
  assert.equal(site.requests.length, 0, "what is there is not fetched again");

  assert.match((await models("remove", "snowflake")).stdout, /Removed/);
  assert.ok(!existsSync(weights));
  assert.deepEqual(
    (await list()).map(({ state }) => state),
    ["missing", "ready", "ready"],
  );
});

test("a download that is killed leaves no model, and goes on from where it was", async (t) => {
  const { sandbox, site, models, list, weights, holds } = await start(t);
  publish(
    site,
    DEFAULT,
    "bert",
    (request, response, bytes) => !request.headers.range && sendHalf(response, bytes),
  );
  const first = sandbox.spawn(BINARY, ["models", "pull"]);
  await until(async () => (await list())[0].percent === 50);
  assert.equal((await list())[0].state, "downloading");
  assert.match((await models("remove", "snowflake")).stderr, /is being downloaded/);
  first.kill("SIGKILL");
  await first.ended;
  assert.equal((await list())[0].state, "interrupted");
  assert.ok(!existsSync(weights));

  site.reset();
  assert.equal((await models("pull")).status, 0);
  assert.deepEqual(
    hubRequests(site).map(({ headers }) => headers.range),
    ["bytes=17404-"],
  );
  await holds("bert");
});

test("a connection that breaks is resumed, and a file that changed meanwhile is fetched anew", async (t) => {
  const { site, models, holds } = await start(t);
  const breakOnce = (then) => (request, response, bytes) =>
    !request.headers.range &&
    sendHalf(response, bytes, () => {
      then?.();
      response.socket.end();
    });
  publish(site, DEFAULT, "bert", breakOnce());
  assert.equal((await models("pull")).status, 0);
  await holds("bert");

  await models("remove", "snowflake");
  publish(
    site,
    DEFAULT,
    "bert",
    breakOnce(() => publish(site, DEFAULT, "bert-reranker")),
  );
  assert.equal((await models("pull")).status, 0);
  await holds("bert-reranker");
});

test("a terminal shows a progress bar", async (t) => {
  const { sandbox, site } = await start(t);
  let shown = "";
  publish(site, DEFAULT, "bert", (_, response, bytes) => {
    response.writeHead(200, { "content-length": bytes.length });
    // Byte by byte, until the bar has been drawn.
    const drip = (sent) =>
      /model\.safetensors.*\/34\.81 kB/.test(shown)
        ? response.end(bytes.subarray(sent))
        : response.write(bytes.subarray(sent, sent + 1), () => setTimeout(drip, 20, sent + 1));
    drip(0);
    return true;
  });
  const terminal = sandbox.spawn(
    "script",
    ["-qec", `stty cols 100 rows 24; '${BINARY}' models pull`, "/dev/null"],
    { env: { TERM: "xterm" } },
  );
  terminal.stdout.on("data", (data) => {
    shown += data;
  });
  await until(() => shown.includes("is ready"), "the download to end");
});

test("what cannot be a model is refused with its cause, and a broken one is repaired by a pull", async (t) => {
  const { site, models, list, weights, holds } = await start(t);
  const refusal = async (name) => {
    const { status, stderr } = await models("pull", name);
    assert.notEqual(status, 0);
    return stderr;
  };
  assert.match(await refusal("snowflake"), /404 Not Found for config.json/);
  assert.equal((await list())[0].state, "failed");
  for (const name of ["minilm", "a/../../b", "a/b?c"])
    assert.match(await refusal(name), /neither a folder nor a Hub id/);
  site.route("/other/kind/resolve/main/config.json", (_, response) => response.end('{"model_type":"gpt2"}'));
  site.reset();
  assert.match(await refusal("other/kind"), /of the type gpt2/);
  assert.equal(site.requests.length, 1);
  publish(site, DEFAULT, "bert", (_, response) => response.end("<html>Sign in to the network</html>"));
  assert.match(await refusal("snowflake"), /model.safetensors is unreadable/);
  assert.ok(!existsSync(weights));

  publish(site, DEFAULT, "bert");
  await models("pull");
  await truncate(weights, 9000);
  assert.equal((await list())[0].state, "broken");
  assert.equal((await models("pull")).status, 0);
  await holds("bert");
});

test("a Hub id or a folder replaces a model, by a command or by a variable", async (t) => {
  const { sandbox, site, models, list } = await start(t);
  publish(site, "some/other", "bert");
  await models("use", "snowflake", "https://huggingface.co/some/other");
  await models("pull");
  assert.deepEqual([(await list())[0].source, (await list())[0].state], ["some/other", "ready"]);

  const folder = join(sandbox.home, "my model");
  await cp(tiny("bert"), folder, { recursive: true });
  assert.equal((await list({ TABWRIGHT_SEMANTIC_MODEL: ' "~/my model"\r' }))[0].source, folder);
  assert.match((await models("use", "snowflake", "./nowhere")).stderr, /there is no folder/);
  await models("use", "snowflake", "my model");
  assert.match((await models("remove", "snowflake")).stdout, /stays/);
  assert.ok(existsSync(folder));

  await models("use", "snowflake");
  assert.match((await models()).stdout, /^snowflake +Snowflake.*^unused +some\/other +ready/ms);
});
