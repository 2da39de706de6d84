// A page that logs and fetches far more than the record holds.

import assert from "node:assert/strict";
import { until } from "../support/index.mjs";
import { serve } from "./support.mjs";

/** It comes in two halves, and `afterHalf` runs after each. */
export async function flood({ site, agent, browser }, lines, requests, afterHalf) {
  serve(site, "/ping", "text/plain", "ok");
  const { tabId } = await agent.open(
    site.page(`<script>console.error("the first error"); fetch("/absent");
    let line = 0, request = 0;
    async function pour(lines, requests) {
      while (line < lines) console.log("line", line++, { of: lines });
      while (request < requests) await Promise.all(Array.from({ length: 25 }, () => fetch("/ping?" + request++)));
      console.warn("poured", lines);
    }</script>`),
  );
  const observe = async () => (await agent.observe("events", { limit: 200 })).result;
  for (const share of [0.5, 1]) {
    await browser.evaluate(tabId, `pour(${lines * share}, ${requests * share})`);
    const hasArrived = async () => (await observe())?.console.events[1]?.text === `poured ${lines * share}`;
    await until(hasArrived, "the flood to be recorded", 600_000);
    await afterHalf?.();
  }
  const { console: log, network } = await observe();
  assert.deepEqual(
    [log.totalEvents, log.dropped, log.events[0].text],
    [lines + 3, lines - 500, "the first error"],
  );
  assert.ok(network.totalEvents > requests);
  assert.equal(network.totalEvents - network.dropped, 1000);
  assert.ok(network.events.some(({ url, status }) => url.endsWith("/absent") && status === 404));
}
