// The Chrome Web Store's upload: the extension that the program carries, without its key.

import { join } from "node:path";
import { zipSync } from "fflate";
import { inScratch, readFolder, run } from "./shared.js";

/** The earliest that the format holds in every time zone. It makes the same files give the same zip. */
const MODIFIED = new Date(1980, 0, 2);

export function storeZip(program: string): Uint8Array {
  const files = inScratch((home) => {
    const args = ["install", "--browser=chromium", `--user-data-dir=${join(home, "profile")}`, "--json"];
    return readFolder(JSON.parse(run(program, args, { env: { HOME: home } })).extensionDir);
  });
  const { key: _, ...manifest } = JSON.parse(String(files.get("manifest.json")));
  // Chromium takes the banner of a second extension of one name for the person's Cancel.
  manifest.name += " for AI agents";
  files.set("manifest.json", Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`));
  return zipSync(Object.fromEntries(files), { mtime: MODIFIED });
}
