// How well and how fast search answers the queries of queries.mjs. Run it with `make bench-search`.
//
// node tests/search/bench.mjs [--tuning] [--model HUB_ID_OR_FOLDER] [--dump FILE]

import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { median, timed } from "../bench/measure.mjs";
import { REPOSITORY, startRig } from "../support/index.mjs";
import { realModel, search } from "./models.mjs";
import { PAGES } from "./queries.mjs";

const { values: options } = parseArgs({
  options: {
    tuning: { type: "boolean", default: false },
    model: { type: "string", default: "sentence-transformers/all-MiniLM-L6-v2" },
    dump: { type: "string" },
  },
});
const STRATEGIES = ["lexical", "snowflake"];
const KINDS = ["exact", "paraphrase", "late", "foreign"];

const installed = (path) => join(REPOSITORY, "tests/search/node_modules", path);
const folders = {
  sb: installed("startbootstrap-sb-admin-2"),
  business: installed("startbootstrap-modern-business/dist"),
  admin: installed("gentelella/dist"),
  js: installed("gentelella/dist/js"),
  assets: installed("gentelella/dist/assets"),
};
const model = existsSync(options.model) ? options.model : await realModel(options.model);
const rig = await startRig({ folders, env: { TABWRIGHT_SEMANTIC_MODEL: model } });
const { agent } = rig;

const plain = (text) => text.replace(/[\ue000-\uf8ff*§]/g, "").trim();
const isAnswer = (kind, answer, { label, text = "" }) =>
  kind === "exact"
    ? plain(label) === answer
    : answer.split("|").some((part) => `${label} ${text}`.includes(part));

async function medianMs(searchStrategy, queries) {
  const times = [];
  for (let round = 0; round < 7; round++)
    for (const query of queries) times.push(await timed(() => search(agent, query, { searchStrategy })));
  return median(times);
}

/** When the page's controls and what is in view can be searched by meaning, and when all of it can. */
async function embedPage() {
  const [start, ms] = [performance.now(), {}];
  for (;;) {
    const { degradationReason, mode } = await search(agent, "anything at all, xqzj");
    const now = Math.round(performance.now() - start);
    if (mode !== "lexical") ms["first search by meaning, ms"] ??= now;
    if (!degradationReason) return { ...ms, "embedding the whole page, ms": now };
    if (!degradationReason.includes("still")) throw new Error(degradationReason);
    await sleep(500);
  }
}

const rows = [];
const speed = {};
try {
  for (const page of PAGES.filter(({ tuning = false }) => tuning === options.tuning)) {
    await agent.must({
      action: "navigate",
      url: rig.site.url(page.url),
      waitUntil: "load",
      settle: { condition: "dom-quiet" },
    });
    const embedding = await embedPage();
    for (const kind of KINDS) {
      const pairs =
        kind === "exact" ? (page.exact ?? []).map((name) => [name, name]) : Object.entries(page[kind] ?? {});
      for (const [query, answer] of pairs)
        for (const searchStrategy of STRATEGIES) {
          const more = options.dump
            ? { limit: 40, detail: "full", maxChars: 20000 }
            : { limit: 3, detail: "compact" };
          const { results = [], match } = await search(agent, query, { searchStrategy, ...more });
          for (const result of results) result.isAnswer = isAnswer(kind, answer, result);
          const place = results.findIndex((result) => result.isAnswer) + 1;
          rows.push({ url: page.url, kind, query, searchStrategy, match, place, results });
        }
    }
    for (const query of page.none ?? []) {
      const { results = [], match } = await search(agent, query, { detail: "full", limit: 5 });
      const acted = (await agent.run({ action: "hover", target: { query } })).ok;
      rows.push({ url: page.url, kind: "none", query, match, acted, results });
    }
    if (page.url.endsWith("struct.Vec.html")) {
      const queries = Object.keys({ ...page.paraphrase, ...page.late });
      Object.assign(speed, embedding);
      for (const strategy of STRATEGIES)
        speed[`repeated ${strategy} search, ms`] = +(await medianMs(strategy, queries)).toFixed(1);
    }
  }
} finally {
  await rig.close();
}
if (options.dump) writeFileSync(options.dump, JSON.stringify(rows));

const share = (some, test) => `${some.filter(test).length}/${some.length}`;
const table = {};
for (const kind of KINDS)
  for (const strategy of STRATEGIES) {
    const some = rows.filter((row) => row.kind === kind && row.searchStrategy === strategy);
    table[`${kind}, ${strategy}`] = {
      "top 1": share(some, ({ place }) => place === 1),
      "top 3": share(some, ({ place }) => place >= 1 && place <= 3),
      "clear and right": some.filter(({ match, place }) => match === "clear" && place === 1).length,
      "clear and wrong": some.filter(({ match, place }) => match === "clear" && place !== 1).length,
    };
  }
const unanswerable = rows.filter(({ kind }) => kind === "none");
console.log(`${options.tuning ? "Tuning" : "Held-out"} half, with ${options.model}`);
console.table(table);
console.log(`Queries with no answer on which a step acted: ${share(unanswerable, ({ acted }) => acted)}`);
console.log(`Those that had no results at all: ${share(unanswerable, ({ match }) => match === "none")}`);
if (Object.keys(speed).length > 0) console.log("On rustdoc's Vec page:", speed);
for (const { kind, query, searchStrategy, place, acted, match, results } of rows) {
  const isMissed =
    searchStrategy === "snowflake" &&
    place !== 1 &&
    (kind === "exact" || match === "clear" || !place || place > 3);
  if (acted || isMissed)
    console.log(`  ${kind} "${query}" (${match}) → "${results[0]?.label.slice(0, 60) ?? ""}"`);
}
