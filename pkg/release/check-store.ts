// What the Chrome Web Store would refuse.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Files, PKG } from "./shared.js";

const LOCAL_SCRIPTS_ONLY = /^script-src 'self'( 'wasm-unsafe-eval')?;/;
const REMOTE_CODE =
  /(<script[^>]{0,200}\bsrc=|\bimportScripts\(|\bimport\(|\bfrom )\s{0,9}["'`](https?:)?\/\//;
const LOADED_BY_SCRIPT = ["ext_core_bg.wasm", "probe.js", "hooks.js", "evict.js", "offscreen.html"];

export function storeFaults(files: Files, version: string): string[] {
  if (!files.has("manifest.json")) return ["manifest.json is missing"];
  const manifest = JSON.parse(String(files.get("manifest.json")));
  const faults: string[] = [];
  if (manifest.version !== version) faults.push(`its version is ${manifest.version}, not ${version}`);
  if ("key" in manifest) faults.push("its manifest has a key");
  if (!LOCAL_SCRIPTS_ONLY.test(manifest.content_security_policy?.extension_pages)) {
    faults.push("its content security policy allows remote code");
  }

  const needed = [
    ...LOADED_BY_SCRIPT,
    ...["16", "48", "128"].map((size) => manifest.icons?.[size] ?? `the ${size}-pixel icon`),
    manifest.background?.service_worker,
    manifest.action?.default_popup,
    manifest.side_panel?.default_path,
  ];
  for (const [path, content] of files) {
    if (!/\.(js|html)$/.test(path)) continue;
    const text = String(content);
    if (REMOTE_CODE.test(text)) faults.push(`${path} loads remote code`);
    if (path.endsWith(".html"))
      needed.push(...[...text.matchAll(/(?:src|href)="([\w./-]+)"/g)].map((it) => it[1]));
  }
  faults.push(...[...new Set(needed)].filter((path) => !files.has(path)).map((path) => `${path} is missing`));

  const kinds = ["permissions", "optional_permissions", "host_permissions", "optional_host_permissions"];
  const asked: string[] = kinds.flatMap((kind) => manifest[kind] ?? []);
  const explained = explainedPermissions();
  return [
    ...faults,
    ...asked.filter((it) => !explained.includes(it)).map((it) => `the listing gives no reason for ${it}`),
    ...explained
      .filter((it) => !asked.includes(it))
      .map((it) => `the listing explains ${it}, which is not asked for`),
  ];
}

/** The names in the first column of the listing's table. */
function explainedPermissions(): string[] {
  const rows = readFileSync(join(PKG, "store/listing.md"), "utf8").matchAll(/^\| (`[^|]+)\| \S/gm);
  return [...rows].flatMap(([, cell = ""]) => [...cell.matchAll(/`(.+?)`/g)].map(([, name = ""]) => name));
}
