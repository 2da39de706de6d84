// Packs the program under test, and holds the job that each package must be able to do.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { go, people, startDesk } from "../flows/desk.mjs";
import { BINARY, connect, MANAGED_FLAGS, REPOSITORY, startSite } from "../support/index.mjs";

export const PKG = join(REPOSITORY, "pkg");

/** Rejects with the program's output if it fails. */
export const exec = (program, args, options) =>
  promisify(execFile)(program, args, { maxBuffer: 64 << 20, ...options }).catch((error) => {
    error.message += error.stdout;
    throw error;
  });

/** Runs a script of pkg/release. */
export const release = (script, args, options) =>
  exec(join(PKG, "node_modules/.bin/tsx"), [join(PKG, `release/${script}.ts`), ...args], options);

/** The main package, in the sandbox's node_modules and without a program. */
export async function unpackedPackage(sandbox) {
  const folder = join(sandbox.home, "node_modules/tabwright");
  await release("dist", ["--program", BINARY, "--unpacked", "--out", folder]);
  return folder;
}

/** What `make dist` gives, or what TABWRIGHT_DIST already holds. */
export async function packed(sandbox, program = BINARY) {
  const ready = program === BINARY && process.env.TABWRIGHT_DIST;
  const folder = resolve(ready || join(sandbox.home, "dist"));
  if (!ready) await release("dist", ["--program", program, "--out", folder]);
  const names = await readdir(folder);
  const find = (start) =>
    join(
      folder,
      names.find((name) => start.test(name)),
    );
  return {
    folder,
    main: find(/^tabwright-\d/),
    program: find(new RegExp(`^tabwright-${process.platform}-${process.arch}-`)),
    zip: find(/\.zip$/),
  };
}

export const FORM = `<title>Reserve a seat</title><h1>Reserve a seat</h1>
  <label>Guest <input id="guest"></label>
  <button onclick="report('reserved', [guest.value, event.isTrusted]); note.textContent = 'Held for ' + guest.value">
    Reserve</button>
  <button onclick="report('paid')">Pay now</button><p id="note" role="status"></p>`;

export const RESERVE = [
  { action: "fill", target: { name: "Guest" }, value: "Zoë" },
  { action: "click", target: { name: "Reserve", role: "button" } },
];

/** Opens a page, acts on it, and is told what changed. The site judges. */
export async function doMainJob(agent, site) {
  site.reset();
  const opened = await agent.call("browser_run", { steps: [{ action: "navigate", url: site.page(FORM) }] });
  assert.match(String(opened.page), /textbox "Guest"/, opened.text);
  const acted = await agent.call("browser_run", { steps: RESERVE });
  assert.deepEqual(site.reports("reserved"), [["Zoë", true]], acted.text);
  assert.match(String(acted.changes), /Held for Zoë/);
  return acted;
}

/** Collects a list, and replays a flow for its rows. The site judges. */
export async function collectAndReplay(sandbox, flags = MANAGED_FLAGS) {
  const site = await startSite(sandbox);
  const [agent, desk] = [await connect(sandbox, flags), startDesk({ site })];
  const [first, ...listed] = people(4);
  const rows = listed.map(({ name, email }) => `<tr><td>${name}<td>${email}`).join("");
  await agent.must([
    go(site.page(`<table><tr><th>Name<th>Email${rows}</table>`)),
    { action: "collect", saveAs: "people.csv" },
  ]);
  await agent.must(desk.steps, { saveFlow: "add", inputs: first });
  const { status, stdout } = await sandbox.run(["flow", "run", "add", "--each", "people.csv", ...flags], {
    cwd: sandbox.project,
  });
  assert.deepEqual([status, desk.saved], [0, people(4)], stdout);
}
