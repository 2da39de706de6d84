// `make release-check`: refuses what `make dist` packed, if it is not fit to publish.
//
//   --dist DIR   default target/dist
//   --tag TAG    the release's tag. It also demands a package for every system

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { unzipSync } from "fflate";
import { PLATFORMS, packageName, THIS_PLATFORM } from "../src/program.js";
import { mainFaults, programFaults } from "./check-npm.js";
import { personalState } from "./check-personal.js";
import { storeFaults } from "./check-store.js";
import { DIST, type Files, inScratch, ROOT, readFolder, run, storeZipName } from "./shared.js";

type Check = (path: string) => string[];

const { dist, tag } = parseArgs({
  options: { dist: { type: "string", default: DIST }, tag: { type: "string" } },
}).values;
const version = readFileSync(join(ROOT, "Cargo.toml"), "utf8").match(/^version = "(.+)"/m)?.[1] ?? "";
const present = existsSync(dist) ? readdirSync(dist) : [];

function tarball(faultsOf: (files: Files, folder: string) => string[]): Check {
  return (path) =>
    inScratch((folder) => {
      run("tar", ["-xzf", path, "-C", folder, "--strip-components=1"]);
      const files = readFolder(folder);
      return [...faultsOf(files, folder), ...personalState(files)];
    });
}

function zip(path: string): string[] {
  const entries = Object.entries(unzipSync(readFileSync(path)));
  const files: Files = new Map(entries.map(([name, content]) => [name, Buffer.from(content)]));
  return [...storeFaults(files, version), ...personalState(files)];
}

function faultsOf(name: string, check: Check): string[] {
  if (!present.includes(name)) return ["it is missing"];
  try {
    return check(join(dist, name));
  } catch (error) {
    return [`it cannot be checked: ${(error as Error).message.trim()}`];
  }
}

const checks = new Map<string, Check>([
  [`tabwright-${version}.tgz`, tarball((files) => mainFaults(files, version))],
  [storeZipName(version), zip],
]);
for (const platform of PLATFORMS) {
  const name = `${packageName(platform)}-${version}.tgz`;
  if (tag === undefined && platform !== THIS_PLATFORM && !present.includes(name)) continue;
  checks.set(
    name,
    tarball((files, folder) => programFaults(files, version, platform, folder)),
  );
}

const faults = [
  ...(tag === undefined || tag === `v${version}` ? [] : [`The tag is ${tag}, and the version is ${version}`]),
  ...[...checks].flatMap(([name, check]) => faultsOf(name, check).map((fault) => `${name}: ${fault}`)),
  ...present
    .filter((name) => !checks.has(name))
    .map((name) => `${name}: it is no part of release ${version}`),
];
if (faults.length > 0) {
  console.error(`This release is refused.\n${faults.map((fault) => `- ${fault}`).join("\n")}`);
  process.exit(1);
}
console.log(`Release ${version} passes: ${[...checks.keys()].join(", ")}`);
