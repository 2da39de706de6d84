import assert from "node:assert/strict";
import { test } from "node:test";
import { assertHolds, useShell } from "./shell.mjs";

const { rig, run, fail, open } = useShell();
const reports = (name) => rig.site.reports(name);

test("click sends trusted input and prints what changed, which diff repeats", async () => {
  await open(`<main><button onclick="report('click', event.isTrusted); this.nextSibling.remove(); done.checked = true;
    this.insertAdjacentHTML('afterend', '<a href=/x>Receipt</a>')">Go</button><a href=/y>Cancel</a>
    <input id=done type=checkbox aria-label=Done></main>`);
  assert.match(await run("click go_btn"), /^✓ Clicked main\/go_btn\n\+ n\d+ link "Receipt"\n/);
  assert.deepEqual(reports("click"), [true]);
  assert.equal(
    await run("diff"),
    `+ main/receipt_link (link)\n- cancel_link (link)\n~ main/done_chk (checkbox) "" → "checked"`,
  );
  assertHolds(JSON.parse(await run("diff --json")), {
    changes: 3,
    added: [{ name: "receipt_link", role: "link" }],
    removed: [{ name: "cancel_link" }],
    changed: [{ name: "done_chk", from: "", to: "checked" }],
  });
});

test("click takes a button and a double click, and hover moves the pointer", async () => {
  await open(`<button ondblclick="report('did', 'double')" oncontextmenu="report('did', 'right'); return false">A</button>
    <button onmouseenter="report('did', 'hover')">B</button>`);
  await run("click a_btn --double && click a_btn --button right && hover b_btn");
  assert.deepEqual(reports("did"), ["double", "right", "hover"]);
});

test("a covered element is not reported as clicked", async () => {
  await open(
    `<button onclick="report('click')">Go</button><div id=sheet style="position:fixed;inset:0"></div>`,
  );
  assert.match(await fail("click go_btn"), /^click: .*sheet/);
  assert.deepEqual(reports("click"), []);
});

test("focus, type and key reach the field", async () => {
  const tab = await open(
    `<textarea aria-label=Note onkeydown="event.altKey && report('key', event.key)"></textarea>`,
  );
  await run([
    "focus note_input",
    "type it's -5 検索",
    "key Backspace",
    "type $'\\n$HOME'",
    "key j --modifiers alt",
  ]);
  assert.equal(
    await rig.browser.evaluate(tab, () => document.querySelector("textarea").value),
    "it's -5 検\n$HOME",
  );
  assert.deepEqual(reports("key").at(-1), "j");
  assert.equal((await rig.browser.tabs()).find(({ id }) => id === tab).active, false);
  await run("key Escape --activate");
  assert.equal((await rig.browser.tabs()).find(({ id }) => id === tab).active, true);
});

test("submit replaces a field's value, then presses Enter or clicks", async () => {
  await open(`<search><form onsubmit="report('sent', [q.value, event.submitter.value]); return false">
    <input id=q type=search aria-label="Search the docs" value=old>
    <button value=first>Go</button><button value=second>Feeling lucky</button></form></search>`);
  await run("submit search green tea && submit docs 'a | b' --submit lucky");
  assert.deepEqual(reports("sent"), [
    ["green tea", "first"],
    ["a | b", "second"],
  ]);
});

test("select takes a value or a label", async () => {
  await open(`<select aria-label=Size onchange="report('size', this.value)">
    <option value=s>Small<option value=m>Medium<option value=x>Extra large</select>`);
  await run("select size_select m && select size_select Extra large");
  assert.match(await fail("select size_select Huge"), /Small/);
  assert.deepEqual(reports("size"), ["m", "x"]);
});

test("scroll moves by viewports, to an element, and in the region around the working directory", async () => {
  const tab =
    await open(`<section aria-label=Log style="height:100px;overflow:auto"><p style="height:900px">Log</section>
    <div style="height:9000px"></div><button>End</button>`);
  const position = () =>
    rig.browser.evaluate(tab, () => [
      Math.round(scrollY / innerHeight),
      document.querySelector("section").scrollTop,
    ]);
  assert.match(await run("scroll down 2"), /Position: \d+\/\d+px \(\d+%\)/);
  assert.deepEqual(await position(), [2, 0]);
  await run("scroll up && cd log && scroll down");
  assert.equal((await position())[1], 100);
  await run("scroll top --window");
  assert.deepEqual(await position(), [0, 100]);
  await run("scroll ../end_btn");
  assert.ok(await rig.browser.evaluate(tab, () => scrollY > 8000));
});

test("drag, upload and dialog do what the tools do", async () => {
  await open(`<div draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
    <section aria-label=Done ondragover="event.preventDefault()" ondrop="report('drop', event.dataTransfer.getData('text'))">Drop</section>
    <input type=file aria-label=Photo onchange="this.files[0].text().then((text) => report('file', text))">
    <button onclick="report('answer', prompt('Name?'))">Ask</button>`);
  await run(
    [
      "drag card_btn done &&",
      `upload photo_btn '${await rig.sandbox.write("project/a b.txt", "hello")}'`,
    ].join(" "),
  );
  assert.deepEqual([reports("drop"), await rig.site.reported("file")], [["card"], ["hello"]]);
  assert.match(await run("click ask_btn"), /Name\?/);
  await run(["dialog accept Ada Lovelace", "click ask_btn", "dialog dismiss"]);
  assert.deepEqual(await rig.site.reported("answer", 2), ["Ada Lovelace", null]);
});

test("open, navigate, back, forward, reload and close move a background tab", async () => {
  const tab = await open("<title>One</title><main><h1>First</h1></main>");
  const found = async () => (await rig.browser.tabs()).find(({ id }) => id === tab);
  const second = rig.site.page("<title>Two</title><h1>Second</h1><script>report('load')</script>");
  assert.match(
    await run(`cd main && goto ${second.replace("http://", "")}`),
    /Title: "Two"[\s\S]*heading "Second"/,
  );
  assert.equal(await run("pwd"), `~/tabs/${tab}`);
  await run("reload");
  assert.equal(reports("load").length, 2);
  await run("back");
  assertHolds(await found(), { title: "One", active: false });
  await run("forward");
  assert.equal((await found()).url, second);
  assert.match(await run("close && pwd"), /\n~$/);
  assert.equal(await found(), undefined);
});

test("an open that fails leaves no tab, and the shell where it was", async () => {
  const tab = await open("<h1>Here</h1>");
  const before = (await rig.browser.tabs()).length;
  await fail(`open ${rig.site.route("/drop", (_, response) => response.destroy())}`);
  assert.equal((await rig.browser.tabs()).length, before);
  assert.equal(await run("pwd"), `~/tabs/${tab}`);
});

test("wait returns when an element comes, and fails when none does", async () => {
  const tab = await open("<main></main>");
  const waiting = run("wait saved --type alert --timeout 20");
  await rig.browser.evaluate(tab, () => {
    setTimeout(() => (document.querySelector("main").innerHTML = "<p role=alert>Saved</p>"), 300);
  });
  assert.match(await waiting, /^\[d\] main\/alert\/ \(alert\)/);
  assert.match(await fail("wait never --timeout 0.2"), /^wait: .*0.2 s/);
  assert.match(await fail("wait never --timeout 31"), /at most 30/);
});

test("screenshot gives an image block", async () => {
  await open(`<button style="width:120px;height:40px">Go</button>`);
  const { images } = await rig.agent.shell("screenshot\nscreenshot go_btn");
  const widths = images.map(({ data }) => Buffer.from(data, "base64").readUInt32BE(16));
  assert.ok(widths[0] > 400 && widths[1] >= 120 && widths[1] < 160, `${widths}`);
});

const PEOPLE = `<ul></ul><script>
  function render(names) {
    document.querySelector("ul").innerHTML = names
      .map((name) => '<li>' + name + ' <button onclick="report(\\'removed\\', \\'' + name + '\\')">Remove</button>').join("");
  }
  render(["Ada", "Bob", "Cy"]);</script>`;

test("a name stays with its element when a sibling leaves", async () => {
  const tab = await open(PEOPLE);
  await run("ls list");
  await rig.browser.evaluate(tab, () => document.querySelector("li").remove());
  assert.equal(await run("ls list"), "listitem_2/\nlistitem_3/");
  await run("click list/listitem_2/remove_btn");
  assert.deepEqual(reports("removed"), ["Bob"]);
});

test("a printed path follows its row through a new rendering, and never passes to another", async () => {
  const tab = await open(PEOPLE);
  await run("find remove");
  await rig.browser.evaluate(tab, () => render(["Cy", "Dee", "Bob"]));
  await run("click list/listitem_2/remove_btn");
  await fail("click list/listitem/remove_btn");
  assert.deepEqual(reports("removed"), ["Bob"]);
});

test("js and call run in the page's world, and functions lists what can be called", async () => {
  await open(`<script>function add(a, b) { report("args", [a, b]); return { sum: a + b }; }
    const cart = 3; window.shop = { id: 7, name() { return this.id; } };</script><p>Hi</p>`);
  assert.equal(await run(`js cart > 2 && ("a|b" || '$X')`), "a|b");
  assert.equal(await run("eval await Promise.resolve([1, { a: null }])"), '[1,{"a":null}]');
  assert.equal(await run("js const n = 2; return n * 2"), "4");
  assert.match(await run("js document.querySelector('p').textContent = 'Bye'"), /^Bye\n~ "Bye"/);
  assert.match(await fail("js missing.x"), /ReferenceError: missing is not defined/);
  assert.equal(await run("functions add"), "add(a, b)");
  assert.deepEqual(JSON.parse(await run("functions add --json")), [
    { name: "add", arity: 2, params: "a, b" },
  ]);
  assert.equal(await run("call add 1 2"), '{"sum":3}');
  await run(`call add '{"a":[1]}' "x');report('args','broke out');//"`);
  assert.deepEqual(reports("args").slice(1), [[{ a: [1] }, "x');report('args','broke out');//"]]);
  assert.equal(await run("call shop.name"), "7");
  assert.match(await fail("call nothing"), /not a function/);
});
