// A flow of ten steps, beside those steps in one call, and in a call each.

import assert from "node:assert/strict";
import { click, fill, go, record, run, startDesk } from "../flows/desk.mjs";
import { median, rounded, timed } from "./measure.mjs";

const ROUNDS = 21;

export async function replaying(rig) {
  const [desk, names] = [startDesk(rig), [..."ABCDEFGH"]];
  desk.form = `<h1>Entry</h1><form method=post>${names.map((it) => `<p><label>Field ${it} <input name=${it}></label>`).join("")}<button>Save</button></form>`;
  const steps = [go(desk.url), ...names.map((it) => fill(`Field ${it}`, it)), click("Save")];
  await record(rig.agent, "ten", steps);
  const ways = {
    flow: async () => assert.ok((await run(rig.agent, { flow: "ten" })).ok),
    "steps in one call": () => rig.agent.must(steps),
    "a call for each step": async () => {
      for (const step of steps) await rig.agent.must(step);
    },
  };
  const times = Object.fromEntries(Object.keys(ways).map((way) => [way, []]));
  for (let round = 0; round < ROUNDS; round++)
    for (const way in ways) {
      // So that no way waits for the saves of the one before.
      await rig.agent.open("about:blank");
      times[way].push(await timed(ways[way]));
    }
  assert.equal(desk.saved.length, 1 + 3 * ROUNDS);
  const row = (way) => ({
    ms: rounded(median(times[way])),
    "flow to it": rounded(median(times.flow) / median(times[way])),
  });
  return Object.fromEntries(Object.keys(ways).map((way) => [way, row(way)]));
}
