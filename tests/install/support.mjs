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

/** What `doctor` finds, by code. */
export async function diagnoses(sandbox) {
  const { checks } = JSON.parse((await sandbox.run(["doctor", "--json"], { env: { PATH: "" } })).stdout);
  return Object.fromEntries(checks.map((check) => [check.code, check]));
}

export function assertRestricted({ error, text }, cause) {
  assert.deepEqual(
    [error?.code, error?.retryable, error?.uncertain],
    ["BROWSER_RESTRICTED", false, false],
    text,
  );
  assert.match(error.message, cause);
}
