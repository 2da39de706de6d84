// What the shell does after a failed line, and what it keeps of a call that is cut short.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/index.mjs";
import { shellOf, useShell } from "./shell.mjs";

const { rig, run, fail, open } = useShell(["--toolset=core,shell", "--allow-write", "--approvals=off"]);
const sent = () => rig.site.reports("sent");
const TRANSFER = `<main><input aria-label=Amount id=amount value=500 readonly>
  <button onclick="report('sent', amount.value)">Send</button></main>`;
const step = (value, more) => ({ action: "shell", value, ...more });

test("after a failed line, writes are skipped and named, while reads and cd run", async () => {
  await open(TRANSFER);
  const output = await fail([
    "fill amount_input 5",
    "click send_btn",
    "js report('sent')",
    "eval report('sent')",
    "for find --type button : click {}",
    "script save spare pwd",
    "group close",
    "cd main",
    "wait send",
    "eval document.querySelector('input').value",
  ]);
  assert.deepEqual(sent(), []);
  assert.match(output, /^click: skipped/m);
  assert.match(output, /^\[x\] send_btn/m);
  assert.match(output, /^500$/m);
  assert.match(await run("pwd"), /\/main$/);
  assert.equal(await run("script"), "(no scripts)");
  await run("click send_btn");
  assert.deepEqual(sent(), ["500"]);
});

test("after a failed move, nothing reads the place that was to be left", async () => {
  const tab = await open("<p>Old page</p>");
  for (const move of ["cd nowhere", "open http://127.0.0.1:1/", "cat nothing && cd ~/tabs/1"]) {
    assert.doesNotMatch(await fail([move, "text", "eval document.body.innerText"]), /Old page/, move);
    assert.match(await fail([move, `text ~/tabs/${tab}`]), /Old page/, move);
    assert.match(await fail([move, "cd %here%", "text"]), /Old page/, move);
  }
});

test("a failure stops the writes of a stored script, a loop and a step", async () => {
  await open(TRANSFER);
  await run("script save pay fill amount_input $1 ; click send_btn");
  assert.match(await fail("script run pay 5"), /click: skipped/);
  await run("script delete pay");
  assert.match(await fail("for js 'gone_btn\\nsend_btn' : click {}"), /click: skipped/);
  const { error } = await rig.agent.run(step("fill amount_input 5\nclick send_btn\npwd"));
  assert.equal(error.code, "TARGET_DISABLED");
  assert.match(error.output, /click: skipped/);
  assert.deepEqual(sent(), []);
});

test("a script file skips in the same way, whatever its line ends", async () => {
  const lines = [
    `open ${rig.site.page(TRANSFER)}`,
    "# pay",
    "fill amount_input 5",
    "click send_btn",
    "ls main",
  ];
  const file = await rig.sandbox.write("pay.txt", `\ufeff${lines.join("\r\n")}\r\n`);
  for (const [args, input] of [[[file]], [[], `# Old Mac\r${lines.join("\r")}\r`]]) {
    const { status, stdout } = await rig.sandbox.run(["sh", "--launch=never", ...args], { input });
    assert.equal(status, 1);
    assert.match(stdout, /click: skipped[\s\S]*^send_btn/m);
  }
  assert.deepEqual(sent(), []);
});

test("text that was meant for a field is not kept unless the field is known to be plain", async () => {
  await open(`<input type=password aria-label=Password>${TRANSFER}`);
  const outputs = [];
  for (const lines of [
    ["fill pasword_inpt hunter2", "type hunter2", "submit password_input hunter2"],
    "fil password_input hunter2",
    "fill password_input 'hunter2",
    "click nothing && fill password_input hunter2",
    "for pwd : fill pasword_inpt hunter2",
    "fill amount_input 5",
  ])
    outputs.push(await fail(lines));
  const history = await run("history");
  assert.doesNotMatch(outputs.join() + history, /hunter2/);
  assert.match(history, /fill pasword_inpt \[REDACTED\][\s\S]*fill amount_input 5/);
  assert.match(await fail("!2"), /Type it again/);
});

test("a shell step that runs out of time keeps its output, and the page is not blamed", async () => {
  await open("<p>Calm page</p>");
  const lines = "text\nwatch pwd --times 50 --interval 1\njs report('sent')";
  const { error } = await rig.agent.run(step(lines, { timeoutMs: 2500 }));
  assert.equal(error.code, "TIMEOUT");
  assert.match(error.message, /timeoutMs/);
  assert.match(error.output, /Calm page[\s\S]*--- 1\/50 ---[\s\S]*js report\('sent'\)\n.*skipped/);
  assert.doesNotMatch(JSON.stringify(error), /did not respond/);
  assert.deepEqual(sent(), []);
});

test("a write inside a shell step is in the audit log, however the step ends", async () => {
  await open("<p>Page</p>");
  const scripts = async () => (await rig.sandbox.auditLog()).filter(({ operation }) => operation === "js");
  const [before, endless] = [(await scripts()).length, "js report('sent'), new Promise(() => {})"];
  await rig.agent.run(step(endless, { timeoutMs: 1500 }));
  const cancel = new AbortController();
  const call = rig.agent.call("browser_run", { steps: [step(endless)] }, { signal: cancel.signal });
  await rig.site.reported("sent", 2);
  cancel.abort();
  await call.catch(() => {});
  await until(async () => (await scripts()).length === before + 2, "both records");
  assert.deepEqual(
    (await scripts()).slice(before).map(({ outcome }) => outcome),
    ["timeout", "cancelled"],
  );
});

test("%here% is the lane's own tab, and never the person's", async () => {
  const page = (who) => rig.site.page(`<button onclick="report('sent', '${who}')">Send</button>`);
  const theirs = page("person");
  await rig.browser.openTab(theirs);
  const made = await rig.agent.shell("pwd", { group_id: "new" });
  const lane = made.text.match(/\[lane: (\w+)\]/)[1];
  await fail("cd %here%", { group_id: lane });
  for (const group_id of [lane, undefined]) {
    await run(`open ${page("agent")}`, { group_id });
    await run(["cd %here%", "click send_btn"], { group_id });
  }
  await run("group close", { group_id: lane });
  assert.deepEqual(sent(), ["agent", "agent"]);
  assert.equal((await rig.browser.tabs()).find(({ url }) => url === theirs).groupId, -1);
});

test("a read-only client changes no stored script or bookmark, and ends no writer's session", async () => {
  const tab = await open(TRANSFER);
  await run(["script save daily pwd", "bookmark spot main"]);
  const { sessionId } = await rig.agent.session("open");
  const reader = await rig.connect(["--toolset=core,shell", "--read-only"]);
  const read = shellOf(() => reader);
  for (const line of [
    "script save daily click send_btn",
    "script delete daily",
    "bookmark spot ~",
    "bookmark --delete spot",
    `group close ${sessionId}`,
  ])
    assert.match(await read.fail(line), /--allow-write/, line);
  assert.equal((await reader.finalize({ sessionId })).error?.code, "PERMISSION_DENIED");
  assert.match(await read.run(["script save mine pwd", "script run mine"]), /^~$/m);
  assert.equal(await run("script && script show daily && bookmark"), `daily\npwd\n@spot  ~/tabs/${tab}/main`);
  assert.ok((await rig.browser.tabs()).some(({ id }) => id === tab));
  assert.equal((await reader.finalize()).status, "finalized");
  await run(["script delete daily", "bookmark --delete spot"]);
});
