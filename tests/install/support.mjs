import assert from "node:assert/strict";
import { lstat, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

/** Runs a command with --json. With an empty PATH, only what the test has put in the home is found. */
export async function ask(sandbox, [command, ...args], { status = 0, env, ...options } = {}) {
  const run = await sandbox.run([command, "--json", ...args], { env: { PATH: "", ...env }, ...options });
  assert.equal(run.status, status, run.stdout + run.stderr);
  return JSON.parse(run.stdout);
}

/** Every folder and file below `folder`, with each file's text. */
export async function tree(folder, skip = /\.tabwright|\.bak-/) {
  const found = {};
  for (const name of (await readdir(folder, { recursive: true })).filter((name) => !skip.test(name)).sort()) {
    const path = join(folder, name);
    found[name] = (await lstat(path)).isFile() ? await readFile(path, "utf8") : null;
  }
  return found;
}

export const readJson = async (path) => JSON.parse(await readFile(path, "utf8"));
