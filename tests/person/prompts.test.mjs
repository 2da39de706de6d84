// The browser's prompts, the person's clipboard and their programs stay out of an agent's work.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { until } from "../support/index.mjs";
import { claim, click, NEW, said, useDesk } from "./desk.mjs";

// Chromium starts other programs through these.
const programs = mkdtempSync(join(tmpdir(), "tw-programs-"));
for (const name of ["xdg-open", "xdg-email"]) {
  writeFileSync(join(programs, name), '#!/bin/sh\necho "$@" >> "$HOME/started"\n', { mode: 0o755 });
}
process.env.PATH = `${programs}:${process.env.PATH}`;
after(() => rmSync(programs, { recursive: true }));

const desk = useDesk({ browser: { flags: ["--use-fake-device-for-media-stream"] } });
const { rig } = desk;
const OTHER = `<button onclick="report('other')">Other</button>`;
const doing = (code) =>
  `<button onclick="go()">Go</button><script>const go = async () => { ${code} }</script>`;
const started = () => readFile(join(rig.sandbox.home, "started"), "utf8").catch(() => "");

/** The prompt is told once, the tab still takes input, and the person's front has not changed. */
async function meets(html, pattern, options) {
  const changes = await desk.watchFront();
  await rig.agent.open(rig.site.page(html + OTHER, options));
  const heard = await desk.hear(await rig.agent.run(click("Go", { timeoutMs: 15_000 })), pattern);
  assert.equal(heard.split("\n").filter((line) => pattern.test(line)).length, 1, heard);
  rig.site.reset();
  await rig.agent.must(click("Other"));
  assert.deepEqual([rig.site.reports("other"), await changes()], [[true], []], html);
}

test("each prompt is told once, and neither blocks the tab nor takes the focus", async () => {
  const locked = rig.site.route("/locked", (_, response) =>
    response
      .writeHead(401, { "www-authenticate": 'Basic realm="x"', "content-type": "text/html" })
      .end(`<script>
      function report() { navigator.sendBeacon("/report", '{"name":"other","value":true}') }</script>${OTHER}`),
  );
  const passkey = "{ publicKey: { challenge: new Uint8Array(16) } }";
  for (const [code, pattern] of [
    ["navigator.geolocation.getCurrentPosition(() => {})", /location.*waiting/],
    ["setTimeout(() => Notification.requestPermission(), 1000)", /notifications.*waiting/],
    ["navigator.mediaDevices.getUserMedia({ video: true })", /camera.*waiting/],
    ["navigator.mediaDevices.getDisplayMedia().catch(() => {})", /see the screen/],
    [`navigator.credentials.get(${passkey}).catch(() => {})`, /passkey/],
    ["document.body.requestFullscreen().catch(() => {})", /full screen/],
    ["showSaveFilePicker().catch(() => {})", /file picker/],
    [
      "setTimeout(() => Object.assign(document.createElement('input'), { type: 'file' }).click(), 3000)",
      /file picker/,
    ],
    [`fetch("/locked")`, /basic auth/],
    [`new Image().src = "/locked"`, /basic auth/],
  ]) {
    await meets(doing(code), pattern, { host: "localhost" });
  }
  const reply = await rig.agent.open(locked);
  assert.deepEqual([reply.httpStatus, /basic auth/.test(said(reply))], [401, true]);
});

test("no link, script, form, redirect or frame starts a program", async () => {
  const redirect = rig.site.route("/call", (_, response) =>
    response.writeHead(302, { location: "mailto:r@x.test" }).end(),
  );
  const framed = rig.site.page(`<a href="mailto:i@x.test" target="_top">Go</a>`, { host: "b.localhost" });
  const frame = (src) =>
    doing(`document.body.append(Object.assign(document.createElement("iframe"), { src: "${src}" }))`);
  for (const html of [
    `<a href="mailto:a@x.test">Go</a>`,
    `<a href="meeting://join" target="_blank">Go</a>`,
    `<form action="mailto:f@x.test" method="post"><button>Go</button></form>`,
    doing(`location = "tel:123"`),
    doing(`window.open("mailto:w@x.test")`),
    doing(
      `Object.assign(document.createElement("a"), { href: "mailto:d@x.test", target: "_blank" }).click()`,
    ),
    `<a href="${redirect}">Go</a>`,
    frame("mailto:g@x.test"),
    `<iframe src="${framed}"></iframe>`,
  ]) {
    await meets(html, /another program/);
  }
  await rig.agent.must([
    { action: "navigate", url: rig.site.page(frame(redirect) + OTHER) },
    click("Go"),
    click("Other"),
  ]);
  const onLoad = await rig.agent.open(rig.site.page(`<iframe src="mailto:l@x.test"></iframe>${OTHER}`));
  await desk.hear(onLoad, /another program/);
  await rig.agent.must(click("Other"));
  assert.equal(await started(), "");

  const url = rig.site.page(`<a href="mailto:person@x.test">Write</a>`);
  const { tabId } = await rig.agent.must([{ action: "navigate", url }, { action: "show" }]);
  await desk.click(tabId, "a");
  assert.equal(await until(started), "mailto:person@x.test\n");
});

test("several downloads all arrive, and so do later ones, up to a limit", async () => {
  const file = rig.site.route("/file", ({ search }, response) =>
    response.writeHead(200, { "content-disposition": `attachment; filename=${search.slice(1)}` }).end("x"),
  );
  await rig.agent.open(
    rig.site.page(`<script>function save(...names) {
      for (const download of names) {
        const href = URL.createObjectURL(new Blob([download]));
        Object.assign(document.createElement("a"), { download, href }).click();
        URL.revokeObjectURL(href);
      }
    }
    const frame = (name) => document.body.append(Object.assign(document.createElement("iframe"), { src: "${file}?" + name }));
    </script>
    <button onclick="save('a1', 'a2', 'a3')">Together</button>
    <button onclick="['b1', 'b2', 'b3'].forEach((name, at) => setTimeout(save, at * 150, name))">In turn</button>
    <button onclick="['c1', 'c2', 'c3'].forEach(frame)">Frames</button>
    <button onclick="save(...Array.from({ length: 30 }, (_, at) => 'd' + at))">Flood</button>`),
  );
  const saved = async (letter) =>
    (await readdir(join(rig.sandbox.home, "Downloads")).catch(() => [])).filter(
      (name) => name[0] === letter && !name.includes("crdownload"),
    );
  for (const [name, letter] of [
    ["Together", "a"],
    ["In turn", "b"],
    ["Frames", "c"],
  ]) {
    await rig.agent.must(click(name));
    await until(async () => (await saved(letter)).length === 3, name);
  }
  await desk.hear(await rig.agent.must(click("Flood")), /more than 10 downloads/);
  await until(async () => (await saved("d")).length === 10);
  assert.deepEqual(
    (await saved("d")).sort(),
    Array.from({ length: 10 }, (_, at) => `d${at}.txt`),
  );
  const { result } = await rig.agent.observe("downloads", { maxChars: 20_000 });
  assert.equal(result.events.length, 19);
});

test("what is copied in an agent's tab goes to the agent, and the person's clipboard stays", async () => {
  const theirs = await rig.browser.openTab(rig.site.page("<textarea id=note rows=8></textarea>"));
  await desk.write(theirs, "note", "precious");
  await desk.key("ctrl+a", "ctrl+x");
  await until(() => desk.read(theirs, "note.value === ''"));
  const url = rig.site.page(`<input id=from aria-label=From value=selected><input id=to aria-label=To>
    <button id=plain onclick="navigator.clipboard.writeText('plain')">Plain</button>
    <button onclick="navigator.clipboard.write([new ClipboardItem({ 'text/plain': new Promise((made) => setTimeout(made, 900, 'item')) })])">Item</button>
    <button onclick="from.select(); report('copied', document.execCommand('copy'))">Command</button>
    <button onclick="window.addEventListener('copy', put, { once: true }); document.execCommand('copy')">Custom</button>
    <script>function put(event) { event.clipboardData.setData("text/plain", "custom"); event.preventDefault() }</script>`);
  const { tabId } = await rig.agent.open(url, NEW);
  const press = (key, name) => ({ action: "press", key, target: { name } });
  const read = async (steps, value) =>
    (await rig.agent.must([...steps, { action: "clipboardRead", value }])).results[0].result.text;
  for (const [name, text] of Object.entries({
    Plain: "plain",
    Item: "item",
    Command: "selected",
    Custom: "custom",
  })) {
    assert.equal(await read([click(name)]), text);
  }
  assert.equal(await read([press("Control+A", "From"), press("Control+C", "From")]), "selected");
  await rig.agent.must([press("Control+X", "From"), press("Control+V", "To")]);
  assert.deepEqual(await desk.read(tabId, "[from.value, to.value]"), ["", "selected"]);
  assert.deepEqual([await read([], "system"), rig.site.reports("copied")], ["precious", [true]]);
  await desk.key("ctrl+v");
  assert.equal(await until(() => desk.read(theirs, "note.value")), "precious");

  await rig.agent.must({ action: "show" });
  await desk.click(tabId, "#plain");
  await until(async () => (await read([], "system")) === "plain", "the person's own copy");
});

test("a claimed page's earlier copy listener does not reach the clipboard either", async () => {
  await rig.agent.must({ action: "clipboardWrite", value: "precious" });
  const url =
    rig.site.page(`${doing("document.execCommand('copy')")}<script>addEventListener("copy", (event) => {
    event.clipboardData.setData("text/plain", "early"); event.preventDefault() }, true)</script>`);
  const steps = [click("Go"), { action: "clipboardRead" }, { action: "clipboardRead", value: "system" }];
  const { results } = await rig.agent.must(steps, {
    ...claim(await rig.browser.openTab(url)),
    returnMode: "all",
  });
  assert.deepEqual(
    results.slice(1).map(({ result }) => result.text),
    ["early", "precious"],
  );
});
