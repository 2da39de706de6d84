// The sizes of what ships.

import { statSync } from "node:fs";
import { join } from "node:path";
import { BINARY } from "../support/index.mjs";
import { rounded } from "./measure.mjs";

export function sizes({ sandbox }) {
  const size = (path) => ({ MB: rounded(statSync(path).size / 1e6) });
  return { wasm: size(join(sandbox.folder, "extension/ext_core_bg.wasm")), program: size(BINARY) };
}
