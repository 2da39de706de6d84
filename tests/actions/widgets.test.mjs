import { before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { click, drag, fill, press, select, step, type, usePage } from "./page.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const outdir = here("../node_modules/.cache/widgets");
const page = usePage({ folders: { lib: outdir } });
const { ref } = page;

before(() => {
  const entryPoints = [here("widgets/react.jsx"), here("widgets/plain.mjs")];
  return build({ entryPoints, outdir, bundle: true, minify: true, jsx: "automatic" });
});

async function open(html, waitFor) {
  await page.open(html);
  await page.must(step("assert", { selector: waitFor }, { timeoutMs: 10_000 }));
  await page.look();
}
const react = (widget, waitFor = "main *") =>
  open(`<body id=${widget}><main></main><script src=/lib/react.js></script>`, waitFor);
const plain = (html, script = "") =>
  open(
    `<link rel=stylesheet href=/lib/plain.css><script src=/lib/plain.js></script>${html}<script>${script}</script>`,
    "body *",
  );

test("a React form", async () => {
  await react("Form");
  await page.fails(fill(ref("textbox", "frozen"), "x"), "VALUE_MISMATCH");
  await page.must([
    fill(ref("textbox", "name"), "Zoë 東京"),
    type(ref("textbox", "name"), " 🙂"),
    fill(ref("textbox", "code"), "ab1"),
    fill(ref("\\w+", "day"), "2031-04-25"),
    fill(ref("slider", "level"), "70"),
    fill(ref("textbox", "note"), "a\nb"),
    select(ref("combobox", "size"), "Large"),
    click(ref("checkbox", "terms")),
    click(ref("button", "Go")),
  ]);
  await page.has("state", {
    frozen: "",
    name: "Zoë 東京 🙂",
    code: "AB1",
    day: "2031-04-25",
    level: "70",
    note: "a\nb",
    size: "l",
    terms: true,
    sent: true,
  });
});

test("Material UI's selects, autocomplete, switch and slider, in a dialog", async () => {
  await react("Material", "[role=combobox]");
  await page.must([
    select(ref("combobox", undefined, 0), "Item 187"),
    select(ref("combobox", undefined, 0), "Item 18"),
    select(ref("combobox", undefined, 1), "Item 1, Item 3"),
    select(ref("combobox", undefined, 1), "Item 3"),
    select(ref("combobox", "Find"), "Item 15"),
    fill(ref("\\w+", "Alerts"), "true"),
    fill(ref("slider", "Volume"), "60"),
  ]);
  await page.has("state", {
    one: "Item 18",
    many: ["Item 1", "Item 3"],
    found: "Item 15",
    alerts: true,
    volume: 60,
  });
});

test("Material UI's date picker, by its calendar and by its field", async () => {
  await react("Calendar");
  await page.must([click(ref("button")), click("Next month"), click({ role: "gridcell", name: "20" })]);
  await page.has("state.day", "2031-05-20");
  await page.must(fill(ref("spinbutton", "Day"), "07"));
  await page.has("state.day", "2031-05-07");
  await page.must(fill(ref("group", "Day"), "12/24/2032"));
  await page.has("state.day", "2032-12-24");
});

test("react-select", async () => {
  await react("Selects");
  await page.must([
    select(ref("combobox", "One"), "Item 150"),
    select(ref("combobox", "Fixed"), "Item 99"),
    select(ref("combobox", "Many"), "Item 1"),
    select(ref("combobox", "Many"), "Item 12"),
  ]);
  await page.has("state", { one: "Item 150", fixed: "Item 99", many: ["Item 1", "Item 12"] });
});

test("a dnd-kit list", async () => {
  await react("Sortable");
  await page.must([
    drag(ref("button", "A"), ref("button", "C")),
    drag(ref("button", "D"), ref("button", "B")),
  ]);
  await page.has("state.order", ["D", "B", "C", "A"]);
});

test("a virtualised list that reuses its nodes", async () => {
  await react("Virtual", "[role=option]");
  await page.must({ ...select(ref("listbox", "Rows"), "Row 480"), timeoutMs: 50_000 });
  await page.has("state.row", 480);
  await page.fails(click(ref("option", "Row 2")), "STALE_TARGET");
  await page.has("state.row", 480);
});

test("Shoelace's web components", async () => {
  await plain(`<form id=f onsubmit="log(String(new URLSearchParams(new FormData(f))));return false">
    <sl-input name=who label=Name></sl-input><sl-input name=town label=Town></sl-input>
    <sl-select name=size label=Size><sl-option value=s>Small</sl-option><sl-option value=l>Large</sl-option></sl-select>
    <sl-radio-group name=pay label=Pay><sl-radio value=card>Card</sl-radio><sl-radio value=cash>Cash</sl-radio></sl-radio-group>
    <sl-checkbox name=terms>Terms</sl-checkbox><sl-switch name=news>News</sl-switch><sl-button type=submit>Go</sl-button></form>`);
  await page.must([
    fill(ref("textbox", "Name"), "Ada"),
    fill({ selector: "sl-input[name=town]" }, "Lyon"),
    select(ref("combobox", "Size"), "Small"),
    select({ selector: "sl-select" }, "l"),
    click(ref("radio", "Cash")),
    click(ref("checkbox", "Terms")),
    fill({ selector: "sl-switch" }, "on"),
    click(ref("button", "Go")),
  ]);
  await page.logs("who=Ada&town=Lyon&size=l&pay=cash&terms=on&news=on");
});

const CODE = "function f(名) {\n  return ['🙂'];\n}";
const LONG = Array.from({ length: 400 }, (_, at) => `line(${at});`).join("\n");
const EDITORS = {
  CodeMirror: [
    "const view = new EditorView({doc: 'old\\ntext', extensions: [basicSetup], parent: e})",
    "view.state.doc.toString()",
  ],
  Ace: ["const view = ace.edit(e, {value: 'old\\ntext'})", "view.getValue()"],
  Quill: [
    "const view = new Quill(e, {theme: 'snow', placeholder: 'Write'}); view.setText('old\\ntext')",
    "view.getText().slice(0, -1)",
  ],
};
for (const [name, [script, text]] of Object.entries(EDITORS)) {
  test(`the ${name} editor`, async () => {
    await plain(`<div id=e style="height:300px"></div>`, script);
    const editor = ref("textbox");
    await page.must([fill(editor, CODE), type(editor, " // 語 ok")]);
    await page.has(`${text}.replaceAll("\\xa0", " ")`, `${CODE} // 語 ok`);
    await page.must(fill(editor, LONG));
    await page.has(text, LONG);
    await page.must([fill("#e", ""), type(editor, "ab"), press("Backspace")]);
    await page.has(text, "a");
  });
}

test("a read-only Ace editor is not reported as filled", async () => {
  await plain(`<div id=e style="height:300px"></div>`, "ace.edit(e, {value: 'old text', readOnly: true})");
  await page.fails(fill("#e", "text"), "TARGET_DISABLED");
});

test("SortableJS, with HTML5 and with pointer dragging", async () => {
  for (const forceFallback of [false, true]) {
    const items = [..."ABCD"].map((it) => `<li style="height:40px;cursor:pointer">${it}</li>`).join("");
    await plain(
      `<ul id=list>${items}</ul>`,
      `new Sortable(list, {animation: 150, forceFallback: ${forceFallback}})`,
    );
    await page.must(drag(ref("\\w+", "A"), ref("\\w+", "C")));
    await page.has("list.textContent", "BCAD");
    await page.must(drag(ref("\\w+", "D"), ref("\\w+", "B")));
    await page.has("list.textContent", "DBCA");
  }
});

test("flatpickr and IMask", async () => {
  await plain(
    "<input id=day aria-label=Day><input id=phone aria-label=Phone>",
    `flatpickr(day, {defaultDate: "2031-04-10"}); const mask = IMask(phone, {mask: "+{1} (000) 000-0000"})`,
  );
  await page.fails(fill(ref("textbox", "Day"), "2031-04-25"), "TARGET_DISABLED", /picker/);
  await page.must([
    click(ref("textbox", "Day")),
    click("April 25, 2031"),
    fill(ref("textbox", "Phone"), "5550102000"),
  ]);
  await page.has("[day.value, mask.unmaskedValue]", ["2031-04-25", "15550102000"]);
});
