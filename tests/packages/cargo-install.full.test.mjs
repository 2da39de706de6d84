// `cargo install --git`, from the last commit. Work that is not committed is not in it.

import assert from "node:assert/strict";
import { readdir, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { connect, MANAGED_FLAGS, REPOSITORY, Sandbox, startSite } from "../support/index.mjs";
import { doMainJob, exec, NO_MODEL } from "./support.mjs";

/** Where Cargo keeps what it has fetched from repositories of our name. */
async function cargosCopies() {
  const git = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "git");
  const within = async (kind) => {
    const names = await readdir(join(git, kind)).catch(() => []);
    return names.filter((name) => name.startsWith("tabwright")).map((name) => join(git, kind, name));
  };
  return [...(await within("db")), ...(await within("checkouts"))];
}

test("the installed program carries the extension, and does the main job outside any checkout", async (t) => {
  const sandbox = await Sandbox.create(t);
  const clone = join(sandbox.home, "tabwright.git");
  await exec("git", ["clone", "--quiet", "--bare", REPOSITORY, clone]);
  // Kept between runs, and apart from the program that other tests are running.
  const target = join(REPOSITORY, "target/cargo-install");
  const from = ["--git", pathToFileURL(clone).href, "--locked", "tabwright"];
  const args = ["install", ...from, "--debug", "--root", sandbox.home, "--target-dir", target];
  const earlier = await cargosCopies();
  await exec("cargo", args, { cwd: sandbox.home });

  const made = (await cargosCopies()).filter((folder) => !earlier.includes(folder));
  assert.equal(made.length, 2);
  for (const folder of [clone, ...made]) await rm(folder, { recursive: true });
  sandbox.binary = join(sandbox.home, "bin/tabwright");
  await doMainJob(await connect(sandbox, MANAGED_FLAGS, { env: NO_MODEL }), await startSite(sandbox));
});
