// A step reaches the very element that was meant, with all that it was given.

import assert from "node:assert/strict";
import { test } from "node:test";
import { click, drag, fill, gap, press, select, step, type, usePage } from "./page.mjs";

const page = usePage();

const ITEM = (
  middle,
  script = "",
) => `<ul><li id=item style="display:flex;justify-content:space-between;width:300px">
  <span style="width:100px">Invoice 12</span>${middle}<span style="width:100px">Unpaid</span></ul>
  <script>item.addEventListener("click", (event) => log(event.target.closest("#x") ? "remove" : "open")); ${script}</script>`;
const INNER = {
  "a listener": ITEM("<span id=x>Drop</span>", "x.addEventListener('click', () => {})"),
  "a handler": ITEM("<span id=x onmousedown=0>Drop</span>"),
  "its cursor": ITEM('<span id=x style="cursor:pointer">Drop</span>'),
  "being an icon": ITEM("<svg id=x width=24 height=24><rect width=24 height=24 /></svg>"),
  "coming with the pointer": ITEM(
    '<button id=x style="visibility:hidden">Drop</button>',
    "item.onpointerenter = () => x.style.visibility = ''",
  ),
};
for (const [name, html] of Object.entries(INNER)) {
  test(`a click on a row misses a control that is known by ${name}`, async () => {
    await page.open(html);
    await page.must(click("#item"));
    await page.logs("open");
  });
}

test("a row that is all controls is not clicked", async () => {
  await page.open(`<div id=bar style="display:flex" onclick="log(event.target.textContent)">
    <button style="flex:1;border-radius:0">Keep</button><button style="flex:1;border-radius:0">Drop</button></div>`);
  assert.match((await page.fails(click("#bar"), "AMBIGUOUS_TARGET")).error.candidates.join(), /Keep.*Drop/);
  await page.logs();
});

test("a query that names a row and an action reaches that action", async () => {
  const row = (at) =>
    `<tr id=${at}><td><a href=#>Edit</a><td><a href=#>Delete</a><td>${at}<td style="cursor:pointer">Customer ${at}`;
  await page.open(`<table onclick="log(event.target.textContent + ' ' + event.target.closest('tr').id)">
    ${Array.from({ length: 25 }, (_, at) => row(at + 1)).join("")}</table>`);
  await page.must([click({ query: "Delete Customer 17" }), click({ query: "Customer 7" })]);
  await page.fails(click({ query: "Delete Customer 99" }), "TARGET_NOT_FOUND");
  await page.logs("Delete 17", "Customer 7 7");
});

test("a label is clicked through the shape that it is drawn on, and through no other", async () => {
  await page.open(`<svg width=400 height=99 ondblclick="log(event.target.id)">
    <g><rect id=a width=99 height=30 /><text x=9 y=20 style="pointer-events:none">under</text></g>
    <g><text x=120 y=20>over</text><rect id=b x=110 width=99 height=30 fill=transparent /></g>
    <g><text x=9 y=70>buried</text></g><rect id=c y=50 width=200 height=40 /></svg>`);
  await page.must([step("doubleClick", "under"), step("doubleClick", "over")]);
  await page.fails(step("doubleClick", "buried"), "TARGET_COVERED");
  await page.logs("a", "b");
});

const BUTTONS = `<body onclick="log(event.target.textContent)"><button class=primary>Archive</button> <button class=link>Keep</button> <button class=link>Print</button>`;

test("every field of a target must hold", async () => {
  await page.open(BUTTONS);
  const archive = page.ref("button", "Archive");
  for (const target of [
    { selector: ".primary", name: "Keep" },
    { selector: ".primary", query: "keep" },
    { ...archive, name: "Keep" },
    { ...archive, role: "link" },
    { ...archive, selector: ".link" },
    { ...archive, index: 1 },
    { name: "Keep", x: 20, y: 18 },
  ]) {
    await page.fails(click(target), "TARGET_NOT_FOUND");
  }
  await page.logs();
  await page.must([
    click({ selector: ".link", name: "keep" }),
    click({ selector: ".link", query: "print" }),
    click({ ...archive, name: "Archive", role: "button", selector: "button", x: 20, y: 18 }),
  ]);
  await page.logs("Keep", "Print", "Archive");
});

test("an argument that its action does not use is refused before anything runs", async () => {
  await page.open(BUTTONS);
  for (const unused of [
    click("Keep", { key: "Control" }),
    click("Keep", { value: "x" }),
    click({ name: "Keep", x: 5 }),
    click("Keep", { settle: { condition: "exists", target: { name: "Keep" }, value: "x" } }),
    step("hover", "Keep", { button: "right" }),
    step("assert", "Keep", { condition: "exists", value: "Gone" }),
    { action: "reload", url: "https://example.test/" },
    { ...drag("Keep", "Print"), path: [5, 9].map((x) => ({ x, y: 5 })) },
  ]) {
    await page.fails([click("Archive"), unused], "INVALID_REQUEST");
  }
  await page.logs();
});

test("empty and default arguments ask for nothing", async () => {
  await page.open(BUTTONS);
  const blank = { nodeId: "", name: "", role: "", selector: "", query: null, index: 0, x: 0, y: 0 };
  const fillers = {
    id: "",
    to: blank,
    value: "",
    url: null,
    key: "",
    button: "left",
    waitUntil: "domcontentloaded",
  };
  const more = { fields: {}, files: [], path: [], scrollY: 0, fullPage: false, format: "png", condition: "" };
  await page.must([
    click({ ...blank, name: "Keep" }, { ...fillers, ...more }),
    { ...fillers, ...more, action: "press", key: "Enter", target: blank },
  ]);
  await page.logs("Keep", "Keep");
});

test("a ref follows a count and a prompt, and never another record's number", async () => {
  await page.open(`<button onclick="log(textContent); textContent = 'Delete invoice 1042'">Delete invoice 1041</button>
    <ul><li><span>Order <b id=order>17</b></span> <button onclick="log(order.textContent++)">Ship</button></ul>
    <button onclick="prompt.textContent = '[1]:'; cart.textContent = 'Cart (1)'">Run</button>
    <button id=cart onclick="log('cart')">Cart (0)</button>
    ${["id=prompt", ""].map((id) => `<div><div ${id}>[ ]:</div><textarea></textarea></div>`).join("")}
    <script>prompt = $("#prompt")</script>`);
  for (const name of ["Delete invoice 1041", "Ship"]) {
    const button = page.ref("button", name);
    await page.fails([click(button), click(button)], "STALE_TARGET");
  }
  await page.must([
    click("Run"),
    fill(page.ref("textbox"), "x = 2"),
    click(page.ref("button", "Cart \\(0\\)")),
  ]);
  await page.logs("Delete invoice 1041", 17, "cart");
  await page.has("$('textarea').value", "x = 2");
});

test("a key that was not seen to arrive is not done, and a move is judged by what is hovered", async () => {
  await page.open(`<button id=a>Go</button><div id=b>Tip</div><script>
    for (const type of ["keydown", "keyup"]) addEventListener(type, (event) => event.stopImmediatePropagation(), true);
    addEventListener("pointermove", (event) => event.stopImmediatePropagation(), true)</script>`);
  await page.must([click("#a"), step("hover", "#b")]);
  await page.has("b.matches(':hover')", true);
  assert.equal((await page.fails(press("F2", "#a"), "NO_EFFECT")).error.uncertain, true);
});

test("fields and ids may have the name of any member of a form or of the document", async () => {
  await page.open(`<form id=f style="height:200px;overflow:auto;cursor:pointer" onsubmit="log('sent'); return false"><p>Sign up</p>
    <label>Town <input id=town></label><select id=size><option>S<option>L</select>
    <label><input type=checkbox id=terms>Terms</label><button>Send</button>${gap(900)}</form>
    <script>
      const [form, names] = [f, new Set()];
      for (const it of [form, town, size]) for (const name in it) names.add(name);
      const globals = ["body", "documentElement", "activeElement", "title", "querySelectorAll", "elementFromPoint",
        "scrollingElement", "createTreeWalker", "getAnimations", "hasFocus", "addEventListener", "tabwright"];
      document.body.insertAdjacentHTML("beforeend", globals.map((name) => \`<img name=\${name} id=\${name} hidden>\`).join(""));
      form.insertAdjacentHTML("beforeend", [...names].map((name) => \`<input type=hidden name=\${name}>\`).join(""));
    </script>`);
  await page.look();
  await page.must([
    fill(page.ref("textbox", "Town"), "Ly"),
    type("Town", "on"),
    select("#size", "L"),
    click("Terms"),
    click("Send"),
    click("#f"),
    step("hover", "#f"),
    step("scroll", "#f", { scrollY: 50 }),
    step("screenshot", "#f"),
    step("assert", "#f", { value: "Sign up" }),
  ]);
  for (const mode of ["inspect", "extract", "visual"]) {
    const reply = await page.rig.agent.observe(mode, { target: { selector: "#f" }, detail: "debug" });
    assert.ok(reply.ok, reply.text);
  }
  await page.has("[town.value, size.value, terms.checked, logged]", ["Lyon", "L", true, ["sent"]]);
});

const PARCEL = (
  drop,
) => `<div id=a style="width:90px;padding:20px;user-select:none">Parcel</div><p id=note></p>
  <section id=z aria-label=Van style="margin-top:80px;height:120px">Van</section><script>
  let from;
  const move = (x, y) => a.style.transform = \`translate(\${x}px, \${y}px)\`;
  a.onpointerdown = (event) => from = event;
  onpointermove = (event) => from && move(event.x - from.x, event.y - from.y);
  onpointerup = (event) => { const [x, y] = [event.x - from.x, event.y - from.y]; from = null; ${drop} }</script>`;
const GLIDE = "a.style.transition = 'transform .9s'; a.style.transform = ''";
const HOMEWARD = {
  "by a transition": GLIDE,
  "by script":
    "let share = 1; const next = () => { share -= 0.02; move(x * share, y * share); share > 0.01 && requestAnimationFrame(next) }; next()",
  "with a message": `${GLIDE}; note.textContent = 'The van is full'`,
  "with a message in the goal": `${GLIDE}; z.append(' is full')`,
  "when its server says so": `fetch('/refuse').then(() => { ${GLIDE} })`,
};
for (const [name, drop] of Object.entries(HOMEWARD)) {
  test(`a drop is not done if its element is sent home ${name}`, async () => {
    await page.open(PARCEL(drop));
    await page.fails(drag("#a", "#z"), "NO_EFFECT");
  });
}

test("a drop is done once it has been taken, late or as a copy", async () => {
  for (const drop of [
    `${GLIDE}; a.ontransitionend = () => z.append(a)`,
    `${GLIDE}; z.append(document.createElement('p')); z.lastChild.append('Parcel')`,
  ]) {
    await page.open(PARCEL(drop));
    await page.must(drag("#a", "#z"));
    await page.has("z.textContent", "VanParcel");
  }
});

test("scrolling loads what only the wheel loads, and leaves the page around alone", async () => {
  for (const flow of ["column-reverse", "column"]) {
    await page.open(`${gap(900)}<div id=chat role=log style="height:300px;overflow:auto;display:flex;flex-direction:${flow}"></div>${gap(2000)}<script>
      let oldest = 100;
      const more = () => { for (let count = 0; count < 12; count++) chat.insertAdjacentHTML("beforeend", \`<p>Message \${oldest--}</p>\`) };
      more();
      chat.addEventListener("wheel", (event) => event.isTrusted && event.deltaY < 0 && more(), { passive: true });
      scrollTo(0, 800)</script>`);
    const reply = await page.must(step("scroll", "#chat", { scrollY: -600 }));
    await page.has("[oldest, scrollY]", [76, 800]);
    assert.doesNotMatch(reply.text, /no more/);
    assert.ok(reply.results[0].result.scrollY >= 0);
  }
});

test("a region that moves by the wheel alone is scrolled, and not its page", async () => {
  await page.open(
    `<div id=grid style="height:200px;overflow:hidden" onwheel="log(event.deltaY); return false">Rows</div>${gap(3000)}`,
  );
  await page.must(step("scroll", "#grid", { scrollY: 150 }));
  await page.has("[logged, scrollY]", [[150], 0]);
});

test("an HTML5 drop that is refused, or taken back, is not done", async () => {
  for (const drop of [
    "z.append(' Not allowed here')",
    "said.append('The column is full')",
    "z.append(a); fetch('/').then(() => home.append(a))",
  ]) {
    await page.open(`<div id=home><p id=a draggable=true ondragstart="event.dataTransfer.setData('text', 'a')">Card</p></div>
      <div id=z style="height:99px;margin-top:99px" ondragover="return false" ondrop="event.preventDefault(); ${drop}">Done</div>
      <p id=said role=status></p>`);
    await page.fails(drag("#a", "#z"), "NO_EFFECT");
  }
  await page.open(`<p id=a draggable=true>Card</p><div id=z style="height:99px;margin-top:99px">Done</div>
    <script>ondragover = ondrop = () => false</script>`);
  await page.fails(drag("#a", "#z"), "NO_EFFECT");
});
