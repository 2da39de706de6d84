import assert from "node:assert/strict";
import { test } from "node:test";
import { BINARY, until } from "../support/index.mjs";
import { shellOf, useShell, WRITER } from "./shell.mjs";

const { rig, run, fail, open } = useShell();
const laneOf = ({ text }) => text.match(/\[lane: (\S+)\]$/)[1];
const BUTTON = `<main><input aria-label=Name><button onclick="report('name', this.previousSibling.value)">Go</button></main>`;

test("the description of domshell_execute names every command within a client's limit", async () => {
  const { tools } = await rig.agent.client.listTools();
  assert.deepEqual(
    tools.map(({ name }) => name),
    ["domshell_execute", "domshell_about"],
  );
  assert.ok(tools[0].description.length < 2048, `${tools[0].description.length}`);
  for (const name of (await run("help")).match(/(?<=^ {2})\w+/gm))
    assert.match(tools[0].description, new RegExp(`[:;] ${name}\\b`));
});

test("a new lane has its own group and state, and outlives its connection", async () => {
  const first = await rig.connect(WRITER);
  const initial_url = rig.site.page(`<title>Lane</title>${BUTTON}`);
  const group_id = laneOf(
    await first.shell("cd main\nexport A=1", { group_id: "new", initial_url, group_name: "tea" }),
  );
  await first.close();
  await until(async () => (await rig.browser.groups()).some(({ title }) => title === "🐚 tea"), "the group");
  assert.equal(await run("pwd && env | grep A=1"), "~\n(no matches)");
  assert.match(await run("pwd && env | grep A=1", { group_id }), /\/main\nA=1$/);
  assert.match(await fail("cd ~/tabs/lane"), /another/);
  await run("group close", { group_id });
  assert.ok(!(await rig.browser.tabs()).some(({ url }) => url === initial_url));
  const gone = await rig.agent.shell("pwd", { group_id });
  assert.ok(gone.isError && !gone.text.includes("[lane:"), gone.text);
});

test("a lane that cannot load its first page is not made, and runs nothing", async () => {
  const before = (await rig.browser.tabs()).length;
  const reply = await rig.agent.shell("pwd", { group_id: "new", initial_url: "file:///etc" });
  assert.ok(reply.isError && !reply.text.includes("[lane:"), reply.text);
  assert.equal((await rig.browser.tabs()).length, before);
});

test("window_id puts a lane's tabs in that window", async () => {
  const { id: window_id } = await rig.browser.inWorker(() => chrome.windows.create({ focused: false }));
  const initial_url = rig.site.page("<h1>There</h1>");
  const group_id = laneOf(await rig.agent.shell("pwd", { group_id: "new", initial_url, window_id }));
  assert.equal((await rig.browser.tabs()).find(({ url }) => url === initial_url).windowId, window_id);
  await run("group close", { group_id });
  await rig.browser.inWorker((id) => chrome.windows.remove(id), window_id);
  // It closes after the call returns, and until then a new tab could land in it.
  await until(() => rig.browser.inWorker(async () => (await chrome.windows.getAll()).length === 1));
  assert.match(await fail("pwd", { group_id: "new", window_id: 1 }), /no normal window/);
});

test("the person's tab is entered only by here or the shared lane, and is never closed with a lane", async () => {
  const url = rig.site.page("<title>Mine</title><h1>The person's page</h1>");
  const { id } = await rig.browser.inWorker((url) => chrome.tabs.create({ url, active: true }), url);
  await until(async () => (await rig.browser.tabs()).some(({ title }) => title === "Mine"), "the page");
  assert.match(await fail("text"), /Not in a tab/);
  assert.match(await run("here && text"), /The person's page/);
  await run("group close");
  const shared = await rig.agent.shell("pwd", { group_id: "shared" });
  assert.equal(shared.text, `~/tabs/${id}\n[lane: shared]`);
  await run("group close", { group_id: "shared" });
  assert.equal((await rig.browser.tabs()).find((tab) => tab.id === id).groupId, -1);
});

test("group new, detach, attach, list and close switch a connection between lanes", async () => {
  const own = await open("<title>Own</title>");
  const url = rig.site.page("<title>Side</title>");
  const lane = laneOf(await rig.agent.shell(`group new --url ${url} side`));
  assert.match(await run("group"), new RegExp(`^Lane ${lane} "🐚 side": 1 tab`));
  assert.match(await run("group detach && pwd"), new RegExp(`~/tabs/${own}$`));
  assert.match(await run("groups"), new RegExp(`^ {2}${lane} "🐚 side"`, "m"));
  assert.match(await run("group attach side && eval document.title"), /\nSide$/);
  await run("group close");
  assert.ok(!(await rig.browser.tabs()).some((tab) => tab.url === url));
  assert.equal(await run("pwd"), `~/tabs/${own}`);
});

test("calls side by side in one lane each stay in their own tab", async () => {
  const names = ["Ada", "Bob", "Cy"];
  const page = (name) => rig.site.page(BUTTON.replace("'name'", `'${name}'`));
  await Promise.all(names.map((name) => run([`open ${page(name)}`, `fill name ${name}`, "click go_btn"])));
  assert.deepEqual(names.flatMap(rig.site.reports), names);
});

test("cancelling a call ends its loop and its later lines", async () => {
  await open(BUTTON);
  const cancel = new AbortController();
  const command = "watch click go_btn --interval 20\njs report('later')";
  const call = rig.agent.call("domshell_execute", { command }, { signal: cancel.signal });
  await rig.site.reported("name");
  cancel.abort();
  await assert.rejects(call);
  const hasEnded = async () => (await rig.sandbox.auditLog()).some(({ outcome }) => outcome === "cancelled");
  await until(hasEnded, "the call to end");
  await run("ls");
  assert.deepEqual([rig.site.reports("name").length, rig.site.reports("later")], [1, []]);
});

test("granular tools take values, which never become syntax", async () => {
  const agent = await rig.connect([...WRITER, "--granular"]);
  const call = async (name, args) => {
    const reply = await agent.call(`domshell_${name}`, args);
    assert.equal(reply.isError, false, reply.text);
    return reply.text;
  };
  await call("open", { url: rig.site.page(BUTTON) });
  const value = `--help "a" $SHELL && close\tb`;
  await call("submit", { input: "name", value, submit_button: "go_btn" });
  assert.deepEqual(rig.site.reports("name"), [value]);
  assert.equal(await call("ls", { options: "main --type button" }), "go_btn");
  assert.equal(await call("find", { type: "input", meta: false, limit: 1 }), "[x] main/name_input (textbox)");
  assert.equal(JSON.parse(await call("diff")).changes, 1);
  assert.equal(await call("js", { code: "const a = 1;\na + 1" }), "2");
  assert.equal(await call("for", { source: "ls", template: "ls {} --count" }), "> ls main --count\n2");
  await call("call", { functionName: "report", args: "n '[1]'" });
  assert.deepEqual(rig.site.reports("n"), [[1]]);
  await agent.close();
});

test("a granular server lists only the tools that its flags allow", async () => {
  const listed = async (...flags) => {
    const { tools } = await (await rig.connect(["--granular", ...flags])).client.listTools();
    return ["ls", "click", "whoami"].filter((name) => tools.some((tool) => tool.name === `domshell_${name}`));
  };
  assert.deepEqual(await listed("--toolset=shell"), ["ls"]);
  assert.deepEqual(await listed("--toolset=shell", "--allow-all"), ["ls", "click", "whoami"]);
});

test("browser_run has a shell step, and takes a path as a target", async () => {
  const agent = await rig.connect(["--approvals=off"]);
  const reply = await agent.must([
    { action: "navigate", url: rig.site.page(BUTTON) },
    { action: "shell", value: "cd main" },
    { action: "fill", target: { path: "name_input" }, value: "Ada" },
    { action: "shell", value: "click go_btn\nls" },
  ]);
  assert.deepEqual(rig.site.reports("name"), ["Ada"]);
  assert.match(reply.results.at(-1).result.output, /name_input\ngo_btn$/);
  const failed = await agent.run([
    { action: "shell", value: "click nothing" },
    { action: "click", target: { path: "/main/go_btn" } },
  ]);
  assert.equal(failed.error.code, "TARGET_NOT_FOUND");
  assert.equal(rig.site.reports("name").length, 1);
  await agent.close();
});

test("a line that needs approval pauses, and resumes without running earlier lines again", async () => {
  const agent = await rig.connect([...WRITER, "--approvals=token"]);
  const url = rig.site.page(`<button onclick="report('did', 'next')">Next</button>
    <button onclick="report('did', 'delete')">Delete account</button>`);
  const paused = await agent.shell(`open ${url}\nclick next_btn\nclick delete_account_btn\ntext`);
  assert.deepEqual(rig.site.reports("did"), ["next"]);
  const { approvalToken, instruction } = JSON.parse(paused.text);
  assert.match(instruction, /domshell_execute/);
  await shellOf(() => agent).run(`approve ${approvalToken}`);
  assert.deepEqual(rig.site.reports("did"), ["next", "delete"]);
  await agent.close();
});

test("Tab at the prompt completes commands, options and paths", async () => {
  const command = `"$BINARY" sh --launch=never`;
  const child = rig.sandbox.spawn("script", ["-qec", command, "/dev/null"], {
    env: { BINARY, TERM: "xterm" },
  });
  let screen = "";
  child.stdout.on("data", (data) => {
    screen += data;
  });
  const enter = async (keys, expected) => {
    screen = "";
    child.stdin.write(keys);
    const answered = () => screen.includes(expected) && screen.split(expected).at(-1).includes("tabwright$ ");
    await until(answered, expected);
  };
  await until(() => screen.includes("tabwright$ "), "the prompt");
  await enter(`ope\t ${rig.site.page(BUTTON)}\r`, "Opened tab");
  await enter("fill ma\tN\t Ada\r", "Filled");
  await enter("watch click main/g\t --ti\t 1\r", "Clicked");
  assert.deepEqual(rig.site.reports("name"), ["Ada"]);
  child.stdin.write("exit\r");
  await child.ended;
});
