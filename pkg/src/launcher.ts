// Stands in for the native program: the same input, output, signals and exit status.

import { spawn } from "node:child_process";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { cannotRun, findProgram } from "./program.js";

const CANNOT_START = 2;

export function launch(args: string[]): void {
  try {
    const program = findProgram();
    // TABWRIGHT_BIN may name this very launcher, which would then start itself without end.
    const env = { ...process.env, TABWRIGHT_BIN: undefined };
    const child = spawn(program, args, { stdio: "inherit", env });
    for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
    // A terminal sends Ctrl+C to both processes itself.
    process.on("SIGINT", () => isatty(0) || child.kill("SIGINT"));
    child.on("error", (error) => fail(cannotRun(program, error)));
    child.on("exit", (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : status));
  } catch (error) {
    fail(error as Error);
  }
}

function fail({ message }: Error): void {
  console.error(`tabwright: ${message}`);
  process.exit(CANNOT_START);
}
