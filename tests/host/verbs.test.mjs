import assert from "node:assert/strict";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { useRig } from "../support/index.mjs";

const rig = useRig();
const PAGE = `<h1>Stock</h1><label>Email <input name=email></label><input name=city aria-label=Town>
  <table><tr><th>Item<th>Qty<th><tr><td>Tea<td><input aria-label=Count><td><button onclick="report('gone', 'Tea')">Delete</button></table>
  <button onclick="report('held', [...document.querySelectorAll('input')].map((it) => it.value).join())">Check it</button>`;

async function inFolder(name) {
  const cwd = join(rig.sandbox.project, name);
  await mkdir(cwd, { recursive: true });
  return async (status, verb, ...words) => {
    const ran = await rig.sandbox.run([verb, "--launch=never", "--approvals=token", ...words], { cwd });
    assert.equal(ran.status, status, ran.stdout + ran.stderr);
    return ran.stdout + ran.stderr;
  };
}

test("the verbs of one folder share a tab, and those of another do not", async () => {
  const [here, there] = [await inFolder("here"), await inFolder("there")];
  const ref = (await here(0, "open", rig.site.page(PAGE))).match(/^ *(n\d+) textbox "Email"/m)[1];
  await here(0, "fill", ref, "ada@example.test");
  await here(0, "fill-form", "[name=city]=a=b");
  await here(0, "fill", "--row", "Tea", "--column", "Qty", "-3");
  await here(0, "click", "Check it");
  assert.deepEqual(rig.site.reports("held"), ["ada@example.test,a=b,-3"]);
  assert.match(await here(0, "read"), /^# Stock$/m);
  assert.equal(JSON.parse(await here(0, "read", "--json")).status, "observed");
  assert.match(await there(1, "read"), /^Error NO_TAB/);
  assert.match(await here(2, "fill", "Email", "two", "words"), /quotes/);
  const token = (await here(3, "click", "Delete", "--within", "Tea")).match(/tabwright approve (\S+)/)[1];
  assert.deepEqual(rig.site.reports("gone"), []);
  await here(0, "approve", token);
  assert.deepEqual(rig.site.reports("gone"), ["Tea"]);
  await here(0, "finish");
  assert.ok(!(await rig.browser.tabs()).some(({ url }) => url.startsWith("http")));
});

test("a cut reply names the verb that continues it", async () => {
  const here = await inFolder("long");
  await here(0, "open", rig.site.page(`<p>${"word ".repeat(1200)}</p><p>The end</p>`));
  assert.match(await here(0, "more", (await here(0, "read")).match(/tabwright more (\S+)\]/)[1]), /The end/);
});

test("help opens with an example, and call says that its tab ends with it", async () => {
  assert.match((await rig.sandbox.run(["--help"])).stdout, /^Example:\n {2}tabwright open /);
  assert.match(
    (await rig.sandbox.run(["fill", "--help"])).stdout,
    /^Replace a field[\s\S]*fill TARGET VALUE/,
  );
  const here = await inFolder("call");
  const steps = JSON.stringify({
    steps: [{ action: "navigate", url: rig.site.page(PAGE) }],
    memoryMode: "off",
  });
  assert.match(await here(0, "call", "run", steps), /end with this command/);
  assert.doesNotMatch(await here(0, "call", "run", steps, "--session=kept"), /end with this command/);
});
