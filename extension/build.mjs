// Builds the unpacked extension: node build.mjs --wasm <wasm-bindgen's output> --out <folder>
import { cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build, transform } from "esbuild";
import { unshadow } from "./unshadow.mjs";

const here = fileURLToPath(new URL(".", import.meta.url));
const { wasm, out } = parseArgs({
  options: {
    wasm: { type: "string" },
    out: { type: "string", default: join(here, "dist") },
  },
}).values;

// The glue instantiates only once. Inside a function, it gives a fresh core after a panic.
const glue = {
  name: "ext-core",
  setup(builder) {
    builder.onResolve({ filter: /^ext-core$/ }, ({ path }) => ({ path, namespace: "glue" }));
    builder.onLoad({ filter: /.*/, namespace: "glue" }, async () => ({
      contents: `export function freshGlue() {\n${await readFile(join(wasm, "ext_core.js"), "utf8")}\nreturn wasm_bindgen;\n}`,
    }));
  },
};

// Each folder of src/ that has an index.ts becomes one script of its name.
const sources = await readdir(join(here, "src"), { recursive: true });
const entryPoints = sources
  .map((path) => path.split(/[\\/]/))
  .filter((parts) => parts.length === 2 && parts[1] === "index.ts")
  .map(([name]) => ({ in: join(here, "src", name, "index.ts"), out: name }));

await rm(out, { recursive: true, force: true });
await mkdir(out, { recursive: true });
await Promise.all([
  build({
    entryPoints,
    outdir: out,
    absWorkingDir: here,
    bundle: true,
    format: "iife",
    target: "chrome140",
    plugins: [glue],
  }),
  cp(join(here, "static"), out, { recursive: true }),
  cp(join(here, "manifest.json"), join(out, "manifest.json")),
  cp(join(wasm, "ext_core_bg.wasm"), join(out, "ext_core_bg.wasm")),
]);
const probe = join(out, "probe.js");
// Each new document compiles it before it can be read.
await writeFile(
  probe,
  (await transform(await unshadow(await readFile(probe, "utf8")), { minify: true })).code,
);
