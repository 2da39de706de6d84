// The npm packages: one with the launchers, the SDK, the plugin and the skill, and one for each program.

import { chmodSync, cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PLATFORMS, type Platform, packageName, programPath } from "../src/program.js";
import { generatedModule } from "./generate.js";
import { inScratch, PKG, ROOT, run, versionOf } from "./shared.js";

const template = JSON.parse(readFileSync(join(PKG, "package.json"), "utf8"));
const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: slug } = process.env;
const REPOSITORY = server && slug ? `${server}/${slug}` : undefined;

export function stageMain(program: string, folder: string): void {
  const version = versionOf(program);
  const { private: _, scripts: __, devDependencies: ___, ...published } = template;
  const optionalDependencies = Object.fromEntries(PLATFORMS.map((it) => [packageName(it), version]));
  writeManifest(folder, { ...published, version, optionalDependencies });
  compile(program, join(folder, "lib"));
  run("npm", ["run", "plugin", "--", `--outfile=${join(folder, "lib/opencode.js")}`], { cwd: PKG });
  cpSync(join(PKG, "skill"), join(folder, "skills/tabwright"), { recursive: true });
  writeFileSync(join(folder, "README.md"), readme(version));
}

/** The pages that it links to are not in the package. */
function readme(version: string): string {
  const pages = [join(PKG, "readme-opening.md"), join(ROOT, "docs/sdk.md")];
  const [opening, sdk = ""] = pages.map((page) => readFileSync(page, "utf8"));
  return `${opening}\n${sdk.replace(/^#/gm, "##")}`.replace(
    /\[([^\]]+)\]\((\w+\.md[^)]*)\)/g,
    (_, text, page) => (REPOSITORY ? `[${text}](${REPOSITORY}/blob/v${version}/docs/${page})` : text),
  );
}

export function stageProgram(program: string, platform: Platform, version: string, folder: string): void {
  const [os, cpu] = platform.split("-");
  writeManifest(folder, {
    name: packageName(platform),
    version,
    description: `The native program of tabwright for ${platform}`,
    license: template.license,
    os: [os],
    cpu: os === "win32" ? [cpu, "arm64"] : [cpu],
    libc: os === "linux" ? ["glibc"] : undefined,
    // Yarn would otherwise keep it in a zip file, from which nothing can be run.
    preferUnplugged: true,
  });
  const copy = join(folder, programPath(platform));
  cpSync(program, copy, { dereference: true });
  chmodSync(copy, 0o755);
}

export function pack(stage: (folder: string) => void, out: string): void {
  inScratch((folder) => {
    stage(folder);
    run("npm", ["pack", "--pack-destination", out], { cwd: folder });
  });
}

function writeManifest(folder: string, fields: object): void {
  // Trusted Publishing refuses a package that does not name the repository which publishes it.
  const repository = REPOSITORY && { type: "git", url: `git+${REPOSITORY}.git` };
  cpSync(join(ROOT, "LICENSE"), join(folder, "LICENSE"));
  writeFileSync(join(folder, "package.json"), `${JSON.stringify({ ...fields, repository }, null, 2)}\n`);
}

function compile(program: string, out: string): void {
  inScratch((folder) => {
    for (const name of ["src", "package.json", "tsconfig.json"]) {
      cpSync(join(PKG, name), join(folder, name), { recursive: true });
    }
    symlinkSync(join(PKG, "node_modules"), join(folder, "node_modules"));
    rmSync(join(folder, "src/generated.d.ts"));
    writeFileSync(join(folder, "src/generated.ts"), generatedModule(program));
    const output = ["--noEmit", "false", "--declaration", "--rootDir", "src", "--outDir", out];
    run(join(ROOT, "extension/node_modules/.bin/tsc"), output, { cwd: folder });
  });
}
