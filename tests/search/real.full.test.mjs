// Search with real weights, which are downloaded from the Hub.

import assert from "node:assert/strict";
import { before, test } from "node:test";
import { useRig } from "../support/index.mjs";
import { realModel, searchWhenReady } from "./models.mjs";

const rig = useRig();
let agent;

before(async () => {
  const embedder = await realModel("sentence-transformers/all-MiniLM-L6-v2");
  const reranker = await realModel("cross-encoder/ms-marco-MiniLM-L6-v2");
  const env = {
    TABWRIGHT_SEMANTIC_MODEL: embedder,
    TABWRIGHT_DEEP_EMBEDDER: embedder,
    TABWRIGHT_DEEP_RERANKER: reranker,
  };
  agent = await rig.connect(["--approvals=off"], { env });
});

const buttons = (...names) =>
  rig.site.page(
    names.map((name) => `<button onclick="report('clicked', textContent)">${name}</button>`).join(""),
  );

test("a control that shares no word with the query is found and clicked", async () => {
  await agent.open(buttons("Log in", "View change log", "Delete account", "Sign off", "Download invoices"));
  const { mode, results } = await searchWhenReady(agent, "log out");
  assert.deepEqual([mode, results[0].label], ["snowflake", "Sign off"]);
  assert.equal((await searchWhenReady(agent, "get my receipts")).results[0].label, "Download invoices");
  const reply = await agent.must({ action: "click", target: { query: "log out" } });
  assert.match(reply.notices[0], /"log out" was taken to mean n\d+ button "Sign off"/);
  assert.deepEqual(rig.site.reports("clicked"), ["Sign off"]);
});

test("what is only alike is offered, and never clicked", async () => {
  rig.site.reset();
  await agent.open(buttons("Log in", "Tuesday", "Subscribe", "Share on Facebook", "Delete account"));
  assert.equal((await searchWhenReady(agent, "zebra xylophone")).match, "none");
  for (const query of ["log out", "Monday", "unsubscribe", "share on Twitter", "delete comment"]) {
    const { error } = await agent.run({ action: "click", target: { query } });
    assert.equal(error.code, "TARGET_NOT_FOUND", query);
    assert.ok(error.candidates.length > 0, query);
  }
  assert.deepEqual(rig.site.reports("clicked"), []);
});

test("a passage at the end of a long page is found by its meaning, and by the deep models", async () => {
  await agent.open(rig.site.url("/docs/book/ch16-03-shared-state.html"));
  for (const searchStrategy of ["snowflake", "deep"]) {
    const more = { searchStrategy, limit: 3, detail: "compact" };
    const { mode, results } = await searchWhenReady(
      agent,
      "threads that wait for each other forever",
      more,
      300_000,
    );
    assert.equal(mode, searchStrategy);
    assert.ok(
      results.some(({ text }) => text.startsWith("Another detail to note")),
      JSON.stringify(results),
    );
  }
});
