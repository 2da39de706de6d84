import { test } from "node:test";
import { click, fill, press, type, usePage } from "../actions/page.mjs";
import { bundle, FOLDERS } from "./bundle.mjs";
import { obeysRule, UNMET } from "./rule.mjs";

const page = usePage({ folders: FOLDERS });
let masks;

/** Each row is a value, or steps, and then what the library's model must have. */
function table(name, open, rows) {
  test(name, async () => {
    await open();
    for (const [value, right] of rows)
      await obeysRule(page, typeof value === "string" ? fill("Field", value) : value, right);
  });
}

const masked =
  (script, attributes = "") =>
  async () => {
    masks ??= await bundle(page.rig.site, "masks.mjs");
    await page.open(`<label ${attributes}>Field <input id=f></label>${masks}<script>${script}</script>`);
  };
const imask = (options, read = "m.typedValue", attributes = "") =>
  masked(`const m = IMask(f, ${options}); model = () => ${read}`, attributes);
const cleave = (options, read = "+m.getRawValue()") =>
  masked(`const m = new Cleave(f, ${options}); model = () => ${read}`);
const inputmask = (options, read = "f.inputmask.unmaskedvalue()") =>
  masked(`Inputmask(${options}).mask(f); model = () => ${read}`);

const AMOUNTS = [
  ["12.50", 12.5],
  ["1200", 1200],
  ["-1,234.5", -1234.5],
  ["7,25", 7.25],
  ["0.125", UNMET],
  ["many", UNMET],
];
const GERMAN = [...AMOUNTS, ["1.200", UNMET], ["1.234,56", 1234.56]];
const DATES = [
  ["2027-03-04", "2027-03-04"],
  ["25 Dec 2026", "2026-12-25"],
  ["2027-02-30", UNMET],
];
const ISO = "toLocaleDateString('sv')";

table(
  "IMask, in German",
  imask("{mask: Number, radix: ',', thousandsSeparator: '.', mapToRadix: [], min: -1e6}"),
  GERMAN,
);
table(
  "IMask, in English",
  imask("{mask: Number, radix: '.', thousandsSeparator: ',', min: -1e6, padFractionalZeros: true}"),
  [...AMOUNTS, ["1,200", 1200]],
);
table("IMask, whole and bounded", imask("{mask: Number, scale: 0, min: 10, max: 500}"), [
  ["20", 20],
  ["12.5", UNMET],
  ["-20", UNMET],
  ["600", UNMET],
  ["5", UNMET],
  ["30.00", 30],
]);
table("IMask, a date", imask("{mask: Date, lazy: false}", `m.typedValue?.${ISO} ?? null`), DATES);
table("IMask, a phone", imask("{mask: '+{1} (000) 000-0000', lazy: false}", "m.unmaskedValue"), [
  ["555-010-2000", "15550102000"],
  ["+1 555 010 3000", "15550103000"],
  ["+49 30 1234567890", UNMET],
]);

table("Cleave, in German", cleave("{numeral: true, numeralDecimalMark: ',', delimiter: '.'}"), GERMAN);
table(
  "Cleave, with a prefix",
  cleave(
    "{numeral: true, prefix: '$', rawValueTrimPrefix: true, signBeforePrefix: true}",
    "+m.getRawValue().replace('$', '')",
  ),
  AMOUNTS,
);
table("Cleave, a date", cleave("{date: true, datePattern: ['m', 'd', 'Y']}", "m.getISOFormatDate()"), [
  ...DATES,
  ["1/2/2027", "2027-01-02"],
]);
table("Cleave, a time", cleave("{time: true, timePattern: ['h', 'm']}", "f.value"), [
  ["2:30 PM", "14:30"],
  ["9:05", "09:05"],
  ["25:00", UNMET],
]);
table("Cleave, a card", cleave("{creditCard: true}", "m.getRawValue()"), [
  ["4242-4242-4242-4242", "4242424242424242"],
  ["42424242424242421", UNMET],
]);

table(
  "Inputmask, in German",
  inputmask(
    "{alias: 'currency', radixPoint: ',', groupSeparator: '.', suffix: ' €'}",
    "+f.inputmask.unmaskedvalue().replace(',', '.')",
  ),
  GERMAN,
);
table(
  "Inputmask, as a till",
  inputmask("{alias: 'currency', numericInput: true}", "+f.value.replaceAll(',', '')"),
  [
    ["12.50", 12.5],
    ["1200", 1200],
    ["0.125", UNMET],
  ],
);
table(
  "Inputmask, a date",
  inputmask("{alias: 'datetime', inputFormat: 'dd/MM/yyyy', outputFormat: 'yyyy-MM-dd'}"),
  DATES,
);
table("Inputmask, a time", inputmask("{alias: 'datetime', inputFormat: 'hh:mm TT'}", "f.value"), [
  ["14:30", "02:30 PM"],
  ["9:05 am", "09:05 AM"],
]);
table("Inputmask, a phone with a fixed code", inputmask("{mask: '+7 (999) 999-99-99'}"), [
  ["7771234567", "7771234567"],
]);
table("Inputmask, a phone", inputmask("{mask: '(999) 999-9999'}"), [
  [type("Field", "5550102000"), "5550102000"],
  ["555 010 3000", "5550103000"],
  ["555-CALL-NOW", UNMET],
  ["", ""],
]);

const element = (template, start) => () =>
  page.open(`<link rel=stylesheet href=/lib/element-plus/dist/index.css><div id=app></div>
    <script src=/lib/vue/dist/vue.global.prod.js></script><script src=/lib/element-plus/dist/index.full.min.js></script><script>
    const v = Vue.ref(${JSON.stringify(start)}); model = () => JSON.parse(JSON.stringify(v.value ?? null));
    Vue.createApp({setup: () => ({v}), template: ${JSON.stringify(`<el-form><el-form-item label="Field">${template}</el-form-item>
      <el-form-item label="Other"><el-input-number :model-value="1"/></el-form-item></el-form>`)}}).use(ElementPlus).mount(app)</script>`);

table(
  "Element Plus, a number",
  element('<el-input-number v-model="v" :min="-5" :max="100" :precision="2"/>', 1),
  [
    ["12.50", 12.5],
    ["-3", -3],
    ["7,25", 7.25],
    ["150", UNMET],
    ["0.125", UNMET],
  ],
);
table(
  "Element Plus, a date",
  element('<el-date-picker v-model="v" format="DD/MM/YYYY" value-format="YYYY-MM-DD"/>', null),
  DATES,
);
table("Element Plus, a time", element('<el-time-picker v-model="v" value-format="HH:mm"/>', null), [
  ["2:30 PM", "14:30"],
]);
table("Element Plus, a switch", element('<el-switch v-model="v"/>', false), [
  ["true", true],
  ["true", true],
  ["false", false],
]);
table("Element Plus, a slider", element('<el-slider v-model="v" :step="5"/>', 10), [
  [fill({ role: "slider" }, "45"), 45],
  [fill({ role: "slider" }, "33"), UNMET],
]);
table("Element Plus, tags", element('<el-input-tag v-model="v" delimiter=","/>', []), [
  [type("Field", "norway,"), ["norway"]],
  [
    [fill("Field", "peru"), press("Enter")],
    ["norway", "peru"],
  ],
  ["chad", ["norway", "peru", "chad"]],
]);

table("htmx, with a server that caps the value", async () => {
  let quantity = 1;
  const row = () =>
    `<p hx-target=this><label>Field <input name=q value=${quantity} hx-post=/quantity hx-target="closest p" hx-swap=outerHTML></label> ${quantity * 3} EUR</p>`;
  page.rig.site.route("/quantity", ({ body }, response) => {
    const wanted = Number(new URLSearchParams(String(body)).get("q"));
    if (wanted <= 9) quantity = wanted;
    response.setHeader("content-type", "text/html").end(row());
  });
  page.rig.site.route("/model", (_, response) => response.end(String(quantity)));
  await page.open(
    `<script src=/lib/htmx.org/dist/htmx.min.js></script>${row()}<script>model = () => fetch("/model").then((it) => it.json())</script>`,
  );
}, [
  ["7", 7],
  ["12", UNMET],
  ["3", 3],
]);

table(
  "Element Plus, a range of dates",
  element(
    '<el-date-picker v-model="v" type="daterange" value-format="YYYY-MM-DD" start-placeholder="From" end-placeholder="To"/>',
    null,
  ),
  [[{ action: "fillForm", fields: { From: "2027-03-04", To: "2027-03-09" } }, ["2027-03-04", "2027-03-09"]]],
);
table(
  "Element Plus, a list's filter before a click elsewhere",
  element(
    '<el-select v-model="v" filterable><el-option v-for="it in [\'Apple\', \'Pear\']" :value="it"/></el-select>',
    "Pear",
  ),
  [
    [[fill("Field", "Apple"), click("Other")], "Apple"],
    [[fill("Field", "Pe"), click("Other")], UNMET],
  ],
);

const plain = (files, html, script) => () => {
  const tag = (path) =>
    path.endsWith(".css") ? `<link rel=stylesheet href=/lib/${path}>` : `<script src=/lib/${path}></script>`;
  return page.open(`${files.map(tag).join("")}${html}<script>${script}</script>`);
};
const INPUT = "<label for=f>Field</label><input id=f type=tel>";

table(
  "AutoNumeric",
  plain(
    ["autonumeric/dist/autoNumeric.min.js"],
    INPUT,
    `const m = new AutoNumeric(f, 5, {...AutoNumeric.getPredefinedOptions().euro, maximumValue: "9999"}); model = () => m.getNumericString()`,
  ),
  [
    ["12.50", "12.5"],
    ["-1200", "-1200"],
    ["12345", UNMET],
    ["0.125", UNMET],
    ["", ""],
  ],
);
table(
  "intl-tel-input, with the country's code beside it",
  plain(
    ["intl-tel-input/dist/css/intlTelInput.css", "intl-tel-input/dist/js/intlTelInputWithUtils.min.js"],
    INPUT,
    `const m = intlTelInput(f, {initialCountry: "us", separateDialCode: true, strictMode: true}); model = () => m.getNumber()`,
  ),
  [
    ["2015550123", "+12015550123"],
    ["+44 7400 123456", "+447400123456"],
  ],
);
table(
  "Tagify",
  plain(
    ["@yaireo/tagify/dist/tagify.css", "@yaireo/tagify/dist/tagify.js"],
    "<input id=f>",
    "const m = new Tagify(f); model = () => m.value.map((it) => it.value)",
  ),
  [
    [type("Tags input field", "norway,"), ["norway"]],
    [fill("Tags input field", "peru"), ["norway", "peru"]],
  ],
);
