import assert from "node:assert/strict";
import { test } from "node:test";
import { click, fill, gap, step, usePage } from "./page.mjs";

const page = usePage();
const SHOP = `<body onclick="log(event.target.id)"><button id=cart>Add to cart</button> <a id=link href=#help>Help</a> <button id=button>Help</button>
  <ul><li>Ada <button id=ada>Edit</button><li>Bob <button id=bob>Edit</button></ul>`;

test("every kind of target finds its element", async () => {
  await page.open(SHOP);
  await page.must([
    click(page.ref("button", "Add to cart")),
    click({ name: "help", role: "link" }),
    click({ name: "Edit", index: 1 }),
    click({ selector: "li button", index: 0 }),
    click({ query: "add cart" }),
    { action: "find", id: "found", target: { query: "help", role: "button" } },
    click({ fromStep: "found" }),
    click({ x: 20, y: 18 }),
  ]);
  await page.logs("cart", "link", "bob", "ada", "cart", "button", "cart");
});

test("a write never guesses", async () => {
  await page.open(SHOP);
  for (const target of ["Edit", { selector: "li button" }, { query: "edit" }]) {
    const { error } = await page.fails(click(target), "AMBIGUOUS_TARGET");
    assert.match(error.candidates.join(), /Ada.*Bob/);
  }
  await page.fails(
    [{ action: "find", id: "found", value: "edit" }, click({ fromStep: "found" })],
    "AMBIGUOUS_TARGET",
  );
  await page.fails(click({ query: "remove from wishlist" }), "TARGET_NOT_FOUND");
  await page.fails(click({ selector: "a:has-text(" }), "INVALID_REQUEST");
  await page.fails(click({ nodeId: "n999999" }), "STALE_TARGET");
  await page.logs();
});

test("assert, settle, onError, retry, returnMode and postObserve", async () => {
  await page.open(
    `<button onclick="setTimeout(() => {p.textContent='Saved 3'; wait.remove()}, 700)">Go</button><p id=p>Idle<p id=wait>Wait</p><input id=f value=abc>`,
  );
  const check = (given, condition, value, more) => step("assert", given, { condition, value, ...more });
  await page.must(
    click("Go", { settle: { condition: "contains", target: { selector: "#p" }, value: "Saved" } }),
  );
  await page.has("p.textContent", "Saved 3");
  await page.must([
    check("#wait", "not-exists"),
    check("#p", "exists"),
    check("#p", "contains", "Saved"),
    check("#f", "equals", "abc"),
  ]);
  await page.fails(check("#p", "equals", "Saved", { retry: 1 }), "ASSERTION_FAILED", /Saved 3/);
  await page.fails(
    click("#p", { settle: { condition: "exists", target: { name: "Never" }, timeoutMs: 500 } }),
    "SETTLE_TIMEOUT",
  );
  await page.fails([click("Nothing"), fill("#f", "stopped")], "TARGET_NOT_FOUND");
  await page.has("f.value", "abc");
  const steps = [click("Nothing", { onError: "continue" }), fill("#f", "went on")];
  const reply = await page.rig.agent.run(steps, { returnMode: "all", postObserve: { mode: "outline" } });
  assert.deepEqual([reply.status, ...reply.results.map((it) => it.ok)], ["partial", false, true]);
  assert.match(JSON.stringify(reply.observation), /went on/);
});

test("not-exists does not pass for what is only renamed or behind a dialog", async () => {
  await page.open("<button id=a>One</button><p id=b>Text</p><dialog id=d>Hi</dialog>");
  const one = page.ref("button", "One");
  await page.evaluate("d.showModal()");
  await page.fails(step("assert", one, { condition: "not-exists" }), "ASSERTION_FAILED");
});

test("an error that appears below the fold is in the reply", async () => {
  await page.open(`<button onclick="e.textContent='Choose a plan'">Go</button>${gap(3000)}<p id=e>`);
  assert.match((await page.must(click("Go"))).text, /Choose a plan/);
});

const ROWS = {
  table: ["table", (name) => `<tr><td>${name}<td><button>Delete</button>`],
  cards: ["div", (name) => `<div><div><b>${name}</b></div><div><button>Delete</button></div></div>`],
  "rows of buttons": ["div", (name) => `<div><button><b>${name}</b></button><button>Delete</button></div>`],
};
for (const [kind, [tag, row]] of Object.entries(ROWS)) {
  const open = async (names) => {
    await page.open(`<${tag} id=list>${names.map(row).join("")}</${tag}><script>
      const rows = () => [...(list.rows ?? list.children)];
      const label = (row) => row.querySelector("b, td");
      list.onclick = ({target}) => log(label(rows().find((row) => row.contains(target))).textContent);
    </script>`);
    return page.ref("button", "Delete", 0);
  };

  test(`a ref follows its item in ${kind} through a sort and a fresh render`, async () => {
    const first = await open(["Ada", "Bob", "Cy"]);
    await page.evaluate("rows()[0].parentNode.append(...rows().reverse())");
    await page.must(click(first));
    await page.evaluate("list.innerHTML += ''");
    assert.match((await page.must(click(first))).text, /rendered again/);
    await page.logs("Ada", "Ada");
  });

  test(`a reused node in ${kind} is never taken for its old item`, async () => {
    const first = await open(["Order 17", "Order 18", "Order 19"]);
    await page.evaluate("rows().forEach((row, at) => label(row).textContent = 'Order ' + (19 - at))");
    await page.must(click(first));
    await page.evaluate("rows().forEach((row, at) => label(row).textContent = 'Order ' + (30 + at))");
    await page.fails(click(first), "STALE_TARGET");
    await page.logs("Order 17");
  });

  test(`a removed item in ${kind} does not pass its ref to a twin`, async () => {
    const first = await open(["Untitled", "Untitled"]);
    await page.evaluate("rows()[0].remove()");
    await page.fails(click(first), "STALE_TARGET");
    await page.logs();
  });
}

test("a node that is reused as the pointer arrives gets no click", async () => {
  await page.open(
    `<div><div onpointerover="who.textContent='Eve'"><b id=who>Ada</b> <button onclick="log(who.textContent)">Delete</button></div><div><b>Bob</b> <button>Delete</button></div></div>`,
  );
  await page.fails(click(page.ref("button", "Delete")), "STALE_TARGET");
  await page.logs();
});

test("a relabelled button, and another record's button, are stale", async () => {
  await page.open(
    `<main id=m onclick="log('clicked')"><button id=a>Follow</button><section id=s><h2>Invoice 17</h2><button>Pay</button></section></main>`,
  );
  await page.evaluate("a.textContent = 'Block'; s.innerHTML = s.innerHTML.replace(17, 18)");
  await page.fails(click(page.ref("button", "Follow")), "STALE_TARGET", /Block/);
  await page.fails(click(page.ref("button", "Pay")), "STALE_TARGET");
  await page.logs();
});

test("a ref outlives counters, prices and times that move on", async () => {
  await page.open(`<button onclick="textContent='Likes '+(++likes)">Likes 0</button><script>let likes = 0</script>
    <table onclick="log(event.target.id)"><tr><td>Gold<td id=price>$18.20<td id=when>just now<td><button id=gold>Buy</button><tr><td>Tin<td>$2.10<td>5m<td><button>Buy</button></table>`);
  const likes = page.ref("button", "Likes 0");
  await page.must([click(likes), click(likes), click(likes)]);
  await page.has("likes", 3);
  await page.evaluate("price.textContent = '$18.35'; when.textContent = '1 minute ago'");
  await page.must(click(page.ref("button", "Buy")));
  await page.logs("gold");
});

test("a ref of an earlier document is never used in the next", async () => {
  await page.open(SHOP);
  const old = page.ref("button", "Add to cart");
  await page.open(SHOP);
  await page.fails(click(old), "STALE_TARGET", /earlier page/);
  await page.logs();
});

test("a role and name set through ElementInternals make a target, whenever the element is defined", async () => {
  await page.open(`<x-plain>Plain</x-plain> <x-switch id=alerts onclick="log(id)">On</x-switch>
    <button onclick="define()">Define</button>
    <script>customElements.define("x-plain", class extends HTMLElement {});
    const define = () => customElements.define("x-switch", class extends HTMLElement {
      internals = Object.assign(this.attachInternals(), { role: "switch", ariaLabel: "Alerts" });
    })</script>`);
  await page.must([click("Define"), click({ name: "Alerts", role: "switch" })]);
  await page.logs("alerts");
});

test("a row's hidden button is revealed, although a heading says the row's words too", async () => {
  await page.open(`<style>td span { position: relative; left: -9999em } tr:hover span { position: static }</style>
    <h1>Results for <b>Price list</b></h1>${gap(60)}<table><tr><td>Price list<br><span><button onclick="log('edit')">Quick Edit</button></span></table>`);
  await page.must(click({ name: "Quick Edit", within: "Price list" }));
  await page.logs("edit");
});

test("a field that hands its focus to a nameless one beside it is filled there, and no other is", async () => {
  await page.open(`<div><input aria-label=To onfocus="inner.focus()"><span><input id=inner oninput="log(this.value)"></span></div>
    <div><input aria-label=Copy onfocus="other.focus()"><input id=other aria-label=Subject oninput="log('stray')"></div>`);
  await page.must(fill({ name: "To" }, "noor@example.test"));
  assert.equal((await page.rig.agent.run(fill({ name: "Copy" }, "x"))).error.code, "TARGET_UNSUITABLE");
  await page.logs("noor@example.test");
});
