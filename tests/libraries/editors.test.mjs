import assert from "node:assert/strict";
import { test } from "node:test";
import { fill, step, type, usePage } from "../actions/page.mjs";
import { until } from "../support/index.mjs";
import { bundle, FOLDERS } from "./bundle.mjs";
import { testRichEditor } from "./documents.mjs";

const page = usePage({ folders: FOLDERS });
const EDITOR = { selector: "#e" };
const tags = {};
const load = async (entry) => (tags[entry] ??= await bundle(page.rig.site, `editors/${entry}`));

async function open(entry, script) {
  await page.open(
    `<div id=e style="height:300px"></div>${await load(entry)}<script>const model = ${script}</script>`,
  );
}

const PYTHON = 'def f(p):\n    if p:\n\t\treturn {"a": [1, (2,\n\n    print("名 🙂")  \n';
const LONG = Array.from({ length: 400 }, (_, at) => `${" ".repeat(at % 5)}line(${at + 1})`).join("\n");
const CODE_EDITORS = {
  "Monaco with EditContext": ["monaco.mjs", (text) => `start(e, ${text}, {autoIndentOnPaste: true})`],
  "Monaco with a text area": ["monaco.mjs", (text) => `start(e, ${text}, {editContext: false})`],
  "CodeMirror 5": ["code.mjs", (text) => `editors.codeMirror5(e, ${text})`],
  "CodeMirror 6": ["code.mjs", (text) => `editors.codeMirror6(e, ${text})`],
  Ace: ["code.mjs", (text) => `editors.ace(e, ${text})`],
  "A text area": [
    "code.mjs",
    (text) =>
      `(e.innerHTML = "<textarea></textarea>", e.firstChild.value = ${text}, () => e.firstChild.value)`,
  ],
};
for (const [name, [entry, script]] of Object.entries(CODE_EDITORS)) {
  test(`${name} is read whole, and edited exactly`, async () => {
    await open(entry, script(JSON.stringify(LONG)));
    const extract = async (more) =>
      (await page.rig.agent.observe("extract", { target: EDITOR, maxChars: 20000, ...more })).result;
    assert.equal((await extract()).text, LONG);
    assert.deepEqual(await extract({ lines: "180-181" }), {
      lines: "180-181 of 400",
      text: "    line(180)\nline(181)",
    });

    await page.fails(step("replaceText", EDITOR, { find: "line(39", value: "x" }), "AMBIGUOUS_TARGET");
    await page.must(step("replaceText", EDITOR, { find: "line(390)", value: "if (a) {\n  b(" }));
    await page.must(step("selectText", EDITOR, { find: "line(200)" }));
    await page.must(type(undefined, "f([x"));
    await page.has("model()", LONG.replace("line(390)", "if (a) {\n  b(").replace("line(200)", "f([x"));

    await page.must(fill(EDITOR, PYTHON));
    await page.has("model()", PYTHON);
    await page.must(type(EDITOR, "while pr:\n    go()"));
    await page.has("model()", `${PYTHON}while pr:\n    go()`);
    await page.must(fill(EDITOR, ""));
    await page.has("model()", "");
  });
}

test("outline, search and changes show a code editor's text, and say which part", async () => {
  await open("code.mjs", `editors.codeMirror6(e, ${JSON.stringify(LONG)})`);
  const { agent } = page.rig;
  assert.match((await agent.observe("outline")).text, /line\(1\).*\(lines 1-\d+ of 400\)/);
  assert.match((await agent.observe("search", { query: "line(390)" })).text, /"value":"[^"]*line\(390\)/);
  const { changes } = await page.must(step("replaceText", EDITOR, { find: "line(390)", value: "other" }));
  assert.match(changes.join(), /line 390: " *other" was " *line\(390\)"/);
});

for (const [where, declaration] of [
  ["in a global variable", "var"],
  ["to itself", "const"],
]) {
  test(`a terminal that its page keeps ${where} is read, and takes keys`, async () => {
    await page.open(`<link rel=stylesheet href=/lib/@xterm/xterm/css/xterm.css><div id=e></div>
      <script src=/lib/@xterm/xterm/lib/xterm.js></script><script>
      ${declaration} terminal = new Terminal({ rows: 5 });
      let keys = "";
      terminal.open(e);
      terminal.write("total 8\\r\\n  notes.txt\\r\\n$ ");
      terminal.onData((key) => { keys += key; terminal.write(key) });
    </script>`);
    await page.must(type(EDITOR, "pwd"));
    await page.has("keys", "pwd");
    await until(async () => {
      const { result } = await page.rig.agent.observe("extract", { target: EDITOR });
      return result.text.includes("total 8\n  notes.txt\n$ pwd");
    });
  });
}

test("an editor is filled by the text area that it replaced, and not when it is read-only", async () => {
  await open("code.mjs", "editors.codeMirror5(e, 'old')");
  await page.must(fill("#area", PYTHON));
  await page.has("model()", PYTHON);
  await open("monaco.mjs", "start(e, 'old', {readOnly: true})");
  await page.fails(fill(EDITOR, "new"), "TARGET_DISABLED");
  await page.has("model()", "old");
});

const RICH_EDITORS = {
  ProseMirror: "proseMirror",
  Lexical: "lexical",
  "Draft.js": "draft",
  Quill: "quill",
  "An editable region": "plain",
};
for (const [name, start] of Object.entries(RICH_EDITORS)) {
  testRichEditor(name, page, EDITOR, (html) =>
    open("rich.jsx", `editors.${start}(e, ${JSON.stringify(html)})`),
  );
}

testRichEditor("TinyMCE", page, { selector: ".tox-tinymce" }, async (html) => {
  await page.open(`<textarea id=e>${html}</textarea><script src=/lib/tinymce/tinymce.min.js></script><script>
    const ready = tinymce.init({selector: "#e", license_key: "gpl", plugins: "lists link", promotion: false});
    const model = {text: () => tinymce.activeEditor.getContent({format: "text"}), html: () => tinymce.activeEditor.getContent()};
  </script>`);
  await page.evaluate("ready.then(() => 0)");
});
