// collect on a virtual grid, beside a script that scrolls and reads it, and the worker's memory as the rows grow.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { FOLDERS } from "../libraries/bundle.mjs";
import { rested, rounded } from "./measure.mjs";
import { workerMemory } from "./memory.mjs";

/** As one would write it for this grid: a screen at a time, once it is drawn. */
async function byHand() {
  const rows = new Map();
  const port = [...document.querySelectorAll("#grid *")].find(
    (it) => it.scrollHeight > 9 * innerHeight && it.querySelector("[role=gridcell]"),
  );
  for (let top = 0; top < port.scrollHeight; top += port.clientHeight) {
    port.scrollTop = top;
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    for (const row of port.querySelectorAll("[role=row]:has([role=gridcell])"))
      rows.set(
        row.ariaRowIndex,
        Array.from(row.querySelectorAll("[role=gridcell]"), (it) => it.textContent),
      );
  }
  return rows.size;
}

export async function collecting({ agent, browser, site }) {
  const library = await readFile(`${FOLDERS.lib}/ag-grid-community/dist/ag-grid-community.min.js`, "utf8");
  const open = (count) =>
    agent.open(
      site.page(`<div id=grid style="height:600px"></div><script>${library}</script><script>agGrid.createGrid(grid, {
      columnDefs: ["sku", "name", "qty"].map((field) => ({ field })),
      rowData: Array.from({ length: ${count} }, (_, n) => ({ sku: "S-" + n, name: "Item " + n, qty: n % 13 })) })</script>`),
    );
  const collect = async (count) => {
    let result = {};
    do result = (await agent.must({ action: "collect", resume: result.resume })).results[0].result;
    while (result.reason?.includes("time of one call"));
    assert.deepEqual([result.rows, result.complete], [count, true], result.reason);
  };
  const table = {};
  for (const count of [10_000, 30_000]) {
    await open(count);
    const seconds = rounded((await rested(() => collect(count))) / 1000);
    table[`collect, ${count} rows`] = { seconds, ...(await workerMemory(browser)) };
  }
  const { tabId } = await open(10_000);
  await browser.inWorker((id) => chrome.tabs.update(id, { active: true }), tabId);
  const ms = await rested(async () => assert.equal(await browser.evaluate(tabId, byHand), 10_000));
  table["by hand, 10000 rows"] = { seconds: rounded(ms / 1000) };
  return table;
}
