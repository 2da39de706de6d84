// `cargo install --git`, from the last commit. Work that is not committed is not in it.

import { rm } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { connect, MANAGED_FLAGS, REPOSITORY, Sandbox, startSite } from "../support/index.mjs";
import { doMainJob, exec, NO_MODEL } from "./support.mjs";

test("the installed program carries the extension, and does the main job outside any checkout", async (t) => {
  const sandbox = await Sandbox.create(t);
  const clone = join(sandbox.home, "tabwright.git");
  await exec("git", ["clone", "--quiet", "--bare", REPOSITORY, clone]);
  // Kept between runs, and apart from the program that other tests are running.
  const target = join(REPOSITORY, "target/cargo-install");
  const from = ["--git", pathToFileURL(clone).href, "--locked", "tabwright"];
  const { stderr } = await exec(
    "cargo",
    ["install", ...from, "--debug", "--root", sandbox.home, "--target-dir", target],
    {
      cwd: sandbox.home,
    },
  );

  // Cargo's own checkout of the clone goes too, so that the program can lean on neither.
  const checkout = stderr.match(/Compiling tabwright v\S+ \((.+\/git\/checkouts\/[^/]+)\//)?.[1];
  for (const folder of [clone, checkout, checkout?.replace("/checkouts/", "/db/")]) {
    await rm(folder, { recursive: true });
  }
  sandbox.binary = join(sandbox.home, "bin/tabwright");
  await doMainJob(await connect(sandbox, MANAGED_FLAGS, { env: NO_MODEL }), await startSite(sandbox));
});
