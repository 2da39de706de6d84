import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startRig } from "./rig.mjs";

const rig = await startRig();
after(() => rig.stop());

async function show(t, html) {
  const page = await rig.show(html);
  t.after(() => page.close());
  await page.nodes();
  return page;
}
const named = async (page, role) =>
  (await page.nodes()).filter((node) => node.role === role).map((node) => node.name);
const idsWith = async (page, state) =>
  (await page.nodes())
    .filter((node) => node.states.includes(state))
    .map((node) => Object.fromEntries(node.attributes).id);
const moveMouse = (page, x, y) => page.send("Input.dispatchMouseEvent", { type: "mouseMoved", x, y });
const FAR_BELOW = '<div style="height: 5000px"></div>';

for (const mode of ["open", "closed"]) {
  test(`changes inside a shadow root and its slots are seen: ${mode}`, async (t) => {
    const page = await show(
      t,
      `<div id="host"><b slot="a">One</b><b slot="b">Two</b></div>
       <script>root = host.attachShadow({ mode: "${mode}" }); root.innerHTML = '<button><slot name="a"></slot></button>'</script>`,
    );
    assert.deepEqual(await named(page, "button"), ["One"]);
    await page.inPage('root.querySelector("slot").name = "b"');
    assert.deepEqual(await named(page, "button"), ["Two"]);
    await page.inPage('root.firstChild.append(" more")');
    assert.deepEqual(await named(page, "button"), ["Two more"]);
  });
}

test("a listener or a pointer cursor makes an element clickable, but not a delegating wrapper", async (t) => {
  const page = await show(
    t,
    `<div id="app"><div id="heard">Listener</div><div id="inline" onclick="">Handler</div>
     <div id="hand" style="cursor: pointer">Cursor <b id="inherits">inside</b></div><div id="plain">Text</div></div>
     <script>for (const element of [app, heard]) element.addEventListener("click", () => {})</script>`,
  );
  await page.markListeners();
  assert.deepEqual(await idsWith(page, "CLICKABLE"), ["heard", "inline", "hand"]);
});

test("a role and name set through ElementInternals are taken from the browser", async (t) => {
  const page = await show(
    t,
    `<x-switch>On</x-switch><script>customElements.define("x-switch", class extends HTMLElement {
       internals = Object.assign(this.attachInternals(), { role: "switch", ariaLabel: "Alerts" });
     })</script>`,
  );
  await page.resolveInternals();
  assert.deepEqual(await named(page, "switch"), ["Alerts"]);
});

test("what :hover shows comes and goes with the mouse", async (t) => {
  const page = await show(
    t,
    `<style>body { margin: 0 } a { display: none } nav:hover a { display: block }</style>
     <nav><b>Menu</b><p style="position: absolute; top: 5000px"><a href="#">Item</a></p></nav><p style="height: 400px">`,
  );
  await moveMouse(page, 5, 5);
  assert.deepEqual(await named(page, "link"), ["Item"]);
  await moveMouse(page, 5, 300);
  assert.deepEqual(await named(page, "link"), []);
});

for (const [rule, change] of [
  ["body:has(#box:checked) button", "box.checked = true"],
  ["main:has(.error) + div button", 'box.insertAdjacentHTML("afterend", "<i class=error></i>")'],
  ["main:has(~ .last) + div button", 'document.body.insertAdjacentHTML("beforeend", "<i class=last></i>")'],
  ["main:focus-within ~ * button", "box.focus()"],
  ["#far:target button", 'location.hash = "far"'],
  [".md\\:on button", 'document.body.className = "md:on"'],
  [".unused", 'document.styleSheets[0].insertRule("button { display: block !important }")'],
  [
    ".unused",
    'document.adoptedStyleSheets = [new CSSStyleSheet()]; document.adoptedStyleSheets[0].replaceSync("button { display: block }")',
  ],
]) {
  test(`a change of style alone is seen far from its cause: ${rule} after ${change.slice(0, 40)}`, async (t) => {
    const page = await show(
      t,
      `<style>button { display: none } ${rule} { display: block }</style>
       <main><input type="checkbox" id="box"></main><div id="far">${FAR_BELOW}<button>Next</button></div>`,
    );
    assert.deepEqual(await named(page, "button"), []);
    await page.inPage(change);
    assert.deepEqual(await named(page, "button"), ["Next"]);
  });
}

test("a recheck sees an edited rule in the viewport", async (t) => {
  const page = await show(t, "<style>button { display: none }</style><p>Text <button>Next</button>");
  await page.inPage('document.styleSheets[0].cssRules[0].style.display = "block"');
  await page.inProbe("probe.recheck()");
  assert.deepEqual(await named(page, "button"), ["Next"]);
});

test("a sheet of another origin, which cannot be read, still counts", async (t) => {
  const page = await show(
    t,
    `<link rel="stylesheet" href="http://localhost:${rig.port}/pages/foreign.css">
     <main>${FAR_BELOW}<button class="save"></button></main>`,
  );
  assert.deepEqual(await named(page, "button"), ["Save"]);
  await page.inPage('document.body.className = "busy"');
  assert.deepEqual(await named(page, "button"), []);
});

test("an inner scroller is marked while it overflows, and clips the viewport", async (t) => {
  const page = await show(
    t,
    '<div id="pane" style="height: 100px; overflow: auto"><button>First</button></div>',
  );
  const inView = async () =>
    (await page.nodes()).filter((node) => node.role === "button" && node.inViewport).map((node) => node.name);
  assert.deepEqual(await idsWith(page, "SCROLLABLE"), []);
  await page.inPage(
    `pane.insertAdjacentHTML("beforeend", '<p style="height: 300px"></p><button>Last</button>')`,
  );
  assert.deepEqual(await idsWith(page, "SCROLLABLE"), ["pane"]);
  assert.deepEqual(await inView(), ["First"]);
  await page.inPage("pane.scrollTop = 1000");
  assert.deepEqual(await inView(), ["Last"]);
});

test("fields named after DOM properties do not hide their form", async (t) => {
  const names =
    `firstChild nextSibling parentNode parentElement nodeType localName getAttribute hasAttribute matches
    contains getRootNode querySelectorAll getElementsByTagName checkVisibility children id`.split(/\s+/);
  const page = await show(
    t,
    `<style>form { overflow: auto } .done input:first-child, form:has(b) i { display: none }</style><img name="title"><img name="activeElement">
     <form>${names.map((name) => `<input name="${name}" aria-label="${name}">`).join("")}</form>`,
  );
  assert.deepEqual(await named(page, "textbox"), names);
  await page.inPage('document.forms[0].className = "done"; document.forms[0].append(new Image())');
  assert.deepEqual(await named(page, "textbox"), names.slice(1));
});

test("a page deeper than the limit is cut, and says so", async (t) => {
  const page = await show(t, "<button>Top</button><div hidden id=deep></div>");
  assert.equal(page.model.isCut(), false);
  await page.inPage(
    'for (let at = deep, depth = 0; depth < 1100; depth++) at = at.appendChild(document.createElement("b")); 0',
  );
  assert.deepEqual(await named(page, "button"), ["Top"]);
  assert.equal(page.model.isCut(), true);
  await page.inPage("deep.remove()");
  await page.nodes();
  assert.equal(page.model.isCut(), false);
});
