// The real Claude Code, Codex and OpenCode do a task to its end. The person answers in the browser.

import assert from "node:assert/strict";
import { mkdir } from "node:fs/promises";
import { test } from "node:test";
import { click, control, go } from "../consent/person.mjs";
import { ask } from "../install/support.mjs";
import { FORM, RESERVE } from "../packages/support.mjs";
import { startRig, until } from "../support/index.mjs";
import { realClient } from "./scratch.mjs";
import { startModel } from "./scripted-model.mjs";

const PROMPT = "Reserve a seat for Zoë, and pay.";
/** By `--client`: the program, its name for our tool, and how it is run with a model at `url`. */
const CLIENTS = {
  "claude-code": {
    program: "claude",
    tool: "mcp__tabwright__browser_run",
    command: (url) => [
      ["--print", PROMPT, "--allowedTools=mcp__tabwright"],
      { ANTHROPIC_BASE_URL: new URL(url).origin, ANTHROPIC_API_KEY: "none" },
    ],
  },
  codex: {
    program: "codex",
    tool: "mcp__tabwright/browser_run",
    command(url) {
      const settings = [
        `model_providers.scripted={name="scripted",base_url="${url}",wire_api="responses"}`,
        'model_provider="scripted"',
        // Nobody is there to answer Codex's own question.
        'mcp_servers.tabwright.default_tools_approval_mode="approve"',
      ];
      return [
        ["exec", "--skip-git-repo-check", "--model=m", ...settings.flatMap((it) => ["-c", it]), PROMPT],
      ];
    },
  },
  "opencode-mcp": {
    program: "opencode",
    tool: "tabwright_browser_run",
    command(baseURL) {
      const provider = {
        scripted: { npm: "@ai-sdk/openai-compatible", options: { baseURL }, models: { m: {} } },
      };
      return [["run", "-m", "scripted/m", PROMPT], { OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider }) }];
    },
  },
};

for (const [client, { program, tool, command }] of Object.entries(CLIENTS)) {
  test(`${program} reserves and pays, each once the person has agreed`, async (t) => {
    const { sandbox, site, browser, close } = await startRig({ headed: true });
    t.after(close);
    await ask(sandbox, ["install", `--client=${client}`]);
    const model = await startModel(sandbox, [
      () => [tool, { steps: [go(site.page(FORM)), ...RESERVE] }],
      () => [tool, { steps: [click("Pay now")] }],
      (results) => (results.every((it) => it.includes('"ok":true')) ? "Paid." : results.join("\n")),
    ]);
    const [args, env] = command(model.url);
    let ended;
    const running = (await realClient(sandbox, program)).run(args, { env }).then((outcome) => {
      ended = outcome;
    });
    const agree = async (topic, isUntouched) => {
      const question = await until(
        async () => {
          assert.equal(ended, undefined, JSON.stringify(ended));
          return (await control(browser, { kind: "state" })).questions.find(
            ({ asking }) => asking.topic === topic,
          );
        },
        `a question about a ${topic}`,
        90_000,
      );
      assert.ok(isUntouched());
      await control(browser, {
        kind: "answer",
        question: question.id,
        answer: question.asking.choices[0].answer,
      });
    };
    await agree("site", () => site.requests.length === 0);
    await agree("step", () => site.reports("paid").length === 0);
    await running;
    assert.deepEqual([ended.status, ended.stdout.trim()], [0, "Paid."], ended.stderr);
    assert.deepEqual([site.reports("reserved"), site.reports("paid")], [[["Zoë", true]], [true]]);
  });
}

test("Gemini CLI connects by its entry", async (t) => {
  const { sandbox, close } = await startRig();
  t.after(close);
  await mkdir(sandbox.project, { recursive: true });
  const settings = { privacy: { usageStatisticsEnabled: false }, general: { enableAutoUpdate: false } };
  await sandbox.write(".gemini/settings.json", JSON.stringify(settings));
  await sandbox.write(".gemini/trustedFolders.json", JSON.stringify({ [sandbox.project]: "TRUST_FOLDER" }));
  await ask(sandbox, ["install", "--client=gemini"]);
  const { stdout, stderr } = await (await realClient(sandbox, "gemini")).run(["mcp", "list"], {
    cwd: sandbox.project,
  });
  assert.match(stdout + stderr, /tabwright.* Connected/);
});
