// How a first capture, and a click with its diff, grow with the page. The page times how long it was blocked.

import { setTimeout as sleep } from "node:timers/promises";
import { clicker, generatedPage, median, rested, rounded, timed } from "./measure.mjs";

const SIZES = [50, 5000, 50_000, 200_000];
const CLICKS = 3;

function watchBlocks() {
  globalThis.longest = 0;
  let turn = performance.now();
  setInterval(() => {
    globalThis.longest = Math.max(globalThis.longest, performance.now() - turn);
    turn = performance.now();
  });
}

export async function growth({ agent, browser, site }) {
  const table = {};
  let smallClickMs;
  for (const elements of SIZES) {
    // Loaded and drawn beforehand, so that only tabwright's work is timed.
    const tabId = await browser.openTab(site.page(generatedPage(elements)));
    await browser.evaluate(
      tabId,
      () => new Promise((done) => requestAnimationFrame(() => requestIdleCallback(done))),
    );
    await agent.session("claim-tab", { tabId });
    await sleep(1000);
    await browser.evaluate(tabId, watchBlocks);
    const firstMs = await timed(async () => {
      const { ok, text } = await agent.observe("outline");
      if (!ok) throw new Error(text);
    });
    const longest = await browser.evaluate(tabId, "longest");
    await browser.openTab("about:blank");
    const click = await clicker(agent);
    const clicks = [];
    while (clicks.length < CLICKS) clicks.push(await rested(click));
    smallClickMs ??= median(clicks);
    table[`${elements.toLocaleString("en")} elements`] = {
      "first capture, ms": rounded(firstMs),
      "per 1,000": rounded((firstMs / elements) * 1000),
      "longest block, ms": rounded(longest),
      "click, ms": rounded(median(clicks)),
      "to the smallest": rounded(median(clicks) / smallClickMs),
    };
    await agent.finalize();
    await browser.inWorker((id) => chrome.tabs.remove(id), tabId);
  }
  return table;
}
