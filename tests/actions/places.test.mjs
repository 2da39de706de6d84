// Targets that are written before the page is seen: by the row, card or section that holds them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { FOLDERS } from "../libraries/bundle.mjs";
import { click, fill, select, step, usePage } from "./page.mjs";

const page = usePage({ folders: FOLDERS });
const NAMES = ["Customer 170", "Customer 17 (old)", "Customer 17", "Customer 1"];
const button = (name, more = "") => `<button ${more} onclick="log('${name}')">Open</button>`;
const LISTS = {
  table: (each) => `<table>${each((name) => `<tr class=r><td>${name}<td>Graz<td>${button(name)}`)}</table>`,
  list: (each) => `<ul>${each((name) => `<li class=r><b>${name}</b> Graz ${button(name)}`)}</ul>`,
  cards: (each) =>
    each((name) => `<div class=r><div><h3>${name}</h3></div><p>Graz</p><div>${button(name)}</div></div>`),
  sections: (each) => each((name) => `<fieldset class=r><legend>${name}</legend>${button(name)}</fieldset>`),
};
const HIDING = [
  "",
  "display:none",
  "visibility:hidden",
  "opacity:0;pointer-events:none",
  "position:relative;left:-9999em",
];

for (const [kind, list] of Object.entries(LISTS)) {
  test(`within finds the exact one of similar ${kind}, and hovers to reveal its button`, async () => {
    for (const hiding of HIDING) {
      await page.open(
        `<style>.r:not(:hover) button{${hiding}}</style>${list((row) => NAMES.map(row).join(""))}`,
      );
      await page.must([
        click({ name: "Open", within: "Customer 17" }),
        click({ name: "open", within: "customer 170" }),
      ]);
      await page.logs("Customer 17", "Customer 170");
    }
  });
}

test("within never guesses, and never borrows another row's control", async () => {
  await page.open(
    `<table><tr><td>Ada<td>Graz<td>${button("Ada")}<tr><td>Bo<td>Graz<td>${button("Bo")}<tr><td>Cy<td>Oslo<td><a href=#v>View</a></table>`,
  );
  await page.fails(click({ name: "Open", within: "Graz" }), "AMBIGUOUS_TARGET");
  const lacking = await page.fails(click({ name: "Open", within: "Cy" }), "TARGET_NOT_FOUND");
  assert.match(String(lacking.error.candidates), /link "View"/);
  await page.fails(click({ name: "Open", within: "Di" }), "TARGET_NOT_FOUND", /holds "Di"/);
  await page.fails(click({ column: "City" }), "INVALID_REQUEST", /needs row/);
  await page.logs();
  await page.must(click({ selector: "button", within: "Bo" }));
  await page.logs("Bo");
});

test("a ref to a button that is off the screen until its row is hovered, and a link by part of its name", async () => {
  await page.open(`<style>tr:not(:hover) div{position:relative;left:-9999em}</style><table><tr><td>Ada<div><span>${button("Ada")}</span></div></table>
    <a href=#1 onclick="log(1)">Bug #1: Spring plan</a> <a href=#2 onclick="log(2)">Bug #2: Summer plan two</a>`);
  await page.must([click(page.ref("button", "Open")), click("Spring plan")]);
  await page.fails(click("Summer plan"), "TARGET_NOT_FOUND");
  await page.logs("Ada", 1);
});

test("within takes no longer id, inner item or other line of a flat grid for the one that it names", async () => {
  await page.open(`<table><tr><td>jo.ann@a.test<td>INV-17-2<td>${button(1)}<tr><td>bob@a.test<td>INV-18<td>${button(2)}</table>
    <ul><li>Docs<ul><li>Taxes ${button(3)}</ul></ul><table><tr><th>Item<th>Min Qty<tr><td>Tea<td><input></table>
    <section aria-label=People><div style="display:grid;grid-template-columns:1fr 1fr"><span>Cy</span><span>locked</span><span>Di</span>${button(4)}</div></section>`);
  for (const within of ["ann@a.test", "INV-17", "Docs", "Cy"])
    await page.fails(click({ name: "Open", within }), "TARGET_NOT_FOUND");
  await page.fails(fill({ row: "Tea", column: "Qty" }, "1"), "TARGET_NOT_FOUND");
  await page.must(["Taxes", "Di"].map((within) => click({ name: "Open", within })));
  await page.logs("3", "4");
});

test("row and column mean a cell, or its one control", async () => {
  const row = (name) =>
    `<tr><th>${name}<td><input id=q${name}><td width=300><input type=checkbox id=c${name}><td><select id=s${name}><option>S<option>L</select><td>${name}-note`;
  await page.open(`<table><tr><th>Item<th>Qty<th>Gift<th>Size<th>Note${row("Tea")}${row("Jam")}</table>`);
  const jam = (column) => ({ row: "Jam", column });
  await page.must([fill(jam("qty"), "3"), click(jam("Gift")), select(jam("Size"), "L")]);
  await page.has("[qTea.value, cTea.checked, sTea.value, qJam.value, cJam.checked, sJam.value]", [
    "",
    false,
    "S",
    "3",
    true,
    "L",
  ]);
  assert.equal(
    (await page.rig.agent.observe("extract", { target: jam("Note") })).result.text.trim(),
    "Jam-note",
  );
  assert.deepEqual((await page.fails(fill(jam("Price"), "1"), "TARGET_NOT_FOUND")).error.columns, [
    "Item",
    "Qty",
    "Gift",
    "Size",
    "Note",
  ]);
  await page.fails(fill(jam("Note"), "x"), "TARGET_UNSUITABLE", /no editor/);
});

const grid = (count, skuOf) => `<div id=grid style="height:400px;width:700px"></div>
  <script src="/lib/ag-grid-community/dist/ag-grid-community.min.js"></script><script>
  const rowData = Array.from({ length: ${count} }, (_, n) => ({ sku: (${skuOf})(n), qty: 1, far: "a" }));
  const filler = Array.from({ length: 12 }, (_, n) => ({ headerName: "Other " + n }));
  agGrid.createGrid($("#grid"), { rowData, onCellValueChanged: (it) => log([it.data.sku, it.colDef.field, it.newValue]),
    columnDefs: [{ field: "sku" }, { field: "qty", editable: true, valueSetter: (it) => it.newValue < 100 && (it.data.qty = it.newValue, true) },
      ...filler, { field: "far", editable: true }] });</script>`;

test("fill finds a row among 10,000, opens its cell, and reads it back", async () => {
  await page.open(grid(10000, `(n) => "SKU-" + String(n).padStart(5, "0")`));
  await page.must([
    fill({ row: "SKU-07431", column: "Qty" }, "42"),
    fill({ row: "SKU-00900", column: "Far" }, "b"),
    fill({ row: "SKU-09999", column: "Qty" }, "7"),
  ]);
  await page.fails(fill({ row: "SKU-00012", column: "Qty" }, "500"), "VALUE_MISMATCH", /shows "1"/);
  await page.logs(["SKU-07431", "qty", 42], ["SKU-00900", "far", "b"], ["SKU-09999", "qty", 7]);
});

test("in an unsorted grid, an exact row that is not drawn beats a longer one that is", async () => {
  await page.open(
    grid(
      300,
      `(n) => n === 1 ? "Blue tea large" : n === 250 ? "Blue tea" : n % 120 === 5 ? "Red tea " + n : "Item " + (n * 37) % 300`,
    ),
  );
  await page.must(fill({ row: "Blue tea", column: "Qty" }, "2"));
  await page.fails(fill({ row: "Red tea", column: "Qty" }, "2"), "AMBIGUOUS_TARGET");
  await page.fails(fill({ row: "Green tea", column: "Qty" }, "2"), "TARGET_NOT_FOUND");
  await page.logs(["Blue tea", "qty", 2]);
});

test("fillForm takes name attributes, marked labels and several choices", async () => {
  await page.open(`<a href="#d">Due date</a><form id=f><input name="issue[subject]"><label>Due date *: <input name=due></label><input name=title aria-label=Heading>
    <label>title <input name=other></label><select name="tags[]" multiple><option>a, b<option>c<option>d</select>
    <label><input type=radio name=size value=s>Small</label><label><input type=radio name=size value=l>Large</label><input type=checkbox name=ok></form>`);
  await page.must({
    action: "fillForm",
    fields: {
      "issue[subject]": "Paint",
      "Due date": "soon",
      title: "T",
      "tags[]": ["a, b", "d"],
      size: "Large",
      ok: true,
    },
  });
  await page.has(
    "decodeURIComponent(new URLSearchParams(new FormData(f)))",
    "issue[subject]=Paint&due=soon&title=&other=T&tags[]=a,+b&tags[]=d&size=l&ok=on",
  );
});

test("a click holds its modifiers", async () => {
  await page.open(`<button onclick="log([event.ctrlKey, event.shiftKey, event.altKey])">Row</button>`);
  await page.must([click("Row", { modifiers: ["ctrl", "Shift"] }), click("Row")]);
  await page.fails(click("Row", { modifiers: ["Enter"] }), "INVALID_REQUEST", /no modifier/);
  await page.logs([true, true, false], [false, false, false]);
});

test("a miss offers the nearest controls, and a query says what it took", async () => {
  await page.open(
    `<button id=save-draft onclick="log(1)">Save draft</button><input aria-label=Username><a href=#x>Help</a>`,
  );
  assert.match(
    (await page.fails(click("#save"), "TARGET_NOT_FOUND")).error.candidates[0],
    /button "Save draft"/,
  );
  assert.match(
    (await page.fails(fill("Usrname", "a"), "TARGET_NOT_FOUND")).error.candidates[0],
    /textbox "Username"/,
  );
  assert.match(String((await page.must(step("click", { query: "draft" }))).notices), /button "Save draft"/);
  await page.logs(1);
});
