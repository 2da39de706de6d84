// What the tests of collect share. The data that a page was made from is the judge.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { usePage } from "../actions/page.mjs";
import { FOLDERS } from "../libraries/bundle.mjs";

export const many = (count, item) => Array.from({ length: count }, (_, n) => item(n));
export const stock = (count) => many(count, (n) => ({ SKU: `S-${n}`, Qty: `${(n * 7) % 13}` }));
export const table = (rows) =>
  `<table><thead><tr><th>SKU<th>Qty<tbody>${rows.map(({ SKU, Qty }) => `<tr><td>${SKU}<td>${Qty}`).join("")}</table>`;

export function useCollector() {
  const page = usePage({ folders: FOLDERS });
  let files = 0;
  /** One call. Returns its result, with the file's rows as `saved`. */
  page.collect = async (more) => {
    const saveAs = more?.resume ? undefined : `rows-${files++}.json`;
    const { results, text } = await page.must({ action: "collect", saveAs, ...more });
    assert.ok(text.length <= 1500, text);
    const { result } = results[0];
    return {
      ...result,
      text,
      saved: result.path.endsWith(".json") && JSON.parse(await readFile(result.path)),
    };
  };
  page.collects = async (expected, more) => {
    let got = await page.collect(more);
    while (got.reason?.includes("time of one call")) got = await page.collect({ resume: got.resume });
    assert.deepEqual([got.complete, got.rows], [true, expected.length], got.text);
    assert.deepEqual(got.saved, expected);
    return got;
  };
  /** Serves `html(number, response)` for each page from 1, and opens one. */
  page.paged = async (html, first = 1) => {
    const url = page.rig.site.route("/list", ({ search }, response) => {
      response.setHeader("content-type", "text/html; charset=utf-8");
      response.end(`<!doctype html>${html(Number(new URLSearchParams(search).get("p")), response)}`);
    });
    page.rig.site.reset();
    await page.rig.agent.open(`${url}?p=${first}`);
  };
  return page;
}
