// `make soak`: many clients act, read, collect and replay a flow at once, while the host and the worker are killed. The site is the judge.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { startRig } from "../support/index.mjs";

const option = (fallback) => ({ type: "string", default: String(fallback) });
const { values } = parseArgs({
  options: { clients: option(8), operations: option(10_000), kills: option(20) },
});
const [clients, operations, kills] = [values.clients, values.operations, values.kills].map(Number);

const page = (owner) => `<title>Desk of ${owner}</title><h1>Desk of ${owner}</h1>
  <input aria-label="Ticket"><output>None</output>
  <button onclick="const ticket = document.querySelector('input').value;
    report('stamp', { owner: '${owner}', ticket }); document.querySelector('output').value = ticket">Stamp</button>
  <table><tr><th>Shelf<th>Owner${[1, 2, 3].map((it) => `<tr><td>${it}<td>Desk of ${owner}`).join("")}</table>`;

const stamping = (ticket) => [
  { action: "fill", target: { name: "Ticket" }, value: ticket },
  { action: "click", target: { name: "Stamp" } },
];

const rig = await startRig();
const written = { certain: new Set(), uncertain: new Set() };
const failures = new Map();
let done = 0;

/** A flow remembers its page, so each desk has its own. */
async function furnish(agent, owner) {
  const url = rig.site.page(page(owner));
  await agent.open(url);
  await agent.must(stamping("{{ticket}}"), { saveFlow: owner, inputs: { ticket: "first" } });
  return url;
}

async function work(agent, owner, url) {
  let needsPage = true;
  for (let turn = 0; done < operations; turn++, done++) {
    const ticket = `${owner}-${turn}`;

    const navigates = needsPage || turn % 50 === 0;
    const stamps = !navigates && turn % 2 === 1;
    // A lost reply is a timeout in the client, which ends the soak.
    const replay = () => agent.call("browser_run", { flow: owner, inputs: { ticket } });
    const reads = turn % 10 === 4 ? () => agent.run({ action: "collect" }) : () => agent.observe("outline");
    const writes = turn % 10 === 3 ? replay : () => agent.run(stamping(ticket));
    const reply = await (navigates ? agent.run({ action: "navigate", url }) : stamps ? writes() : reads());
    if (reply.ok && !navigates && turn % 10 === 4) assert.equal(reply.results[0].result.rows, 3, reply.text);
    for (const [, seen] of reply.text.matchAll(/Desk of (\w+)/g)) assert.equal(seen, owner, "cross-talk");
    const error = reply.ok ? undefined : (reply.error ?? reply.results.at(-1).error);
    if (stamps && reply.ok) written.certain.add(ticket);
    if (stamps && error?.uncertain) written.uncertain.add(ticket);
    if (error) failures.set(error.code, [...(failures.get(error.code) ?? []), error.message]);
    needsPage = navigates && !reply.ok;
  }
}

async function megabytes(pids) {
  const statuses = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/status`, "utf8")));
  return statuses.reduce((sum, status) => sum + Number(status.match(/RssAnon:\s+(\d+)/)[1]) / 1024, 0);
}

/** Kills come in the first half, so that in the second the relay and the worker live long enough to leak. */
async function disturb(agents) {
  const reach = async (share) => {
    while (done < operations * share) await sleep(20);
  };
  for (let kill = 0; kill < kills; kill++) {
    await reach((kill + 1) / kills / 2);
    if (kill % 2) await rig.browser.stopWorker();
    else for (const { pid } of await rig.sandbox.relays()) process.kill(pid, "SIGKILL");
  }
  const sample = async (share) => {
    await reach(share);
    const { devtools } = rig.browser;
    await devtools.within(await rig.browser.workerTarget(), (send) => send("HeapProfiler.collectGarbage"));
    const relays = (await rig.sandbox.relays()).map(({ pid }) => pid);
    const isWorker = ({ command }) => command.join(" ").includes("--extension-process");
    const workers = (await rig.sandbox.processes()).filter(isWorker).map(({ pid }) => pid);
    const native = await megabytes([...agents.map(({ pid }) => pid), ...relays]);
    return { relays, native, worker: await megabytes(workers) };
  };
  return [await sample(0.6), await sample(1)];
}

try {
  const agents = await Promise.all(Array.from({ length: clients }, () => rig.connect(["--approvals=off"])));
  const urls = await Promise.all(agents.map((agent, at) => furnish(agent, `c${at}`)));
  rig.site.reset();
  const started = performance.now();
  const [[early, late]] = await Promise.all([
    disturb(agents),
    ...agents.map((agent, at) => work(agent, `c${at}`, urls[at])),
  ]);
  const stamps = rig.site.reports("stamp");
  console.log(
    `${done} operations by ${clients} clients in ${((performance.now() - started) / 1000).toFixed(0)} s, ${kills} kills`,
  );
  console.log(
    `${stamps.length} writes arrived; ${written.certain.size} were confirmed, ${written.uncertain.size} uncertain`,
  );
  for (const [code, messages] of failures) console.log(`${messages.length} × ${code}: ${messages[0]}`);
  for (const part of ["native", "worker"])
    console.log(`${part} memory: ${early[part].toFixed(1)} → ${late[part].toFixed(1)} MB`);

  assert.deepEqual(late.relays, early.relays, "the bridge went down with no kill");
  const arrived = new Set(stamps.map(({ ticket }) => ticket));
  assert.equal(arrived.size, stamps.length, "a write was doubled");
  for (const { owner, ticket } of stamps) {
    assert.ok(ticket.startsWith(`${owner}-`), `${ticket} was written at ${owner}'s desk`);
    assert.ok(
      written.certain.has(ticket) || written.uncertain.has(ticket),
      `${ticket} was reported as not written`,
    );
  }
  for (const ticket of written.certain)
    assert.ok(arrived.has(ticket), `${ticket} was reported, but never arrived`);
  assert.ok(
    [...failures.values()].flat().length <= 2 * kills * clients,
    "calls failed that no kill explains",
  );
  for (const part of ["native", "worker"])
    assert.ok(late[part] < early[part] * 1.1 + 1, `${part} memory grew`);
} finally {
  await rig.close();
}
