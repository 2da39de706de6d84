// What `make dist` packs, installed as a person would, far from the checkout.

import assert from "node:assert/strict";
import { readFile, realpath, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { after, before, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import {
  connect,
  idOfFolder,
  MANAGED_FLAGS,
  Sandbox,
  serveHttp,
  startBrowser,
  startSite,
} from "../support/index.mjs";
import { collectAndReplay, doMainJob, exec, FORM, packed, RESERVE } from "./support.mjs";

let store, dist;
before(async () => {
  store = await Sandbox.create();
  dist = await packed(store);
});
after(() => store.close());

/** An empty folder with these tarballs installed in it. */
async function install(t, tarballs = [dist.main, dist.program]) {
  const sandbox = await Sandbox.create(t, "tw é ");
  const flags = ["--offline", "--no-audit", "--no-fund", "--prefix", sandbox.home];
  await exec("npm", ["install", ...flags, ...tarballs], { env: sandbox.env });
  sandbox.binary = join(sandbox.home, "node_modules/.bin/tabwright");
  return sandbox;
}

test("the tarballs do the main job, in the managed browser and through the SDK", async (t) => {
  const sandbox = await install(t);
  const site = await startSite(sandbox);
  await doMainJob(await connect(sandbox, MANAGED_FLAGS), site);

  const script = await sandbox.write(
    "job.mjs",
    `import { createBrowserAgent } from "tabwright/sdk";
     const agent = createBrowserAgent({ args: ${JSON.stringify(MANAGED_FLAGS)} });
     await agent.call("browser_run", ${JSON.stringify({ steps: [{ action: "navigate", url: site.page(FORM) }, ...RESERVE] })});
     await agent.close();`,
  );
  await exec(process.execPath, [script], { env: sandbox.env });
  assert.equal(site.reports("reserved").length, 2);
});

test("the tarballs collect a list, and replay a flow for its rows", async (t) => {
  const sandbox = await install(t);
  await collectAndReplay(sandbox);
});

test("the launchers pass on arguments, input, exit status and signals", async (t) => {
  const sandbox = await install(t);
  const client = new Client({ name: "test", version: "1" });
  const command = `${sandbox.binary}-mcp`;
  await client.connect(
    new StdioClientTransport({ command, args: ["--toolset", "core, shell"], env: sandbox.env }),
  );
  assert.equal((await client.listTools()).tools.length, 6);
  await client.close();

  const refused = await sandbox.run(["call", "run", "-"], { input: "not JSON" });
  assert.deepEqual([refused.status, /not JSON/.test(refused.stderr)], [2, true]);
  const looped = await sandbox.run(["--version"], { env: { TABWRIGHT_BIN: sandbox.binary } });
  assert.match(looped.stdout, /^tabwright \d/);
  const server = await serveHttp(sandbox);
  server.process.kill("SIGTERM");
  assert.deepEqual(await server.process.ended, [0, null]);
  assert.deepEqual(await sandbox.processes(), []);
});

test("without the program's package, the launcher names it", async (t) => {
  const { status, stderr } = await (await install(t, [dist.main])).run(["--version"]);
  assert.equal(status, 2);
  assert.ok(
    stderr.includes(`${basename(dist.program).replace(/-\d.*/, "")}, which holds the program`),
    stderr,
  );
});

test("the store's zip does the main job under an id of its own, after npm's copy has gone", async (t) => {
  const sandbox = await install(t);
  const folder = join(await realpath(sandbox.home), "unzipped");
  await exec("unzip", ["-q", dist.zip, "-d", folder]);
  assert.equal(JSON.parse(await readFile(join(folder, "manifest.json"))).key, undefined);
  const browser = await startBrowser(sandbox, { unpacked: { folder, id: idOfFolder(folder) } });
  await rm(join(sandbox.home, "node_modules"), { recursive: true });
  sandbox.binary = join(sandbox.folder, "bin/tabwright");
  const { tabId } = await doMainJob(await connect(sandbox, ["--launch=never"]), await startSite(sandbox));
  assert.equal((await browser.tabs()).find((tab) => tab.id === tabId).active, false);
});
