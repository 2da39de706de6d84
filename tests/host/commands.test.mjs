// `tabwright call`, `sh` and `stop`, in the person's browser.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { BINARY, until, useRig } from "../support/index.mjs";

const PAGE = `<title>Shop</title>
  <input aria-label="Note" oninput="report('note', value)">
  <button onclick="report('added')">Add</button>
  <button onclick="report('deleted')">Delete account</button>`;

const rig = useRig();
const sh = (args, options) => rig.sandbox.run(["sh", "--launch=never", ...args], options);
const call = (tool, args, ...flags) =>
  rig.sandbox.run(["call", tool, JSON.stringify(args), "--launch=never", ...flags]);
const hasTab = async (url) => (await rig.browser.tabs()).some((tab) => tab.url === url);

test("call's status tells success, failure, misuse and a pending approval apart", async () => {
  const url = rig.site.page(PAGE);
  const run = (args) => call("browser_run", args, "--session=statuses");
  const click = (name) => run({ steps: [{ action: "click", target: { name }, timeoutMs: 250 }] });
  assert.equal((await run({ steps: [{ action: "navigate", url }] })).status, 0);
  assert.equal((await click("Nothing like it")).status, 1);
  assert.equal((await rig.sandbox.run(["call", "run", "{"])).status, 2);
  assert.equal((await call("browser_fly", {})).status, 2);
  const pending = await click("Delete account");
  assert.deepEqual([pending.status, rig.site.reports("deleted")], [3, []]);
  const approved = await run({ approvalToken: JSON.parse(pending.stdout).approvalToken });
  assert.deepEqual([approved.status, rig.site.reports("deleted")], [0, [true]]);
});

test("the whole of a cut reply can be read by a later command", async () => {
  const url = rig.site.page(Array.from({ length: 2000 }, (_, at) => `<p>Paragraph ${at}</p>`).join(""));
  await call("run", { steps: [{ action: "navigate", url }] }, "--session=long");
  const { artifact } = JSON.parse((await call("observe", { mode: "extract" }, "--session=long")).stdout);
  const read = await call("observe", { mode: "artifact", uri: artifact.uri ?? artifact }, "--session=long");
  assert.match(await readFile(JSON.parse(read.stdout).result.path, "utf8"), /Paragraph 1999/);
});

test("stop --session ends that session alone, and stop ends the rest", async () => {
  const urls = [rig.site.page(PAGE), rig.site.page(PAGE)];
  for (const [at, url] of urls.entries())
    await call("run", { steps: [{ action: "navigate", url }] }, `--session=s${at}`);
  assert.equal((await rig.sandbox.run(["stop", "--session=s0"])).status, 0);
  assert.deepEqual(await Promise.all(urls.map(hasTab)), [false, true]);
  assert.equal((await rig.sandbox.run(["stop"])).status, 0);
  assert.equal(await hasTab(urls[1]), false);
});

test("a script runs the same with a BOM, CRLF, comments or UTF-16, and leaves no tab", async () => {
  const url = rig.site.page(PAGE);
  const script = `\ufeff#!/usr/bin/env -S tabwright sh\r\n\r\nopen ${url}\r\n  # A note\r\nfocus note_input\r\ntype 日本\r\n`;
  for (const encoding of ["utf8", "utf16le"]) {
    rig.site.reset();
    const { status, stdout } = await sh([await rig.sandbox.write("script", Buffer.from(script, encoding))]);
    assert.equal(status, 0, stdout);
    assert.doesNotMatch(stdout, /\[lane:/);
    assert.equal(rig.site.reports("note").at(-1), "日本");
  }
  await until(async () => !(await hasTab(url)));
});

test("a failed line fails the script; later lines only read, and with -e do not run", async () => {
  rig.site.reset();
  const input = `open ${rig.site.page(PAGE)}\nclick nothing_btn\nclick add_btn\nls`;
  const [strict, lenient] = [await sh(["-e", "-c", input]), await sh([], { input })];
  assert.deepEqual([strict.status, lenient.status, rig.site.reports("added")], [1, 1, []]);
  assert.deepEqual(
    [strict, lenient].map(({ stdout }) => /^add_btn$/m.test(stdout)),
    [false, true],
    lenient.stdout,
  );
});

test("sh --session keeps its place, --read-only holds, and a picture becomes a file", async () => {
  rig.site.reset();
  await sh(["--session=place", "-c", `open ${rig.site.page(PAGE)}`]);
  assert.match((await sh(["--session=place", "-c", "ls"])).stdout, /add_btn/);
  assert.equal((await sh(["--session=place", "--read-only", "-c", "click add_btn"])).status, 1);
  assert.deepEqual(rig.site.reports("added"), []);
  const { stderr } = await sh(["--session=place", "-c", "screenshot"]);
  assert.ok((await readFile(stderr.match(/picture is in (.+)/)[1])).length > 100);
});

/** script(1) gives the command a terminal. */
function atTerminal(args) {
  const child = rig.sandbox.spawn("script", ["-qec", `"$BINARY" ${args}`, "/dev/null"], {
    env: { BINARY, TERM: "xterm" },
  });
  let screen = "";
  child.stdout.on("data", (data) => {
    screen += data;
  });
  const typeAfter = async (pattern, keys) => {
    await until(() => pattern.test(screen), `${pattern} on the terminal`).catch(() => assert.fail(screen));
    screen = "";
    child.stdin.write(keys);
  };
  return { typeAfter, ended: child.ended };
}

test("the prompt completes names and recalls lines", async () => {
  rig.site.reset();
  const { typeAfter, ended } = atTerminal("sh --launch=never");
  await typeAfter(/tabwright\$ /, `open ${rig.site.page(PAGE)}\r`);
  await typeAfter(/Shop.*tabwright\$ /s, "click ad\t");
  await typeAfter(/d_btn/, "\r");
  await typeAfter(/\n.*\n.*tabwright\$ /s, "\u001b[A\r");
  await rig.site.reported("added", 2);
  await typeAfter(/\n.*\n.*tabwright\$ /s, "exit\r");
  assert.equal((await ended)[0], 0);
});

test("with --confirm, the person at the terminal decides", async () => {
  for (const [answer, deleted] of [
    ["n", []],
    ["Y", [true]],
  ]) {
    rig.site.reset();
    const script = await rig.sandbox.write("script", `open ${rig.site.page(PAGE)}\nclick delete_account_btn`);
    const { typeAfter, ended } = atTerminal(`sh --launch=never --confirm ${script}`);
    await typeAfter(/to enter.*\[y\/N\]/s, "y\r");
    await typeAfter(/Delete account.*\[y\/N\]/s, `${answer}\r`);
    await ended;
    assert.deepEqual(rig.site.reports("deleted"), deleted);
  }
});
