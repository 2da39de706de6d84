// What would make an npm package fail once it is installed.

import { statSync } from "node:fs";
import { join, posix } from "node:path";
import { PLATFORMS, type Platform, packageName, programPath, THIS_PLATFORM } from "../src/program.js";
import { type Files, run, versionOf } from "./shared.js";

/** The four tools' list, as JSON, which every conversation pays for. */
const MAX_TOOL_LIST_CHARS = 12_000;

const MAIN_FILES = ["README.md", "skills/tabwright/SKILL.md", "skills/tabwright/agents/openai.yaml"];
const BELONGS_IN_MAIN = /^(package\.json|LICENSE|lib\/[\w/-]+\.(js|d\.ts))$/;

/** How each program starts, or where its header names the processor: an offset and the bytes there. */
const SIGNATURES: Record<Platform, [number, string]> = {
  "linux-x64": [18, "3e00"],
  "linux-arm64": [18, "b700"],
  "darwin-x64": [0, "cffaedfe07000001"],
  "darwin-arm64": [0, "cffaedfe0c000001"],
  "win32-x64": [0, "4d5a"],
};

interface Manifest {
  version?: string;
  scripts?: object;
  bin?: Record<string, string>;
  exports?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
}

export function mainFaults(files: Files, version: string): string[] {
  const { bin = {}, exports = {}, optionalDependencies = {} } = manifestOf(files);
  const entries = [bin.tabwright ?? "the launcher", bin["tabwright-mcp"] ?? "the MCP launcher"];
  const exported = Object.values(exports).flatMap((path) => [path, path.replace(/\.js$/, ".d.ts")]);
  const imported = [...files].flatMap(([path, content]) =>
    [...String(content).matchAll(/ from "(\.[\w./-]+)\.js"/g)]
      .filter(() => path.startsWith("lib/"))
      .map(([, name]) =>
        posix.join(posix.dirname(path), `${name}${path.endsWith(".d.ts") ? ".d.ts" : ".js"}`),
      ),
  );
  const needed = [...MAIN_FILES, ...entries, ...exported, ...imported].map(posix.normalize);
  const unpinned = PLATFORMS.map(packageName).filter((name) => optionalDependencies[name] !== version);
  return [
    ...commonFaults(files, version, needed, (path) => BELONGS_IN_MAIN.test(path)),
    ...unpinned.map((name) => `it does not depend on version ${version} of ${name}`),
  ];
}

/** `folder` holds the unpacked files. Only this system's program can be run. */
export function programFaults(files: Files, version: string, platform: Platform, folder: string): string[] {
  const path = programPath(platform);
  const faults = commonFaults(files, version, [path], () => false);
  const [offset, bytes] = SIGNATURES[platform];
  const content = files.get(path);
  if (!content) return faults;
  if (content.toString("hex", offset, offset + bytes.length / 2) !== bytes) {
    faults.push(`${path} is not a program for ${platform}`);
  }
  const program = join(folder, path);
  if (!(statSync(program).mode & 0o100)) return [...faults, `${path} is not executable`];
  if (platform !== THIS_PLATFORM) return faults;
  const [reported, tools] = [versionOf(program), JSON.stringify(JSON.parse(run(program, ["schema"])))];
  if (reported !== version) faults.push(`its program's version is ${reported}, not ${version}`);
  if (tools.length > MAX_TOOL_LIST_CHARS) {
    faults.push(`the tool list has ${tools.length} characters, over the limit of ${MAX_TOOL_LIST_CHARS}`);
  }
  return faults;
}

function commonFaults(
  files: Files,
  version: string,
  own: string[],
  mayHold: (path: string) => boolean,
): string[] {
  const manifest = manifestOf(files);
  const needed = new Set(["package.json", "LICENSE", ...own]);
  const strays = [...files.keys()].filter((path) => !needed.has(path) && !mayHold(path));
  return [
    ...(manifest.version === version ? [] : [`its version is ${manifest.version}, not ${version}`]),
    ...(manifest.scripts ? ["it has scripts"] : []),
    ...[...needed].filter((path) => !files.get(path)?.length).map((path) => `${path} is missing`),
    ...strays.map((path) => `${path} does not belong in it`),
  ];
}

function manifestOf(files: Files): Manifest {
  return JSON.parse(String(files.get("package.json") ?? "{}"));
}
