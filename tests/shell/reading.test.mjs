import assert from "node:assert/strict";
import { test } from "node:test";
import { assertHolds, lines, useShell } from "./shell.mjs";

const { rig, run, fail, open } = useShell();

const SHOP = `<title>Shop</title>
  <nav><a href="/">Home</a> <a id="sale" href="/sale">Sale</a></nav>
  <main>
    <h1>Teas</h1><p>Green tea is <b>steamed</b>. See <a href="/guide">the guide</a>.</p>
    <h2>Order</h2>
    <form aria-label="Order"><label>Email <input value="ada@example.test" required></label>
      <button>検索</button><button hidden>Hidden</button></form>
    <h2>See also</h2><ul><li><a href="/coffee">Coffee</a></li><li><a href="/cocoa">Cocoa</a></li></ul>
  </main>`;

test("ls lists, filters and pages a directory", async () => {
  await open(SHOP);
  assert.equal(await run("ls"), "navigation/\nmain/");
  assert.equal(await run("ls -r -n 3"), "navigation/\nnavigation/home_link\nnavigation/sale_link\n(3 of 10)");
  assert.equal(await run("ls main --type heading --offset 1 -n 1"), "order_heading\n(1 of 3)");
  assert.equal(await run("ls main --count"), "6");
  assert.equal(await run("ls --after order_heading --before see_also_heading"), "order/");
  assert.match(
    await run("ls -l main/order"),
    /^\[x\] textbox +email_input value="ada@example.test" required$/m,
  );
  assert.match(await run("ls navigation --meta"), /sale_link href=http:\S+\/sale id=sale <a> n\d+$/);
  assert.match(await run("ls main --text --textlen=10"), /paragraph\/ "Green tea…"/);
  const { children, total, offset } = JSON.parse(await run("ls main/order --json --type input"));
  assert.deepEqual([total, offset], [1, 0]);
  assertHolds(children, [{ name: "email_input", role: "textbox", value: "ada@example.test" }]);
});

test("cd and pwd walk the tree, and absolute paths work from anywhere", async () => {
  const tab = await open(SHOP);
  assert.equal(await run("cd main/order && pwd"), `~/tabs/${tab}/main/order`);
  assert.equal(await run("cd ../../navigation/ && ls"), "home_link\nsale_link");
  assert.equal(await run("ls /main/list"), "listitem/\nlistitem_2/");
  assert.equal(await run("cd ../../.. && pwd && ls"), "~\ntabs/\nwindows/");
  assert.equal(await run(`find 検索 ~/tabs/${tab}`), `[x] ~/tabs/${tab}/main/order/検索_btn (button)`);
  assert.match(await run("cd tabs/shop/main"), /Title: "Shop"\nURL: http:.*\nNodes: \d+/);
  const { windowId } = (await rig.browser.tabs()).find(({ id }) => id === tab);
  assert.equal(await run(`cd ~/windows/${windowId}/${tab} && cd .. && pwd`), `~/windows/${windowId}`);
  assert.match(await fail(`cd ${tab}/navigation/home_link`), /not a directory/);
});

test("tabs and windows list what the browser has", async () => {
  const tab = await open(SHOP);
  const real = (await rig.browser.tabs()).map(({ id }) => id);
  assert.deepEqual(
    JSON.parse(await run("ls ~/tabs --json")).tabs.map(({ id }) => id),
    real,
  );
  assert.match(await run("tabs"), new RegExp(`^  ${tab}  "Shop"  http:\\S+  \\d+  \\*current$`, "m"));
  assert.match(await run("windows"), new RegExp(`^Window \\d+\n├─\\*${real[0]} .*\n└─ ${tab}  "Shop"`));
});

test("find and grep match names, roles, values and content", async () => {
  await open(SHOP);
  assert.equal(await run("find CO --type link -n 1"), "[x] main/list/listitem/coffee_link (link)\n(1 of 2)");
  assert.equal(await run("find ada@"), "[x] main/order/email_input (textbox)");
  assert.equal(await run("find hidden"), "(no matches)");
  assert.equal(await run("find 'is steamed' --content"), "[d] main/paragraph/ (paragraph)");
  assert.equal(await run("find '' see_also_heading --type anchor | wc -l"), "2");
  assert.equal(JSON.parse(await run("find sale --json")).results[0].href, rig.site.url("/sale"));
  assert.equal(await run("grep nav"), "[d] navigation/ (navigation)");
  assert.match(await run("grep sale"), /no matches here/);
  assert.equal(await run("grep -r sale"), "[x] navigation/sale_link (link)");
  assert.match(await fail("find --type lnk"), /no such type/);
});

test("tree, read, outline and cat describe elements", async () => {
  await open(SHOP);
  assert.deepEqual(lines(await run("tree 1")), ["./", "├─[d] navigation/", "└─[d] main/"]);
  assert.match(await run("tree"), /^│ └─\[x\] sale_link$/m);
  assert.match(
    await run("read order"),
    /^order \[form\]\n.*\n {2}email_input \[textbox\] value="ada@example.test"/,
  );
  assert.match(await run("read main -d 1 --text"), /^ {2}paragraph \[paragraph\] "Green tea is steamed/m);
  const ref = (await run("outline navigation")).match(/(n\d+) link "Sale"/)[1];
  const about = await run(`cat ${ref}`);
  assert.match(about, /^Path: navigation\/sale_link$/m);
  assert.match(about, /^HTML: <a id="sale" href="\/sale">Sale<\/a>$/m);
  assert.equal(JSON.parse(await run("cat email_input --json")).value, "ada@example.test");
  assert.equal(await run(`ls ${ref}/..`), "home_link\nsale_link");
});

test("text and extract_links read a page or a section", async () => {
  await open(SHOP);
  assert.equal(await run("text paragraph"), "Green tea is steamed. See the guide.\n(36 chars)");
  assert.equal(await run("text paragraph -n 5"), "Green\n(5 of 36 chars)");
  assert.ok((await run("text paragraph --links")).includes(`[the guide](${rig.site.url("/guide")})`));
  assert.equal(
    await run("extract_links see_also_heading -n 1"),
    `1. [Coffee](${rig.site.url("/coffee")})\n(1 of 2)`,
  );
});

test("extract_table handles spans and grids, and its CSV holds no formula", async () => {
  await open(`<table><tr><th rowspan=2>Name<th colspan=2>Score<tr><th>A<th>B
      <tr><td>=1+1<td rowspan=2>say "hi", twice<td>-2<tr><td>@sum<td>3</table>
    <div role=grid aria-label=Stock><div role=row><i role=columnheader>Tea</i><i role=columnheader>Kg</i></div>
      <div role=row><i role=gridcell>a|b</i><i role=gridcell>4</i></div></div>`);
  assert.deepEqual(lines(await run("extract_table table --format csv")), [
    "Name,Score / A,Score / B",
    `'=1+1,"say ""hi"", twice",-2`,
    `'@sum,"say ""hi"", twice",3`,
  ]);
  assert.equal(await run("extract_table stock"), "| Tea | Kg |\n| --- | --- |\n| a\\|b | 4 |");
  assert.match(await run("extract_table -n 1"), /\(1 of 2 rows\)\n\(table, the first of 2 tables\)$/);
});

test("frames of other sites are directories", async () => {
  const inner = rig.site.page(`<button onclick="report('paid')">Pay</button>`, { host: "b.localhost" });
  await open(`<iframe title="Checkout" src="${inner}"></iframe>`);
  await run("wait pay --type button && click checkout/pay_btn");
  assert.deepEqual(rig.site.reports("paid"), [true]);
});

test("a wrong command, option or path gets a suggestion", async () => {
  await open(SHOP);
  assert.match(await fail("clik sale_link"), /Did you mean click\?/);
  assert.match(await fail("sl"), /Did you mean ls\?/);
  assert.match(await fail("find --tpye link"), /Did you mean --type\?/);
  assert.match(
    await fail("cat sail_link"),
    /^cat: sail_link: no such element. Did you mean navigation\/sale_link/,
  );
  assert.match(await fail("ls -n many"), /-n takes a whole number/);
});

test("a directory that leaves the page sends the shell back to the tab's root", async () => {
  const tab = await open(SHOP);
  await run("cd main/order");
  await rig.browser.evaluate(tab, () => document.querySelector("form").remove());
  assert.equal(
    await run("ls"),
    `(~/tabs/${tab}/main/order is gone; now in ~/tabs/${tab})\nnavigation/\nmain/`,
  );
});

test("refresh finds what changed without a signal, and debug shows the model", async () => {
  const tab = await open(`<button>Go</button><div style="height:5000px"></div><div id=host></div>`);
  await rig.browser.evaluate(tab, () => {
    document.querySelector("#host").attachShadow({ mode: "closed" }).innerHTML = "<button>Late</button>";
  });
  assert.match(await run("refresh && ls"), /^✓ Refreshed\n[\s\S]*\ngo_btn\nlate_btn$/);
  assert.match(await run("debug stats"), /^Interactive: 2$/m);
  assert.match(await run("debug raw go_btn"), /^ *button <button> "Go"\n *text <> "Go"$/);
  assert.match(await run("debug node go_btn"), /role: Button/);
});

test("long output keeps to the budget, and more gives all the rest", async () => {
  const rows = Array.from({ length: 900 }, (_, index) => `Row ${index} 😀`);
  await open(rows.map((row) => `<div>${row}</div>`).join(""));
  let page = await fail(["text", "nonsense", "pwd"]);
  assert.match(page, /run `more`\]\n\$ nonsense\nnonsense: no such command/);
  let all = page;
  while (page.includes("run `more`")) {
    page = await run("more");
    all += `\n${page}`;
  }
  assert.deepEqual(all.match(/^Row .*/gm), rows);
  await run("text");
  assert.equal(await run("clear && more"), "(nothing more)");
});
