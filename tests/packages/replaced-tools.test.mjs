// The calls that users of opencode-chromium and DOMShell make today.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { BINARY, connect, serveHttp, useRig } from "../support/index.mjs";
import { unpackedPackage } from "./support.mjs";

const rig = useRig();
const SETTINGS = `<title>Home</title><main><h1>Home</h1><a href=/next>Next page</a>
<button onclick="fetch('/api/settings'); document.querySelector('dialog').showModal()">Workspace settings</button>
<label>Search <input oninput="report('typed', this.value)"></label></main>
<dialog role=dialog><input name=workspace value=Old aria-label=Name oninput="report('named', this.value)"></dialog>`;

test("opencode-chromium's documented calls work through its SDK's shapes", async (t) => {
  const folder = await unpackedPackage(rig.sandbox);
  const sdk = await import(pathToFileURL(join(folder, "lib/opencode-chromium.js")));
  const agent = sdk.createBrowserAgent({
    binary: BINARY,
    launch: "never",
    env: { ...rig.sandbox.env, TABWRIGHT_HOME: undefined },
  });
  t.after(() => agent.close());
  assert.deepEqual(sdk.openAITools({ runtime: agent.runtime }), agent.tools("openai"));
  assert.deepEqual(Object.keys(agent.tools()[0]).sort(), [
    "description",
    "name",
    "parameters",
    "strict",
    "type",
  ]);
  assert.deepEqual(Object.keys(sdk.geminiTools()[0]), ["name", "description", "parameters"]);

  const legacy = await rig.connect(["--toolset=legacy"]);
  await legacy.call("browser_name_profile", { label: "Work" });
  const call = async (tool, args) => {
    const reply = await agent.call(tool, { profile: "Work", ...args });
    assert.equal(reply.ok, true, JSON.stringify(reply));
    return reply;
  };
  const open = () => call("browser_run", { steps: [{ action: "navigate", url: rig.site.page(SETTINGS) }] });
  const dialog = { selector: "[role=dialog]" };
  const { tabId } = await open();
  const { observation } = await call("browser_run", {
    steps: [
      { id: "settings", action: "find", value: "workspace settings" },
      { action: "click", target: { fromStep: "settings" }, settle: { condition: "exists", target: dialog } },
      { action: "replaceText", target: { selector: "input[name=workspace]" }, value: "New name" },
    ],
    postObserve: { mode: "inspect", target: dialog },
  });
  assert.deepEqual([rig.site.reports("named").at(-1), observation.target.role], ["New name", "dialog"]);

  const inputs = {
    "network.inspect": { tabId, urlIncludes: "/api/", includeHeaders: true },
    "downloads.events": {},
  };
  const results = [];
  for (const [capability, input] of Object.entries(inputs)) {
    const { result } = await call("browser_observe", {
      mode: "capabilities",
      pack: capability.split(".")[0],
    });
    assert.ok(result.capabilities.some(({ name }) => name === capability));
    results.push(
      (await call("browser_run", { steps: [{ action: "capability", capability, input }] })).results[0].result,
    );
  }
  assert.deepEqual(
    results.map(({ events }) => events.map(({ url }) => url)),
    [[rig.site.url("/api/settings")], []],
  );
  assert.equal((await call("browser_finalize", {})).status, "finalized");
});

test("CLI-Anything's calls work in a lane, each over a new proxy, and spare the person's tab", async () => {
  const { sandbox, site, browser } = rig;
  await browser.openTab(site.page(`<main><label>Search <input oninput="report('theirs')"></label></main>`));
  const command = ["domshell", "--port=0", "--mcp-port=0", "--launch=never", "--allow-write"];
  const { url } = await serveHttp(sandbox, ["--token=secret"], { command });
  let lane = "new";
  const execute = async (line) => {
    const proxy = await connect(sandbox, ["--port", new URL(url).port, "--token", "secret"], {
      command: "proxy",
    });
    const reply = await proxy.shell(line, { group_id: lane });
    await proxy.close();
    lane = reply.text.match(/\[lane:\s*([^\]\s]+)\s*\]\s*$/)[1];
    return reply;
  };
  const must = async (...lines) => {
    let last;
    for (const line of lines) {
      last = await execute(line);
      assert.deepEqual([last.isError === true, last.text.includes("Error:")], [false, false], last.text);
    }
    return last.text;
  };
  /** That client reads the address and the title from a navigation's reply. */
  const place = (text) => [text.match(/URL:\s+(\S+)/)?.[1], text.match(/Title:\s+"(.+)"/)?.[1]];
  const [home, next] = [site.page(SETTINGS), site.page("<title>Next</title>Next", { path: "/next" })];

  assert.deepEqual(place(await must(`open ${home}`)), [home, "Home"]);
  assert.match(await must("cd %here%", "ls"), /main\//);
  assert.match(await must("cd %here%/main", "grep -r Next"), /next_page_link/);
  assert.match(await must("cd %here%", "cat main/next_page_link"), /Next page/);
  assert.match(await must("cd %here%", "read"), /workspace_settings_btn/);
  await must("cd %here%", "focus main/search_input", "type 'tea pots'");
  assert.deepEqual([site.reports("typed").at(-1), site.reports("theirs")], ["tea pots", []]);
  await must("cd %here%", "click main/next_page_link", "cd %here%");
  assert.deepEqual(place(await must("back")), [home, "Home"]);
  assert.deepEqual(place(await must("forward")), [next, "Next"]);
  await must("refresh");
  const missing = await execute("cd %here%/nowhere");
  assert.deepEqual([missing.isError, missing.text.startsWith("Error:")], [true, true], missing.text);
});
