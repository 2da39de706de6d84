import assert from "node:assert/strict";
import { test } from "node:test";
import { click } from "../actions/page.mjs";
import { useReader } from "./reader.mjs";

const page = useReader();
const CODE = "def f(p):\n    if p:\n\treturn  p\n\nprint(f(1))";
const fenced = `\`\`\`\n${CODE}\n\`\`\``;
const asLines = (tag) =>
  CODE.split("\n")
    .map((line) => `<${tag}>${line || "<br>"}</${tag}>`)
    .join("");

test("struck, inserted, raised and lowered text keep their meaning", async () => {
  const cases = [
    ["<s>$80</s> $60", "~~$80~~ $60"],
    ['<span style="text-decoration:line-through">was <b>$45</b></span> $30', "~~was $45~~ $30"],
    ["<del>ten</del><ins>twelve</ins> days", "~~ten~~++twelve++ days"],
    ["<span role=deletion>a</span> <span role=insertion>b</span>", "~~a~~ ++b++"],
    ["$4<sup>99</sup>", "$4^99^"],
    ['$5<span style="vertical-align:super">98</span>', "$5^98^"],
    ['$6<span style="font-size:50%;position:relative;top:-.7em">97</span>', "$6^97^"],
    ['$7<span style="font-size:50%;vertical-align:top">96</span>', "$7^96^"],
    ["H<sub>2</sub>O <s>m<sup>2</sup></s>", "H~2~O ~~m^2^~~"],
    ['a <u>link</u> <small style="position:relative;top:-1px">nudged</small>', "a link nudged"],
  ];
  await page.open(cases.map(([markup]) => `<p>${markup}</p>`).join(""));
  assert.deepEqual(
    await page.outline(),
    cases.map(([, text]) => `"${text}"`),
  );
  assert.equal(await page.extract(), cases.map(([, text]) => text).join("\n\n"));
  await page.holdsNot(/./, "contains", undefined, "$499");
  for (const text of ["$4^99^", "$4 99", "H2O", "$80 $60"]) await page.holds("contains", undefined, text);
});

test("a formula keeps its exponents, indices, fractions and roots", async () => {
  const cases = [
    ["<msup><mn>10</mn><mn>3</mn></msup>", "10^3^"],
    ["<msubsup><mi>x</mi><mn>1</mn><mn>2</mn></msubsup>", "x~1~^2^"],
    ["<mfrac><mn>1</mn><mn>2</mn></mfrac>", "1/2"],
    ["<mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><msqrt><mn>2</mn></msqrt></mfrac>", "(a+1)/√(2)"],
    ["<mn>2</mn><mfrac><mn>1</mn><mn>2</mn></mfrac>", "2 1/2"],
  ];
  await page.open(cases.map(([markup]) => `<p>Is <math>${markup}</math></p>`).join(""));
  assert.equal(await page.extract(), cases.map(([, text]) => `Is ${text}`).join("\n\n"));
});

test("so they do in links, headings, rows and changes", async () => {
  await page.open(`<style>.done span { text-decoration: line-through }</style><h1><s>Old</s> New</h1>
    <a href="#k" onclick="log('kettle')">Kettle <s>$80</s> $60</a>
    <table><tr><th>Item<th>Price<tr><td>Mug<td><s>$9</s> $4<sup>99</sup></table>
    <ul><li onclick="this.className = 'done'"><span>Buy milk</span></li></ul>`);
  const outline = await page.outline();
  for (const line of ['heading "~~Old~~ New" h1', 'link "Kettle ~~$80~~ $60"', 'row "Mug | ~~$9~~ $4^99^"']) {
    assert.ok(outline.includes(line), outline.join("\n"));
  }
  assert.match(await page.extract(), /\[Kettle ~~\$80~~ \$60\]\(#k\)[\s\S]*\| Mug \| ~~\$9~~ \$4\^99\^ \|/);
  assert.match((await page.must(click("Buy milk"))).changes[0], /"~~Buy milk~~".* was "Buy milk"/);
  await page.must([click("Kettle $80 $60"), click("Kettle ~~$80~~ $60")]);
  await page.logs("kettle", "kettle");
});

test("code keeps its white space", async () => {
  const blocks = [
    `<pre>${CODE}</pre>`,
    `<pre><code>${asLines("div")}</code></pre>`,
    `<div style="white-space:pre">${CODE.replace("def", "<b>def</b>")}</div>`,
  ];
  for (const block of blocks) {
    await page.open(block);
    assert.equal(await page.extract(), fenced);
    assert.deepEqual(await page.outline(), [JSON.stringify(CODE)]);
  }
  await page.open(`<div style="white-space:pre-wrap">${asLines("div")}</div>`);
  assert.equal(await page.extract(), fenced);
  await page.open(`<code>if a:<br>&nbsp;&nbsp;b()</code><p style="white-space:pre-line">one   two
      three</p><table><tr><th>No<th>Line<tr><td>1<td style="white-space:pre">    x  = 1</table>`);
  const text =
    "```\nif a:\n  b()\n```\n\n```\none two\nthree\n```\n\n| No | Line |\n| --- | --- |\n| 1 |     x  = 1 |";
  assert.equal(await page.extract(), text);
});

test("an editable block is one field with its exact lines", async () => {
  await page.open(`<div role=textbox contenteditable style="white-space:pre">${asLines("div")}</div>
    <p role=document aria-label="Paragraph block" contenteditable>It rained, and we <b>loved it</b>.</p>`);
  assert.deepEqual(await page.outline(), [
    `textbox value=${JSON.stringify(CODE)}`,
    'textbox "Paragraph block" value="It rained, and we loved it."',
  ]);
  assert.equal(await page.extract(), `${fenced}\n\nIt rained, and we loved it.`);
  assert.equal((await page.search("rained")).results[0].value, "It rained, and we loved it.");
  await page.evaluate("$('b').textContent = 'left'");
  assert.match(
    (await page.next()).changes[0],
    /^~ n\d+ textbox "Paragraph block" value="It rained, and we left."/,
  );
});

test("changes anywhere in a long value are shown", async () => {
  await page.open(`<textarea aria-label=Terms></textarea>
    <script>$("textarea").value = Array.from({ length: 9000 }, (_, at) => "Clause " + (at + 1) + " costs 40 EUR").join("\\n")</script>`);
  assert.match((await page.outline())[0], /value="Clause 1 costs 40 EUR\\n.*…" \(lines 1-\d+ of 9,000\)/);
  await page.evaluate(
    `$("textarea").value = $("textarea").value.replace("180 costs 40", "180 costs 55").replace("8999 costs", "8999 refunds")`,
  );
  const edits =
    'line 180: "Clause 180 costs 55 EUR" was "Clause 180 costs 40 EUR"; line 8,999: "Clause 8999 refunds 40 EUR" was "Clause 8999 costs 40 EUR"';
  assert.equal((await page.next()).changes[0].replace(/n\d+ /, ""), `~ textbox "Terms" ${edits} scrollable`);
  assert.match((await page.search("refunds")).results[0].value, /Clause 8999 refunds 40 EUR/);
});

test("a glyph is no name, and an icon's name is a hint", async () => {
  await page.open(`<style>.fa-trash:before, .x-pencil:before { content: "\\f1f8" } button, i { min-width: 20px; min-height: 20px; display: inline-block }</style>
    <button id=delete-flow onclick="log('deleted')"><i class="fa-solid fa-fw fa-trash"></i></button>
    <button><i class=x-pencil></i></button><button><i class="fa fa-trash"></i> Remove</button>
    <button><svg aria-hidden=true width=9 height=9><use href="#icon-share"/></svg></button>
    <button><span class=material-icons aria-hidden=true>print</span></button>
    <button title=Undo>&#xe001;</button><button><i class="cloud download icon"></i></button>
    <i class="bi bi-gear" aria-hidden=true style="cursor:pointer" id=prefs></i>`);
  assert.deepEqual(await page.outline(), [
    'button icon="trash"',
    'button icon="x-pencil"',
    'button "Remove"',
    'button icon="share"',
    'button icon="print"',
    'button description="Undo"',
    'button icon="cloud-download"',
    'clickable icon="gear"',
  ]);
  await page.must(click({ query: "trash" }));
  await page.logs("deleted");
  assert.match(await page.shell("ls"), /share_btn/);
});

test("words that a style sheet adds, and a list's own numbers, are read", async () => {
  await page.open(`<style>.debt::before { content: "-" } [data-s]::after { content: attr(data-s) } q::before { content: "•" }</style>
    <p>Balance <b class=debt>40</b></p><p>Invoice <span data-s=Overdue></span> <q>7</q></p>
    <ol reversed><li>c<li>b</ol><ol type=a><li>x<li value=9>y</ol>`);
  assert.equal(await page.extract(), "Balance -40\n\nInvoice Overdue 7\n\n2. c\n1. b\n\na. x\ni. y");
  await page.holdsNot(/./, "not-exists", "Overdue");
  await page.evaluate("$('b').className = ''");
  assert.match(await page.extract(), /^Balance 40/);
});

test("an editor's exact text comes with word of what is struck out in it", async () => {
  await page.open("<div id=e contenteditable>Now <del>90</del> 70</div>");
  const { result, notices } = await page.rig.agent.observe("extract", { target: { selector: "#e" } });
  assert.deepEqual([result.text, notices], ["Now 90 70", ['The editor has struck text: "90".']]);
});
