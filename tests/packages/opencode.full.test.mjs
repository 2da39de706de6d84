// The real OpenCode, in both of its generations, does a browser task through the plugin.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { realClient } from "../clients/scratch.mjs";
import { startModel } from "../clients/scripted-model.mjs";
import { BINARY, REPOSITORY, startRig, until } from "../support/index.mjs";
import { FORM, unpackedPackage } from "./support.mjs";

const GENERATIONS = {
  1: { program: "opencode", flags: [] },
  2: { program: join(REPOSITORY, "tests/packages/node_modules/.bin/opencode"), flags: ["--standalone"] },
};

const log = (sandbox) => join(sandbox.home, "plugin.log");

/** Each gives what OpenCode's settings need beyond the model. */
const WAYS = {
  async "that `install` writes"(sandbox) {
    const { status, stderr } = await sandbox.run([
      "install",
      "--client=opencode",
      "--",
      `--log-file=${log(sandbox)}`,
    ]);
    assert.equal(status, 0, stderr);
    return {};
  },
  async "in the npm package"(sandbox) {
    const folder = pathToFileURL(await unpackedPackage(sandbox)).href;
    return { plugin: [[folder, { binary: BINARY, args: [`--log-file=${log(sandbox)}`] }]] };
  },
};

function settings(baseURL) {
  const model = {
    tool_call: true,
    attachment: true,
    modalities: { input: ["text", "image"], output: ["text"] },
  };
  const scripted = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL, apiKey: "none" },
    models: { model },
  };
  return { autoupdate: false, share: "disabled", model: "scripted/model", provider: { scripted } };
}

async function runOpenCode(sandbox, { program, flags }, model, more) {
  const file = await sandbox.write(
    "project/opencode.json",
    JSON.stringify({ ...settings(model.url), ...more }),
  );
  const args = ["run", ...flags, "--format=json", "Reserve a seat for Zoë."];
  return (await realClient(sandbox, program)).run(args, { cwd: join(file, "..") });
}

async function reserveASeat(t, client, addPlugin) {
  const { sandbox, site, browser, agent, close } = await startRig();
  t.after(close);
  const target = (opened, words) => ({
    nodeId: JSON.parse(opened)
      .page.find((line) => line.includes(words))
      .match(/n\d+/)[0],
  });
  let opened, tabAtWork;
  const model = await startModel(sandbox, [
    () => ["browser_run", { steps: [{ action: "navigate", url: site.page(FORM) }] }],
    ([first]) => {
      opened = JSON.parse(first);
      const fill = { action: "fill", target: target(first, 'textbox "Guest"'), value: "Zoë" };
      return [
        "browser_run",
        { steps: [fill, { action: "click", target: target(first, 'button "Reserve"') }] },
      ];
    },
    () => ["browser_observe", { mode: "screenshot" }],
    // It does not finalize, so that disposal must.
    async ([, acted]) => {
      tabAtWork = (await browser.tabs()).find(({ id }) => id === opened.tabId);
      return `The page says: ${acted.match(/Held for Zoë/)}`;
    },
  ]);
  const { status, stdout, stderr } = await runOpenCode(sandbox, client, model, await addPlugin(sandbox));

  assert.equal(status, 0, stdout + stderr);
  assert.deepEqual(site.reports("reserved"), [["Zoë", true]], stdout + stderr);
  assert.match(stdout, /The page says: Held for Zoë/);
  assert.equal(opened.sessionId, JSON.parse(stdout.split("\n")[0]).sessionID);
  assert.equal(tabAtWork.active, false);
  assert.match(await readFile(log(sandbox), "utf8"), /"operation":"click"/, "The plugin's options were lost");
  assert.match(
    JSON.stringify(model.requests.at(-1).messages),
    /"image_url":\{"url":"data:image\/png;base64,iVBOR/,
  );

  const offered = model.requests[0].tools
    .map((it) => it.function)
    .filter(({ name }) => name.startsWith("browser_"));
  const { tools } = await agent.client.listTools();
  assert.equal(offered.length, 4);
  for (const { name, description, inputSchema } of tools) {
    const seen = offered.find((it) => it.name === name);
    const { properties, required = [] } = seen.parameters;
    assert.deepEqual(
      [seen.description, properties, required],
      [description, inputSchema.properties, inputSchema.required],
    );
  }

  await until(async () => (await browser.tabs()).every(({ id }) => id !== opened.tabId), "its tab to close");
  const isLeft = ({ pid, command }) =>
    pid !== agent.pid && (command[1] === "mcp" || /opencode/.test(command[0]));
  await until(async () => !(await sandbox.processes()).some(isLeft), "its processes to end");
}

for (const [generation, client] of Object.entries(GENERATIONS)) {
  for (const [way, addPlugin] of Object.entries(WAYS)) {
    test(`OpenCode ${generation} reserves a seat with the plugin ${way}`, { timeout: 300_000 }, (t) =>
      reserveASeat(t, client, addPlugin),
    );
  }

  test(`OpenCode ${generation} runs no step that its permission rules hold back`, {
    timeout: 300_000,
  }, async (t) => {
    const { sandbox, site, close } = await startRig();
    t.after(close);
    const navigate = () => ["browser_run", { steps: [{ action: "navigate", url: site.page(FORM) }] }];
    const model = await startModel(sandbox, [navigate, () => "It was refused."]);
    const more = { ...(await WAYS["in the npm package"](sandbox)), permission: { browser_run: "ask" } };
    // With nobody at a terminal, a question is a refusal.
    const { stdout, stderr } = await runOpenCode(sandbox, client, model, more);
    assert.match(stdout + stderr, /permission requested: browser_run/);
    assert.deepEqual(site.requests, []);
  });
}
