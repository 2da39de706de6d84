// A flow of ten steps, beside those steps in one call.

import assert from "node:assert/strict";
import { click, fill, go, record, run, startDesk } from "../flows/desk.mjs";
import { median, rested, rounded } from "./measure.mjs";

const ROUNDS = 5;

export async function replaying(rig) {
  const [desk, names] = [startDesk(rig), [..."ABCDEFGH"]];
  desk.form = `<h1>Entry</h1><form method=post>${names.map((it) => `<p><label>Field ${it} <input name=${it}></label>`).join("")}<button>Save</button></form>`;
  const steps = [go(desk.url), ...names.map((it) => fill(`Field ${it}`, it)), click("Save")];
  await record(rig.agent, "ten", steps);
  const ways = {
    flow: async () => assert.ok((await run(rig.agent, { flow: "ten" })).ok),
    "steps in one call": () => rig.agent.must(steps),
  };
  const times = Object.fromEntries(Object.keys(ways).map((way) => [way, []]));
  for (let round = 0; round < ROUNDS; round++)
    for (const way in ways) {
      // So that no way waits for the saves of the one before.
      await rig.agent.open("about:blank");
      times[way].push(await rested(ways[way]));
    }
  assert.equal(desk.saved.length, 1 + 2 * ROUNDS);
  const row = (way) => ({
    ms: rounded(median(times[way])),
    "flow to it": rounded(median(times.flow) / median(times[way])),
  });
  return Object.fromEntries(Object.keys(ways).map((way) => [way, row(way)]));
}
