// What the shell's tests share.

import assert from "node:assert/strict";
import { afterEach } from "node:test";
import { useRig } from "../support/index.mjs";

export const WRITER = ["--toolset=shell", "--allow-write"];

/** `run` and `fail` give a call's output without its trailer, and check whether it was an error. */
export function shellOf(agent, defaults) {
  const expecting = (isError) => async (lines, more) => {
    const reply = await agent().shell([lines].flat().join("\n"), { ...defaults, ...more });
    assert.equal(reply.isError, isError, reply.text);
    return reply.text.replace(/^Error: |\n?\[lane: [^\]]+\]$/g, "");
  };
  return { run: expecting(false), fail: expecting(true) };
}

/** One browser for the file, and a fresh lane for each test. */
export function useShell(flags = WRITER) {
  const rig = useRig({ flags });
  const { run, fail } = shellOf(() => rig.agent);
  afterEach(async () => {
    await rig.agent.shell("group close");
    rig.site.reset();
  });
  /** Opens a page, and returns the id of its tab. */
  const open = async (html, options) =>
    Number((await run(`open ${rig.site.page(html, options)}`)).match(/Opened tab (\d+)/)[1]);
  return { rig, run, fail, open };
}

export const lines = (text) => text.split("\n");

/** As `deepEqual`, but an object may have more fields than are expected. */
export function assertHolds(actual, expected) {
  if (typeof expected !== "object") return assert.equal(actual, expected);
  assert.equal(actual.length, expected.length);
  for (const key of Object.keys(expected)) assertHolds(actual[key], expected[key]);
}
