// Replays a flow on each changed page, and lets the page say what was used.

import assert from "node:assert/strict";
import { test } from "node:test";
import { useRig } from "../support/index.mjs";
import { go, record, run } from "./desk.mjs";
import { CHANGES, PAGES, random, render, stepsOf } from "./mutations.mjs";

export function testHealing({ changed, lookalikes }) {
  const rig = useRig({ flags: ["--approvals=off"] });
  const names = Object.keys(PAGES);
  const serve = (name, ...how) => rig.site.page(render(PAGES[name], ...how), { path: `/${name}` });

  async function replay(seed, losesTarget) {
    const [name, next] = [names[seed % names.length], random(seed)];
    const { uses } = PAGES[name];
    const changes = CHANGES.filter(
      (it, at) =>
        at === seed % CHANGES.length || next() < 0.5 || (losesTarget && it === "ids" && next() < 0.5),
    );
    const gone = losesTarget ? next.pick(uses) : "";
    serve(name, changes, next, gone);
    rig.site.reset();
    const reply = await run(rig.agent, { flow: name });
    const used = [...new Set(rig.site.reports("used"))];
    const about = `seed ${seed}, ${name} with ${changes} ${gone}: ${reply.error?.message}`;
    const allowed = losesTarget ? uses.slice(0, uses.indexOf(gone)) : uses;
    assert.deepEqual(used, reply.ok ? uses : allowed.slice(0, used.length), about);
    return { isFinished: reply.ok, about };
  }

  test("flows are recorded", async () => {
    for (const name of names) await record(rig.agent, name, [go(serve(name)), ...stepsOf(PAGES[name])]);
  });

  test(`of ${changed} changed pages 95% finish, and none gets a wrong write`, async (t) => {
    const stops = [];
    for (let seed = 0; seed < changed; seed++) {
      const { isFinished, about } = await replay(seed, false);
      if (!isFinished) stops.push(about);
    }
    t.diagnostic(`${changed - stops.length} of ${changed} finished. ${stops.join("\n")}`);
    assert.ok(stops.length <= 0.05 * changed);
  });

  test(`${lookalikes} pages that have only a lookalike stop before it`, async () => {
    for (let seed = 1000; seed < 1000 + lookalikes; seed++)
      assert.equal((await replay(seed, true)).isFinished, false);
  });
}
