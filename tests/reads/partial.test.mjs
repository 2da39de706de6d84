import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { click } from "../actions/page.mjs";
import { until } from "../support/index.mjs";
import { useReader } from "./reader.mjs";

const page = useReader();

/** `draw(first)` gives the markup of the rows from that index on. */
const scroller = (attributes, draw) => `<div id=port ${attributes} style="height:300px;overflow:auto"></div>
  <script>const twelve = (first, row) => Array.from({ length: 12 }, (_, at) => row(first + at)).join("");
  (port.onscroll = () => { const top = port.scrollTop; port.innerHTML = (${draw})(Math.floor(top / 30)); port.scrollTop = top })()</script>`;

const LISTS = {
  "a grid with aria-rowcount": [
    "rows",
    `<div role=grid aria-label=Stock aria-rowcount=10001><div role=row aria-rowindex=1><b role=columnheader>Sku</b><b role=columnheader>Qty</b></div>
    ${scroller(
      "role=rowgroup",
      `(first) => '<div style="height:300000px;position:relative">' + twelve(first, (at) =>
      \`<div role=row aria-rowindex=\${at + 2} style="position:absolute;top:\${at * 30}px"><i role=gridcell>SKU-\${at + 1}</i> <i role=gridcell>7</i></div>\`)`,
    )}</div>`,
  ],
  "a list with aria-setsize": [
    "items",
    scroller(
      "role=list",
      `(first) => '<div style="height:300000px;position:relative">' + twelve(first, (at) =>
      \`<div role=listitem aria-setsize=10000 aria-posinset=\${at + 1} style="position:absolute;top:\${at * 30}px">SKU-\${at + 1}</div>\`)`,
    ),
  ],
  "rows between two spacers": [
    "rows",
    scroller(
      "",
      `(first) => \`<div style="height:\${first * 30}px"></div>\` + twelve(first, (at) => \`<div style="height:30px">SKU-\${at + 1}</div>\`)
      + \`<div style="height:\${(9988 - first) * 30}px"></div>\``,
    ),
  ],
  "rows in a padded box": [
    "rows",
    scroller(
      "",
      `(first) => \`<div style="padding-top:\${first * 30}px;padding-bottom:\${(9988 - first) * 30}px">\`
      + twelve(first, (at) => \`<div style="height:30px">SKU-\${at + 1}</div>\`)`,
    ),
  ],
};

for (const [kind, [noun, html]] of Object.entries(LISTS)) {
  test(`${kind} says which rows are drawn`, async () => {
    const part = `${noun} 1-12 of 10,000`;
    assert.match((await page.open(html)).page.join("\n"), new RegExp(`\\(${part}\\)`));
    assert.match(await page.extract(), new RegExp(`\\(${part}\\)`));
    assert.match((await page.search("SKU-5000")).partial[0], new RegExp(part));
    assert.match(await page.shell("text | grep SKU-5000"), new RegExp(`partial: .*${part}`));
    await page.holdsNot(new RegExp(part), "not-exists", "SKU-5000");
    await page.holds("not-exists", { role: "dialog" });
    await page.evaluate("port.scrollTop = 30000; port.onscroll()");
    assert.match((await page.next()).changes.join("\n"), new RegExp(`${noun} 1,001-1,012 of 10,000`));
  });
}

test("whole lists and tall boxes are not taken for windows", async () => {
  const rows = "<p>Row</p>".repeat(30);
  await page.open(`<table aria-rowcount=3><tr><th>A<th>B<tr><td>1<td>2<tr><td>3<td>4</table>
    <ul><li aria-setsize=2 aria-posinset=1>One<li aria-setsize=2 aria-posinset=2>Two</ul>
    <div style="height:300px;overflow:auto">${rows}</div><div style="min-height:4000px">${rows}</div>
    <main><div style="height:3000px"></div><p>Last</p><p>but</p><p>two</p></main><iframe></iframe><iframe srcdoc=Inner></iframe>`);
  await page.holds("not-exists", "Nothing");
  assert.equal((await page.search("Row")).partial, undefined);
});

test("a ref that left a virtual list may be undrawn, and one that left another place is gone", async () => {
  await page.open(
    `<button id=tip onclick="this.remove()">Dismiss</button>${LISTS["a list with aria-setsize"][1]}`,
  );
  const [row, tip] = [page.ref("listitem", "SKU-2"), page.ref("button", "Dismiss")];
  await page.evaluate("port.scrollTop = 30000; port.onscroll()");
  await page.holdsNot(/only the rows in view/, "not-exists", row);
  await page.must(click(tip, { settle: { condition: "not-exists", target: tip } }));
  await page.holds("not-exists", "#tip");
});

test("AG Grid", async () => {
  await page.open(`<div id=grid style="height:400px;width:700px"></div><script src="/lib/ag-grid-community/dist/ag-grid-community.min.js"></script>
    <script>const api = agGrid.createGrid(grid, { animateRows: false, columnDefs: [{ field: "sku", pinned: "left" }, { field: "qty" }],
      rowData: Array.from({ length: 10000 }, (_, at) => ({ sku: "SKU-" + (at + 1), qty: at })) })</script>`);
  for (const index of [0, 5000, 4990]) {
    await page.evaluate(`api.ensureIndexVisible(${index}, "top")`);
    await page.must({ action: "assert", target: { name: `SKU-${index + 1}` }, timeoutMs: 10000 });
    const [first, last] = await page.evaluate(
      "[api.getFirstDisplayedRowIndex() + 1, api.getLastDisplayedRowIndex() + 1]",
    );
    const rows = Array.from(
      { length: last - first + 1 },
      (_, at) => `| SKU-${first + at} | ${first + at - 1} |`,
    );
    const expected = `(rows ${first.toLocaleString("en")}-${last.toLocaleString("en")} of 10,000)\n\n| Sku | Qty |\n| --- | --- |\n${rows.join("\n")}`;
    const isDrawn = async () => (await page.extract()).includes(expected);
    await until(isDrawn, "the rows", 5000).catch(async () => assert.equal(await page.extract(), expected));
  }
  await page.holdsNot(/of 10,000/, "not-exists", "SKU-9000");
});

test("TanStack Virtual, in a pane and in the window", async () => {
  const entryPoints = [fileURLToPath(new URL("virtual.jsx", import.meta.url))];
  const define = { "process.env.NODE_ENV": '"production"' };
  const [script] = (await build({ entryPoints, define, bundle: true, write: false, jsx: "automatic" }))
    .outputFiles;
  const url = page.rig.site.route("/virtual.js", (_, response) => response.end(script.contents));
  for (const [kind, total] of [
    ["Pane", "10,000"],
    ["Table", "(about )?(10,00\\d|9,99\\d)"],
    ["Page", "about [\\d,]+"],
  ]) {
    await page.open(`<div id=root data-kind=${kind}></div><script src="${url}"></script>`);
    await page.must({ action: "assert", value: "Order 1", target: { selector: "#root" }, timeoutMs: 10000 });
    await until(
      async () => {
        const count = await page.evaluate("document.querySelectorAll('.row').length");
        return new RegExp(`\\(rows 1-${count} of ${total}\\)`).test(await page.extract());
      },
      kind,
      5000,
    );
  }
});

test("a selector with too many matches says so", async () => {
  await page.open(
    `<p>${"<b hidden>x</b>".repeat(10_000)}<b>Last</b></p><p>${"<i>y</i>".repeat(1500)}<i>End</i></p>`,
  );
  const reply = await page.fails(
    { action: "assert", condition: "not-exists", target: { selector: "b" } },
    "ASSERTION_FAILED",
    /10,001/,
  );
  assert.match(reply.notices[0], /matches 10,001 elements, and only the first 10,000 were read/);
  assert.match(await page.extract({ selector: "i" }), /End$/);
});

test("not-exists cannot tell on a cut page, or with a frame that was not read", async () => {
  await page.open(
    `<div hidden id=deep></div><p>Top</p><script>for (let at = deep, depth = 0; depth < 1100; depth++) at = at.appendChild(document.createElement("b"))</script>`,
  );
  await page.holdsNot(/too deep/, "not-exists", "Bottom");
  assert.match((await page.observe("extract")).partial[0], /too deep/);
  const refusing = page.rig.site.page("<p>Declined</p>", { headers: { "x-frame-options": "deny" } });
  await page.open(`<iframe title=Payment src="${refusing}"></iframe>`);
  await page.holdsNot(/"Payment" could not be read/, "not-exists", "Declined");
  assert.match((await page.observe("outline")).partial[0], /iframe "Payment" could not be read/);
});

test("a page that marks itself as loading is busy until it has done", async () => {
  for (const html of [
    "<main aria-busy=true><div style=height:20px></div></main>",
    "<main><div class=skeleton-line style=height:20px></div></main>",
  ]) {
    assert.equal((await page.open(html)).busy, "still loading");
    assert.equal((await page.rig.agent.observe("extract")).busy, "still loading");
    assert.match(await page.shell("text"), /still loading/);
    await page.evaluate("$('main').ariaBusy = false; $('main').innerHTML = '<h1>Orders</h1>'");
    assert.equal((await page.next()).busy, undefined);
  }
});
