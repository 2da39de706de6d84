// The block editor, from the scripts of Debian's WordPress package.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fill, press, step, usePage } from "../actions/page.mjs";
import { REPOSITORY } from "../support/index.mjs";
import { FOLDERS } from "./bundle.mjs";

const INCLUDES = join(REPOSITORY, "target/wordpress/usr/share/wordpress/wp-includes");
const CANVAS = { selector: ".is-root-container" };
const page = usePage({ folders: { ...FOLDERS, wp: INCLUDES } });

/** The script's address, after those of all that it needs. */
function scriptsOf(name, list) {
  // Debian's copy is a link into another package, so the page loads npm's.
  if (name === "lodash") return [];
  if (!name.startsWith("wp-") || name === "wp-polyfill") return [`/wp/js/dist/vendor/${name}.js`];
  const [, needs] = list.match(
    new RegExp(`'${name.slice(3)}\\.js' => array\\('dependencies' => array\\(([^)]*)`),
  );
  const earlier = (needs.match(/[\w-]+/g) ?? []).flatMap((other) => scriptsOf(other, list));
  return [...new Set([...earlier, `/wp/js/dist/${name.slice(3)}.js`])];
}

test("the block editor is filled, read and edited as one document", async () => {
  const list = readFileSync(join(INCLUDES, "assets/script-loader-packages.php"), "utf8");
  const scripts = new Set(
    ["react", "wp-block-library", "wp-format-library"].flatMap((it) => scriptsOf(it, list)),
  );
  await page.open(`<div id=root style="padding:80px"></div>
    <script src=/lib/lodash/lodash.js></script><script>lodash = _.noConflict()</script>${[...scripts].map((it) => `<script src=${it}></script>`).join("")}<script>
    const { element: { createElement: h, useState }, blockEditor: editor } = wp;
    wp.blockLibrary.registerCoreBlocks();
    function App() {
      const [value, onChange] = useState([]);
      window.model = () => wp.blocks.serialize(value).replace(/<!--.*?-->|\\n/g, "");
      const canvas = h(editor.CopyHandler, null, h(editor.BlockEditorKeyboardShortcuts.Register), h(editor.BlockTools, null, h(editor.WritingFlow, null, h(editor.BlockList))));
      return h(wp.keyboardShortcuts.ShortcutProvider, null, h(editor.BlockEditorProvider, { value, onChange, onInput: onChange }, canvas));
    }
    wp.element.render(h(App), root)</script>`);
  const text = "One costs 40 EUR.\n\nTwo is free.\n\nThree *x*";
  await page.must(fill("Add default block", text));
  assert.equal((await page.rig.agent.observe("extract", { target: CANVAS })).result.text, text);
  await page.must([
    step("replaceText", CANVAS, { find: "40 EUR", value: "55 EUR" }),
    step("selectText", CANVAS, { find: "free" }),
    press("Mod+B"),
  ]);
  await page.has("model()", "<p>One costs 55 EUR.</p><p>Two is <strong>free</strong>.</p><p>Three *x*</p>");
  await page.must({ ...fill(CANVAS, "## Plan\n\nBring **boots**\n\n- one\n- two"), markdown: true });
  await page.has(
    "model()",
    "<h2>Plan</h2><p>Bring <strong>boots</strong></p><ul><li>one</li><li>two</li></ul>",
  );
  for (const [value, model] of [
    ["a\n\nb", "<p>a</p><p>b</p>"],
    ["line", "<p>line</p>"],
    ["c\n\nd", "<p>c</p><p>d</p>"],
    ["", "<p></p>"],
  ]) {
    await page.must(fill(CANVAS, value));
    await page.has("model()", model);
  }
});
