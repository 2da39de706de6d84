// `cargo install --git`, from the last commit. Work that is not committed is not in it.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { cp, readdir, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { connect, MANAGED_FLAGS, REPOSITORY, Sandbox, startSite } from "../support/index.mjs";
import { collectAndReplay, doMainJob, exec } from "./support.mjs";

/** Where Cargo keeps what it has fetched from repositories of our name. */
async function cargosCopies() {
  const git = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "git");
  const within = async (kind) => {
    const names = await readdir(join(git, kind)).catch(() => []);
    return names.filter((name) => name.startsWith("tabwright")).map((name) => join(git, kind, name));
  };
  return [...(await within("db")), ...(await within("checkouts"))];
}

/**
 * A target folder with the libraries that `make debug` has compiled, which are most of a build. It must hold
 * none of our own crates: Cargo never looks for changes in its git checkouts, and would install an old program.
 */
async function targetWithLibraries(sandbox) {
  const target = join(sandbox.home, "target");
  const filter = (path) =>
    !/^((lib)?(tabwright|ext[-_]core|(wire|page|policy|chrome|tab|engine|ops|front|fake)-)|incremental$)/.test(
      basename(path),
    );
  for (const part of ["debug", "extension"]) {
    const built = join(REPOSITORY, "target", part);
    if (existsSync(built))
      await cp(built, join(target, part), { recursive: true, preserveTimestamps: true, filter });
  }
  return target;
}

test("the installed program carries the extension, and does the main job outside any checkout", async (t) => {
  const sandbox = await Sandbox.create(t);
  const clone = join(sandbox.home, "tabwright.git");
  await exec("git", ["clone", "--quiet", "--bare", REPOSITORY, clone]);
  const target = await targetWithLibraries(sandbox);
  const from = ["--git", pathToFileURL(clone).href, "--locked", "tabwright"];
  const args = ["install", ...from, "--debug", "--root", sandbox.home, "--target-dir", target];
  const earlier = await cargosCopies();
  const failure = await exec("cargo", args, { cwd: sandbox.home }).then(
    () => null,
    (error) => error,
  );

  const made = (await cargosCopies()).filter((folder) => !earlier.includes(folder));
  for (const folder of [clone, ...made]) await rm(folder, { recursive: true });
  assert.ifError(failure);
  assert.equal(made.length, 2);
  sandbox.binary = join(sandbox.home, "bin/tabwright");
  await doMainJob(await connect(sandbox, MANAGED_FLAGS), await startSite(sandbox));
  await collectAndReplay(sandbox);
});
