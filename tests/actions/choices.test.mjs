import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { click, fill, select, usePage } from "./page.mjs";

const page = usePage();
beforeEach(() => page.rig.site.route("/refuse", (_, response) => response.writeHead(403).end()));

/** Each candidate of the error, sent back as the value, must choose its own option. */
async function tellsApart(target, value, model, expected) {
  const held = await page.evaluate(model);
  const { error } = await page.fails(select(target, value), "AMBIGUOUS_TARGET", /Group > Label/);
  await page.has(model, held);
  assert.equal(error.candidates.length, expected.length);
  for (const [at, candidate] of error.candidates.entries()) {
    await page.must(select(target, candidate));
    await page.has(model, expected[at]);
  }
}

test("twins in a native list are told apart by value, group or index", async () => {
  await page.open(`<select id=a><option>None<option value=x>J. Smith<option value=y>J. Smith</select>
    <select id=b><option>None<optgroup label=France><option value=1>Paris</optgroup><optgroup label=Texas><option value=2>Paris</optgroup></select>
    <select id=c><option>None<option>mW<option>MW<option>C<option value=pe>Peru<option value=pe>Peru</select>`);
  await tellsApart("#a", "J. Smith", "a.value", ["x", "y"]);
  await tellsApart("#b", "Paris", "b.value", ["1", "2"]);
  await tellsApart("#c", "mw", "c.value", ["mW", "MW"]);
  await page.must([select("#a", "J. Smith [0]"), select("#b", "France > Paris"), select("#c", "Peru")]);
  await page.has("[a.value, b.value, c.value]", ["x", "1", "pe"]);
  await page.must(click({ role: "option", name: "J. Smith", index: 1 }));
  await page.has("a.value", "y");
  await page.fails(select("#c", "C++"), "OPTION_NOT_FOUND");
});

const DRAWN = (options, choose, box = "role=combobox") => `<script>let model = null</script>
  <div><div id=box tabindex=0 ${box} onclick="list.hidden = !list.hidden" onkeydown="list.hidden = true">Choose</div></div>
  <div id=list hidden onclick="const option = event.target; ${choose}">${options}</div>`;
const TAKE = "hidden = true; model = option.id; box.textContent = option.textContent";
const PLANS = ["Free", "Pro", "Pro Max"].map((it) => `<div role=option id="${it}">${it}</div>`).join("");

test("twins in a drawn list and in a radio group", async () => {
  for (const role of ["role=option", ""]) {
    await page.open(
      DRAWN(`<div ${role} id=x>Ann</div><div ${role} id=y>Ann</div><div ${role}>Bo</div>`, TAKE),
    );
    await page.fails(select("#box", "Ann"), "AMBIGUOUS_TARGET");
    await page.must(select("#box", "Ann [1]"));
    await page.has("model", "y");
    // The box says the same for either.
    assert.equal((await page.rig.agent.run(select("#box", "Ann [0]"))).error?.uncertain, true);
  }
  await page.open(
    `<form id=f><fieldset id=g>${["x|Ann", "y|Ann", "m|mW", "M|MW"]
      .map((it) => it.split("|"))
      .map(([value, label]) => `<label><input type=radio name=r value=${value}>${label}</label>`)
      .join("")}</fieldset></form>`,
  );
  await tellsApart("#g", "Ann", "f.r.value", ["x", "y"]);
  await page.must(select("#g", "MW"));
  await page.has("f.r.value", "M");
  await page.must(fill({ selector: "[name=r]" }, "mW"));
  await page.has("f.r.value", "m");
});

const SHOWN = {
  "as a chip far from the box":
    "hidden = true; model = option.id; far.innerHTML = '<span>' + model + '</span>'",
  "in a summary": "hidden = true; model = option.id; far.textContent = 'Your plan: ' + model",
  "only inside":
    "hidden = true; model = option.id; box.textContent = '1 selected'; option.ariaSelected = true",
  "only once closed": `model = option.id; box.onkeydown = () => { hidden = true; box.textContent = model }`,
  "only once a click has closed it": `model = option.id; box.onkeydown = null; box.onclick = () => { hidden = true; box.textContent = model }`,
  "in a box that is rendered again": `${TAKE}; box.parentNode.innerHTML += ''`,
};
for (const [name, choose] of Object.entries(SHOWN)) {
  test(`a list that shows its choice ${name}`, async () => {
    await page.open(`${DRAWN(PLANS, choose)}<main><p id=far></p></main>`);
    await page.must(select("#box", "Pro"));
    await page.has("model", "Pro");
  });
}

const REFUSED = {
  "takes a longer label": "hidden = true; box.textContent = 'Pro Max'",
  "says why beside its box": "hidden = true; box.after('Pro is sold out')",
  "takes it back": `${TAKE}; fetch('/refuse').then(() => box.textContent = 'Free')`,
  "is rendered again as it was": `${TAKE}; fetch('/refuse').then(() => { box.textContent = 'Free'; box.parentNode.innerHTML += '' })`,
  "only highlights it": "option.className = 'focus'",
  "leaves the page": "document.body.innerHTML = '<p>Something went wrong'",
};
for (const [name, choose] of Object.entries(REFUSED)) {
  test(`select is not done where the list ${name}`, async () => {
    await page.open(DRAWN(PLANS, choose));
    assert.equal((await page.rig.agent.run(select("#box", "Pro"))).error?.uncertain, true);
  });
}

const APP = (controls, takes) => `<div id=app onchange="act(event.target)"></div><script>
  const held = { plan: "Free", on: [false, false] };
  const draw = () => { app.innerHTML = \`${controls}\` };
  const act = async (it) => {
    await fetch("/refuse");
    if (${takes}) it.options ? held.plan = it.value : held.on[it.dataset.at] = it.checked;
    draw();
  };
  draw()</script>`;
const LIST = `<label>Plan <select>\${["Free", "Pro"].map((it) => \`<option \${it === held.plan ? "selected" : ""}>\${it}\`).join("")}</select></label>`;
const box = (type, at, more = "") =>
  `<label><input type=${type} ${more} data-at=${at} \${held.on[${at}] ? "checked" : ""}>Alerts</label>`;

test("a list or a toggle that is rendered again is found again and read", async () => {
  for (const takes of [true, false]) {
    const expect = (step, code) => (takes ? page.must(step) : page.fails(step, code));
    await page.open(APP(LIST, takes));
    await expect(select("Plan", "Pro"), "VALUE_MISMATCH");
    await page.has("held.plan", takes ? "Pro" : "Free");
    for (const [type, more] of [["checkbox"], ["checkbox", "hidden"], ["radio"]]) {
      await page.open(APP(box(type, 0, more) + box(type, 1, more), takes));
      await expect(click({ selector: "label", index: 1 }), "NO_EFFECT");
      await page.has("held.on", [false, takes]);
    }
  }
});

test("a list or a toggle that cannot be found again is uncertain, unless its row was taken out", async () => {
  for (const step of [select("Plan", "Pro"), click("Alerts")]) {
    await page.open(`<div onchange="innerHTML = 'Forbidden'"><label>Plan <select><option>Free<option>Pro</select></label>
      <label><input type=checkbox>Alerts</label></div>`);
    assert.equal((await page.fails(step, "STALE_TARGET")).error.uncertain, true);
  }
  await page.open(`<ul onchange="log(event.target.id); event.target.closest('li').remove()">
    <li><input type=checkbox id=milk>Milk<li><input type=checkbox>Eggs</ul>`);
  await page.must(click("#milk"));
  await page.logs("milk");
});

test("a click on a toggle is judged by the state that it shows", async () => {
  const SWITCH = (takes) => `<script>let on = false</script><label for=i>News</label>
    <span onclick="if (${takes}) { event.preventDefault(); i.ariaChecked = on = !on }">
    <input id=i type=checkbox role=switch aria-checked=false style="position:absolute;width:0;height:0;opacity:0"></span>`;
  await page.open(SWITCH(true));
  for (const on of [true, false]) {
    await page.must(click("News"));
    await page.has("on", on);
  }
  await page.open(SWITCH(false));
  await page.fails(click("News"), "NO_EFFECT");
  await page.open(`<div role=checkbox id=a aria-checked=mixed onclick="ariaChecked = false">All</div>
    <div role=checkbox aria-checked=mixed>Stuck</div>`);
  await page.must(click("All"));
  await page.has("a.ariaChecked", "false");
  await page.fails(click("Stuck"), "NO_EFFECT");
});

test("a refusal that repeats the label is no choice", async () => {
  await page.open(`<div><div id=b role=combobox aria-label=Plan aria-expanded=false aria-controls=l tabindex=0 onclick="l.hidden = false; this.ariaExpanded = true">Free</div>
    <ul id=l role=listbox hidden onclick="l.hidden = true; b.ariaExpanded = false; why.innerHTML = '<b>Team</b> is not sold here'"><li role=option>Free<li role=option>Team</ul><p id=why></p></div>`);
  await page.fails(select("Plan", "Team"), "VALUE_MISMATCH");
});

test("a virtual list whose options with roles are out of sight", async () => {
  await page.open(`<input id=b readonly role=combobox aria-label=Town aria-expanded=false aria-controls=l onclick="pop.hidden = false; this.ariaExpanded = true">
    <div id=pop hidden><div id=l role=listbox style="width:0;height:0;overflow:hidden"><div role=option aria-label=Lima>1</div></div>
    <div onclick="b.value = event.target.textContent; pop.hidden = true; b.ariaExpanded = false"><div>Lima</div><div>Oslo</div></div></div>`);
  for (const town of ["Oslo", "Lima"]) {
    await page.must(select("Town", town));
    await page.has("b.value", town);
  }
});
