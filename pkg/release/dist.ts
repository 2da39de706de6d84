// `make dist`: packs what a release ships.
//
//   --program FILE   the program for this system
//   --others DIR     the programs for other systems, as DIR/PLATFORM/tabwright[.exe]
//   --out DIR        default target/dist
//   --unpacked       writes only the main npm package, as a folder

import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { PLATFORMS, programPath, THIS_PLATFORM } from "../src/program.js";
import { pack, stageMain, stageProgram } from "./npm.js";
import { DIST, storeZipName, versionOf } from "./shared.js";
import { storeZip } from "./store.js";

const { values } = parseArgs({
  options: {
    program: { type: "string", default: "" },
    others: { type: "string" },
    out: { type: "string", default: DIST },
    unpacked: { type: "boolean" },
  },
});
const [program, out] = [resolve(values.program), resolve(values.out)];

function stop(message: string): never {
  console.error(message);
  process.exit(2);
}

// There, unpacking the extension would also point the registry at a scratch folder.
if (process.platform === "win32") stop("Pack on Linux or macOS, and give the Windows program with --others.");
if (!values.program || !existsSync(program))
  stop(`There is no program at "${values.program}". Run make build.`);
mkdirSync(out, { recursive: true });

if (values.unpacked) {
  stageMain(program, out);
} else {
  const ours = () => readdirSync(out).filter((name) => /^tabwright-.*\.(tgz|zip)$/.test(name));
  for (const name of ours()) rmSync(join(out, name));
  const version = versionOf(program);
  pack((folder) => stageMain(program, folder), out);
  for (const platform of PLATFORMS) {
    const other = values.others && join(values.others, platform, basename(programPath(platform)));
    const source = platform === THIS_PLATFORM ? program : other;
    if (source && existsSync(source)) pack((folder) => stageProgram(source, platform, version, folder), out);
  }
  writeFileSync(join(out, storeZipName(version)), storeZip(program));
  for (const name of ours()) console.log(join(out, name));
}
