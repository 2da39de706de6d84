// Real libraries that draw only some rows, or page them.

import { test } from "node:test";
import { many, stock, table, useCollector } from "./collector.mjs";

const page = useCollector();
const AG_GRID = `<div id=grid style="height:500px;width:700px"></div><script src="/lib/ag-grid-community/dist/ag-grid-community.min.js"></script>`;
const agGrid = (rows, options = "") => `${AG_GRID}<script>const rows = ${JSON.stringify(rows)};
  agGrid.createGrid(grid, { columnDefs: Object.keys(rows[0]).map((field, at) => ({ field, headerName: field, pinned: at === 0 })), ${options || "rowData: rows"} })</script>`;

test("AG Grid, with 3,000 rows", async () => {
  await page.open(agGrid(stock(3000)));
  await page.collects(stock(3000));
});

test("AG Grid, with columns that are not drawn", async () => {
  const rows = many(70, (n) => Object.fromEntries(many(12, (column) => [`C${column}`, `${n}/${column}`])));
  await page.open(agGrid(rows));
  await page.collects(rows);
});

test("AG Grid, in pages, and with rows that come from a server", async () => {
  await page.open(agGrid(stock(230), "rowData: rows, pagination: true"));
  await page.collects(stock(230));
  const source = `rowModelType: "infinite", datasource: { getRows: (it) => setTimeout(() => it.successCallback(rows.slice(it.startRow, it.endRow), it.endRow >= 250 ? 250 : -1), 500) }`;
  await page.open(agGrid(stock(250), source));
  await page.collects(stock(250));
});

test("DataTables and Tabulator", async () => {
  await page.open(`${table(stock(42))}<script src=/lib/jquery/dist/jquery.min.js></script><script src=/lib/datatables.net/js/dataTables.min.js></script>
    <script>new DataTable("table", { order: [] })</script>`);
  await page.collects(stock(42));
  await page.open(`<link rel=stylesheet href=/lib/tabulator-tables/dist/css/tabulator.min.css><div id=grid></div><script src=/lib/tabulator-tables/dist/js/tabulator.min.js></script>
    <script>new Tabulator("#grid", { height: 400, data: ${JSON.stringify(stock(1000))}, autoColumns: true })</script>`);
  await page.collects(stock(1000));
});

test("a list with no numbers, whose elements are used again for rows that are equal", async () => {
  const rows = many(400, (n) => ({ name: n < 50 || n > 300 ? `Row ${n}` : "Same", note: "ok" }));
  await page.open(`<div id=port style="height:300px;overflow:auto"><div style="height:12000px;position:relative">
    ${many(12, () => `<div class=row style="position:absolute;height:30px"><b class=name></b> <i class=note>ok</i></div>`).join("")}</div></div>
    <script>const rows = ${JSON.stringify(rows)};
    const draw = () => { const first = Math.min(Math.floor(port.scrollTop / 30), 388);
      document.querySelectorAll(".row").forEach((it, n) => { it.style.top = 30 * (first + n) + "px"; it.firstChild.textContent = rows[first + n].name; }); };
    port.onscroll = () => setTimeout(draw, 40);
    draw(); port.scrollTop = 5000</script>`);
  await page.collects(rows);
});
