// Saving a flow, and replaying it.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { openPage } from "../panel/pages.mjs";
import { useRig } from "../support/index.mjs";
import { click, FORM, fill, go, people, record, run, startDesk, write } from "./desk.mjs";

const rig = useRig({ flags: ["--approvals=off"] });
const [ADA, BO, CY] = people(3, "Person ");
const replay = (flow, inputs, more) => run(rig.agent, { flow, inputs, ...more });
const refOf = ({ page }, name) => ({ nodeId: String(page).match(new RegExp(`(n\\d+) \\w+ "${name}"`))[1] });
const cli = (...args) => rig.sandbox.run(["flow", ...args]);
const UNATTENDED = ["--launch=never", "--approvals=off"];

async function recorded(name) {
  const desk = startDesk(rig);
  return { desk, flow: await record(rig.agent, name, desk.steps, ADA) };
}

test("a flow has fingerprints and what followed, and replays with inputs or rows", async () => {
  const { desk, flow } = await recorded("add");
  assert.deepEqual([flow.version, flow.inputs, flow.sites], [1, ["name", "email"], [rig.site.url("")]]);
  const path = new URL(desk.url).pathname;
  assert.deepEqual(flow.steps[2].then, {
    address: path.replace("new", "list"),
    request: `POST ${path}`,
    message: "The person was added.",
  });
  assert.equal(flow.steps[1].targets.Email.seen.field, "email");
  assert.equal((await replay("Add", BO)).status, "completed");
  assert.equal((await replay("add", { email: "c" }, { each: [{ name: "C" }, { name: "D" }] })).rows.done, 2);
  assert.deepEqual(desk.saved, [ADA, BO, { name: "C", email: "c" }, { name: "D", email: "c" }]);
  assert.match((await replay("ad")).error.message, /There are: add/);
});

test("save-flow keeps a session's writes without refs, reads or failures, and no password", async () => {
  const [desk, agent] = [startDesk(rig), await rig.connect(["--approvals=off", "--toolset=core,shell"])];
  desk.form = FORM.replace("<button>", "<label>Password <input type=password name=pw></label><button>");
  const opened = await agent.open(`${desk.url}?for=Person%201`);
  await agent.must({ action: "fill", target: refOf(opened, "Name"), value: ADA.name });
  await agent.run({ ...click("Nothing"), timeoutMs: 250 });
  await agent.must([
    { action: "find", value: "email" },
    { action: "shell", value: `fill form/email_input ${ADA.email}` },
  ]);
  await agent.must([click("Password"), { action: "type", value: "hunter-22" }]);
  await agent.must({ action: "click", target: refOf(opened, "Save") });
  const { result, text } = await agent.session("save-flow", { name: "by-hand", inputs: ADA });
  assert.deepEqual(result?.inputs, ["name", "email", "password"], text);
  const file = await readFile(result.path, "utf8");
  assert.doesNotMatch(file, /nodeId|route|hunter|Person(%20| )1|p1@|Nothing|"find"/);
  const reply = await replay("by-hand", { ...BO, password: "other-33" });
  assert.deepEqual(desk.saved.at(-1), { ...BO, pw: "other-33" }, reply.text);
  assert.equal(rig.site.requests.findLast((it) => it.search).search, "?for=Person%202");
});

test("a control that was chosen by its ref follows its row's parameter, and never takes a longer name's", async () => {
  let names = ["Ann", "Bob", "Cyd"];
  const row = (it) =>
    `<tr><td>${it}<td>open<td><button aria-label="Archive ${it}" onclick="report('archived', '${it}')">x</button>`;
  const url = rig.site.route("/rows", (_, response) =>
    response.setHeader("content-type", "text/html").end(`<script>const report = (name, value) =>
      fetch("/report", { method: "POST", body: JSON.stringify({ name, value }) })</script><h1>Found</h1>
      <table><tr><th>Name<th>State<th>${names.map(row).join("")}</table>`),
  );
  const agent = await rig.connect(["--approvals=off"]);
  await agent.open(url);
  const { result } = await agent.observe("search", { query: "Archive Bob" });
  await agent.must({ action: "click", target: { nodeId: result.results[0].node_id } });
  assert.ok((await agent.session("save-flow", { name: "archive", inputs: { who: "Bob" } })).ok);
  assert.equal((await replay("archive", { who: "Cyd" })).status, "completed");
  names = ["Ann Lee"];
  for (const who of ["Ann", "Bob", "Found"])
    assert.equal((await replay("archive", { who })).error?.code, "TARGET_NOT_FOUND");
  assert.deepEqual(rig.site.reports("archived"), ["Bob", "Cyd"]);
});

test("a reworded target heals, says so, and updates the file when asked", async () => {
  const { desk, flow } = await recorded("heal");
  desk.form = FORM.replace("Email <", "Contact address <").replace("Save", "Save changes");
  assert.match(
    String((await replay("heal", BO)).notices),
    /Healed: textbox "Email" is now textbox "Contact address".*Save changes/,
  );
  assert.deepEqual(JSON.parse(await readFile(flow.path)).steps, flow.steps);
  assert.deepEqual((await replay("heal", CY, { updateFlow: true })).flow, { updated: true });
  assert.equal((await replay("heal", ADA)).notices, undefined);
  assert.deepEqual(desk.saved, [ADA, BO, CY, ADA]);
});

test("when unsure it stops with the step, the candidates and the page, and can go on", async () => {
  const desk = startDesk(rig);
  await record(
    rig.agent,
    "unsure",
    [go(desk.url), fill("Name", "{{name}}"), fill("Email", "{{email}}"), click("Save")],
    ADA,
  );
  desk.form = FORM.replace(
    /<label>Email.*<\/label>/,
    "<label>Work email <input name=work></label><label>Home email <input name=home></label>",
  );
  const { error, flow, page } = await replay("unsure", BO);
  assert.deepEqual(
    [error.step, error.uncertain, flow.stoppedAt.value, desk.saved.length],
    [2, false, "{{email}}", 1],
  );
  assert.match(`${error.candidates} ${page}`, /Work email.*Home email.*New person/s);
  await rig.agent.must(fill("Home email", "h"));
  assert.equal((await replay("unsure", {}, { startAt: 3 })).status, "completed");
  assert.deepEqual(desk.saved[1], { name: BO.name, work: "", home: "h" });
});

test("replay fails when what followed the first time does not follow", async () => {
  const { desk } = await recorded("checked");
  const elsewhere = rig.site.page("<h1>Sign in</h1>", { path: "/login" });
  for (const [change, cause, uncertain] of [
    [
      { answer: (_, response) => response.writeHead(302, { location: elsewhere }).end() },
      /and now to "\S+login/,
      true,
    ],
    [
      { answer: (_, response) => desk.html(response, `<p role=alert>Email is invalid</p>${FORM}`) },
      /Email is invalid/,
      false,
    ],
    [{ form: FORM.replace("<button>", "<input name=age required><button>") }, /Look at the page/, true],
  ]) {
    Object.assign(desk, change);
    const { error, text } = await replay("checked", BO);
    assert.deepEqual([error?.code, error?.uncertain], ["UNEXPECTED_OUTCOME", uncertain], text);
    assert.match(error.message, cause);
  }
  desk.form = FORM;
  assert.equal((await rig.agent.run(desk.steps, { inputs: BO, saveFlow: "refused" })).flow.saved, false);
});

test("replay passes the gate", async () => {
  const desk = startDesk(rig);
  desk.form = FORM.replace("Save", "Delete");
  await record(rig.agent, "gated", [go(desk.url), click("Delete")]);
  for (const [flag, status] of [
    ["--read-only", "permission_denied"],
    ["--approvals=token", "approval_required"],
    ["--blocked-origin=127.0.0.1", "url_policy_blocked"],
  ])
    assert.equal((await run(await rig.connect([flag]), { flow: "gated" })).status, status);
  assert.equal(desk.saved.length, 1);
});

test("a flow follows the tab that its click opens", async () => {
  const [desk, agent] = [startDesk(rig), await rig.connect(["--approvals=off"])];
  const { newTabs } = await agent.must([
    go(rig.site.page(`<a target=_blank href=${desk.url}>Add</a>`)),
    click("Add"),
  ]);
  await agent.must([fill("Name", ADA.name), click("Save")], { tab: { tabId: newTabs[0].tabId } });
  await agent.session("save-flow", { name: "popup", inputs: { name: ADA.name } });
  const reply = await replay("popup", {}, { each: [BO, CY] });
  assert.deepEqual(desk.names(), [ADA.name, BO.name, CY.name], reply.text);
});

test("the first reply from a site names its flows, by the intent, unless memory is off", async () => {
  const url = rig.site.page("<label>Sum <input></label>", { host: "memory.localhost" });
  for (const name of ["add-invoice", "remove-customer"])
    await record(rig.agent, name, [go(url), fill("Sum", "{{sum}}")], { sum: "1" });
  const told = async (more, agent) =>
    String((await (agent ?? (await rig.connect())).open(url, more)).notices);
  const agent = await rig.connect();
  assert.match(
    await told({}, agent),
    /^Saved flows for this site: add-invoice\(sum\), remove-customer\(sum\)\./,
  );
  assert.equal(await told({}, agent), "undefined");
  assert.match(await told({ memoryIntent: "delete a customer" }), /: remove-customer/);
  assert.equal(await told({ memoryMode: "off" }), "undefined");
});

test("an edited file is read as it was saved, and a broken or newer one is refused", async () => {
  const { desk, flow } = await recorded("edited");
  const text = await readFile(flow.path, "utf8");
  await writeFile(flow.path, `\ufeff${text.replace('"{{email}}"', '"fixed"').replaceAll("\n", "\r\n")}`);
  await replay("edited", { name: "Z" });
  for (const [from, to, cause] of [
    ['"version": 1', '"version": 2', /version 2/],
    ['"action": "click"', '"action": "clack"', /Did you mean click/],
    ['"steps"', "steps", /line \d+/],
  ]) {
    await writeFile(flow.path, text.replace(from, to));
    assert.match((await replay("edited", BO)).error.message, cause);
  }
  assert.deepEqual(desk.saved, [ADA, { name: "Z", email: "fixed" }]);
});

test("the command lists, shows, runs and removes, with exit codes", async () => {
  const { desk, flow } = await recorded("chore");
  assert.match((await cli("list")).stdout, /^chore\(name, email\) +http/m);
  assert.deepEqual(JSON.parse((await cli("show", "chore")).stdout).steps, flow.steps);
  const rows = await rig.sandbox.write("rows.csv", "Name,Email\nA,a\nB,b\nC,c\n");
  desk.answer = ({ name }, response) => name === "B" && response.writeHead(500).end("No");
  const partly = await cli("run", "chore", "--each", rows, "--keep-going", ...UNATTENDED);
  assert.equal(partly.status, 1, partly.stderr);
  assert.match(partly.stdout, /row 2 failed.*500.*\n2 of 3 rows done, 1 failed/s);
  const copy = await write(rig, "Copy.json", await readFile(flow.path));
  assert.equal((await cli("run", copy, "--input", "name=D=1", "--input=email=d", ...UNATTENDED)).status, 0);
  assert.equal((await cli("run", "chore", ...UNATTENDED)).status, 2);
  assert.deepEqual(desk.names(), [ADA.name, "A", "C", "D=1"]);
  await cli("rm", "chore");
  assert.equal((await cli("show", "chore")).status, 2);
});

test("a DevTools recording becomes a flow, without its password", async () => {
  const desk = startDesk(rig);
  desk.form = FORM.replace("<button>", "<label>Password <input type=password name=pw></label><button>");
  const at = (name, n) => ({
    target: "main",
    selectors: [[`aria/${name}`], [`label:nth-of-type(${n}) > input`], [`xpath///label[${n}]/input`]],
  });
  const key = (key) => ["keyDown", "keyUp"].map((type) => ({ type, key, target: "main" }));
  const steps = [
    { type: "setViewport", width: 800, height: 600 },
    { type: "navigate", url: desk.url, assertedEvents: [{ type: "navigation", url: desk.url, title: "" }] },
    { type: "click", ...at("Name", 1), offsetX: 3, offsetY: 4 },
    { type: "change", ...at("Name", 1), value: "A" },
    ...key("Shift"),
    { type: "change", ...at("Name", 1), value: "Ada" },
    ...key("Tab"),
    { type: "change", ...at("Password", 3), value: "hunter-22" },
    {
      type: "click",
      selectors: [['aria/Save[role="button"]'], ["button"]],
      assertedEvents: [{ type: "navigation", url: desk.url.replace("new", "list") }],
    },
  ];
  const file = await write(rig, "Shown once.json", JSON.stringify({ title: "Add a person", steps }));
  assert.match(
    (await cli("import", file, "--input", "name=Ada")).stdout,
    /Saved shown-once\(name, password\)/,
  );
  assert.doesNotMatch((await cli("show", "shown-once")).stdout, /hunter/);
  const reply = await replay("shown-once", { name: "Bo", password: "other-33" });
  assert.deepEqual(
    [reply.status, desk.saved],
    ["completed", [{ name: "Bo", email: "", pw: "other-33" }]],
    reply.text,
  );
});

test("the side panel lists flows and runs them", async (t) => {
  const { desk } = await recorded("a-panel");
  const page = await openPage(rig.browser, "flows", t);
  await page.shows("a-panel");
  await page.evaluate(() => document.querySelector("input").focus());
  await page.send("Input.insertText", { text: "From the panel" });
  await page.click("Run");
  await page.shows("Done: 3/3");
  assert.deepEqual(desk.names(), [ADA.name, "From the panel"]);
});

test("a box that was ticked is left ticked, and heals to no other box, field or button", async () => {
  const desk = startDesk(rig);
  const form = FORM.replace(
    "<button>Save",
    "<label><input type=checkbox name=extra>Half day</label><button id=save>Create person",
  );
  desk.form = form;
  await record(rig.agent, "ticks", [
    go(desk.url),
    fill("Email", "e"),
    click("Half day"),
    click("Create person"),
  ]);
  desk.form = form.replace("name=extra", "name=extra checked");
  assert.equal((await replay("ticks")).status, "completed");
  for (desk.form of [
    form.replace("Half day", "Unpaid half day"),
    form.replace("Create person", "Create person group"),
    `${form.replace(/<label>Email.*?<\/label>/, "")}<h2>News</h2><form><label>Email <input name=email></label></form>`,
  ])
    assert.equal((await replay("ticks")).error?.code, "TARGET_NOT_FOUND", desk.form);
  assert.deepEqual(desk.saved, Array(2).fill({ name: "", email: "e", extra: "on" }));
});
