// The worker's wasm memory, and the part of it that is in use, over 200 navigations.

import { setTimeout as sleep } from "node:timers/promises";
import { generatedPage, rounded } from "./measure.mjs";

const PAGES = ["std/option/enum.Option.html", "book/ch04-01-what-is-ownership.html", "std/index.html"];

export async function workerMemory(browser) {
  return browser.devtools.within(await browser.workerTarget(), async (send) => {
    const { result } = await send("Runtime.evaluate", { expression: "WebAssembly.Instance.prototype" });
    const { objects } = await send("Runtime.queryObjects", { prototypeObjectId: result.objectId });
    const functionDeclaration =
      "function () { const core = this.at(-1).exports; return [core.memory.buffer.byteLength, core.liveHeapBytes()]; }";
    const sizes = await send("Runtime.callFunctionOn", {
      objectId: objects.objectId,
      functionDeclaration,
      returnByValue: true,
    });
    const [whole, live] = sizes.result.value;
    return { "wasm memory, MB": rounded(whole / 1e6), "live heap, kB": Math.round(live / 1e3) };
  });
}

export async function memory({ agent, browser, site }) {
  const urls = [...PAGES.map((path) => site.url(`/docs/${path}`)), site.page(generatedPage(500))];
  const table = {};
  const afterClosing = async (label) => {
    await agent.finalize();
    await sleep(1000);
    table[label] = await workerMemory(browser);
  };
  await agent.open(urls[3]);
  await agent.observe("search", { query: "open items" });
  await afterClosing("baseline, after one tab");
  for (let count = 1; count <= 200; count++) {
    await agent.open(urls[count % urls.length]);
    await agent.observe("search", { query: "open items" });
    if ([20, 100, 200].includes(count)) table[`after ${count} navigations`] = await workerMemory(browser);
  }
  await afterClosing("after the tab has closed");
  return table;
}
