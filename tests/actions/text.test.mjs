import assert from "node:assert/strict";
import { test } from "node:test";
import { click, fill, press, select, step, type, usePage } from "./page.mjs";

const page = usePage();
const WORLDLY = "Zoë 東京 한글 👩‍👩‍👧 مرحبا <b>&\"'";

test("fill replaces the value of every kind of input", async () => {
  const values = {
    text: WORLDLY,
    search: "a b",
    email: "ada@example.test",
    url: "https://example.test/?a=1",
    tel: "+1 555",
    password: "pä55 🔑",
    number: "-12.5",
    date: "2031-04-25",
    time: "14:30",
    "datetime-local": "2031-04-25T14:30",
    month: "2031-04",
    week: "2031-W17",
    range: "70",
    color: "#3366ff",
  };
  const kinds = Object.keys(values);
  await page.open(
    `<form oninput="log(event.target.type)">${kinds.map((it) => `<label>${it}<input type=${it} value=1></label>`).join("")}</form>`,
  );
  await page.must(kinds.map((kind) => fill(kind, values[kind])));
  await page.has("[...document.forms[0]].map((it) => it.value)", Object.values(values));
  await page.logs(...kinds);
  await page.must(["text", "number", "date"].map((kind) => fill(kind, "")));
  await page.has("[0, 6, 7].map((at) => document.forms[0][at].value)", ["", "", ""]);
});

test("fill and type work in text areas and editable regions", async () => {
  await page.open(
    `<textarea id=a>old</textarea><div id=b contenteditable><p>old <b>bold</b><p>more</div><div id=c contenteditable=plaintext-only>old</div>`,
  );
  for (const id of ["a", "b", "c"]) {
    await page.must([
      step("replaceText", `#${id}`, { value: `one\r\n${WORLDLY}` }),
      type(`#${id}`, " 語🙂!"),
    ]);
    await page.has(`(${id}.value ?? ${id}.innerText).replace(/\\n+/g, "|")`, `one|${WORLDLY} 語🙂!`);
  }
});

const REFUSING = {
  "cuts the text short": ["<input id=f maxlength=3>", "abcdef"],
  "takes only numbers": ["<input id=f type=number>", "many"],
  "puts the old value back": [`<input id=f value=old oninput="value='old'">`, "new"],
  "puts it back a moment later": [`<input id=f oninput="setTimeout(() => value='', 200)">`, "new"],
  "is an editor that reverts writes": [
    `<div id=f contenteditable>old</div><script>new MutationObserver(() => f.textContent === "old" || (f.textContent = "old")).observe(f, {subtree:true,childList:true,characterData:true})</script>`,
    "new",
  ],
  "is rendered again, empty": [
    `<p oninput="setTimeout(() => this.innerHTML='<input id=f>')"><input id=f></p>`,
    "new",
  ],
  "holds no such date": ["<input id=f type=date>", "2031-02-30"],
  "has no such step": ["<input id=f type=range step=10>", "33"],
};
for (const [name, [html, value]] of Object.entries(REFUSING)) {
  test(`fill fails where the field ${name}`, async () => {
    await page.open(html);
    await page.fails(fill("#f", value), "VALUE_MISMATCH");
  });
}

const TAKING = {
  "is read-only until it has the focus": `<input id=f readonly onfocus="readOnly=false">`,
  "is rendered again with each input": `<p oninput="const {value}=f;this.innerHTML='<input id=f>';f.value=value;f.focus()"><input id=f></p>`,
  "is rendered again on focus": `<p id=p><input id=f onfocus="setTimeout(() => {p.innerHTML='<input id=f>';f.focus()})"></p>`,
  "lies under its placeholder": `<div style="position:relative"><input id=f><div style="position:absolute;inset:0" onclick="f.focus()">Type here</div></div>`,
  "moves its caret a moment after focus": `<input id=f value=999 onfocus="setTimeout(() => setSelectionRange(0,0))">`,
  "takes only keys": `<input id=f value=9 onbeforeinput="return false" onkeydown="if (/^\\d$/.test(event.key)) value+=event.key; if (event.key==='Backspace') value=''">`,
};
for (const [name, html] of Object.entries(TAKING)) {
  test(`fill works where the field ${name}`, async () => {
    await page.open(html);
    await page.must(fill("#f", "1234"));
    await page.has("f.value", "1234");
  });
}

test("fill says how a mask formatted the value, and wakes a filter on keyup", async () => {
  await page.open(
    `<input id=f oninput="value=value.replace(/\\D/g,'').replace(/(...)(?=.)/g,'$1-')" onkeyup="log(value)">`,
  );
  assert.match((await page.must(fill("#f", "555010"))).text, /formatted as.*555-010/);
  await page.logs("555-010");
});

test("a line break in fill never sends the form", async () => {
  await page.open(`<form onsubmit="log('sent');return false"><input id=f></form>`);
  await page.must(fill("#f", "one\n"));
  await page.rig.agent.run(fill("#f", "\n"));
  await page.logs();
  await page.must(type("#f", "two\n"));
  await page.logs("sent");
});

test("a code is spread over its boxes", async () => {
  const boxes = `<div id=code oninput="event.target.value && event.target.nextSibling?.focus()">${"<input maxlength=1 size=1>".repeat(6)}</div>`;
  for (const enter of [fill, type]) {
    await page.open(boxes);
    await page.must(enter("#code :first-child", "493817"));
    await page.has("[...code.children].map((it) => it.value).join('')", "493817");
  }
});

test("text never goes to a field that was not meant", async () => {
  await page.open(
    `<input id=a readonly><input id=b disabled><input id=c onfocus="other.focus()"><input id=other aria-label=Other><button id=d onclick="log('pressed')">Go</button>`,
  );
  await page.fails(fill("#a", "x"), "TARGET_DISABLED", /read-only/);
  await page.fails(fill("#b", "x"), "TARGET_DISABLED");
  await page.fails(fill("#c", "x"), "TARGET_UNSUITABLE", /Other/);
  await page.fails(fill("#d", "x"), "TARGET_UNSUITABLE");
  await page.fails(type("#d", "a b"), "TARGET_UNSUITABLE");
  await page.has("a.value + b.value + c.value + other.value", "");
  await page.logs();
});

test("type fails if the page drops keys or takes the focus away", async () => {
  await page.open(
    `<input id=a maxlength=4 value=abc><input id=b oninput="value.length > 1 && c.focus()"><input id=c><input id=d value=ab maxlength=3>`,
  );
  await page.fails(type("#a", "def"), "VALUE_MISMATCH");
  await page.fails(type("#b", "hello"), "VALUE_MISMATCH");
  await page.fails(type("#d", "ab"), "VALUE_MISMATCH");
});

test("type appends with real keys, and press sends chords", async () => {
  await page.open(
    `<input id=a type=email value=x onkeydown="log(event.isTrusted && [event.key, event.code, event.keyCode, event.shiftKey].join())"><input id=b value=old>`,
  );
  await page.must(type("#a", "A@1"));
  await page.logs("A,KeyA,65,true", "@,Digit2,50,true", "1,Digit1,49,false");
  await page.must([
    press("Tab"),
    press("End"),
    press("Control+A"),
    type(undefined, "new"),
    press("Backspace"),
    press("Shift+1"),
  ]);
  await page.has("[a.value, b.value]", ["xA@1", "ne!"]);
  await page.must(step("focus", "#a"));
  await page.has("document.activeElement.id", "a");
});

test("keys reach a page with no field, and a canvas", async () => {
  await page.open(
    `<body onkeydown="log(event.target.localName + event.key)"><canvas id=c tabindex=0></canvas>`,
  );
  await page.must([press("Escape"), type("#c", "ab")]);
  await page.logs("bodyEscape", "canvasa", "canvasb");
});

const FORM = `<form id=f><label>Name <input name=who></label><input id=age type=number aria-label=Age>
  <label>Land <select name=land onchange="f.town.value=''"><option>-<option value=fr>France</select></label><label>Town <input name=town></label>
  <label><input type=checkbox name=news checked>News</label>
  <fieldset><legend>Size</legend><label><input type=radio name=size value=s>Small</label><label><input type=radio name=size value=l>Large</label></fieldset></form>`;

test("fillForm takes selectors, refs and names, for fields of any kind", async () => {
  await page.open(FORM);
  const fields = {
    Name: "Ada",
    "#age": 36,
    [page.ref("combobox", "Land").nodeId]: "France",
    "[name=town]": "Lyon",
    News: false,
    Size: "Large",
  };
  await page.must({ action: "fillForm", fields });
  await page.has("[String(new URLSearchParams(new FormData(f))), age.value]", [
    "who=Ada&land=fr&town=Lyon&size=l",
    "36",
  ]);
  await page.must({ action: "fillForm", fields: { "[name=size]": "s" } });
  await page.has("f.size.value", "s");
});

test("fillForm fails if a later field undoes an earlier one", async () => {
  await page.open(FORM);
  await page.fails(
    { action: "fillForm", fields: { Town: "Lyon", Land: "France" } },
    "VALUE_MISMATCH",
    /Town/,
  );
});

test("fill sets a slider that the page draws", async () => {
  await page.open(`<div id=s role=slider aria-label=Volume tabindex=0 aria-valuenow=20 style="height:20px"
    onkeydown="ariaValueNow = Math.min(60, +ariaValueNow + ({ArrowRight:5, ArrowLeft:-5}[event.key] ?? 0))"></div>`);
  await page.must(fill("Volume", "45"));
  await page.has("s.ariaValueNow", "45");
  await page.fails(fill("Volume", "90"), "VALUE_MISMATCH");
});

test("select takes a label or a value of a native list", async () => {
  await page.open(`<body onchange="log([...event.target.selectedOptions].map((it) => it.value).join())">
    <select id=a><option value=0>1<option value=1>2<option value=2>3<optgroup label=More><option value=jp>日本<option disabled>Gone</optgroup></select>
    <select id=b multiple><option>Red<option>Green<option>Blue</select><select id=c onchange="selectedIndex=0"><option>A<option>B</select>`);
  await page.must([
    select("#a", "2"),
    select("#a", "jp"),
    click({ role: "option", name: "3" }),
    select("#b", "red, Blue"),
  ]);
  await page.logs("1", "jp", "2", "Red,Blue");
  assert.ok((await page.fails(select("#a", "Peru"), "OPTION_NOT_FOUND")).error.options.includes("日本"));
  await page.fails(select("#a", "Gone"), "TARGET_DISABLED");
  await page.fails(select("#c", "B"), "VALUE_MISMATCH");
});

const OPTIONS = (attributes) =>
  Array.from({ length: 200 }, (_, at) => `<div ${attributes} data-value=v${at}>Item ${at}</div>`).join("");
const LIST = (box, list, option, choose = "box.textContent = event.target.textContent") => `
  <div id=all><div id=box tabindex=0 ${box} onclick="list.hidden = !list.hidden">Choose</div>
  <div id=list hidden ${list} style="height:150px;overflow:auto" onclick="hidden = true; ${choose}">${OPTIONS(option)}</div></div>`;

test("select opens a list of 200 options, with roles or without", async () => {
  for (const html of [LIST("role=combobox", "role=listbox", "role=option"), LIST("", "", "")]) {
    await page.open(html);
    await page.must(select("#box", "Item 187"));
    await page.has("box.textContent", "Item 187");
  }
});

test("select takes a custom option's value, and closes the list when there is no such option", async () => {
  await page.open(
    `${LIST("role=combobox", "role=listbox", "role=option")}<script>onkeydown = (event) => list.hidden ||= event.key === "Escape"</script>`,
  );
  await page.fails(select("#box", "Item 200"), "OPTION_NOT_FOUND");
  await page.has("list.hidden", true);
  await page.must(select("#box", "v42"));
  await page.has("box.textContent", "Item 42");
});

test("an option that is only highlighted is still clicked", async () => {
  await page.open(LIST("role=combobox", "role=listbox", "role=option aria-selected=true"));
  await page.must(select("#all", "Item 0"));
  await page.has("box.textContent", "Item 0");
});

test("select fails if the list keeps another option", async () => {
  await page.open(LIST("role=combobox", "role=listbox", "role=option", "box.textContent = 'Item 18'"));
  await page.fails(select("#box", "Item 1"), "VALUE_MISMATCH");
});

test("select works where a closed list is only squeezed flat", async () => {
  for (const role of ["role=option", ""]) {
    await page.open(`<div id=all><button id=box onclick="list.style.height='auto'">Choose</button>
      <ul id=list style="height:0;overflow:hidden" onclick="style.height=0; box.textContent=event.target.textContent"><li ${role}>Tea<li ${role}>Milk</ul></div>`);
    await page.must(select("#box", "Milk"));
    await page.has("box.textContent", "Milk");
  }
});

test("select takes suggestions, styled radio buttons, and a pop-up's search field", async () => {
  await page.open(`<input id=a list=l><datalist id=l><option>Tea</datalist>
    <fieldset id=b><label><input type=radio name=r hidden>Small</label><label><input id=large type=radio name=r hidden>Large</label></fieldset>
    <p><button id=c onclick="popup.hidden=false; $('#search').focus()">Land</button></p>
    <div id=popup hidden><input id=search oninput="found.textContent = value === 'Peru' ? value : ''">
    <div id=found role=option onclick="c.textContent=textContent; popup.hidden=true">Chad</div></div>`);
  await page.must([select("#a", "Tea"), select("#b", "Large"), select("#c", "Peru")]);
  await page.has("[a.value, large.checked, c.textContent]", ["Tea", true, "Peru"]);
});

test("clearing an empty field presses no key, and an emoji may become a picture", async () => {
  await page.open(
    `<input id=a onkeydown="log(event.key)"><div id=b contenteditable oninput="innerHTML = innerHTML.replace(/🙂$/u, '<img alt=🙂>')"></div>`,
  );
  await page.must([fill("#a", ""), fill("#b", "Hi 🙂")]);
  await page.has("[logged, b.innerHTML]", [[], 'Hi <img alt="🙂">']);
});

test("a text area takes thousands of lines", async () => {
  const text = Array.from({ length: 3000 }, (_, at) => `line ${at}`).join("\n");
  await page.open("<textarea id=a></textarea>");
  await page.must(fill("#a", text));
  await page.has("a.value", text);
});

test("select waits for the suggestions of a search field", async () => {
  await page.open(`<input id=f role=combobox aria-label=City><ul id=list role=listbox onclick="log(f.value = event.target.textContent); innerHTML = ''"></ul>
    <script>f.oninput = () => setTimeout(() => list.innerHTML = "<li role=option>Paris, Texas<li role=option>Paris", 600)</script>`);
  await page.must(select("City", "Paris"));
  await page.logs("Paris");
});

test("the clipboard is written, pasted, copied and read", async () => {
  await page.open("<input id=a><input id=b value='copied 語'>");
  await page.must([{ action: "clipboardWrite", value: WORLDLY }, press("Control+V", "#a")]);
  await page.has("a.value", WORLDLY);
  const reply = await page.must([press("Control+A", "#b"), press("Control+C"), { action: "clipboardRead" }]);
  assert.equal(reply.results[0].result.text, "copied 語");
});
