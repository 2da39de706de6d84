// What a reply spends its room on.

import assert from "node:assert/strict";
import { test } from "node:test";
import { click, usePage } from "../actions/page.mjs";

const page = usePage({ flags: ["--approvals=token"] });
const many = (count, item) => Array.from({ length: count }, (_, n) => item(n + 1)).join("");
const menu = (more = "") =>
  `<nav>${many(40, (n) => `<div><a href="#m${n}" onclick="log(${n})">Department ${n}</a></div>`)}${more}</nav>`;
const open = (html, more) => page.rig.agent.open(page.serve(html), more);

test("a menu that the session has seen is one line, says what is new, and can still be named", async () => {
  await page.open(`${menu()}<main><h1>One</h1></main>`);
  const second = await page.open(`${menu("<a href=#n>Inbox</a>")}<main><h1>Two</h1></main>`);
  assert.doesNotMatch(second.text, /Department 20/);
  assert.match(second.text, /Inbox/);
  await page.must(click("Department 20"));
  await page.logs(20);
  const other = await page.rig.connect();
  assert.match((await other.open(page.serve(menu()))).text, /Department 20/);
});

test("25 rows fit a reply with their pager, and say their shared controls once", async () => {
  const row = (
    n,
  ) => `<tr><td><input type=checkbox aria-label="Select Order ${n}"><td><a href="/o/${n}">Order ${n}</a><td>Ada Lovelace<td>2027-03-04
    <td><a href="/e/${n}">Edit</a> <a href="/c/${n}">Copy</a> <button>Archive</button>`;
  const { text } = await open(
    `${menu()}<main><table><tr><th><th>Order<th>Buyer<th>Day<th>${many(25, row)}</table><a href=/2>Next page</a></main>`,
  );
  for (let n = 1; n <= 25; n++) assert.match(text, new RegExp(`Order ${n}\\b`));
  assert.match(text, /Next page/);
  assert.equal(text.match(/Archive/g).length, 1, text);
});

test("a question keeps its reasons, and a result its room, before any menu", async () => {
  const url = page.serve(
    `${menu()}<main><p id=p>${many(60, (n) => `word${n} `)}</p><button>Delete the account</button></main>`,
  );
  const paused = await page.rig.agent.run([{ action: "navigate", url }, click("Delete the account")], {
    maxChars: 600,
  });
  assert.match(paused.reasons[0], /Delete the account/);
  const read = await page.rig.agent.open(url, {
    maxChars: 1000,
    postObserve: { mode: "extract", target: { selector: "#p" } },
  });
  assert.match(read.observation.text, /word60/);
});

test("outline: false keeps only the page's messages", async () => {
  const reply = await open(
    `<title>T</title>${menu()}<main><div class="notice notice-error"><p>Could not save</p></div></main>`,
    { outline: false },
  );
  assert.equal(reply.page, undefined);
  assert.match(String(reply.messages), /Could not save/);
});

test("an icon is named by its sprite's class", async () => {
  await page.open(
    `<a href=#e onclick="log(1)"><img src=/dot.gif class="icon ic_b_edit" width=16 height=16 alt=""></a>`,
  );
  await page.must(click("edit"));
  await page.logs(1);
});

test("labels are drawn on the picture, and the page sees nothing of them", async () => {
  const { tabId } = await page.open(`<button style="margin:50px">Go</button>
    <script>new MutationObserver(() => log("changed")).observe(document, { subtree: true, childList: true, attributes: true })</script>`);
  await page.evaluate("logged.length = 0");
  const inked = async (_, { data }) => {
    const bitmap = await createImageBitmap(new Blob([Uint8Array.fromBase64(data)]));
    const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    pen.drawImage(bitmap, 0, 0);
    return pen
      .getImageData(50, 35, 60, 45)
      .data.filter((red, at, all) => at % 4 === 0 && red - all[at + 1] > 120).length;
  };
  const count = async (labels) =>
    page.inWorker(inked, (await page.rig.agent.observe("screenshot", { tabId, labels })).images[0]);
  assert.equal(await count(false), 0);
  assert.ok((await count(true)) > 50);
  await page.logs();
});
