import assert from "node:assert/strict";
import { test } from "node:test";
import { click, gap } from "../actions/page.mjs";
import { useReader } from "./reader.mjs";

const page = useReader();
const SR_ONLY = "position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)";

const UNSEEN = {
  Transparent: '<span style="opacity:0">$</span>',
  "In a transparent box": '<div style="opacity:0"><p><b>$</b></p></div>',
  Filtered: '<p style="filter:opacity(0)">$</p>',
  Folded: '<div style="max-height:0;overflow:hidden"><p>$</p></div>',
  "Folded by a grid":
    '<div style="display:grid;grid-template-rows:0fr"><div style="overflow:hidden"><p>$</p></div></div>',
  "Below the screen": '<div style="position:fixed;bottom:0;transform:translateY(200%)">$</div>',
  "Left of the page": '<p style="position:absolute;left:-9999px">$</p>',
  Indented: '<p style="text-indent:-9999px">$</p>',
  "For screen readers": `<p style="${SR_ONLY}">$</p>`,
  "Clipped by a path": '<p style="clip-path:inset(0 100% 0 0)">$</p>',
  "A card's back": '<p style="transform:rotateY(180deg);backface-visibility:hidden">$</p>',
  Shrunk: '<p style="transform:scale(0)">$</p>',
  Sizeless: '<p style="font-size:0">$</p>',
  Colourless: '<p style="color:transparent">$</p>',
  "Another slide":
    '<div style="width:99px;overflow:hidden"><p style="margin-left:100px;width:99px">$</p></div>',
  "In a transparent frame": '<iframe style="opacity:0" srcdoc="<p>$</p>"></iframe>',
};
const SEEN = {
  "Far down": `${gap(3000)}<p>$</p>`,
  "Down a pane": `<div style="height:50px;overflow:auto">${gap(900)}<p>$</p></div>`,
  "Up a chat": `<div style="height:50px;overflow:auto;display:flex;flex-direction:column-reverse"><div><p>$</p>${gap(900)}</div></div>`,
  "Out of a fold":
    '<div style="height:0;overflow:hidden"><p style="position:fixed;top:0;right:0">$</p></div>',
  Gradient: '<p style="color:transparent;background:red;background-clip:text">$</p>',
  Boxless: '<p style="display:contents">$</p>',
  "Styled box": '<label><input type=checkbox style="opacity:0;position:absolute">$</label>',
  Twinned: `<p><span aria-hidden=true>$</span><span style="${SR_ONLY}">$</span></p>`,
  "In a frame": '<iframe srcdoc="<p>$</p>"></iframe>',
};
const html = (cases) =>
  Object.entries(cases)
    .map(([words, markup]) => markup.replaceAll("$", words))
    .join("");

test("what nobody can see satisfies no check", async () => {
  await page.open(`<button>Apply</button>${html(UNSEEN)}`);
  const checks = Object.keys(UNSEEN).map((name) => ({
    action: "assert",
    condition: "not-exists",
    target: { name },
  }));
  await page.must(checks);
  for (const name of ["Transparent", "Folded", "Below the screen"])
    await page.holdsNot(/nobody can see/, "exists", name);
  await page.holds("equals", { selector: "body" }, "Apply");
  await page.holdsNot(/not "Folded"/, "contains", undefined, "Folded");
  const settle = { condition: "exists", target: { name: "Transparent" }, timeoutMs: 300 };
  await page.fails(click("Apply", { settle }), "SETTLE_TIMEOUT");
  assert.match(await page.shell("wait Shrunk --timeout 0.2"), /Nothing matched/);
});

test("what is only scrolled away, or drawn by something else, is seen", async () => {
  await page.open(html(SEEN));
  for (const name of Object.keys(SEEN)) {
    await page.must([
      { action: "assert", target: { name } },
      { action: "assert", target: { selector: "body" }, value: name },
    ]);
  }
  assert.match(await page.shell("wait Far down"), /far_down/);
});

test("of several matches one that shows is enough, also on a long page", async () => {
  await page.open(`<button style="opacity:0">Saved</button><p class=n style="opacity:0">Sent</p><p style="opacity:0">Lost</p>
    ${"<p>Filler</p>".repeat(600)}<p>Saved</p><p class=n>Sent</p>`);
  for (const given of ["Saved", "Sent", { selector: ".n" }]) {
    await page.holds("exists", given);
    await page.holdsNot(/is there/, "not-exists", given);
  }
  await page.holds("contains", undefined, "Sent");
  await page.holdsNot(/does not show|not "Lost"/, "contains", undefined, "Lost");
});

test("text that fades in is marked until then, and is a change", async () => {
  await page.open(`<style>p { opacity: 0; transition: opacity .1s } .on p { opacity: 1 }</style>
    <button onclick="document.body.classList.toggle('on')">Apply</button><p>Saved</p>`);
  assert.deepEqual(await page.outline(), ['button "Apply"', '"Saved" unseen']);
  const settle = { condition: "exists", target: { name: "Saved" } };
  assert.deepEqual((await page.must(click("Apply", { settle }))).changes, ['+ "Saved"']);
});

test("a dialog inside a part that is hidden from screen readers is read and used", async () => {
  await page.open(`<div aria-hidden=true><h1>Basket</h1><div role=dialog aria-label=Offer style="position:fixed;inset:20%;background:#eee">
    <p>Stock is low</p><label>Amount <input></label><button onclick="log('kept')">Keep shopping</button></div></div>`);
  assert.deepEqual(await page.outline(), [
    'heading "Basket" h1',
    'dialog "Offer"',
    '"Stock is low"',
    'textbox "Amount"',
    'button "Keep shopping"',
  ]);
  await page.holdsNot(/is there/, "not-exists", "Stock is low");
  await page.must(click("Keep shopping"));
  await page.logs("kept");
});

test("decoration and copies stay out of the outline, and other hidden text comes in", async () => {
  await page.open(`<button><span aria-hidden=true>×</span><span style="${SR_ONLY}">Close</span></button>
    <p><span style="${SR_ONLY}">$4.99</span><span aria-hidden=true>$4<sup>99</sup></span></p>
    <p><i class=material-icons aria-hidden=true>warning</i> Careful <span aria-hidden=true>•</span></p>
    <div><a href=/a aria-hidden=true tabindex=-1><img alt=Kettle></a><a href=/a>Kettle</a></div>
    <div style="width:200px;overflow:hidden;display:flex"><p style="flex:0 0 200px">One</p><p aria-hidden=true style="flex:0 0 200px">Two</p></div>
    <p aria-hidden=true id=late></p><table><tr><td>Backups<td><span aria-hidden=true>✓</span></table>`);
  const lines = [
    'button "Close"',
    '"$4.99"',
    '"Careful"',
    'link "Kettle"',
    '"One"',
    "table",
    'row "Backups | ✓"',
  ];
  assert.deepEqual(await page.outline(), lines);
  await page.holds("contains", undefined, "$4.99");
  await page.evaluate("late.textContent = '3 left'");
  assert.deepEqual((await page.next()).changes, ['+ "3 left"']);
});

for (const [kind, overlay] of Object.entries({
  "a modal dialog":
    '<div role=dialog aria-modal=true style="position:fixed;top:0;right:0"><button>Yes</button></div>',
  "a dialog in the middle": '<div role=dialog style="position:fixed;inset:20%"><button>Yes</button></div>',
  "a menu's backdrop": '<div style="position:fixed;inset:0"><div role=menu><button>Yes</button></div></div>',
})) {
  test(`the page behind ${kind} is left out, and is not taken to be gone`, async () => {
    await page.open(`<main id=app><p>Ada <b>Lovelace</b></p><button onclick="app.ariaHidden = true; over.hidden = false">Delete</button></main>
      <div id=over hidden>${overlay}</div>`);
    const button = page.ref("button", "Delete");
    await page.must(click(button));
    assert.deepEqual((await page.outline()).slice(1), ['button "Yes"']);
    for (const given of ["Ada Lovelace", button]) await page.holdsNot(/out of reach/, "not-exists", given);
    await page.holds("not-exists", "Grace");
    await page.evaluate("over.hidden = true");
    assert.ok((await page.outline()).includes('"Ada Lovelace"'), "a page that was left marked is read again");
  });
}

test("not-exists needs a ref that the page gave, and whose element is gone", async () => {
  await page.open(
    `<button onclick="this.remove()">Dismiss</button><button onclick="this.textContent = 'Working'">Start</button>`,
  );
  const [dismiss, start] = [page.ref("button", "Dismiss"), page.ref("button", "Start")];
  await page.holdsNot(/not a ref of this page/, "not-exists", { nodeId: "n999999" });
  await page.must([click(dismiss, { settle: { condition: "not-exists", target: dismiss } }), click(start)]);
  await page.holdsNot(/Working/, "not-exists", start);
});

test("an element that only listens for clicks is offered, however its listener came", async () => {
  const script = `const add = (root, name) => Object.assign(root.appendChild(document.createElement("div")), { textContent: name });
    const hear = () => {};
    add(document.body, "Added").addEventListener("mousedown", hear);
    add(document.body, "Assigned").onclick = hear;
    add(host.attachShadow({ mode: "closed" }), "Enclosed").addEventListener("click", hear);
    const gone = add(document.body, "Removed");
    gone.addEventListener("click", hear);
    gone.removeEventListener("click", hear);
    const late = add(document.createDocumentFragment(), "Late");
    late.addEventListener("click", hear);
    more.onclick = () => document.body.append(late);`;
  const filler = "<p>Filler <b>text</b>".repeat(3000);
  const { agent, site } = page.rig;
  await agent.open(
    site.page(`<button id=more>More</button><div id=host></div><script>${script}</script>${filler}`),
  );
  const { changes } = await agent.must(click("More"));
  assert.match(String(changes), /n\d+ clickable "Late"/);
  const offered = async (name) => (await page.search(name)).results[0].interactive === true;
  for (const name of ["Added", "Assigned", "Enclosed"]) assert.ok(await offered(name), name);
  assert.equal(await offered("Removed"), false);
});
