import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { startRig } from "../support/index.mjs";
import { flood } from "./flood.mjs";
import { observed } from "./support.mjs";

/** The bytes of the core's wasm memory, which never shrinks. */
async function coreMemory(browser) {
  return browser.devtools.within(await browser.workerTarget(), async (send) => {
    const { result } = await send("Runtime.evaluate", { expression: "WebAssembly.Memory.prototype" });
    const { objects } = await send("Runtime.queryObjects", { prototypeObjectId: result.objectId });
    const functionDeclaration = "function () { return Math.max(...this.map((it) => it.buffer.byteLength)) }";
    return (await send("Runtime.callFunctionOn", { objectId: objects.objectId, functionDeclaration })).result
      .value;
  });
}

test("100,000 console lines and 10,000 requests leave memory bounded", async (t) => {
  const rig = await startRig();
  t.after(rig.close);
  const sizes = [await coreMemory(rig.browser)];
  await flood(rig, 100_000, 10_000, async () => sizes.push(await coreMemory(rig.browser)));
  t.diagnostic(`the core's memory before, halfway and after: ${sizes.map((size) => size / 2 ** 20)} MiB`);
  assert.ok(sizes[2] < 32 << 20 && sizes[2] - sizes[1] < 2 << 20, String(sizes));
});

test("a 100 MB trace is recorded, kept and analysed in under 100 MB of memory", {
  skip: process.platform !== "linux",
}, async (t) => {
  const { agent, site, browser, close } = await startRig();
  t.after(close);
  const { tabId } = await agent.open(site.page("<p>Text</p>"));
  const diagnose = async (diagnostic) => {
    const asked = { mode: "diagnostic", diagnostic: { ...diagnostic, timeoutMs: 120_000 } };
    const reply = await agent.call("browser_observe", asked, { timeout: 150_000 });
    return reply.result ?? assert.fail(reply.text);
  };
  await diagnose({ action: "start" });
  await browser.evaluate(tabId, () => {
    for (let count = 0; count < 270_000; count++)
      performance.mark(`mark ${count}`, { detail: "x".repeat(100) });
  });
  const { traceArtifact, traceEventCount } = await diagnose({ action: "stop" });
  assert.equal((await diagnose({ artifact: traceArtifact.uri })).traceEventCount, traceEventCount);
  const peakKiB = Number(readFileSync(`/proc/${agent.pid}/status`, "utf8").match(/VmHWM:\s+(\d+)/)[1]);
  const { path } = await observed(agent, "artifact", { uri: traceArtifact.uri });
  const trace = gunzipSync(readFileSync(path));
  t.diagnostic(`${trace.length} bytes of trace; the server's memory peaked at ${peakKiB} KiB`);
  assert.ok(trace.length >= 100e6 && peakKiB * 1024 < 100e6);
  assert.equal(JSON.parse(trace).traceEvents.length, traceEventCount);
});
