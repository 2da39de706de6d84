// Where the native program is.

import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { TabwrightError } from "./errors.js";

/** Node's names for the systems that a release has a program for. */
export const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64"] as const;
export type Platform = (typeof PLATFORMS)[number];

// Windows on Arm runs the x64 program.
export const THIS_PLATFORM =
  process.platform === "win32" ? "win32-x64" : `${process.platform}-${process.arch}`;

export function packageName(platform: string): string {
  return `tabwright-${platform.replace("win32", "windows")}`;
}

export function programPath(platform: string): string {
  return platform.startsWith("win32") ? "bin/tabwright.exe" : "bin/tabwright";
}

export function findProgram(): string {
  if (process.env.TABWRIGHT_BIN) return process.env.TABWRIGHT_BIN;
  // `tabwright install` puts the plugin's folder beside bin/.
  const installed = fileURLToPath(new URL(`../${programPath(THIS_PLATFORM)}`, import.meta.url));
  if (existsSync(installed)) return installed;
  const name = packageName(THIS_PLATFORM);
  try {
    return createRequire(import.meta.url).resolve(`${name}/${programPath(THIS_PLATFORM)}`);
  } catch {
    const cause = PLATFORMS.some((platform) => platform === THIS_PLATFORM)
      ? `The package ${name}, which holds the program, is not installed. npm leaves it out with --omit=optional, and on Linux without glibc. Install it`
      : `There is no ready program for ${THIS_PLATFORM}. Build it from source`;
    throw new TabwrightError("PROGRAM_NOT_FOUND", `${cause}, or name a program in TABWRIGHT_BIN.`);
  }
}

export function cannotRun(program: string, error: Error): TabwrightError {
  return new TabwrightError("PROGRAM_NOT_FOUND", `${program} cannot be run: ${error.message}`);
}
