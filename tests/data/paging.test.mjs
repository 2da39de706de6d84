import assert from "node:assert/strict";
import { test } from "node:test";
import { many, stock, table, useCollector } from "./collector.mjs";

const page = useCollector();
const ROWS = stock(35);
const part = (p) => table(ROWS.slice(p * 10 - 10, p * 10));
const link = (p, text, more = "") => (p <= 4 ? `<a href="?p=${p}" ${more}>${text}</a>` : "");

const PAGERS = {
  Next: (p) => link(p + 1, "Next »"),
  Japanese: (p) => link(p + 1, "次へ"),
  "a class alone": (p) => `<div class=pagination>${link(p + 1, "Volgens", "class=page-next")}</div>`,
  "numbers and a last-page sign": (p) =>
    `<div>${many(4, (n) => (n + 1 === p ? `<b>${p}</b>` : link(n + 1, n + 1))).join(" ")} ${p < 4 ? link(4, "»") : ""}</div>`,
  "a link that is disabled by its class": (p) =>
    `<ul><li class="${p === 4 ? "disabled" : ""}">${link(p + 1, "Next") || "<a href=#>Next</a>"}</ul>`,
};
for (const [name, pager] of Object.entries(PAGERS)) {
  test(`follows a pager: ${name}`, async () => {
    await page.paged((p) => `<nav><a href=/a>Home</a></nav>${part(p)}${pager(p)}`);
    await page.collects(ROWS);
  });
}

test("equal rows stay, and a linked row that slid onto the next page is there once", async () => {
  const same = many(10, () => ({ SKU: "S", Qty: "1" }));
  await page.paged(
    (p) => table(p === 1 ? same : [...same.slice(7), ROWS[1]]) + (p === 1 ? link(2, "Next") : ""),
  );
  await page.collects([...same, ...same.slice(7), ROWS[1]]);
  await page.paged(
    (p) =>
      `<ul>${many(4, (n) => `<li><a href="/o/${n + 3 * p}">Order ${n + 3 * p}</a> <i>open</i>`).join("")}</ul>${p === 1 ? link(2, "Next") : ""}`,
  );
  await page.collects(
    many(7, (n) => ({ order: `Order ${n + 3}` })),
    { columns: ["text as order"] },
  );
});

const FEED = `<script>let next = 0; const rows = ${JSON.stringify(ROWS)};
  const add = () => { for (const { SKU, Qty } of rows.slice(next, next += 10)) $("tbody").insertAdjacentHTML("beforeend", "<tr style=height:90px><td>" + SKU + "<td>" + Qty); };
  add();</script>`;

test("presses load more, and scrolls an endless list whose rows come late", async () => {
  await page.open(
    `${table([])}${FEED}<button onclick="setTimeout(() => { add(); this.hidden = next >= 35 }, 600)">Mehr laden</button>`,
  );
  await page.collects(ROWS);
  await page.open(`${table([])}${FEED}<p id=end>&nbsp;</p><script>new IntersectionObserver(([it]) => {
    if (!it.isIntersecting || next >= 35) return;
    end.textContent = "Loading…";
    setTimeout(() => { add(); end.innerHTML = "&nbsp;"; }, 1200); }).observe(end)</script>`);
  await page.collects(ROWS);
});

test("waits out a 429, and goes on after a 500 with no row lost or doubled", async () => {
  const times = [];
  let isBroken = true;
  await page.paged((p, response) => {
    if (p === 2 && times.push(Date.now()) === 1) response.writeHead(429, { "retry-after": 2 });
    else if (p === 4 && isBroken) response.statusCode = 500;
    else return part(p) + link(p + 1, "Next");
    return "<h1>Sorry</h1>";
  });
  const stopped = await page.collect();
  assert.ok(times[1] - times[0] >= 2000);
  assert.deepEqual([stopped.complete, stopped.saved], [false, ROWS.slice(0, 30)], stopped.text);
  assert.match(stopped.reason, /500/);
  isBroken = false;
  await page.collects(ROWS, { resume: stopped.resume });
});

test("a featured card, an icon's name and a span to the end are kept, and ticking cells are no new page", async () => {
  const card = (n) =>
    `<${n === 2 ? "div class=featured" : "a class=card href=#"}><h3>Tea ${n}</h3><p class=note>Good</p></${n === 2 ? "div" : "a"}>`;
  await page.open(many(5, card).join(""));
  await page.collects(many(5, (n) => ({ title: `Tea ${n}`, note: "Good" })));
  await page.open(
    `<table><tr><th>A<th>B<tr><td rowspan=0>S<td><svg role=img aria-label=Yes></svg><tr><td>d</table>`,
  );
  await page.collects([
    { A: "S", B: "Yes" },
    { A: "S", B: "d" },
  ]);
  await page.open(`${part(1)}<button onclick="setTimeout(() => { $('table').outerHTML = '${part(2)}'; this.disabled = true }, 900)">Next page</button>
    <script>setInterval(() => document.querySelectorAll("td + td").forEach((it) => it.textContent++), 200)</script>`);
  await page.collects(
    ROWS.slice(0, 20).map(({ SKU }) => ({ SKU })),
    { columns: ["SKU"] },
  );
});

test("a limit can be gone on from", async () => {
  await page.paged((p) => part(p) + link(p + 1, "Next"));
  const some = await page.collect({ limit: 14 });
  assert.deepEqual([some.complete, some.saved], [false, ROWS.slice(0, 14)]);
  await page.collects(ROWS, { resume: some.resume });
});

test("is complete only on evidence", async () => {
  const doubted = {
    "has 35 rows": () => `${part(1)}<p>1–10 of 35</p>`,
    "Page 1 of 3": () => `${part(1)}<p>Page <select><option>1<option>2</select> of 3</p>`,
    "View all 30": () => `${part(1)}<button>View all 30</button>`,
    "no clear way": () => `${part(1)}<form><button>Next</button></form>`,
    "end; else": () =>
      `${part(1)}<button onclick="this.outerHTML = '<p>Something went wrong</p>'">Show 10 more</button>`,
    "changed nothing": () => `${part(1)}<div>1 <button type=button>Next page</button></div>`,
    repeats: (p) => part(1) + link(p + 1, "Next"),
    "sign-in": (p) => (p === 1 ? part(1) + link(2, "Next") : "<h1>Sign in</h1>"),
  };
  for (const [reason, html] of Object.entries(doubted)) {
    await page.paged(html);
    const got = await page.collect();
    assert.deepEqual([got.complete, got.rows], [false, 10], got.text);
    assert.match(got.reason, new RegExp(reason));
  }
  await page.paged((p) => part(p) + link(p - 1, "Previous") + link(p + 1, "Next"), 3);
  assert.match((await page.collect()).reason, /first page/);
});

test("presses nothing consequential, also if it is told to", async () => {
  await page.open(
    `${part(1)}<form method=post action=/buy><button>Next</button></form><button onclick="log('gone')">Delete all</button>`,
  );
  assert.equal((await page.collect()).rows, 10);
  assert.match((await page.collect({ next: { name: "Delete all" } })).reason, /not pressed/);
  await page.logs();
  assert.ok(!page.rig.site.requests.some(({ path }) => path === "/buy"));
});

test("cards line up by their fields, in all the rows of their grid, and rivals are named", async () => {
  const card = (
    n,
  ) => `<div class="card c${n}"><h3><a href="/t/${n}">Tea ${n}</a></h3>${n % 2 ? "<span class=badge>New</span>" : ""}
    <div class=product-price>$${n}.50</div>${n % 3 ? `<dl><dt>Origin<dd>Land ${n}</dl>` : ""}<button>Buy</button></div>`;
  await page.open(`<nav><ul>${many(30, (n) => `<li><a href=/m${n}>Menu ${n}</a>`).join("")}</ul></nav>
    ${many(3, (row) => `<div class=row>${many(3, (n) => card(3 * row + n)).join("")}</div>`).join("")}<h2>Stock</h2>${table(stock(3))}`);
  const { others } = await page.collects(
    many(9, (n) => ({
      title: `Tea ${n}`,
      badge: n % 2 ? "New" : "",
      price: `$${n}.50`,
      Origin: n % 3 ? `Land ${n}` : "",
      url: page.rig.site.url(`/t/${n}`),
    })),
  );
  await page.collects(
    stock(3).map(({ Qty }) => ({ left: Qty })),
    { target: { nodeId: others[0].split(" ")[0] }, columns: { qty: "left" } },
  );
  assert.deepEqual(
    (await page.fails({ action: "collect", target: { name: "Stock" }, columns: ["Cost"] }, "INVALID_REQUEST"))
      .error.columns,
    ["SKU", "Qty"],
  );
});
