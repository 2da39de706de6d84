// The real Codex and OpenCode read what `install` wrote, and get our tools by it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { ask } from "../install/support.mjs";
import { Sandbox, serveHttp } from "../support/index.mjs";
import { realClient } from "./scratch.mjs";
import { startModel } from "./scripted-model.mjs";

const TOOLS = ["browser_finalize", "browser_observe", "browser_run", "browser_session"];

/** The flags that make `install` write an entry for this transport. */
async function serving(sandbox, transport) {
  if (transport === "stdio") return [];
  const { url } = await serveHttp(sandbox, [], { env: { AGENT_BROWSER_AUTH_TOKEN: "secret" } });
  return ["--transport=http", `--port=${new URL(url).port}`, "--token=secret"];
}

/** Codex's own interface for programs, which needs no model. */
async function askCodex(codex, method, params) {
  const server = codex.spawn(["app-server"], { stdio: ["pipe", "pipe", "ignore"] });
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } });
  for await (const line of createInterface(server.stdout)) {
    const { id, result, error } = JSON.parse(line);
    assert.ifError(error);
    if (id === 1) [{ method: "initialized" }, { id: 2, method, params }].forEach(send);
    if (id === 2) return once(server.stdin.end(), "finish").then(() => result);
  }
  assert.fail("Codex ended without an answer.");
}

for (const transport of ["stdio", "http"]) {
  test(`Codex lists the tools over ${transport}, and none after an uninstall`, async (t) => {
    const sandbox = await Sandbox.create(t, "tw é ");
    const original = '# mine\r\nmodel = "m"\r\n\r\n[mcp_servers.other]\r\ncommand = "x"\r\nenabled = false';
    const file = await sandbox.write(".codex/config.toml", original);
    await ask(sandbox, ["install", "--client=codex", ...(await serving(sandbox, transport))]);
    const codex = await realClient(sandbox, "codex");
    const { data } = await askCodex(codex, "mcpServerStatus/list", {});
    assert.deepEqual(Object.keys(data.find(({ name }) => name === "tabwright").tools).sort(), TOOLS);

    await ask(sandbox, ["uninstall", "--client=codex"]);
    assert.equal(await readFile(file, "utf8"), original);
    const servers = JSON.parse((await codex.run(["mcp", "list", "--json"])).stdout);
    assert.deepEqual(
      servers.map(({ name }) => name),
      ["other"],
    );
  });

  test(`OpenCode offers the tools to its model over ${transport}`, async (t) => {
    const sandbox = await Sandbox.create(t, "tw é ");
    const model = await startModel(sandbox, [() => "Done."]);
    const options = { baseURL: model.url };
    const provider = { scripted: { npm: "@ai-sdk/openai-compatible", options, models: { m: {} } } };
    const config = `// mine\n{\n  "provider": ${JSON.stringify(provider)},\n  "share": "disabled",\n}\n`;
    await sandbox.write(".config/opencode/opencode.jsonc", config);
    await ask(sandbox, ["install", "--client=opencode-mcp", ...(await serving(sandbox, transport))]);

    const opencode = await realClient(sandbox, "opencode");
    const { status, stderr } = await opencode.run(["run", "-m", "scripted/m", "Hello"]);
    assert.equal(status, 0, stderr);
    const offered = model.requests[0].tools.map((tool) => tool.function.name);
    const ours = offered.filter((name) => name.includes("browser_")).sort();
    assert.deepEqual(
      ours,
      TOOLS.map((name) => `tabwright_${name}`),
    );
  });
}

test("Codex and OpenCode each find the skill once", async (t) => {
  const sandbox = await Sandbox.create(t);
  await ask(sandbox, ["install", "--client=skills"]);
  const isOurs = ({ name }) => name === "tabwright";
  const { data } = await askCodex(await realClient(sandbox, "codex"), "skills/list", {
    cwds: [sandbox.home],
  });
  assert.deepEqual(
    data[0].skills.filter(isOurs).map(({ path }) => path),
    [join(sandbox.home, ".agents/skills/tabwright/SKILL.md")],
  );
  const { stdout } = await (await realClient(sandbox, "opencode")).run(["debug", "skill"]);
  assert.equal(JSON.parse(stdout).filter(isOurs).length, 1);
});
