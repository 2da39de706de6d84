import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startRig } from "./rig.mjs";

const SEEDS = Number(process.env.TABWRIGHT_SEEDS ?? 12);
const ROUNDS = 60;
/** The browser blurs a disabled field and adjusts scrolling then, which must not fall between two captures. */
const NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))";

const rig = await startRig();
after(() => rig.stop());

/** Two probes number the same nodes differently. */
const withoutIds = (nodes) => nodes.map(({ id: _, ...node }) => JSON.stringify(node));

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`after random changes the model equals a fresh capture, seed ${seed}`, async (t) => {
    const page = await rig.open("pages/restless.html");
    t.after(() => page.close());
    await page.inPage(`start(${seed})`);
    const seen = new Set();
    for (let round = 0; round < ROUNDS; round++) {
      const changes = await page.inPage("change()");
      await page.inPage(NEXT_FRAME);
      const updated = withoutIds(await page.nodes());
      assert.deepEqual(updated, withoutIds(await page.freshNodes()), `round ${round}: ${changes}`);
      seen.add(updated.join());
    }
    assert.ok(seen.size > 3, "the page changed");
  });
}

test("changes made while a capture pauses are caught up with", async (t) => {
  const page = await rig.open("pages/restless.html");
  t.after(() => page.close());
  await page.inPage(
    "start(1); for (let count = 0; count < 100; count++) main.insertAdjacentHTML('beforeend', PIECES.join(''))",
  );
  await page.inPage(`globalThis.turns = 0; globalThis.timer = setInterval(() => { turns += 1; change(); })`);
  await page.nodes();
  await page.nodes();
  assert.ok((await page.inPage("clearInterval(timer); turns")) > 0);
  await page.inPage(NEXT_FRAME);
  assert.deepEqual(withoutIds(await page.nodes()), withoutIds(await page.freshNodes()));
});
