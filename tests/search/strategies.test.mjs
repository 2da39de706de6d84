// Which strategy runs, and what a reply says of it. The models here have random weights: see real.full.test.mjs.

import assert from "node:assert/strict";
import { cp, truncate } from "node:fs/promises";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import { openPage, openPanel } from "../panel/pages.mjs";
import { until, useRig } from "../support/index.mjs";
import { hubRequests, publish, sendHalf } from "./hub.mjs";
import { search, searchWhenReady, tiny } from "./models.mjs";

const DEFAULT = "Snowflake/snowflake-arctic-embed-xs";
const rig = useRig();
beforeEach(() => rig.site.reset());

const account = () =>
  rig.site.page(`<main><h1>Account</h1><form aria-label="Contact"><label>Email <input></label></form>
    <button onclick="report('clicked', 'off')">Sign off</button>
    <button onclick="report('clicked', 'delete')">Delete account</button>
    <iframe srcdoc="<p>Invoices are kept for seven years.</p>"></iframe></main>`);

let count = 0;
/** An agent on the account page, with a models' folder of its own and leave to download. */
async function agentWith(t, more = {}, flags = []) {
  const folder = join(rig.sandbox.home, `models-${count++}`);
  const env = {
    AGENT_BROWSER_SEMANTIC_DIR: folder,
    AGENT_BROWSER_DISABLE_SEMANTIC_MODEL: "0",
    HF_ENDPOINT: rig.site.url(""),
    ...more,
  };
  const agent = await rig.connect(["--approvals=off", ...flags], { env });
  t.after(() => agent.close());
  await agent.open(account());
  return agent;
}
const workers = async (part) =>
  (await rig.sandbox.processes()).filter(
    ({ command }) => command[2] === "serve" && command[4].includes(part),
  );

test("words find controls and passages in every frame, and nonsense finds and does nothing", async () => {
  const { agent, site } = rig;
  await agent.open(account());
  const first = async (query) => (await search(agent, query, { searchStrategy: "lexical" })).results?.[0];
  assert.equal((await first("email field")).role, "textbox");
  assert.match((await first("invoice kept")).label, /seven years/);
  const nothing = await search(agent, "zebra xylophone");
  assert.deepEqual([nothing.match, nothing.returned], ["none", 0]);
  for (const query of ["zebra xylophone", "sign in", "delete invoice"]) {
    const reply = await agent.run({ action: "click", target: { query }, timeoutMs: 1000 });
    assert.equal(reply.error.code, "TARGET_NOT_FOUND", reply.text);
  }
  assert.deepEqual(site.reports("clicked"), []);
});

test("lexical search, an exact name and a sure auto search neither need nor fetch a model", async (t) => {
  const agent = await agentWith(t);
  for (const [query, searchStrategy] of [
    ["log out", "lexical"],
    ["Sign off"],
    ["sign off button", "semantic"],
    ["deleting", "auto"],
  ]) {
    const { mode, degraded } = await search(agent, query, { searchStrategy });
    assert.deepEqual([query, mode, degraded], [query, "lexical", undefined]);
  }
  assert.deepEqual((await agent.must({ action: "click", target: { query: "sign off" } })).search, {
    mode: "lexical",
  });
  assert.deepEqual([hubRequests(rig.site), await workers("")], [[], []]);
});

test("the first need starts a download, which no search waits for", async (t) => {
  let finish;
  publish(rig.site, DEFAULT, "bert", (_, response, bytes) =>
    sendHalf(response, bytes, () => {
      finish = () => response.end(bytes.subarray(bytes.length >> 1));
    }),
  );
  const agent = await agentWith(t);
  const early = await search(agent, "deleting");
  assert.deepEqual([early.mode, early.degraded, early.results[0].label], ["lexical", true, "Delete account"]);
  await until(
    async () => (await search(agent, "deleting")).degradationReason === "The model is downloading (50%).",
  );
  const step = await agent.must({ action: "click", target: { query: "deleting" } });
  assert.deepEqual([step.search.degraded, rig.site.reports("clicked")], [true, ["delete"]]);
  finish();
  for (const searchStrategy of [undefined, "semantic", "snowflake", "auto"]) {
    const { mode, degraded, model } = await searchWhenReady(agent, "log out", { searchStrategy });
    assert.deepEqual([mode, degraded, model], ["snowflake", undefined, undefined]);
  }
  assert.equal(hubRequests(rig.site).filter(({ path }) => path.endsWith("model.safetensors")).length, 1);
});

test("a failed download is not tried again, even by another server", async (t) => {
  const env = { TABWRIGHT_SEMANTIC_MODEL: "no/such", AGENT_BROWSER_SEMANTIC_DIR: "~/failing" };
  assert.match(
    (await searchWhenReady(await agentWith(t, env), "log out")).degradationReason,
    /download failed.*404/,
  );
  const another = await agentWith(t, env);
  for (let round = 0; round < 5; round++)
    assert.match((await search(another, "log out")).degradationReason, /failed/);
  assert.equal(hubRequests(rig.site).length, 1);
});

test("the variable bars the download, and deep models are fetched only by a command", async (t) => {
  const barred = await agentWith(t, { AGENT_BROWSER_DISABLE_SEMANTIC_MODEL: "1" });
  assert.match((await search(barred, "log out")).degradationReason, /DISABLE_SEMANTIC_MODEL/);
  const deep = await search(await agentWith(t), "deleting", { searchStrategy: "deep" });
  assert.deepEqual([deep.mode, deep.results[0].label], ["lexical", "Delete account"]);
  assert.match(deep.degradationReason, /tabwright models pull deep/);
  assert.deepEqual(hubRequests(rig.site), []);
});

test("a broken model gives lexical results and its cause, until it is repaired", async (t) => {
  const folder = join(rig.sandbox.home, "damaged");
  await cp(tiny("bert"), folder, { recursive: true });
  await truncate(join(folder, "model.safetensors"), 5000);
  const agent = await agentWith(t, { TABWRIGHT_SEMANTIC_MODEL: folder });
  const { results, degradationReason } = await searchWhenReady(agent, "deleting");
  assert.equal(results[0].label, "Delete account");
  assert.match(degradationReason, /broken: model.safetensors is unreadable/);
  await cp(tiny("bert"), folder, { recursive: true });
  const { mode, model } = await searchWhenReady(agent, "deleting");
  assert.deepEqual([mode, model], ["snowflake", "damaged"]);
});

test("a long page is embedded in the background, once, and the index follows its changes", async (t) => {
  const agent = await agentWith(t, { TABWRIGHT_SEMANTIC_MODEL: tiny("bert") });
  const lines = Array.from({ length: 330 }, (_, number) => `<p>line ${number} of the log</p>`);
  const url = rig.site.page(
    `${lines.join("")}<button onclick="this.after('Refunds take a week')">Reveal</button>`,
  );
  await agent.open(url);
  const early = await search(agent, "line 329");
  assert.deepEqual(
    [early.mode, early.degraded, early.results[0].label],
    ["lexical", true, "line 329 of the log"],
  );
  assert.equal((await searchWhenReady(agent, "line 329")).mode, "snowflake");

  await agent.must({ action: "click", target: { name: "Reveal" } });
  assert.doesNotMatch((await search(agent, "refund")).degradationReason ?? "", /long page/);
  const { results } = await search(agent, "refund", { searchStrategy: "lexical" });
  assert.equal(results[0].label, "Refunds take a week");
});

test("a long page's controls are searched by meaning before its text is embedded", async (t) => {
  const agent = await agentWith(t, { TABWRIGHT_SEMANTIC_MODEL: tiny("bert") });
  const lines = Array.from({ length: 900 }, (_, number) => `<p>entry ${number} of the diary</p>`);
  await agent.open(rig.site.page(`${lines.join("")}<button>Delete account</button>`));
  const { mode, degradationReason, results } = await search(agent, "account removal form", {
    detail: "full",
  });
  assert.deepEqual([mode, /controls/.test(degradationReason)], ["snowflake", true]);
  assert.ok(results.find(({ label }) => label === "Delete account").scores.semantic > 0);
});

test("deep search runs both of its models, which are unloaded when idle", async (t) => {
  const env = { TABWRIGHT_DEEP_EMBEDDER: tiny("qwen3"), TABWRIGHT_MODEL_IDLE: "2s" };
  const withReranker = (name) => agentWith(t, { ...env, TABWRIGHT_DEEP_RERANKER: tiny(name) });
  const deep = (agent) => search(agent, "Sign off", { searchStrategy: "deep", detail: "full" });
  const [agent, another] = [await withReranker("qwen3-reranker"), await withReranker("bert-reranker")];
  const { mode, model, results } = await deep(agent);
  assert.deepEqual([mode, model, results[0].label], ["deep", "qwen3, qwen3-reranker", "Sign off"]);
  assert.notEqual((await deep(another)).results[0].scores.semantic, results[0].scores.semantic);
  await until(async () => (await workers("qwen3")).length === 0, "the worker to end");
  assert.equal((await deep(agent)).mode, "deep");
  assert.deepEqual(hubRequests(rig.site), []);
});

test("servers share one worker, and a new one takes the place of one that was killed", async (t) => {
  const folder = join(rig.sandbox.home, "shared");
  await cp(tiny("bert"), folder, { recursive: true });
  const env = { TABWRIGHT_SEMANTIC_MODEL: folder };
  const agents = [await agentWith(t, env), await agentWith(t, env)];
  await Promise.all(agents.map((agent) => searchWhenReady(agent, "log out")));
  const [{ pid }] = await until(async () => {
    const running = await workers(folder);
    return running.length === 1 && running;
  });
  process.kill(pid, "SIGKILL");
  await until(async () => (await workers(folder)).length === 0);
  assert.equal((await searchWhenReady(agents[0], "log out")).mode, "snowflake");
});

test("the shell's search prints paths that other commands take", async (t) => {
  const agent = await agentWith(t, {}, ["--toolset=core,shell", "--allow-write"]);
  await agent.shell(`open ${account()}`);
  const { text } = await agent.shell("search sign off button");
  const [, path] = text.match(/^\[x\] (\S+) \(button\) "Sign off"$/m) ?? assert.fail(text);
  assert.match(text, /clear; lexical\)/);
  await agent.shell(`click ${path}`);
  assert.deepEqual(rig.site.reports("clicked"), ["off"]);
  assert.match((await agent.shell("search zebra --strategy Lexical")).text, /no matches; lexical/);
  const scoped = await agent.shell("search account --in main --type heading --json --strategy lexical");
  assert.deepEqual(
    JSON.parse(scoped.text.split("\n")[0]).results.map(({ role }) => role),
    ["heading"],
  );
  assert.match((await agent.shell("search x --strategy magic")).text, /no such strategy/);
});

test("the settings show the models' state, and the panel searches with them", async (t) => {
  const settings = await openPage(rig.browser, "settings", t);
  await settings.shows(`${DEFAULT}\nNot downloaded`);
  await rig.sandbox.run(["models", "use", "snowflake", tiny("bert")]);
  await settings.shows("Ready, 1 MB");
  await rig.browser.openTab(account());
  const panel = await openPanel(rig.browser);
  await panel.run("here");
  await until(async () => (await panel.run("search deleting")).includes("snowflake with bert"));
});
