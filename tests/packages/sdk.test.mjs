// The SDK and the OpenCode plugin, as they are packed, against a real browser.

import assert from "node:assert/strict";
import { copyFile, mkdir, symlink } from "node:fs/promises";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { BINARY, connectHttp, startRig, until } from "../support/index.mjs";
import { doMainJob, exec, FORM, RESERVE, unpackedPackage } from "./support.mjs";

const PAY = { steps: [{ action: "click", target: { name: "Pay now" } }] };
let rig, folder, sdk, options;

before(async () => {
  rig = await startRig();
  folder = await unpackedPackage(rig.sandbox);
  sdk = await import(pathToFileURL(join(folder, "lib/sdk.js")));
  const env = { ...rig.sandbox.env, TABWRIGHT_HOME: undefined };
  options = { binary: BINARY, launch: "never", env };
});
after(() => rig?.close());

function agentFor(t, more) {
  const agent = sdk.createBrowserAgent({ ...options, ...more });
  t.after(() => agent.close());
  return agent;
}

const open = (url = rig.site.page(FORM)) => ({ steps: [{ action: "navigate", url }] });
const isOpen = async (tabId) => (await rig.browser.tabs()).some(({ id }) => id === tabId);
const closed = (tabId) => until(async () => !(await isOpen(tabId)), "the tab to close");
const servers = async () =>
  (await rig.sandbox.processes()).filter(({ pid, command }) => command[1] === "mcp" && pid !== rig.agent.pid);

/** Starts a call that the site never answers. */
async function hang(call) {
  let asked = false;
  const url = rig.site.route(`/hang-${Math.random()}`, () => {
    asked = true;
  });
  const failure = call(open(url)).catch((error) => error);
  await until(() => asked);
  return { failure };
}

describe("the SDK", () => {
  test("gives each provider the tools that the server lists, as `schema` prints them", async () => {
    const { tools } = await rig.agent.client.listTools();
    assert.deepEqual(sdk.mcpTools(), tools);
    const expected = tools.map(({ name, description, inputSchema }) => [name, description, inputSchema]);
    const dialects = {
      openai: [sdk.openAITools(), (list) => list.map((it) => it.function), "parameters"],
      "openai-responses": [sdk.openAIResponsesTools(), (list) => list, "parameters"],
      anthropic: [sdk.anthropicTools(), (list) => list, "input_schema"],
      gemini: [sdk.geminiTools(), (list) => list[0].functionDeclarations, "parametersJsonSchema"],
    };
    for (const [dialect, [list, declarations, field]] of Object.entries(dialects)) {
      assert.deepEqual(
        declarations(list).map((it) => [it.name, it.description, it[field]]),
        expected,
      );
      const printed = await rig.sandbox.run(["schema", "--dialect", dialect.toUpperCase()]);
      assert.deepEqual(JSON.parse(printed.stdout), list);
    }
    const shell = JSON.parse((await rig.sandbox.run(["schema", "--toolset=shell"])).stdout);
    assert.deepEqual(
      shell.map(({ name }) => name),
      ["domshell_execute", "domshell_about"],
    );
  });

  test("does the main job, takes a model's JSON text, and leaves nothing behind", async (t) => {
    const agent = agentFor(t);
    const reply = await doMainJob(agent, rig.site);
    assert.equal(JSON.stringify(reply), reply.text);
    const { images } = await agent.call("browser_observe", '{"mode":"screenshot"}');
    assert.equal(Buffer.from(images[0].base64, "base64").toString("latin1", 1, 4), "PNG");
    await agent.close();
    assert.deepEqual(await servers(), []);
    await closed(reply.tabId);
    await assert.rejects(agent.call("browser_finalize"), { code: "CLOSED" });
  });

  test("names the cause of each slip, and goes on", async (t) => {
    for (const slip of [{ readonly: true }, { allowedOrigins: [] }, { approve() {}, approvals: "off" }]) {
      assert.throws(() => agentFor(t, slip), { code: "INVALID_OPTION" });
    }
    const first = (more) => agentFor(t, more).call("browser_session", { action: "open" });
    await assert.rejects(first({ binary: "/no/such" }), { code: "PROGRAM_NOT_FOUND", uncertain: false });
    await assert.rejects(first({ launch: "soon" }), { code: "SERVER_ENDED", message: /'soon'.*--launch/ });

    const agent = agentFor(t, { blockedOrigins: ["*.localhost"] });
    await assert.rejects(agent.call("browser_fly"), { code: "INVALID_REQUEST", message: /no tool/ });
    await assert.rejects(agent.call("browser_run", '{"steps":'), { message: /not JSON/ });
    await assert.rejects(agent.call("browser_run", { x: "x".repeat(20 << 20) }), { message: /too large/ });
    const deep = `{"steps":${"[".repeat(200)}${"]".repeat(200)}}`;
    await assert.rejects(agent.call("browser_run", deep), { message: /nested/ });
    assert.match((await agent.call("browser_run", { step: [] })).error.message, /Did you mean steps/);
    assert.equal((await agent.call("browser_run", { "\ud83d": "\ud83d" })).status, "invalid_request");
    const blocked = await agent.call("browser_run", open(rig.site.url("/", "a.localhost")));
    assert.equal(blocked.status, "url_policy_blocked");
  });

  test("puts approvals to the caller's own function", async (t) => {
    const answers = [false, true];
    const agent = agentFor(t, {
      approve: (question) =>
        /^- to enter/m.test(question) || (question.includes("Pay now") && answers.shift()),
    });
    await agent.call("browser_run", open());
    assert.equal((await agent.call("browser_run", PAY)).ok, false);
    assert.deepEqual(rig.site.reports("paid"), []);
    assert.equal((await agent.call("browser_run", PAY)).status, "completed");
    assert.deepEqual(rig.site.reports("paid"), [true]);
  });

  test("cancels a call, calls a lost one uncertain, and starts the server again", async (t) => {
    const [agent, stop] = [agentFor(t), new AbortController()];
    const cancelled = await hang((args) => agent.call("browser_run", args, { signal: stop.signal }));
    stop.abort();
    assert.equal((await cancelled.failure).name, "AbortError");

    const lost = await hang((args) => agent.call("browser_run", args));
    process.kill((await servers())[0].pid, "SIGKILL");
    const { code, uncertain } = await lost.failure;
    assert.deepEqual([code, uncertain], ["SERVER_ENDED", true]);
    await doMainJob(agent, rig.site);
  });

  test("lets a script that never closes its agent exit, and closes its tab", async () => {
    const script = await rig.sandbox.write(
      "job.mjs",
      `import { createBrowserAgent } from "tabwright";
       console.log((await createBrowserAgent({ launch: "never" }).call("browser_run", process.argv[2])).text);`,
    );
    const env = { ...options.env, TABWRIGHT_BIN: BINARY };
    const { stdout } = await exec(process.execPath, [script, JSON.stringify(open())], { env });
    assert.equal(JSON.parse(stdout).status, "completed");
    await closed(JSON.parse(stdout).tabId);
  });

  test("starts an HTTP server that wants its token", async (t) => {
    const server = await sdk.startMcpServer(options);
    t.after(() => server.close());
    assert.equal((await fetch(server.url, { method: "POST" })).status, 401);
    const agent = await connectHttp(rig.sandbox, server.url, server);
    await doMainJob(agent, rig.site);
    const port = Number(new URL(server.url).port);
    await assert.rejects(sdk.startMcpServer({ ...options, port }), { message: /Cannot listen/ });
    await agent.close();
    await server.close();
    await assert.rejects(fetch(server.url));
  });
});

describe("the OpenCode plugin, alone in a folder beside the program's", () => {
  const NAMES = ["browser_run", "browser_observe", "browser_session", "browser_finalize"];
  let plugin, settings;

  before(async () => {
    const at = (path) => join(rig.sandbox.home, "alone", path);
    await Promise.all(["bin", "opencode"].map((name) => mkdir(at(name), { recursive: true })));
    await symlink(BINARY, at("bin/tabwright"));
    await copyFile(join(folder, "lib/opencode.js"), at("opencode/index.mjs"));
    plugin = (await import(pathToFileURL(at("opencode/index.mjs")))).default;
    settings = { launch: "never", env: options.env };
  });

  test("keeps conversations apart, and ends each when it is deleted or at disposal", async (t) => {
    const hooks = await plugin.server({}, { ...settings, args: ["--toolset=core,shell"] });
    t.after(() => hooks.dispose());
    assert.deepEqual(Object.keys(hooks.tool), NAMES);
    assert.deepEqual(await servers(), []);
    const call = (sessionID, name, args) => hooks.tool[name].execute(args, { sessionID, abort: t.signal });
    const opening = ["ses_a", "ses_b"].map((id) => call(id, "browser_run", open()));
    const [first, second] = (await Promise.all(opening)).map(({ output }) => JSON.parse(output));
    assert.deepEqual([first.sessionId, second.sessionId], ["ses_a", "ses_b"]);

    await call("ses_a", "browser_run", { steps: RESERVE, sessionId: null });
    const guest = ({ tabId }) => rig.browser.evaluate(tabId, "guest.value");
    assert.deepEqual([await guest(first), await guest(second)], ["Zoë", ""]);
    const { attachments } = await call("ses_b", "browser_observe", { mode: "screenshot" });
    assert.match(attachments[0].url, /^data:image\/png;base64,iVBOR/);

    await hooks.event({ event: { type: "session.deleted", properties: { info: { id: "ses_a" } } } });
    assert.deepEqual([await isOpen(first.tabId), await isOpen(second.tabId)], [false, true]);
    const running = await hang((args) => call("ses_b", "browser_run", args));
    await hooks.dispose();
    assert.equal((await running.failure).code, "CLOSED");
    assert.equal(await isOpen(second.tabId), false);
    assert.deepEqual(await servers(), []);
  });

  test("does the same through `setup`", async (t) => {
    const tools = new Map();
    const transform = async (edit) => {
      edit({ add: (tool) => tools.set(tool.name, tool) });
      return { dispose: () => tools.clear() };
    };
    const cleanup = await plugin.setup({ options: settings, tool: { transform } });
    t.after(cleanup);
    assert.deepEqual([...tools.keys()], NAMES);
    const steps = [...open().steps, { action: "screenshot" }];
    const context = { sessionID: "ses_c", signal: t.signal };
    const [text, picture] = (await tools.get("browser_run").execute({ steps }, context)).content;
    assert.match(picture.uri, /^data:image\/png;base64,iVBOR/);
    await cleanup();
    assert.deepEqual([tools.size, await isOpen(JSON.parse(text.text).tabId)], [0, false]);
  });
});
