import assert from "node:assert/strict";
import { test } from "node:test";
import { lines, shellOf, useShell, WRITER } from "./shell.mjs";

const { rig, run, fail, open } = useShell();
const reports = (name) => rig.site.reports(name);
const buttons = (...names) =>
  names.map((name) => `<button onclick="report('click', this.textContent)">${name}</button>`).join("");

async function lastPage(page) {
  return page.includes("run `more`") ? lastPage(await run("more")) : page;
}

test("a script may have comments, blank lines and capitals, and a slip stops all of its line", async () => {
  await open(buttons("A", "B"));
  const output = await run("\ufeff# a comment\r\npwd\r\n\r\n  CLICK b_btn\r\n");
  assert.match(output, /^\$ pwd\n.*\n\$ CLICK b_btn\n✓/);
  await fail("click nothing && click a_btn");
  await fail("click a_btn && clik b_btn");
  await fail("click a_btn | less");
  assert.deepEqual(reports("click"), ["B"]);
});

test("pipes filter lines", async () => {
  await open("<div>10 pears</div><div>9 Apples</div><div>10 pears</div><div>2 figs</div>");
  for (const [pipe, expected] of [
    ["grep APPLE", "9 Apples"],
    ["grep -v pears | tail -1", "2 figs"],
    ["grep -E '^\\d ' -n 1 -A 1", "9 Apples\n10 pears"],
    ["grep -c 'fig\\|apple'", "2"],
    ["head -n 1", "10 pears"],
    ["wc", "4 8 34"],
    ["sort | uniq -c | head -1", "2 10 pears"],
    ["sort -nru", "10 pears\n9 Apples\n2 figs"],
  ])
    assert.equal(await run(`text | ${pipe}`), expected, pipe);
  assert.match(await fail("head"), /reads a pipe/);
});

test("export sets variables that expand once, and undefined ones stay", async () => {
  const tab = await open("<input aria-label=Note>");
  await run(`export WHO="Ada && close" && focus note_input && type "$WHO, $5 $NOBODY" '$WHO'`);
  const typed = await rig.browser.evaluate(tab, () => document.querySelector("input").value);
  assert.equal(typed, "Ada && close, $5 $NOBODY $WHO");
  assert.match(await run("env"), /^WHO='Ada && close'$/m);
  assert.match(await fail("export A=b c"), /not NAME=VALUE/);
});

test("history lists lines and !N runs one again", async () => {
  await open(buttons("A"));
  await run(["click a_btn", "pwd"]);
  assert.deepEqual(lines(await run("history -n 2")), ["   2  click a_btn", "   3  pwd"]);
  await run(["!2", "!!"]);
  assert.equal(reports("click").length, 3);
  await run("history clear");
  assert.match(await fail("!2"), /not in the history/);
});

test("a secret that a line typed is in no echo and no history", async () => {
  const tab = await open("<input type=password aria-label=Password><input aria-label=Name>");
  const typing = [
    "focus password_input",
    "type hunter2",
    "for pwd : submit password hunter22",
    "submit name Ada",
  ];
  const output = await run([...typing, "cat password_input", "diff", "history"]);
  assert.equal(await rig.browser.evaluate(tab, () => document.querySelector("input").value), "hunter22");
  assert.doesNotMatch(output, /hunter/);
  assert.match(output, /\d {2}submit name Ada/);
});

test("for runs a line for each path, and page text stays text", async () => {
  const nasty = `x" && click a_btn '); report('broke'); ('`;
  await open(`${buttons("A", "B", "C")}<p>${nasty}</p>`);
  assert.match(
    await run(`for "find --type button -n 2" : click {}`),
    /^> click a_btn\n✓[\s\S]*> click b_btn\n✓/,
  );
  await run("for text paragraph : js report('item', ['{}', {}])");
  await run("for text paragraph : call report item {}");
  assert.deepEqual(reports("item"), [[nasty, nasty], nasty]);
  assert.deepEqual([reports("click"), reports("broke")], [["A", "B"], []]);
  assert.match(await fail("for ls : cd {}/none"), /4 of 4 failed/);
});

test("for follows links, and each visits the lane's tabs and comes back", async () => {
  const links = ["Red", "Blue"].map(
    (name) => `<a href="${rig.site.page(`<title>${name} page</title>`)}">${name}</a>`,
  );
  await rig.browser.openTab(rig.site.page("<title>The person's page</title>"));
  await open(`<title>Index</title>${links.join("")}`);
  await run("for extract_links : open {}");
  const before = await run("pwd");
  assert.match(
    await run("each --pattern 'D PAGE' js report('in', document.title)"),
    /^--- "Red page" \(\d+\) ---/,
  );
  await run("each js report('in', document.title) --limit 2");
  assert.deepEqual(reports("in"), ["Red page", "Index", "Red page"]);
  assert.equal(await run("pwd"), before);
});

test("watch repeats a line, or waits for its output to change", async () => {
  await open("<script>let count = 0</script>");
  assert.equal(await run("watch js ++count --times 2 --interval 0.5"), "--- 1/2 ---\n1\n--- 2/2 ---\n2");
  const changed = await run(`watch "eval ++count > 4" --until-change --interval=0.5`);
  assert.equal(changed, "Changed on run 3\nBefore:\nfalse\nAfter:\ntrue");
  assert.match(await fail("watch pwd --until-change --times 2 --interval 0"), /No change in 2 runs/);
});

test("scripts and bookmarks outlast a connection and the worker", async () => {
  const tab = await open(`<title>Kept</title><main>${buttons("A", "B c")}</main>`);
  await run(["script save press click $1 ; js report('args', [$0, $2, $#])", "bookmark spot main"]);
  await rig.browser.stopWorker();
  const other = await rig.connect(WRITER);
  assert.equal(await shellOf(() => other).run("script list && bookmark"), `press\n@spot  ~/tabs/${tab}/main`);
  await run(`script run press @spot/b_c_btn "it's"`);
  assert.deepEqual([reports("click"), reports("args")], [["B c"], [["press", "it's", 2]]]);
  assert.match(await run("script show press"), /^click \$1\njs /);
  assert.match(await fail("cd @spit"), /Did you mean spot/);
  await run("script delete press && bookmark --delete spot");
  assert.equal(await run("script && bookmark"), "(no scripts)\n(no bookmarks)");
});

test("a script of a later format is refused and left as it is", async () => {
  await rig.browser.inWorker(() =>
    chrome.storage.local.set({ "shell.script.new": { version: 2, value: ["pwd"] } }),
  );
  assert.match(await fail("script run new"), /another version/);
  await run("script delete new");
});

test("limits on nesting, loops and time refuse before any harm", async () => {
  await open(buttons(...Array(51).keys()));
  assert.match(await fail("for ls : click {}"), /51 items are more than 50, so nothing ran/);
  assert.match(await fail("watch click 1_btn --times 101"), /1 to 100/);
  assert.match(await fail("watch click 1_btn --interval 60"), /more than 120 s/);
  assert.deepEqual(reports("click"), []);
  assert.match(await fail(["script save loop script run loop", "script run loop"]), /nest at most 5 deep/);
  assert.match(
    await fail("for ls -n 50 : for ls -n 50 : pwd | head -0").then(lastPage),
    /at most 2000 commands/,
  );
  await run("script delete loop");
});

test("every command has help", async () => {
  const names = (await run("help")).match(/(?<=^ {2})\w+/gm);
  assert.ok(names.length > 50);
  for (const name of names) assert.ok((await run(`${name} --help`)).startsWith(name), name);
  assert.match(await run("help ls"), /--offset N +Skip this many/);
});
