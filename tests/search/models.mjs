// What the search tests share: the tiny models, real ones from the Hub, and waiting for a model's answer.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { BINARY, REPOSITORY, until } from "../support/index.mjs";

export const tiny = (name) => join(REPOSITORY, "tests/search/tiny", name);

/** Pulls a model into a folder that outlasts the test, and returns the model's own folder. */
export async function realModel(id) {
  const folder = join(REPOSITORY, "target/models");
  const env = { ...process.env, AGENT_BROWSER_SEMANTIC_DIR: folder };
  await promisify(execFile)(BINARY, ["models", "pull", id], { env });
  return join(folder, id.replace("/", "--"));
}

export async function search(agent, query, more) {
  const reply = await agent.observe("search", { query, ...more });
  assert.ok(reply.ok, reply.text);
  return reply.result;
}

/** Repeats a search for as long as the model is on its way. */
export function searchWhenReady(agent, query, more, timeoutMs = 60_000) {
  const ready = async () => {
    const result = await search(agent, query, more);
    return !/still|downloading/.test(result.degradationReason ?? "") && result;
  };
  return until(ready, `the model's answer to "${query}"`, timeoutMs);
}
