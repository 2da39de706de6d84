import assert from "node:assert/strict";
import { mkdir, readdir, readFile, symlink, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { stock, table, useCollector } from "./collector.mjs";

const library = createRequire(new URL("../libraries/", import.meta.url));
const [{ parse }, XLSX] = [library("csv-parse/sync"), library("xlsx")];
const page = useCollector();
const inProject = (name) => join(page.rig.sandbox.project, name);
const read = (name) => readFile(inProject(name), "utf8");
const shell = (value) => ({ action: "shell", value });

test("a formula stays text, and numbers stay as they are", async () => {
  const cells = ["=1+1", "@SUM(A1)", "-2+3", "-12.50", "007", '"a", b', "Grüße", "12345678901234567"];
  await page.open(table(cells.map((Qty) => ({ SKU: "S", Qty }))));
  for (const saveAs of ["a.csv", "out/a.xlsx", "a.jsonl"]) await page.collect({ saveAs });
  assert.deepEqual(
    parse(await read("a.csv"), { columns: true }).map((it) => it.Qty),
    cells.map((it, at) => (at < 3 ? `'${it}` : it)),
  );
  assert.deepEqual(
    (await read("a.jsonl"))
      .trim()
      .split("\n")
      .map((it) => JSON.parse(it).Qty),
    cells,
  );
  const sheet = XLSX.readFile(inProject("out/a.xlsx")).Sheets.Sheet1;
  assert.deepEqual(
    cells.map((_, at) => sheet[`B${at + 2}`]).map(({ t, w, f }) => [t, w, f]),
    cells.map((it) => [it === "-12.50" ? "n" : "s", it, undefined]),
  );
  const { artifact } = await page.collect({ saveAs: undefined });
  assert.match((await page.rig.agent.observe("artifact", { uri: artifact })).text, /Grüße/);
});

test("a file goes only into the agent's folders, through no link, and replaces nothing unasked", async () => {
  const outside = join(page.rig.sandbox.home, "outside");
  await mkdir(outside);
  await symlink(outside, inProject("link"));
  await symlink(join(outside, "b.csv"), inProject("b.csv"));
  await writeFile(inProject("mine.csv"), "mine");
  await page.open(table(stock(3)));
  for (const saveAs of [
    "link/a.csv",
    "b.csv",
    "../a.csv",
    join(outside, "a.csv"),
    ".git/a.csv",
    ".a.csv",
    "~/a.csv",
    "new/../../a.csv",
  ])
    await page.fails({ action: "collect", saveAs, overwrite: true }, "FILE_POLICY_BLOCKED");
  await page.fails({ action: "collect", saveAs: "mine.csv" }, "FILE_POLICY_BLOCKED", /exists/);
  await page.fails({ action: "collect", saveAs: "run.sh" }, "INVALID_REQUEST");
  assert.deepEqual([await readdir(outside), await read("mine.csv")], [[], "mine"]);
  await page.collect({ saveAs: "mine.csv", overwrite: true });
  assert.match(await read("mine.csv"), /^SKU,Qty\n/);
  const reader = await page.rig.connect(["--read-only"]);
  assert.equal((await reader.observe("extract", { saveAs: "r.md" })).error.code, "PERMISSION_DENIED");
});

test("saveAs serves extract and screenshot, and prints a page", async () => {
  await page.open("<h1>Notes</h1><p>Tea at four</p>");
  for (const [mode, saveAs] of [
    ["extract", "p.md"],
    ["screenshot", "p.jpg"],
    ["screenshot", "p.pdf"],
  ])
    assert.equal((await page.rig.agent.observe(mode, { saveAs })).result.path, inProject(saveAs));
  assert.equal(await read("p.md"), "# Notes\n\nTea at four\n");
  assert.match(await read("p.jpg"), /JFIF/);
  assert.match(await read("p.pdf"), /^%PDF-/);
  await page.open(`<input aria-label="Card number" value=4111111111111111>`);
  assert.equal(
    (await page.rig.agent.observe("extract", { saveAs: "card.pdf" })).error.code,
    "PERMISSION_DENIED",
  );
});

test("the shell writes and adds with >, and keeps > in text", async () => {
  await page.open(`<input aria-label=Note>${table(stock(2))}`);
  await page.must(
    shell(`collect > s.csv; collect >> s.csv; eval 1 + 1 > n.txt; fill Note a > b && eval 3 >> n.txt`),
  );
  assert.deepEqual(
    [await read("s.csv"), await read("n.txt")],
    ["SKU,Qty\nS-0,0\nS-1,7\nS-0,0\nS-1,7\n", "2\n3\n"],
  );
  await page.has("$('input').value", "a > b");
  await page.fails(shell("eval 4 > n.txt"), "FILE_POLICY_BLOCKED");
  await page.must(shell("eval 4 >| n.txt"));
  assert.equal(await read("n.txt"), "4\n");
});
