// A thousand rows, while the client's program, the relay and the worker are killed at random.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { until, useRig } from "../support/index.mjs";
import { people, run, startDesk, statuses, write } from "./desk.mjs";
import { random } from "./mutations.mjs";

const ROWS = 1000;
const KILLS = 18;
const rig = useRig({ flags: ["--approvals=off"] });

async function megabytes(agent) {
  const { devtools } = rig.browser;
  const heap = await devtools.within(await rig.browser.workerTarget(), async (send) => {
    await send("HeapProfiler.collectGarbage");
    return send("Runtime.getHeapUsage");
  });
  const own = (await readFile(`/proc/${agent.pid}/status`, "utf8")).match(/RssAnon:\s+(\d+)/)[1];
  return { worker: (heap.usedSize + (heap.backingStorageSize ?? 0)) / 2 ** 20, program: own / 1024 };
}

test("the server has each row at most once, the ledger agrees, and memory stays flat", async (t) => {
  const [desk, next, all] = [startDesk(rig), random(7), people(ROWS)];
  const each = await write(
    rig,
    "rows.csv",
    ["name,email", ...all.map((it) => `${it.name},${it.email}`)].join("\n"),
  );
  let agent = await rig.connect(["--approvals=off"]);
  const reach = (count) => until(() => desk.saved.length >= count, `row ${count}`, 600_000);
  const kill = [
    () => process.kill(agent.pid, "SIGKILL"),
    () => rig.browser.stopWorker(),
    async () => {
      for (const { pid } of await rig.sandbox.relays()) process.kill(pid, "SIGKILL");
    },
  ];
  // The second half is left in peace, so that a leak can show.
  const disturbing = (async () => {
    for (let count = 1; count <= KILLS; count++) {
      await reach((count * ROWS) / KILLS / 2);
      await sleep(next() * 600);
      await kill[count % kill.length]();
    }
    const early = await reach(0.6 * ROWS).then(() => megabytes(agent));
    return [early, await reach(0.95 * ROWS).then(() => megabytes(agent))];
  })();
  let reply = {};
  while (reply.rows?.pending !== 0) {
    const args = reply.resume ? { resume: reply.resume } : { steps: desk.steps, each };
    reply = await run(agent, args).catch(async () => {
      agent = await rig.connect(["--approvals=off"]);
      return {};
    });
    if (!reply.rows) await sleep(200);
  }
  const [early, late] = await disturbing;
  t.diagnostic(JSON.stringify({ ...reply.rows, received: desk.saved.length, early, late }));
  const received = new Set(desk.names());
  assert.equal(received.size, desk.saved.length);
  for (const [at, status] of (await statuses(reply)).entries())
    if (status !== "uncertain") assert.equal(received.has(all[at].name), status === "done", all[at].name);
  assert.ok(reply.rows.done >= ROWS - KILLS);
  for (const part in early) assert.ok(late[part] - early[part] < 8, part);
});
