// The side panel, in a browser that has no host.

import assert from "node:assert/strict";
import { after, before, beforeEach, test } from "node:test";
import { connectHttp, Sandbox, serveHttp, startBrowser, startSite, until } from "../support/index.mjs";
import { openPanel, openPopup } from "./pages.mjs";

let sandbox, site, browser, panel, url;

before(async () => {
  sandbox = await Sandbox.create();
  site = await startSite(sandbox);
  browser = await startBrowser(sandbox, { native: false });
  url = site.page(`<title>Order</title><main><h1>Order</h1><p>&lt;img src=x> is text</p><a href="/">Home</a>
    <input aria-label="名前" oninput="report('name', value)">
    <input aria-label="Receipt" type="file" onchange="files[0].text().then((text) => report('file', text))">
    <button onclick="report('deleted', event.isTrusted)">Delete order</button><button>Delete draft</button></main>`);
  await browser.openTab(url);
  panel = await openPanel(browser);
  await panel.run("here");
});
beforeEach(() => site.reset());
after(() => sandbox.close());

test("it reads and acts in the person's tab, and shows page text as text", async () => {
  assert.match(await panel.run("text main"), /<img src=x> is text/);
  assert.equal(await panel.evaluate(() => document.images.length), 0);
  assert.doesNotMatch(await panel.run("click main/delete_order_btn"), /\[lane:/);
  assert.deepEqual(site.reports("deleted"), [true]);
  await panel.run("cd main");
  assert.match(
    await panel.evaluate(() => document.getElementById("directory").textContent),
    /^~\/tabs\/\d+\/main$/,
  );
  await panel.run("cd ..");
});

test("Tab completes commands and paths, and lists what is ambiguous", async () => {
  const completes = async (typed, line) => {
    await panel.type(typed);
    await panel.press("Tab");
    await until(async () => (await panel.line()) === line, line);
  };
  await completes("clic", "click ");
  await completes("ma", "click main/");
  await completes("del", "click main/delete_");
  await panel.press("Tab");
  await panel.shows("delete_order_btn  delete_draft_btn");
  await completes("o", "click main/delete_order_btn ");
  await panel.run("");
  assert.deepEqual(site.reports("deleted"), [true]);
});

test("completing a path takes no tab from the person", async () => {
  const other = site.page("<button>Private</button>");
  await browser.openTab(other, { active: false });
  const { id } = (await browser.tabs()).find((tab) => tab.url === other);
  await panel.type(`ls ~/tabs/${id}/`);
  await panel.press("Tab");
  await panel.type(" --help");
  await panel.run("");
  assert.doesNotMatch(await panel.run(`tabs | grep ${id}`), /this lane/);
  await browser.inWorker((id) => chrome.tabs.remove(id), id);
});

test("after a pasted line fails, the later ones write nothing", async () => {
  assert.match(await panel.run("fill main/nothing x\nclick main/delete_order_btn\n"), /click: skipped/);
  assert.deepEqual(site.reports("deleted"), []);
});

test("pasted lines run in order, and the arrows bring them back", async () => {
  await panel.run("focus main/名前_input\r\n\r\n# a comment\r\ntype ab\r\n");
  assert.equal(site.reports("name").at(-1), "ab");
  await panel.type("draft");
  const seen = [];
  for (const key of ["ArrowUp", "ArrowUp", "ArrowDown", "ArrowDown"]) {
    await panel.press(key);
    seen.push(await panel.line());
  }
  assert.deepEqual(seen, ["type ab", "focus main/名前_input", "type ab", "draft"]);
  await panel.press("^c");
  assert.equal(await panel.line(), "");
});

test("the Enter that ends a composition does not run the line", async () => {
  await panel.type("type ");
  await panel.send("Input.imeSetComposition", { text: "やまだ", selectionStart: 3, selectionEnd: 3 });
  await panel.send("Input.dispatchKeyEvent", {
    type: "rawKeyDown",
    key: "Enter",
    windowsVirtualKeyCode: 229,
  });
  await panel.type("山田");
  assert.equal(await panel.line(), "type 山田");
  await panel.run("");
  assert.equal(site.reports("name").at(-1), "ab山田");
});

test("Ctrl+C stops the running line and those after it, and Ctrl+L clears", async () => {
  await panel.type("js report('began'), new Promise(() => {})\nclick main/delete_order_btn");
  await panel.press("Enter");
  await site.reported("began");
  await panel.press("^c");
  await panel.idle();
  await panel.shows("cancelled");
  assert.deepEqual(site.reports("deleted"), []);
  await panel.press("^l");
  assert.doesNotMatch(await panel.text(), /cancelled/);
});

test("roles differ in colour, and each colour is legible in both themes", async () => {
  await panel.run("ls main");
  await panel.run("ls");
  const luminance = (colour) => {
    const [red, green, blue] = colour.match(/\d+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  for (const theme of ["dark", "light"]) {
    await panel.useTheme(theme);
    const [ground, ...inks] = await panel.evaluate(() => [
      getComputedStyle(document.documentElement).backgroundColor,
      ...["main/", "order_heading", "home_link", "名前_input", "delete_order_btn"].map(
        (name) =>
          getComputedStyle([...document.querySelectorAll("span")].find((it) => it.textContent === name))
            .color,
      ),
    ]);
    assert.equal(new Set(inks).size, 5);
    for (const ink of inks) {
      const contrast = luminance(ink) / luminance(ground);
      assert.ok((theme === "dark" ? contrast : 1 / contrast) > 4.5, `${ink} on ${ground}`);
    }
  }
});

test("a screenshot shows as a picture, and a dropped file can be uploaded", async () => {
  await panel.run("screenshot");
  await until(() => panel.evaluate(() => document.images[0]?.naturalWidth > 100), "the picture");
  assert.match(await panel.run("upload main/receipt_btn receipt.txt"), /Drop the file on the panel/);
  const content = "0123456789".repeat(50_000);
  const data = { items: [], files: [await sandbox.write("receipt.txt", content)], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await panel.send("Input.dispatchDragEvent", { type, x: 100, y: 200, data });
  }
  await panel.shows("Ready for: upload");
  assert.match(await panel.run("upload main/receipt_btn receipt.txt"), /✓/);
  assert.ok((await site.reported("file"))[0] === content);
});

test("the popup names the fix for a missing host; connect and disconnect work the bridge", async (t) => {
  const token = "a-token-for-this-test";
  const container = await Sandbox.create(t);
  const command = ["domshell", "--port=0", "--mcp-port=0", "--launch=never"];
  const server = await serveHttp(container, [`--token=${token}`], { command });
  const port = server.stderr.match(/ws:\S+:(\d+)/)[1];
  const agent = await connectHttp(container, server.url, { token });
  const isBridged = async () => JSON.parse((await agent.call("domshell_about")).text).extension_bridged;

  const before = await openPopup(browser);
  assert.match(await before.text(), /Not connected.*not registered.*tabwright install/s);
  await before.close();
  assert.match(await panel.run(`connect wrong --port ${port}`), /refused the token/);
  assert.match(await panel.run(`connect ${token} --port nine`), /port from 1 to 65535/);
  assert.match(await panel.run(`connect "${token}" --port=${port}`), /✓ Connected/);
  await until(isBridged);
  await panel.press("ArrowUp");
  assert.ok(!`${await panel.line()} ${await panel.text()}`.includes(token));
  await panel.press("^c");
  const connected = await openPopup(browser);
  await connected.shows(`The bridge is up on port ${port}`);
  await connected.close();
  assert.match(await panel.run("disconnect"), /bridge is off/);
  await until(async () => !(await isBridged()));
});

test("when the worker dies, the running line says so and the next one works", async () => {
  await panel.type("js report('began'), new Promise(() => {})");
  await panel.press("Enter");
  await site.reported("began");
  await browser.stopWorker();
  await panel.shows("It may have taken effect");
  await panel.idle();
  assert.match(await panel.run("here\ntext main"), /is text/);
  assert.equal(site.reports("began").length, 1);
});

test("closing the panel lets go of the person's tab", async () => {
  await panel.close();
  await until(async () => (await browser.groups()).length === 0, "the group to go");
  const tab = (await browser.tabs()).find((it) => it.url === url);
  await until(async () => !(await browser.attached()).includes(tab.id));
});
