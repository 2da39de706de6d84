// A screen with a window manager, for tests about focus.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { until } from "./until.mjs";

export async function startDisplay(sandbox) {
  // Without -noreset it restarts when the first xdotool ends, and turns a window manager away meanwhile.
  const args = ["-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-noreset"];
  const server = sandbox.spawn("Xvfb", args, { stdio: ["ignore", "pipe", "ignore"] });
  const [number] = await once(server.stdout, "data");
  const name = `:${String(number).trim()}`;
  sandbox.spawn("openbox", [], { env: { DISPLAY: name }, stdio: "ignore" });

  const env = { ...sandbox.env, DISPLAY: name };
  const xdotool = async (...args) => (await promisify(execFile)("xdotool", args, { env })).stdout.trim();
  await until(() => xdotool("get_num_desktops").catch(() => false), "the window manager");
  return { name, xdotool, focusedWindow: () => xdotool("getactivewindow") };
}
