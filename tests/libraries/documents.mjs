// What every rich editor must do. Its page defines `model`, with `text()` and `html()` from the editor's own state.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fill, press, step, type } from "../actions/page.mjs";

const PRICES = `<h2>Prices</h2><p>Entry is <strong>40 EUR</strong> a day, and <em>parking</em> is free.</p><p>See <a href="https://example.test/rules">the rules</a> or the other rules.</p>`;
const TEXTS = [
  "One.\n\nTwo.\n\nThree.",
  "a\nb\n\nc",
  `# not a heading, *nor* <b>bold</b> & "straight" -- 1. 東京 🙂`,
  "if a:\n    b()\n  c",
  "",
];
const MARKDOWN =
  "## Plan\n\nBring **boots** and a *hat*, see [the map](https://example.test/map).\n\n- one\n- two";

/** Each run of text with the tags around it that give it a format. */
function formats() {
  const names = { B: "strong", I: "em" };
  const runs = [];
  const walker = document.createTreeWalker(
    new DOMParser().parseFromString(model.html(), "text/html").body,
    NodeFilter.SHOW_TEXT,
  );
  while (walker.nextNode()) {
    const tags = new Set();
    for (let at = walker.currentNode.parentElement; at; at = at.parentElement) {
      if (at.matches("h2,li,b,strong,i,em")) tags.add(names[at.tagName] ?? at.localName);
      if (at.matches("a")) tags.add(at.getAttribute("href"));
    }
    const [format, text] = [[...tags].sort().join(), walker.currentNode.data.replaceAll("\u00a0", " ")];
    if (runs.at(-1)?.[0] === format) runs.at(-1)[1] += text;
    else if (text.trim()) runs.push([format, text]);
  }
  return runs.map(([format, text]) =>
    format ? `${format}:${text.trim()}` : text.trim().replace(/\s*\n\s*/g, ""),
  );
}

/** `open(html)` shows the editor with that content. */
export function testRichEditor(name, page, editor, open) {
  const text = async () => (await page.evaluate("model.text()")).replaceAll("\u00a0", " ");

  test(`${name} takes text exactly, and gives it back`, async () => {
    await open(PRICES);
    for (const value of TEXTS) {
      await page.must(fill(editor, value));
      assert.equal(await text(), value);
      assert.equal((await page.rig.agent.observe("extract", { target: editor })).result.text ?? "", value);
    }
  });

  test(`${name} takes Markdown as formats`, async () => {
    await open(PRICES);
    await page.must({ ...fill(editor, MARKDOWN), markdown: true });
    await page.has(formats, [
      "h2:Plan",
      "Bring",
      "strong:boots",
      "and a",
      "em:hat",
      ", see",
      "https://example.test/map:the map",
      ".",
      "li:onetwo",
    ]);
  });

  test(`${name} keeps the formats of words that stay within a passage`, async () => {
    await open(PRICES);
    const [find, value] = [
      "Entry is 40 EUR a day, and parking is free",
      "A seat is 40 EUR a week, and parking is dear",
    ];
    await page.must(step("replaceText", editor, { find, value }));
    const runs = ["A seat is", "strong:40 EUR", "a week, and", "em:parking", "is dear.See"];
    assert.deepEqual((await page.evaluate(formats)).slice(1, 6), runs);
  });

  test(`${name} changes one passage, and keeps the rest`, async () => {
    await open(PRICES);
    const replace = (find, value) => step("replaceText", editor, { find, value });
    assert.equal(
      (await page.fails(replace("rules", "terms"), "AMBIGUOUS_TARGET")).error.candidates.length,
      2,
    );
    await page.fails(replace("50 EUR", "55 EUR"), "TARGET_NOT_FOUND");
    await page.must([replace("40 EUR", "55 EUR"), replace("the rules", "our terms"), replace(" a day", "")]);
    await page.must([step("selectText", editor, { find: "free" }), press("Mod+B")]);
    await page.must(step("selectText", editor, { find: "other" }));
    await page.must(type(undefined, "old"));
    await page.must(type(undefined, "er"));
    await page.has(formats, [
      ...["h2:Prices", "Entry is", "strong:55 EUR", ", and", "em:parking", "is", "strong:free", ".See"],
      ...["https://example.test/rules:our terms", "or the older rules."],
    ]);
  });
}
