// How the cost of a capture grows with the page: node tests/model/bench.mjs
import { startRig, wasmBytes } from "./rig.mjs";

const STYLE = `<style>.row:first-child b, .off + p, .row:has(.off) i { display: none } .locked { overflow: hidden } .locked .tip { display: none } b::after { content: ":" }</style>`;
const row = (index) => `<div class="row"><h3>Item ${index}</h3><p><b>About</b> item <i>${index}</i></p>
  <a href="/item/${index}"><span>Open</span></a> <label><input type="checkbox"> Keep</label> <button>Add</button></div>`;
/** Ten elements to a row, a hundred rows to a section. */
const generated = (elements) =>
  STYLE +
  Array.from(
    { length: elements / 10 },
    (_, index) => (index % 100 ? "" : "</section><section>") + row(index),
  ).join("");

/** Runs in the probe's world. Messages that get through between the slices show how long the page waited. */
async function timedCapture(near) {
  const { port1, port2 } = new MessageChannel();
  const start = performance.now();
  let [turn, longest] = [start, 0];
  port1.onmessage = () => {
    longest = Math.max(longest, performance.now() - turn);
    turn = performance.now();
    port2.postMessage(null);
  };
  port2.postMessage(null);
  if (near) probe.recheck(near);
  const text = await probe.capture();
  port1.onmessage();
  port1.close();
  return { text, probe: performance.now() - start, longest };
}

async function measure(page, near) {
  const { text, probe, longest } = await page.inProbe(`(${timedCapture})(${near})`);
  const start = performance.now();
  page.model.apply(text);
  return { probe, longest, core: performance.now() - start };
}

async function median(run) {
  const times = [];
  for (let count = 0; count < 21; count++) times.push(await run(count));
  return times.map(({ probe, core }) => probe + core).sort((a, b) => a - b)[10];
}

const rig = await startRig();
const PAGES = {
  "500 elements": () => rig.show(generated(500)),
  "5,000": () => rig.show(generated(5000)),
  "rustdoc's Vec": () => rig.open("docs/std/vec/struct.Vec.html"),
  "50,000": () => rig.show(generated(50_000)),
  "50,000 siblings": () => rig.show("<p>Row</p>\n".repeat(50_000)),
  "200,000": () => rig.show(generated(200_000)),
};
const table = {};
for (const [name, open] of Object.entries(PAGES)) {
  const page = await open();
  const painted = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))";
  await page.inProbe(`(async () => { globalThis.near = document.querySelector("p"); ${painted}; })()`);
  const first = await measure(page);
  const megabytes = wasmBytes() / 2 ** 20;
  const unchanged = await median(() => measure(page));
  const changed = await median(async (count) => {
    await page.inProbe(`(async () => { near.replaceChildren("Count ${count}"); ${painted}; })()`);
    return measure(page, "near");
  });
  const bodyClass = await median(async () => {
    await page.inProbe(`(async () => { document.body.classList.toggle("locked"); ${painted}; })()`);
    return measure(page);
  });
  const figures = {
    "first, probe (ms)": first.probe,
    "first, core": first.core,
    "longest block": first.longest,
    unchanged,
    "one node, rechecked": changed,
    "class on body": bodyClass,
    "wasm (MB)": megabytes,
  };
  table[name] = Object.fromEntries(
    Object.entries(figures).map(([key, value]) => [key, Number(value.toFixed(1))]),
  );
  await page.close();
}
await rig.stop();
console.table(table);
