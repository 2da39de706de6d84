// The one rule of these suites: a step is ok if and only if the page holds the value.

import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";

/** Stands for the right value of a request that cannot be met. */
export const UNMET = Symbol("unmet");

/** Runs `steps` on an open page, whose `model()` is the judge. `right` is what that must then give. */
export async function obeysRule(page, steps, right) {
  const old = await page.evaluate("model()");
  const reply = await page.rig.agent.run(steps);
  const held = await page.evaluate("model()");
  const story = `${JSON.stringify(steps)} left ${JSON.stringify(held)}: ${reply.text}`;
  assert.equal(reply.ok, isDeepStrictEqual(held, right), story);
  assert.deepEqual(held, right === UNMET ? old : right, story);
  return reply;
}
