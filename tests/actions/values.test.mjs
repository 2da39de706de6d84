import assert from "node:assert/strict";
import { test } from "node:test";
import { obeysRule, UNMET } from "../libraries/rule.mjs";
import { click, fill, press, step, type, usePage } from "./page.mjs";

const page = usePage();
const DIGITS = "value.replace(/\\D/g,'')";
const SLASHES = `oninput="value=${DIGITS}.slice(0,8).replace(/^(..)(?=.)/,'$1/').replace(/^(.{5})(?=.)/,'$1/')"`;
const INDENTING = `<textarea id=f></textarea><script>f.onbeforeinput = (event) => {
  const text = {insertLineBreak: "\\n", insertText: event.data ?? "\\n"}[event.inputType];
  if (!text) return;
  event.preventDefault();
  for (const letter of text) {
    const indentation = f.value.slice(0, f.selectionStart).split("\\n").pop().match(/^ */)[0];
    f.setRangeText(letter === "\\n" ? letter + indentation : letter, f.selectionStart, f.selectionEnd, "end");
    if (letter === "{") f.setRangeText("}", f.selectionEnd, f.selectionEnd, "start");
  }
}</script>`;
const CODE = "if (a) {\n  b();\n  c();\n}";
const boxes = (
  delay,
) => `<div id=g oninput="const box = event.target; setTimeout(() => box.nextSibling?.focus(), ${delay})"><input id=f maxlength=1>${"<input maxlength=1>".repeat(5)}</div>
  <script>model = () => [...g.children].map((it) => it.value).join("")</script>`;
const editable = (change) =>
  `<div id=f contenteditable oninput="${change}">old</div><script>model = () => f.innerText</script>`;

/** A page, and steps with what the field must then hold. */
const CASES = {
  "a date mask with a placeholder": [
    `<input id=f placeholder=MM/DD/YYYY ${SLASHES}>`,
    [fill, "2027-03-04", "03/04/2027"],
    [fill, "1/2/2027", "01/02/2027"],
    [fill, "1.2.2027", UNMET],
  ],
  "a date mask on a British page": [
    `<p lang=en-GB><input id=f ${SLASHES}>`,
    [fill, "2027-03-04", "04/03/2027"],
  ],
  "a date mask that does not tell its order": [
    `<input id=f ${SLASHES}>`,
    [fill, "2027-03-04", UNMET],
    [fill, "3/4/2027", "03/04/2027"],
  ],
  "a plain field that shows its notation": [
    "<input id=f placeholder='0,00'>",
    [fill, "1,234.50", "1234,50"],
    [fill, "1.200", UNMET],
  ],
  "whole numbers": [
    `<input id=f value=3 oninput="value=${DIGITS}&&(+${DIGITS}).toLocaleString('de')">`,
    [fill, "12,50", UNMET],
    [fill, "1200", "1.200"],
    [fill, "1.500", UNMET],
    [type, "0", "12.000"],
    [fill, "007", UNMET],
  ],
  "a till": [
    `<input id=f oninput="value=(${DIGITS}/100).toFixed(2).replace('.',',')">`,
    [fill, "1200", "1200,00"],
    [fill, "0.5", "0,50"],
  ],
  "a till with three decimals": [
    `<input id=f oninput="value=(${DIGITS}/1000).toFixed(3)">`,
    [fill, "1200", "1200.000"],
  ],
  "digits only": [
    `<input id=f oninput="value=${DIGITS}">`,
    [type, "-5", UNMET],
    [fill, "1-5", UNMET],
    [fill, "555-010-2000", "5550102000"],
  ],
  "a number input": [
    "<input id=f type=number step=any>",
    [type, "12,50", UNMET],
    [fill, "12,50", "12.50"],
    [fill, "$1,200", "1200"],
    [type, "5", "12005"],
  ],
  "a date input": [
    "<input id=f type=date>",
    [fill, "4 March 2027", "2027-03-04"],
    [fill, "1/2/2027", UNMET],
    [type, "2028-05-06", "2028-05-06"],
  ],
  "a time input": ["<input id=f type=time>", [fill, "2:30 PM", "14:30"]],
  "a field of one line": ["<input id=f value=old>", [fill, "one\ntwo", UNMET], [fill, "1.200", "1.200"]],
  "a field that its focus clears": [
    `<input id=f onfocus="setTimeout(() => value = '', 120)">`,
    [fill, "ada@example.test", "ada@example.test"],
  ],
  "a field that each focus clears, and that loses its first value when it is left": [
    `<input id=f onfocus="setTimeout(() => value = '', 120)" onblur="if (!window.once) { once = 1; value = '' }">`,
    [fill, "ada@example.test", "ada@example.test"],
  ],
  "a field that caps its value when it is left": [
    `<input id=f value=1 onchange="value=Math.min(value,9)">`,
    [fill, "12", UNMET],
    [type, "2", UNMET],
  ],
  "a text area that indents and closes brackets": [
    INDENTING,
    [fill, CODE, CODE],
    [fill, "", ""],
    [type, CODE, CODE],
  ],
  "an editor that joins lines": [
    editable("if (children.length) textContent = textContent"),
    [fill, "One.\n\nTwo.", UNMET],
  ],
  "an editor that keeps the last line": [
    editable("const lines = innerText.split('\\n'); if (lines.length > 2) innerText = lines.at(-1)"),
    [fill, "1\n2\n3\n4\n5", UNMET],
  ],
  "an editor that drops spaces": [
    editable("if (/\\s/.test(textContent)) textContent = textContent.replace(/\\s/g, '')"),
    [fill, "a b c", UNMET],
  ],
  "boxes that move the focus late": [
    boxes(60),
    [fill, "481516", "481516"],
    [fill, "48151", UNMET],
    [type, "234200", "234200"],
  ],
  "a switch whose input is out of step": [
    `<span id=w><input id=f type=checkbox role=switch aria-checked=false style="position:absolute;opacity:0;width:0;height:0"><span style="display:inline-block;width:40px;height:20px"></span></span>
    <script>let on = false; model = () => on; w.onclick = (event) => { event.preventDefault(); f.ariaChecked = on = !on; queueMicrotask(() => f.checked = on) }</script>`,
    [fill, "true", true],
    [fill, "true", true],
    [fill, "false", false],
  ],
  "a field that is emptied, beside a message that repeats its text": [
    `<div><input id=f value=bob oninput="e.innerHTML = '<b>' + value + '</b> is taken'" onblur="if (value === 'admin') value = ''"><p id=e></p></div>`,
    [fill, "admin", UNMET],
  ],
  "a slider whose positions are not its values": [
    `<div id=f role=slider tabindex=0 aria-valuenow=0 aria-valuetext="1 seat">Seats</div><script>const seats = [1, 2, 5, 10, 20];
    model = () => seats[f.ariaValueNow];
    f.onkeydown = ({ key }) => { const at = +f.ariaValueNow + ({ ArrowRight: 1, ArrowLeft: -1 }[key] ?? 0);
      if (seats[at]) [f.ariaValueNow, f.ariaValueText] = [at, seats[at] + " seats"] }</script>`,
    [fill, "2", 2],
    [fill, "3", UNMET],
    [fill, "10 seats", 10],
  ],
  "an address with a foreign domain": [
    "<input id=f type=email>",
    [fill, "a@müller.de", "a@xn--mller-kva.de"],
  ],
  "a tag field": [
    `<ul id=l></ul><input id=f oninput="if (value.endsWith(',')) { if (value !== 'mars,') l.append(Object.assign(document.createElement('li'), {textContent: value.slice(0, -1)})); value = '' }">
    <script>model = () => l.innerText</script>`,
    [type, "norway,", "norway"],
    [type, "mars,", UNMET],
    [fill, "peru,", "norway\nperu"],
  ],
};
for (const [name, [html, ...rows]] of Object.entries(CASES)) {
  test(name, async () => {
    await page.open(`<script>model = () => f.value</script>${html}`);
    for (const [enter, value, right] of rows) await obeysRule(page, enter("#f", value), right);
  });
}

test("a mixed toggle ends up as asked, wherever its first click leads", async () => {
  for (const [next, wanted] of [
    ["== 'false'", "true"],
    ["== 'false'", "false"],
    ["!= 'true'", "false"],
  ]) {
    await page.open(
      `<div id=f role=checkbox tabindex=0 aria-checked=mixed onclick="ariaChecked = ariaChecked ${next}">All</div>`,
    );
    await page.must(fill("#f", wanted));
    await page.has("f.ariaChecked", wanted);
  }
});

test("a field that leaves the page unread is uncertain, unless its value is shown in its place", async () => {
  await page.open(
    `<p><input id=f oninput="setTimeout(() => this.remove(), 50)"></p><p><input id=g onblur="this.replaceWith(value)"></p>`,
  );
  assert.equal((await page.fails(fill("#f", "x"), "VALUE_MISMATCH")).error.uncertain, true);
  await page.must(fill("#g", "New title"));
});

test("type sends only its text", async () => {
  await page.open(`<div id=f contenteditable onkeydown="log(event.key)">a</div>`);
  await page.must(type("#f", "42"));
  await page.logs("4", "2");
  await page.has("f.textContent", "a42");
  await page.open("<textarea id=f>a</textarea>");
  await page.must(type("#f", "\nb"));
  await page.has("f.value", "a\nb");
});

test("a passage of any text can be selected, and one of an input replaced", async () => {
  await page.open(`<p id=p>Delivery is <b>free</b> of charge</p><input id=f value="Room 12, left">`);
  await page.must(step("selectText", "#p", { find: "is free" }));
  await page.has("String(getSelection())", "is free");
  await page.must(step("replaceText", "#f", { find: "12", value: "14" }));
  await page.has("f.value", "Room 14, left");
});

const SAVING = `<form onsubmit="log('sent ' + a.value); return false"><input id=a onchange="log('change ' + value)"></form>
  <textarea id=b onblur="log('blur ' + value)"></textarea><div id=c contenteditable onblur="log('blur ' + textContent)"></div>`;

test("a page has saved on change or blur by the end of the call, and Enter still goes to the field", async () => {
  await page.open(SAVING);
  await page.must(fill("#a", "one"));
  await page.logs("change one");
  await page.must(press("Enter"));
  await page.must(type("#b", "two"));
  await page.must([fill("#c", "thre"), press("e")]);
  await page.logs("change one", "sent one", "blur two", "blur three");
});

test("a field is not left before the keys that follow, nor while it has suggestions", async () => {
  await page.open(`<input id=a onblur="log('blur')" onkeydown="log(event.key)"><p style="position:relative">
    <input id=b onblur="l.hidden = true" oninput="setTimeout(() => l.hidden = false, 100)">
    <span id=l hidden style="position:absolute;top:100%;left:0;padding:12px" onmousedown="log('chosen')">Paris</span></p>`);
  await page.must([fill("#a", "x"), press("Enter")]);
  await page.must(fill("#b", "Par"));
  await page.must(click("Paris"));
  await page.logs("Enter", "blur", "chosen");
});

test("a tag that is made of only part of the text is told of", async () => {
  await page.open(
    `<div><span id=l></span><input id=f onblur="if (value) l.innerHTML += '<b>' + value.slice(0, 8) + '</b>'; value = ''"></div>`,
  );
  assert.equal(
    (await page.fails(fill("#f", "verylonglabel"), "VALUE_MISMATCH", /"verylong"/)).error.uncertain,
    true,
  );
  await page.has("l.textContent", "verylong");
});

test("the shell edits a passage, reads lines, and leaves its field", async () => {
  await page.open(`<textarea aria-label=Body onchange="log(value)">one\n  40 EUR\nthree</textarea>`);
  const shell = await page.rig.connect(["--toolset=shell", "--allow-write", "--approvals=off"]);
  const { tabId } = await page.rig.agent
    .finalize({ keep: [{ tabId: (await page.must(step("find", undefined, { value: "Body" }))).tabId }] })
    .then(({ result }) => result.kept[0]);
  const lines = [
    `cd ~/tabs/${tabId}`,
    `replace_text body_input "40 EUR" "55 EUR"`,
    "select_text body_input three",
    "type 3",
    "text body_input --lines 2",
  ];
  const reply = await shell.shell(lines.join("\n"));
  assert.match(reply.text, /\(lines 2-2 of 3\)\n {2}55 EUR\n/);
  assert.equal((await page.evaluate("logged")).at(-1), "one\n  55 EUR\n3");
});
