// Reading tasks on pages that we did not write. Each call uses only what earlier replies showed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { useShell } from "./shell.mjs";

const { rig, run } = useShell();
const docs = (path) => rig.site.url(`/docs/${path}`);
const numbered = (text) =>
  [...text.matchAll(/^\d+\. \[(.*)\]\((.*)\)$/gm)].map(([, text, url]) => ({ text, url }));
const squeezed = (text) => text.replace(/[`\s]/g, "");

/** Asks the page itself, in the tab that was opened last. */
async function inPage(code, ...args) {
  const tabs = await rig.browser.tabs();
  return rig.browser.evaluate(Math.max(...tabs.map(({ id }) => id)), code, ...args);
}

const textOf = (selector) => inPage((selector) => document.querySelector(selector).textContent, selector);

test("an article's first paragraph and first ten links, in two calls", async () => {
  const found = await run([
    `open ${docs("book/ch04-01-what-is-ownership.html")}`,
    "find '' main --type paragraph -n 1",
  ]);
  const read = await run([`text ${found.match(/^\[d\] (\S+)/m)[1]}`, "extract_links main -n 10"]);
  assert.ok(squeezed(read).includes(squeezed(await textOf("main p"))), read);
  const links = await inPage(() =>
    [...document.querySelectorAll("main a[href]:not(.header)")].map(({ href }) => href),
  );
  assert.deepEqual(
    numbered(read).map(({ url }) => url),
    links.slice(0, 10),
  );
});

test("a search, its top hit and the entries of a section, in three calls", async () => {
  const home = await run(`open ${docs("std/index.html")}`);
  const box = home.match(/(n\d+) link "Search"/)[1];
  const hits = await run([
    `click ${box}`,
    "wait search --type input --timeout 30",
    "fill search std::collections",
    "wait 'module std::collections' --timeout 30",
  ]);
  const top = hits.match(/^\[x\] (\S+) \(link\)/m)[1];
  const expected = await inPage(() => document.querySelector(".search-results.active a").href);
  const read = await run([`click ${top}`, "extract_links main/structs_heading"]);
  assert.equal(await inPage(() => location.href), expected);
  const structs = await inPage(() =>
    [...document.querySelectorAll("#structs + dl dt a")].map(({ href }) => href),
  );
  assert.ok(structs.length > 5);
  assert.deepEqual(
    structs.filter((url) => !numbered(read).some((link) => link.url === url)),
    [],
  );
  assert.ok(!numbered(read).some(({ url }) => url.includes("enum.")), "the next section is left out");
});

test("a table, one of its links and the opening there, in two calls", async () => {
  const table = await run([`open ${docs("rustc/platform-support.html")}`, "extract_table -n 3"]);
  const rows = [...table.matchAll(/^\| \[`(.*)`\]\((\S+)\) \| .* \|$/gm)];
  const firstColumn = () =>
    [...document.querySelector("main table").tBodies[0].rows].map((row) => row.cells[0].textContent);
  assert.deepEqual(
    rows.map(([, target]) => target),
    (await inPage(firstColumn)).slice(0, 3),
  );
  const opening = await run([`navigate ${rows[0][2]}`, "text main -n 600"]);
  assert.equal(await inPage(() => location.href), rows[0][2]);
  assert.ok(squeezed(opening).includes(squeezed(await textOf("main p"))), opening);
});

test("the headings of two pages, across a next link, in two calls", async () => {
  const collect = "find '' main --type heading --text";
  const headings = () =>
    [...document.querySelectorAll("main :is(h1,h2,h3,h4,h5)")].map(({ textContent }) => textContent);
  const titles = (text) => text.match(/(?<=\(heading\) ").*(?="$)/gm);
  const first = await run([`open ${docs("book/ch03-02-data-types.html")}`, collect, "find next --type link"]);
  assert.deepEqual(titles(first), await inPage(headings));
  const second = await run([`click ${first.match(/^\[x\] (\S+) \(link\)$/m)[1]}`, collect]);
  assert.match(await inPage(() => location.href), /ch03-03/);
  assert.deepEqual(titles(second), await inPage(headings));
});
