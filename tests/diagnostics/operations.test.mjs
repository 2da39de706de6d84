// Each granular operation runs twice: as a tool of the legacy toolset, and under each capability name.

import assert from "node:assert/strict";
import { cp, readFile, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { connect, Sandbox, startBrowser, until, useRig } from "../support/index.mjs";
import { capability, LARGE, observed } from "./support.mjs";

const rig = useRig({ flags: ["--approvals=off", "--toolset=debug"] });
const called = new Set();

async function tool(name, input) {
  called.add(`browser_${name}`);
  const reply = await rig.agent.call(`browser_${name}`, input);
  assert.ok(reply.ok, reply.text);
  return reply.result;
}
/** Takes the name of a tool without its prefix, or of a capability. */
function use(name, input) {
  called.add(name);
  return name.includes(".") ? capability(rig.agent, name, input) : tool(name, input);
}

let tabId;
const read = (code) => rig.browser.evaluate(tabId, code);
async function openForm() {
  const url = rig.site.page(`<title>Form</title><body style="margin:0;height:3000px">
    <div id=pad style="height:100px;user-select:none">Pad</div><input id=name aria-label=Name>
    <select id=size><option>S<option>L</select><input type=file id=file>
    <button id=ask onclick="answer = prompt('Why?')">Ask</button><button id=more onclick="count++">More</button>
    <a id=get download=a.txt href="data:text/plain,a">Get</a><script>
    var count = 0, answer, seen = [];
    for (const type of ["click", "dblclick", "mousemove", "mouseup"])
      pad.addEventListener(type, ({ x }) => seen.push(type + x));
    console.log("loaded")</script>`);
  ({ tabId } = await rig.agent.open(url));
  return url;
}

test("pointer, keyboard and form operations reach the page", async () => {
  await openForm();
  const drag = (x) => ({
    path: [
      { x: 5, y: 50 },
      { x, y: 50 },
    ],
  });
  for (const [name, input, event] of [
    ["click", { x: 10, y: 50 }, "click10"],
    ["double_click", { tabId, x: 20, y: 50 }, "dblclick20"],
    ["move", { x: 30, y: 50 }, "mousemove30"],
    ["hover", { x: 40, y: 50 }, "mousemove40"],
    ["drag", drag(50), "mouseup50"],
    ["advanced.drag", drag(60), "mouseup60"],
  ]) {
    await use(name, input);
    assert.ok((await read("seen")).includes(event), name);
  }
  const refOf = async (query) => (await use("page_search", { query })).results[0].node_id;
  const [selector, nodeId] = ["#name", await refOf("name field")];
  for (const [name, input, value] of [
    ["locator_fill", { selector, value: "a" }, "a"],
    ["type", { text: "b" }, "ab"],
    ["forms.type", { text: "c" }, "abc"],
    ["keypress", { key: "Backspace" }, "ab"],
    ["forms.press", { key: "Backspace" }, "a"],
    ["dom_type", { nodeId, text: "d" }, "ad"],
    ["dom_type", { nodeId, text: "e", mode: "replace" }, "e"],
    ["forms.fill", { selector, value: "f" }, "f"],
    ["forms.replaceText", { selector, value: "g" }, "g"],
    ["forms.fillForm", { fields: { [selector]: "h" } }, "h"],
  ]) {
    await use(name, input);
    assert.equal(await read("document.getElementById('name').value"), value, name);
  }
  await use("forms.select", { selector: "#size", value: "L" });
  await use("dom_click", { nodeId: await refOf("More button") });
  await use("locator_click", { selector: "#more" });
  await use("locator_click", { selector: "#ask" });
  await use("handle_dialog", { promptText: "because" });
  assert.deepEqual(await read("[size.value, count, answer]"), ["L", 2, "because"]);
  const [dialog] = (await use("dialog_events")).events;
  assert.deepEqual([dialog.message, dialog.accepted], ["Why?", true]);
  for (const name of ["set_file_input", "uploads.setFileInput"]) {
    await use(name, { files: [await rig.sandbox.write(`project/${name}.txt`, "x")] });
    assert.equal(await read("file.files[0].name"), `${name}.txt`);
  }
  for (const [write, paste] of [
    ["clipboard_write_text", "clipboard.read"],
    ["clipboard.write", "clipboard_read_text"],
  ]) {
    await use(write, { text: write });
    assert.equal((await use(paste)).text, write);
  }
  await use("scroll", { scrollY: 300 });
  assert.equal(await read("scrollY"), 300);
});

test("reading operations say what the page holds", async () => {
  const url = await openForm();
  const metrics = { method: "Runtime.evaluate", paramsJson: '{"expression":"document.title"}' };
  for (const [names, input, expected] of [
    [["snapshot"], {}, /RootWebArea/],
    [["dom_snapshot", "advanced.domSnapshot"], {}, /button \\"More/],
    [["visual_map", "visual.map"], { query: "Ask" }, /"label":"Ask","box"/],
    [["page_inspect", "advanced.inspect"], { selector: "#more" }, /"selector":"#more"/],
    [["locator_count"], { selector: "button" }, /"count":2/],
    [["locator_text", "advanced.locator"], { selector: "#pad" }, /"text":"Pad/],
    [["screenshot", "visual.screenshot"], { format: "jpeg" }, /image\/jpeg/],
    [["console_logs", "events.console"], {}, /"text":"loaded"/],
    [["network_events", "events.network", "network.inspect"], {}, new RegExp(url)],
    [["network.har"], { urlIncludes: url }, /"entries":1/],
    [["cdp", "diagnostics.cdp"], metrics, /"value":"Form"/],
    [
      ["status", "selected_tab", "list_tabs", "diagnostics.tabs"],
      {},
      new RegExp(`"id":${tabId},"title":"Form"`),
    ],
    [["get_tab"], { tabId }, /"title":"Form"/],
    [["capabilities"], { pack: "network" }, /network\.har/],
  ]) {
    for (const name of names) assert.match(JSON.stringify(await use(name, input)), expected, name);
  }
  for (const name of ["clear_events", "events.clear"]) {
    await read("console.log('again')");
    await use(name);
    assert.equal((await use("console_logs")).totalEvents, 0);
  }
  for (const [list, clear] of [
    ["download_events", "downloads.clear"],
    ["downloads.events", "clear_download_events"],
  ]) {
    await use("reload");
    await use("locator_click", { selector: "#get" });
    await until(async () => (await use(list)).events.length === 1);
    await use(clear);
    assert.deepEqual((await use(list)).events, []);
  }
  const { traceArtifact } = await use("trace_record", { durationMs: 0 });
  assert.equal((await use("trace_analyze", { trace: traceArtifact.uri })).summary.url, url);
});

test("clip, scope, depth and maxText shape what is read", async () => {
  await rig.agent.open(
    rig.site.page(`<body style="margin:0"><button style="height:50px">Save top</button>
      <form aria-label=Inner style="margin-top:100px"><input autofocus aria-label=Note>
        <ul><li><a href=/>Save inner</a></ul></form><button style="margin-top:3000px">Save bottom</button>`),
  );
  const labels = async (name, input) => {
    const { results, elements } = await use(name, { query: "save", ...input });
    return (results ?? elements).map(({ label }) => label).sort();
  };
  const clip = { x: 0, y: 0, width: 200, height: 60 };
  for (const name of ["page_search", "visual_map"]) {
    assert.deepEqual(await labels(name, { scope: "viewport" }), ["Save inner", "Save top"]);
    assert.deepEqual(await labels(name, { scope: "focused" }), ["Save inner"]);
    assert.deepEqual(await labels(name, { clip }), ["Save top"]);
  }
  const { width, height } = await use("screenshot", { clip });
  assert.deepEqual([width, height], [200, 60]);
  const inspect = (input) => use("page_inspect", { selector: "ul", ...input });
  assert.equal((await inspect()).children[0].children[0].name, "Save inner");
  const shallow = await inspect({ depth: 1, maxText: 5 });
  assert.deepEqual([shallow.children[0].children, shallow.target.text], [undefined, "Save…"]);
  assert.match(
    (await rig.agent.call("browser_visual_map", { vision: "force" })).notices[0],
    /Not available.*vision/,
  );
});

test("operations on tabs, sessions and profiles change the browser", async () => {
  const first = await openForm();
  const second = rig.site.page("<script>report('second')</script>");
  for (const prefix of ["", "navigation."]) {
    for (const [name, input, url] of [
      ["navigate", { url: second }, second],
      ["back", {}, first],
      ["forward", {}, second],
    ]) {
      await use(prefix + name, input);
      assert.equal(await read("location.href"), url);
    }
    const loads = rig.site.reports("second").length;
    await use(`${prefix}reload`);
    assert.equal(rig.site.reports("second").length, loads + 1);
    await use("back");
  }
  await use("name_session", { name: "Audit" });
  assert.ok((await rig.browser.groups()).some(({ title }) => title === "Audit"));
  await use("turn_end");
  await use("enable_inspection");
  await read("fetch('/recorded')");
  assert.equal((await use("network_events", { query: "/recorded" })).returned, 1);
  await use("configure", { environment: { userAgent: "Legacy/1" } });
  assert.equal(await read("navigator.userAgent"), "Legacy/1");

  const isOpen = async (id) => (await rig.browser.tabs()).some((tab) => tab.id === id);
  const { id } = await use("new_tab");
  assert.ok(await isOpen(id));
  await use("close_tab", { tabId: id });
  assert.ok(!(await isOpen(id)));
  assert.equal((await use("claim_tab", { tabId: await rig.browser.openTab(second) })).controlled, true);

  const { profileId } = await use("selected_profile");
  await use("name_profile", { label: "Work" });
  assert.equal((await use("select_profile", { profileId: "work" })).profileId, profileId);
  for (const name of ["list_profiles", "diagnostics.profiles"]) {
    assert.equal((await use(name)).profiles[0].profileLabel, "Work");
  }
  called.add("browser_history");
  assert.match((await rig.agent.call("browser_history")).error.message, /allow it in tabwright's popup/);
  await use("finalize");
  assert.ok(!(await isOpen(tabId)));
  await openForm();
  await rig.agent.run({ action: "capability", capability: "legacy.browser_finalize" });
  assert.ok(!(await isOpen(tabId)));
});

test("history is searched once it is allowed, without barred origins or secrets", async (t) => {
  // Only a person can answer Chromium's prompt, so this copy of the extension has the permission from the start.
  const sandbox = await Sandbox.create(t);
  const install = await sandbox.run([
    "install",
    "--browser=chromium",
    `--user-data-dir=${sandbox.home}/first`,
    "--json",
  ]);
  const { extensionDir, extensionId: id } = JSON.parse(install.stdout);
  const folder = `${sandbox.home}/copy`;
  await cp(process.env.TABWRIGHT_EXTENSION ?? extensionDir, folder, { recursive: true });
  const { optional_permissions, ...manifest } = JSON.parse(await readFile(`${folder}/manifest.json`));
  manifest.permissions.push(...optional_permissions);
  await writeFile(`${folder}/manifest.json`, JSON.stringify(manifest));
  const browser = await startBrowser(sandbox, { unpacked: { folder, id } });
  for (const host of ["b.localhost", "127.0.0.1"]) {
    await browser.openTab(`${rig.site.page("<title>Recipe</title>", { path: "/recipe", host })}?token=hush`);
  }
  const agent = await connect(sandbox, [
    "--launch=never",
    "--toolset=legacy",
    "--blocked-origin=b.localhost",
  ]);
  const found = async (input) =>
    (await agent.call("browser_history", input)).result.items.map(({ url }) => url);
  await until(async () => (await found({ query: "recipe" })).length > 0);
  assert.deepEqual(await found({ query: "recipe" }), [rig.site.url("/recipe?token=[REDACTED]")]);
  assert.deepEqual([await found({ query: "absent" }), await found({ to: "2001-01-01" })], [[], []]);
});

test("the tests above called every tool and capability that is offered", async () => {
  const { tools } = await (await rig.connect(["--toolset=legacy"])).client.listTools();
  const names = tools.map(({ name }) => name);
  assert.equal(names.length, 55);
  const { packs } = await observed(rig.agent, "capabilities");
  for (const pack of packs) {
    const { capabilities } = await observed(rig.agent, "capabilities", { pack });
    assert.ok(capabilities.length > 0, pack);
    names.push(...capabilities.map(({ name }) => name.replace("legacy.", "")));
  }
  assert.deepEqual(
    names.filter((name) => !called.has(name)),
    [],
  );
  assert.equal((await capability(rig.agent, "legacy.browser_status")).connected, true);
  assert.equal((await rig.agent.observe("capabilities", { pack: "x" })).status, "capability_pack_not_found");
  assert.match(
    (await rig.agent.run({ action: "capability", capability: "network.inspec" })).text,
    /nearest is network.inspect/,
  );
});

test("granular operations pass the same guards", async () => {
  const blocked = rig.site.url("/", "b.localhost");
  const agent = await rig.connect(["--toolset=legacy", `--blocked-origin=b.localhost`]);
  const call = (name, input) => agent.call(`browser_${name}`, { ...input, ...LARGE });
  assert.equal((await call("navigate", { url: blocked })).status, "url_policy_blocked");
  await call("navigate", {
    url: rig.site.page(`<button onclick="report('deleted')">Delete account</button>`),
  });
  const { approvalToken } = await call("locator_click", { selector: "button" });
  assert.deepEqual(rig.site.reports("deleted"), []);
  assert.equal((await call("locator_click", { selector: "button", approvalToken })).status, "completed");
  assert.deepEqual(rig.site.reports("deleted"), [true]);

  const evaluate = { method: "Runtime.evaluate", params: { expression: "report('ran')" } };
  assert.equal((await call("cdp", evaluate)).status, "approval_required");
  for (const method of ["Fetch.disable", "Network.getCookies", "Page.navigate", "Input.dispatchKeyEvent"]) {
    assert.equal((await call("cdp", { method })).status, "permission_denied");
  }
  for (const [method, params] of [
    ["Runtime.evaluate", { ...evaluate.params, contextId: 2 }],
    ["Runtime.evaluate", { ...evaluate.params, userGesture: true }],
    ["DOM.getOuterHTML", { backendNodeId: 1 }],
  ]) {
    assert.equal((await call("cdp", { method, params })).status, "permission_denied");
  }
  const step = { action: "capability", capability: "diagnostics.cdp", input: evaluate };
  for (const flag of ["--no-script", "--read-only"]) {
    assert.equal((await (await rig.connect([flag])).run(step)).status, "permission_denied");
  }
  const foreign = await rig.browser.openTab(rig.site.page("<p>Mine</p>"));
  assert.equal((await call("console_logs", { tabId: foreign })).status, "tab_not_owned");
  assert.deepEqual(rig.site.reports("ran"), []);
});
