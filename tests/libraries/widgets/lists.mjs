import { click, fill, select } from "../../actions/page.mjs";
import { AWKWARD, OPTIONS, row, script, style } from "./row.mjs";

/** For a list of the awkward options whose page takes back "Refused". */
const single = (target, model) => [
  row(select(target, "C++"), model, "cpp"),
  row(select(target, "C"), model, "c"),
  row(select(target, "MW"), model, "mega"),
  row(select(target, "Paris"), model, "paris"),
  row(select(target, "Paris"), model, "paris"),
  row(select(target, "J. Smith"), model, "smith1", "AMBIGUOUS_TARGET"),
  row(select(target, "J. Smith [1]"), model, "smith2"),
  row({ action: "fillForm", fields: { [target]: "Zoë & <Co>" } }, model, "zoe"),
  row(select(target, "Refused"), model, "no", "VALUE_MISMATCH"),
  row(select(target, "C#"), model, "csharp", "OPTION_NOT_FOUND"),
];

const several = (target, model) => [
  row(select(target, "mW, Paris, Texas, 東京"), `${model}.toSorted()`, ["milli", "texas", "tokyo"]),
  row(select(target, "Paris; mW"), `${model}.toSorted()`, ["milli", "paris", "texas", "tokyo"]),
  row(select(target, "Refused"), `${model}.includes("no")`, true, "VALUE_MISMATCH"),
];

const JQUERY = script("jquery/dist/jquery.js");
const ITEMS = OPTIONS.replaceAll("<option value", "<div class=item data-value").replaceAll("option>", "div>");
const dropdown = (id, label, kind) => `<div class=field><label>${label}</label>
  <div id=${id} class="ui ${kind} selection dropdown"><input type=hidden><i class="dropdown icon"></i>
  <div class="default text">Choose</div><div class=menu>${ITEMS}</div></div></div>`;
const native = (id, label, more = "") =>
  `<div class=field><label for=${id}>${label}</label><select id=${id} ${more}><option value="">Choose</option>${OPTIONS}</select></div>`;

export const lists = {
  Fomantic: {
    html: () => `${style("fomantic-ui-css/semantic.min.css")}${JQUERY}${script("fomantic-ui-css/semantic.min.js")}
      <form class="ui form" style="width:500px">${dropdown("a", "Plain", "")}${dropdown("b", "Search", "search")}
      ${dropdown("c", "Many", "multiple")}${dropdown("d", "Both", "multiple search")}
      ${native("e", "Native", 'class="ui search dropdown"')}${native("f", "Natives", 'multiple class="ui dropdown"')}</form><script>
      const value = (id) => jQuery(id).closest(".ui.dropdown:not(select)").dropdown("get value");
      jQuery(".ui.dropdown").dropdown({ onChange(value) {
        const box = jQuery(this).closest("div.ui.dropdown");
        if (String(value).split(",").includes("no")) setTimeout(() => box.is(".multiple") ? box.dropdown("remove selected", "no") : box.dropdown("set selected", "c"), 50);
      } })</script>`,
    ready: "input.search",
    rows: [
      ...single("#a", "value('#a')"),
      ...single("Search", "value('#b')"),
      row(fill("Search", "東京"), "value('#b')", "tokyo"),
      row(fill("Search", "Oslo"), "value('#b')", "oslo", "OPTION_NOT_FOUND"),
      ...several("#c", "value('#c').split(',')"),
      ...several("#d", "value('#d').split(',')"),
      ...single("Native", "value('#e')").slice(5),
      ...several("Natives", "value('#f')"),
    ],
  },

  "Tom Select": {
    html: () => `${style("tom-select/dist/css/tom-select.css")}${script("tom-select/dist/js/tom-select.complete.min.js")}
      ${native("b", "Many", "multiple")}<script>const many = new TomSelect(b)</script>`,
    ready: ".ts-control",
    rows: several("Many", "many.getValue()").slice(0, 2),
  },

  Choices: {
    html: () => `${style("choices.js/public/assets/styles/choices.css")}${script("choices.js/public/assets/scripts/choices.js")}
      ${native("a", "One")}<script>const one = new Choices(a)</script>`,
    ready: ".choices",
    rows: single("#a", "one.getValue(true)").slice(0, 5),
  },

  Select2: {
    html(site) {
      site.route("/towns", ({ search }, response) => {
        const term = new URLSearchParams(search).get("term") ?? "";
        const results = ["Lyon", "Lyons Falls"]
          .filter((it) => it.includes(term))
          .map((text, id) => ({ id: id + 1, text }));
        response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ results }));
      });
      return `${style("select2/dist/css/select2.css")}${JQUERY}${script("select2/dist/js/select2.js")}
      ${native("a", "One")}${native("b", "Many", "multiple")}<p><label>Town <select id=c></select></label><script>
      const ids = (id) => jQuery(id).select2("data").map((it) => it.id);
      jQuery("#a, #b").select2({ width: 400 }).on("select2:selecting", (event) => event.params.args.data.id !== "no");
      jQuery("#c").select2({ width: 400, minimumInputLength: 2, ajax: { url: "/towns", delay: 250 } })</script>`;
    },
    ready: ".select2",
    rows: [
      ...single("One", "ids('#a')[0]"),
      row(select({ selector: "#a + .select2" }, "smith1"), "ids('#a')", ["smith1"]),
      ...several("Many", "ids('#b')"),
      row(select("Town", "Lyon"), "ids('#c')", ["1"]),
    ],
  },

  "Element Plus": {
    html() {
      const options = `<el-option v-for="it in options" :key="it.value" v-bind="it"></el-option>`;
      const item = (label, control) => `<el-form-item label=${label}>${control}</el-form-item>`;
      const list = (label, more) =>
        item(label, `<el-select v-model="held.${label}" ${more}>${options}</el-select>`);
      const virtual = (label, more) =>
        item(label, `<el-select-v2 v-model="held.${label}" :options="rows" ${more}></el-select-v2>`);
      return `${style("element-plus/dist/index.css")}${script("vue/dist/vue.global.prod.js")}${script("element-plus/dist/index.full.min.js")}
      <div id=app style="width:600px"><el-form>${list("Plain", "clearable")}${list("Filter", "filterable")}${list("Many", "multiple")}
      ${list("Folded", "multiple filterable collapse-tags")}${virtual("Long", "")}${virtual("Longer", "filterable")}
      ${item("News", '<el-switch v-model="held.News"></el-switch>')}
      ${item("Locked", '<el-switch v-model="held.Locked" :before-change="() => false"></el-switch>')}
      <el-checkbox v-model="held.Terms">Terms</el-checkbox>
      ${item("Unit", '<el-radio-group v-model="held.Unit"><el-radio value=milli>mW</el-radio><el-radio value=mega>MW</el-radio></el-radio-group>')}
      </el-form></div><script>
      const held = Vue.reactive({ Many: [], Folded: [], News: false, Locked: false, Terms: false, Unit: "" });
      Vue.watch(held, () => setTimeout(() => {
        for (const [key, value] of Object.entries(held)) {
          if (value === "no") held[key] = "c";
          if (Array.isArray(value) && value.includes("no")) held[key] = value.filter((it) => it !== "no");
        }
      }, 50));
      const options = ${JSON.stringify(AWKWARD.map(([value, label]) => ({ value, label })))};
      const rows = Array.from({ length: 2000 }, (_, value) => ({ value, label: "Row " + value }));
      Vue.createApp({ setup: () => ({ held, options, rows }) }).use(ElementPlus).mount("#app")</script>`;
    },
    ready: ".el-select",
    rows: [
      ...single("Plain", "held.Plain"),
      ...single("Filter", "held.Filter"),
      ...several("Many", "held.Many"),
      ...several("Folded", "held.Folded"),
      row(select("Long", "Row 60"), "held.Long", 60),
      row(select("Longer", "Row 1999"), "held.Longer", 1999),
      row(select("Longer", "Row 19"), "held.Longer", 19),
      row(click("News"), "held.News", true),
      row(click("News"), "held.News", false),
      row(click("Locked"), "held.Locked", true, "NO_EFFECT"),
      row(click("Terms"), "held.Terms", true),
      row(select({ role: "radiogroup" }, "MW"), "held.Unit", "mega"),
    ],
  },

  htmx: {
    html(site) {
      const held = { plan: "c", news: false, locked: false };
      const box = (name) =>
        `<label><input type=checkbox name=${name} ${held[name] ? "checked" : ""}>${name}</label>`;
      const form =
        () => `<form hx-post=/settings hx-trigger=change hx-swap=outerHTML data-held='${JSON.stringify(held)}'>
        <label>Plan <select name=plan>${OPTIONS.replace(`value=${held.plan}>`, `selected $&`)}</select></label>${box("news")}${box("locked")}</form>`;
      site.route("/settings", ({ body }, response) => {
        const sent = new URLSearchParams(String(body));
        Object.assign(
          held,
          { news: sent.has("news") },
          sent.get("plan") === "no" ? {} : { plan: sent.get("plan") },
        );
        setTimeout(
          () => response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(form()),
          100,
        );
      });
      return `${script("htmx.org/dist/htmx.js")}${form()}<script>const held = () => JSON.parse($("form").dataset.held)</script>`;
    },
    ready: "form",
    rows: [
      ...single("Plan", "held().plan"),
      row(click("news"), "held().news", true),
      row(click("locked"), "held().locked", true, "NO_EFFECT"),
    ],
  },
};
