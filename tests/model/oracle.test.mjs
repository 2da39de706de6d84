import assert from "node:assert/strict";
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

/** Where the model's answer is meant to differ, or Chromium's is not worth copying. */
const KNOWN = [
  ['button "One"', 'button "One One"'],
  ['button "Wordbreak"', 'button "Word break"'],
  ['link "Head Too Cell Two"', 'link ""'],
  ['link "A quote"', 'link "A “quote”"'],
  ['textbox "Placeholder"', 'textbox ""'],
  ['textbox "Empty label"', 'textbox ""'],
  ['link "Silent"', undefined],
  [undefined, 'option "Secret"'],
  ['option "Option without a list"', undefined],
  ['treeitem "Item without a tree"', undefined],
];

const rig = await startRig();
after(() => rig.stop());

async function compareAll(paths) {
  const all = { total: 0, disagreements: [] };
  for (const path of paths) {
    const page = await rig.open(path);
    const { total, disagreements } = await compare(page);
    await page.close();
    assert.ok(total >= 10, `${path} did not load; the docs come with: rustup component add rust-docs`);
    all.total += total;
    all.disagreements.push(...disagreements.map((pair) => ({ path, ...pair })));
  }
  return all;
}

function figure({ total, disagreements }) {
  const agreed = total - disagreements.length;
  return `${agreed} of ${total} agree (${((100 * agreed) / total).toFixed(2)}%)`;
}

test("role and name agree with Chromium on 99% of controls and headings", async (t) => {
  const [fixtures, docs] = [await compareAll(FIXTURES), await compareAll(DOCS)];
  const all = {
    total: fixtures.total + docs.total,
    disagreements: [...fixtures.disagreements, ...docs.disagreements],
  };
  t.diagnostic(
    `${figure(all)}; fixtures: ${figure(fixtures)}; ${DOCS.length} pages of docs: ${figure(docs)}`,
  );
  assert.ok(
    all.disagreements.length <= all.total / 100,
    JSON.stringify(all.disagreements.slice(0, 30), null, 1),
  );
  // The docs outnumber the fixtures, and would hide a fault in them.
  const isKnown = ({ model, chromium }) =>
    KNOWN.some(([ours, theirs]) => ours === model && theirs === chromium);
  assert.deepEqual(
    fixtures.disagreements.filter((pair) => !isKnown(pair)),
    [],
  );
});
