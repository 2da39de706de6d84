import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { compare } from "./oracle.mjs";
import { startRig } from "./rig.mjs";

const FIXTURES = ["names", "controls", "widgets", "shadow", "hiding"].map((name) => `pages/${name}.html`);
const DOCS = [
  "index.html",
  "std/index.html",
  "std/vec/struct.Vec.html",
  "std/keyword.match.html",
  "std/fmt/trait.Display.html",
  "std/collections/index.html",
  "book/ch04-01-what-is-ownership.html",
  "reference/expressions/operator-expr.html",
  "cargo/reference/manifest.html",
  "rust-by-example/hello/print.html",
  "rustc/platform-support.html",
  "error_codes/E0382.html",
].map((path) => `docs/${path}`);

const sysroot = execFileSync("rustc", ["--print", "sysroot"], { encoding: "utf8" }).trim();
const rig = await startRig({ docs: join(sysroot, "share/doc/rust/html") });
after(() => rig.stop());

for (const [kind, paths] of Object.entries({ fixtures: FIXTURES, "the Rust docs": DOCS })) {
  test(`role and name agree with Chromium on 99% of the controls and headings of ${kind}`, async (t) => {
    let total = 0;
    const disagreements = [];
    for (const path of paths) {
      const page = await rig.open(path);
      const result = await compare(page);
      await page.close();
      assert.ok(
        result.total >= 10,
        `${path} did not load; the docs come with: rustup component add rust-docs`,
      );
      total += result.total;
      disagreements.push(...result.disagreements.map((pair) => ({ path, ...pair })));
    }
    const agreed = total - disagreements.length;
    t.diagnostic(
      `${agreed} of ${total} agree (${((100 * agreed) / total).toFixed(2)}%) on ${paths.length} pages`,
    );
    assert.ok(agreed >= 0.99 * total, JSON.stringify(disagreements.slice(0, 30), null, 1));
  });
}
