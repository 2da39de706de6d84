// What the benchmark's rows share.

import { setTimeout as sleep } from "node:timers/promises";

const REST_MS = 3000;

/** Times a call after a pause such as a model makes. */
export async function rested(work) {
  await sleep(REST_MS);
  return timed(work);
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)];
}

export const median = (values) => percentile(values, 0.5);

export const rounded = (value) => Number(value.toPrecision(3));

const STYLE = `<style>.row:first-child b, .off + p, .row:has(.off) i { display: none } b::after { content: ":" }</style>`;
const row = (index) => `<div class="row"><h3>Item ${index}</h3><p><b>About</b> item <i>${index}</i></p>
  <a href="/item/${index}"><span>Open</span></a> <label><input type="checkbox"> Keep</label> <button>Add</button></div>`;

/** A counter, and then ten elements to a row and a hundred rows to a section. */
export function generatedPage(elements) {
  const rows = Array.from(
    { length: elements / 10 },
    (_, index) => (index % 100 ? "" : "</section><section>") + row(index),
  );
  return `${STYLE}<p><button id="count" onclick="total.textContent = 'Count ' + ++clicks">Increment</button>
    <span id="total">Count 0</span></p><script>var clicks = 0</script><section>${rows.join("")}</section>`;
}

/** Clicks the counter by its ref, and checks that the reply shows the change. */
export async function clicker(agent) {
  const { result } = await agent.observe("search", {
    query: "Increment",
    searchStrategy: "lexical",
    limit: 1,
  });
  const step = { action: "click", target: { nodeId: result.results[0].node_id } };
  return async () => {
    const { changes, text } = await agent.must(step);
    if (!changes?.join().includes("Count")) throw new Error(`The click's outcome is not shown: ${text}`);
  };
}
