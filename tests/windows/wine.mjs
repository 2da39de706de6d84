// A Windows of a test's own, with the program that `make windows` builds.

import { join } from "node:path";
import { exec } from "../packages/support.mjs";
import { REPOSITORY, Sandbox } from "../support/index.mjs";

export const TARGET = "x86_64-pc-windows-gnu";
export const USER = "Zoë Müller";

/** A sandbox whose `tabwright` is the Windows program, in a folder with a space and an accent. */
export async function startWindows() {
  const windows = await Sandbox.create();
  const prefix = join(windows.home, "wine");
  const drive = join(prefix, "drive_c");
  Object.assign(windows.env, {
    WINEPREFIX: prefix,
    WINEDEBUG: "-all",
    WINEDLLOVERRIDES: "mscoree,mshtml=",
    LANG: "C.UTF-8",
    USER,
    TABWRIGHT_HOME: `C:\\${USER}\\tab wright`,
  });
  const options = { env: windows.env, cwd: windows.home };
  // Wine's own processes would otherwise start with, and hold, the pipes of whatever runs first.
  const quietly = (program, ...args) => windows.spawn(program, args, { stdio: "ignore" }).ended;
  await exec("mkdir", ["-p", join(drive, USER)]);
  await quietly("wineserver", "--persistent");
  windows.defer(() => exec("wineserver", ["--kill"], options));
  await quietly("wine", "wineboot", "--init");
  const library = join(drive, "windows/system32/bcryptprimitives.dll");
  await exec("x86_64-w64-mingw32-gcc", [
    "-shared",
    "-o",
    library,
    join(REPOSITORY, "tests/windows/prng.c"),
    "-ladvapi32",
  ]);

  const program = join(drive, USER, "tabwright.exe");
  await exec("cp", [join(REPOSITORY, "target", TARGET, "debug/tabwright.exe"), program]);
  windows.binary = await windows.write("tabwright", `#!/bin/sh\nexec wine '${program}' "$@"\n`);
  await exec("chmod", ["+x", windows.binary]);
  return Object.assign(windows, {
    drive,
    wine: (...args) => exec("wine", args, options),
    /** As Linux has it. */
    pathOf: (path) => join(drive, path.slice(3).replaceAll("\\", "/")),
  });
}
