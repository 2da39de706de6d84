import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startRig } from "./rig.mjs";

const SEEDS = Number(process.env.TABWRIGHT_SEEDS ?? 12);
const ROUNDS = 60;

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
      // The browser blurs a disabled field and adjusts scrolling in the next frame, which must not part the captures.
      await page.inPage("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
      const updated = withoutIds(await page.nodes());
      assert.deepEqual(updated, withoutIds(await page.freshNodes()), `round ${round}: ${changes}`);
      seen.add(updated.join());
    }
    assert.ok(seen.size > 3, "the page changed");
  });
}
