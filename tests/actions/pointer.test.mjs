import assert from "node:assert/strict";
import { test } from "node:test";
import { click, drag, fill, gap, step, usePage } from "./page.mjs";

const page = usePage();
const GO = `<button id=go onclick="log(event.isTrusted)">Go</button>`;
const SHEET = `<div id=sheet style="position:fixed;inset:0" onclick="log('sheet')"></div>`;
const ON = `onclick="log(event.isTrusted)"`;

const REACHABLE = {
  "three screens down, with smooth scrolling": `<style>html{scroll-behavior:smooth}</style>${gap(2700)}${GO}`,
  "between sticky bars": `<div style="position:fixed;inset:0 0 35% 0;background:#eee"></div>${gap(2000)}${GO}${gap(2000)}`,
  "in nested scrollers": `<div style="height:200px;overflow:auto">${gap(900)}<div style="width:200px;overflow:auto"><div style="margin-left:900px">${GO}</div></div></div>`,
  "mostly covered": `<div style="position:relative;width:200px"><button style="width:200px" ${ON}>Go</button><div style="position:absolute;inset:0 30px 0 0"></div></div>`,
  "that wraps over two lines": `<p style="width:20ch;font-family:monospace;line-height:3">aaaaaaaaaaaaaaa <a href=# aria-label=Go ${ON}>bb cc dd</a> eeeeeeeeeeeeee</p>`,
  "with no box of its own": `<a href=# style="display:contents" ${ON}><span>Go</span></a>`,
  "whose content floats": `<a href=# aria-label=Go ${ON}><div style="float:left;width:40px;height:40px"></div></a>`,
  "drawn only by a pseudo-element": `<style>a::after{content:"";position:absolute;inset:0}</style><div style="position:relative;height:90px"><a href=# aria-label=Go ${ON}></a></div>`,
  "that slides in": `<style>@keyframes in{from{translate:600px}}button{animation:in .4s}</style>${GO}`,
  "that pulses for ever": `<style>@keyframes p{to{scale:1.2}}button{animation:p .3s infinite alternate}</style>${GO}`,
  "that bobs for ever": `<style>@keyframes p{to{translate:0 12px}}button{padding:20px;animation:p .2s linear infinite alternate}</style>${GO}`,
  "rotated, in a zoomed box": `<div style="zoom:1.5;margin:90px;rotate:40deg;width:99px">${GO}</div>`,
  "in SVG": `<svg width=200 height=200><circle role=button aria-label=Go cx=99 cy=99 r=80 fill=none stroke=red stroke-width=8 ${ON} /></svg>`,
  "in an image map": `${gap(1500)}<img usemap=#m width=200 height=99 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"><map name=m><area href=# alt=Go shape=rect coords=150,10,190,40 ${ON}></map>`,
  "with only a listener": `<div id=d>Go</div><script>d.addEventListener("click", (event) => log(event.isTrusted))</script>`,
  "with only a delegated listener": `<span id=d>Go</span><script>addEventListener("click", (event) => log(event.target === d))</script>`,
  "in a closed shadow root": `<div id=h></div><script>h.attachShadow({mode:"closed"}).innerHTML = \`${GO}\`</script>`,
  "with slotted text": `<div id=h>Go</div><script>h.attachShadow({mode:"open"}).innerHTML = '<button ${ON}><slot></slot></button>'</script>`,
  "in content that is skipped until seen": `${`<section style="content-visibility:auto;contain-intrinsic-size:20px">${gap(900)}</section>`.repeat(4)}<section style="content-visibility:auto">${GO}</section>`,
  "in a row that gains words under the pointer": `<ul><li onmouseenter="this.append('Tools')">Ada ${GO}</ul>`,
  "in a row with a fast timer": `<ul><li>Ada <span id=t></span><p>${GO}</ul><script>setInterval(() => t.textContent = (performance.now() / 1000).toFixed(3), 1)</script>`,
  "that the press moves away": `<input id=i onblur="m.style.height='80px'"><div id=m></div>${GO}<script>i.focus()</script>`,
  "on a page that stops events at the window": `${GO}<script>for (const type of ["pointerdown", "mousedown"]) addEventListener(type, (event) => event.stopImmediatePropagation(), true)</script>`,
  "under a spinner that leaves": `${GO}${SHEET}<script>setTimeout(() => sheet.remove(), 500)</script>`,
  "that gains a tooltip under the pointer": `<button ${ON} onpointerenter="this.insertAdjacentHTML('beforeend', '<i>Starts it</i>')">Go</button>`,
  "that is rendered again and again": `<p id=p></p><script>const draw = () => p.innerHTML = '<button onpointerdown="log(true)">Go</button>'; draw(); setInterval(draw, 600)</script>`,
  "of which a hair's breadth is in view": `<body style="margin:0"><div style="height:calc(100vh - .3px)"></div><button style="display:block" ${ON}>Go</button>`,
  "in a modal dialog": `<dialog id=d>${gap(1500)}${GO}</dialog><script>d.showModal()</script>`,
  "enabled inside a disabled group's legend": `<fieldset disabled><legend>${GO}</legend></fieldset>`,
};
for (const [name, html] of Object.entries(REACHABLE)) {
  test(`clicks a target ${name}`, async () => {
    await page.open(html);
    await page.must(click("Go", { timeoutMs: 10_000 }));
    await page.logs(true);
  });
}

const UNREACHABLE = {
  "under a transparent sheet": [GO + SHEET, "TARGET_COVERED", /sheet/],
  "under a banner": [
    `${GO}<div role=dialog aria-label=Cookies style="position:fixed;inset:0"><p>Hi</div>`,
    "TARGET_COVERED",
    /Cookies/,
  ],
  "behind a modal dialog": [
    `${GO}<dialog id=d aria-label=Terms></dialog><script>d.showModal()</script>`,
    "TARGET_COVERED",
    /Terms/,
  ],
  "that is covered as the pointer comes": [
    `<div onpointerover="sheet.hidden=false">${GO}</div>${SHEET}<script>sheet.hidden=true</script>`,
    "TARGET_COVERED",
    /sheet/,
  ],
  "that is disabled": [`<fieldset disabled>${GO}</fieldset>`, "TARGET_DISABLED"],
  "that ignores the pointer": [`<div style="pointer-events:none">${GO}</div>`, "TARGET_DISABLED", /pointer/],
  "that is hidden": [`<details><summary>More</summary>${GO}</details>`, "TARGET_HIDDEN"],
  "in a collapsed box": [`<div style="height:0;overflow:hidden">${GO}</div><p>Text`, "TARGET_HIDDEN"],
  "parked off the screen": [`<div style="position:fixed;left:-500px">${GO}</div>`, "TARGET_HIDDEN"],
  "that the press replaces": [`<div onmousedown="this.innerHTML+=''">${GO}</div>`, "NO_EFFECT"],
};
for (const [name, [html, code, message]] of Object.entries(UNREACHABLE)) {
  test(`refuses a target ${name}`, async () => {
    await page.open(html);
    await page.fails(click("#go"), code, message);
    await page.logs();
  });
}

test("a click on a card misses the button in its middle", async () => {
  await page.open(
    `<div id=card onclick="log(event.target.id)" style="display:grid;place-items:center;height:99px"><button id=remove>Remove</button></div>`,
  );
  await page.must(click("#card"));
  await page.logs("card");
});

test("styled checkboxes are ticked through whatever is drawn for them", async () => {
  await page.open(`<body onchange="log(event.target.id)">
    <label><input id=a type=checkbox style="position:absolute;left:-9999px">Parked</label>
    <input id=b type=checkbox hidden><label for=b>Hidden</label>
    <label><input id=c type=checkbox style="position:absolute;clip:rect(0 0 0 0)">I take <a href=# onclick="log('link')">the very long terms of use</a></label>
    <div style="position:relative;width:40px;height:20px" onclick="event.target === d || d.click()"><input id=d aria-label=Skinned type=checkbox style="opacity:0"><span style="position:absolute;inset:0"></span></div>`);
  await page.must([click("Parked"), click("#b"), click("#c"), click("Skinned")]);
  await page.logs("a", "b", "c", "d");
});

test("a checkbox that the page holds back is no success", async () => {
  await page.open(`<label><input type=checkbox onclick="return false">Shown</label>
    <input id=b type=checkbox hidden onclick="return false"><label for=b>Styled</label>`);
  await page.fails(click("Shown"), "NO_EFFECT");
  await page.fails(fill("Styled", "true"), "NO_EFFECT");
});

test("buttons, double clicks and points", async () => {
  await page.open(`<div id=pad style="position:fixed;inset:0" ondblclick="log('double')" oncontextmenu="log('menu');return false"
    onauxclick="event.button === 1 && log('middle')" onclick="log([event.x, event.y].join())"></div>`);
  const at = { x: 40, y: 50 };
  await page.must([
    step("doubleClick", at),
    click("#pad", { button: "right" }),
    click(at, { button: "middle" }),
  ]);
  await page.logs("40,50", "40,50", "double", "menu", "middle");
  await page.fails(click({ x: 40, y: 9000 }), "TARGET_NOT_FOUND", /viewport/);
});

test("what an earlier step left open gets out of the way", async () => {
  await page.open(`<style>.over{display:none;position:absolute;width:300px;height:200px;background:#eee}
    nav:hover .over, input:focus + .over{display:block}</style>
    <nav>Menu<div class=over></div></nav><div><input aria-label=Town><div class=over></div></div>${GO}`);
  await page.must([step("hover", { x: 20, y: 14 }), fill("Town", "Ly"), click("Go")]);
  await page.logs(true);
});

test("a ticked item may move, and leave its checkbox to the next", async () => {
  await page.open(`<ul onclick="log(a.textContent); [a.textContent, b.textContent] = ['Eggs', 'Milk']; event.target.checked = false; last.checked = true">
    <li><input type=checkbox id=first><span id=a>Milk</span><li><input type=checkbox id=last><span id=b>Eggs</span></ul>`);
  await page.must(click("#first"));
  await page.logs("Milk");
});

test("scrolls a dialog's body, and a frame that is the whole page", async () => {
  await page.open(
    `${gap(3000)}<dialog id=d><h1>Terms</h1><div id=text style="height:300px;width:400px;overflow:auto">${gap(2000)}</div></dialog><script>d.showModal()</script>`,
  );
  await page.must([step("scroll", "#d", { scrollY: 100 }), { action: "scroll", scrollY: 100 }]);
  await page.has("[text.scrollTop, scrollY]", [200, 0]);
  await page.open(
    `<iframe src="${page.serve(`${gap(3000)}<p>End`)}" style="position:fixed;width:95%;height:95%"></iframe>`,
  );
  await page.must([step("assert", "End", { timeoutMs: 10_000 }), { action: "scroll", scrollY: 100 }]);
  await page.has("frames[0].scrollY", 100);
});

test("a target in view is clicked with no scrolling", async () => {
  await page.open(gap(600) + GO + gap(2000));
  await page.must(click("Go"));
  await page.has("[logged, scrollY]", [[true], 0]);
});

test("hover opens a menu, which stays open for the next call", async () => {
  await page.open(`<style>li ul{display:none}li:hover>ul{display:block}</style>
    <ul><li><a href=#>Products</a><ul><li><a href=#>Tools</a><ul><li>${GO}</ul></ul></ul>`);
  assert.match((await page.must(step("hover", "Products"))).text, /Tools/);
  await page.must([step("hover", "Tools"), click("Go")]);
  await page.logs(true);
});

test("a row's button that shows only under the pointer is clicked", async () => {
  await page.open(
    `<style>li button{visibility:hidden}li:hover button{visibility:visible}</style><ul><li>Ada ${GO}</ul>`,
  );
  await page.must(click("#go"));
  await page.logs(true);
});

test("a menu that opens on the press is a success", async () => {
  await page.open(
    `<button onmousedown="menu.hidden=false">Open</button><div id=menu hidden style="position:fixed;inset:0">Menu</div>`,
  );
  assert.match((await page.must(click("Open"))).text, /Menu/);
});

test("scrolls the page, a region, to an element, and by wheel", async () => {
  await page.open(`<div id=box style="height:200px;overflow:auto"><div style="height:999px;width:3000px">Text</div></div>
    <canvas id=map onwheel="log(event.deltaY);return false"></canvas>${gap(4000)}${GO}`);
  const wheel = await page.must(step("scroll", { x: 50, y: 260 }, { scrollY: 120 }));
  await page.logs(120);
  assert.doesNotMatch(wheel.text, /no more/);
  await page.must([
    step("scroll", "#box", { scrollY: 150, scrollX: 70 }),
    step("scroll", { x: 50, y: 50 }, { scrollY: 100 }),
  ]);
  await page.has("[box.scrollLeft, box.scrollTop, scrollY]", [70, 250, 0]);
  assert.equal((await page.must({ action: "scroll", scrollY: 500 })).results[0].result.scrollY, 500);
  await page.has("scrollY", 500);
  await page.must(step("scroll", "Go"));
  await page.has("go.getBoundingClientRect().bottom <= innerHeight", true);
  assert.match((await page.must({ action: "scroll" })).text, /stayed the same/);
});

test("scrolling an app's main pane loads more of its feed", async () => {
  await page.open(`<body style="margin:0;height:100vh;overflow:hidden;display:flex"><nav style="width:55%">Side</nav><main id=m style="flex:1;overflow:auto">${gap(1100)}<p id=end>End</main>
    <script>new IntersectionObserver(([it]) => it.isIntersecting && end.append(" More posts")).observe(end)</script>`);
  assert.match((await page.must({ action: "scroll" })).text, /More posts/);
});

const BOARD = (
  distance,
) => `<div id=card draggable=true ondragstart="event.dataTransfer.setData('text/plain','card')">Card</div>
  <p id=floor>Floor</p>${gap(distance)}
  <div id=bin style="height:80px" ondragover="return false" ondrop="log(event.dataTransfer.getData('text/plain'));return false">Bin</div>`;

test("an HTML5 drag carries its data, near or far", async () => {
  for (const distance of [50, 2500]) {
    await page.open(BOARD(distance));
    await page.must(drag("Card", "Bin"));
    await page.logs("card");
  }
});

test("a drag that nothing takes is no success", async () => {
  await page.open(
    `${BOARD(2500)}<p id=status></p><script>card.ondragend = () => $("#status").append("Cancelled")</script>`,
  );
  await page.fails(drag("Card", "Floor"), "NO_EFFECT");
  await page.fails(drag("Floor", "Bin"), "NO_EFFECT");
  await page.logs();
});

test("a pointer drag follows a path, and ends exactly at a point", async () => {
  await page.open(`<canvas id=c width=500 height=300 style="position:fixed;inset:0" onpointerdown="log('down '+event.x)"
    onpointermove="event.buttons && event.y === 200 && log('corner')" onpointerup="log('up '+event.x)"></canvas>`);
  const path = [
    { x: 10, y: 10 },
    { x: 99, y: 200 },
    { x: 300, y: 20 },
  ];
  await page.must([{ action: "drag", path }, drag({ x: 20, y: 20 }, { x: 400, y: 20 })]);
  await page.logs("down 10", "corner", "up 300", "down 20", "up 400");
});

test("a drag that begins only after a long press", async () => {
  await page.open(`<p id=a>Card</p>${gap(99)}<p id=b>Bin</p><script>
    let timer, held;
    a.onpointerdown = () => timer = setTimeout(() => held = true, 200);
    onpointermove = () => clearTimeout(timer);
    b.onpointerup = () => held && (b.append(a), log("moved"));
  </script>`);
  await page.must(drag("Card", "Bin"));
  await page.logs("moved");
});
