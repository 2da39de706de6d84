// The packed SDK and plugin, against the types of the libraries that they are used with.

import assert from "node:assert/strict";
import { cp, readFile, symlink } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { REPOSITORY, Sandbox } from "../support/index.mjs";
import { exec, PKG, unpackedPackage } from "./support.mjs";

const HERE = join(REPOSITORY, "tests/packages");

test("the SDK, its docs' examples and `schema`'s output compile against each provider's types", async (t) => {
  const sandbox = await Sandbox.create(t);
  const modules = join(await unpackedPackage(sandbox), "..");
  const lenders = {
    [join(HERE, "node_modules")]: ["@anthropic-ai", "@google", "@opencode", "@opencode-ai", "openai"],
    [join(HERE, "../node_modules")]: ["@modelcontextprotocol"],
    [join(PKG, "node_modules")]: ["@types", "zod"],
  };
  for (const [lender, names] of Object.entries(lenders)) {
    for (const name of names) await symlink(join(lender, name), join(modules, name));
  }
  await cp(join(HERE, "consumer.ts"), join(sandbox.home, "consumer.ts"));

  // As literals, so that a field which the provider does not know is an error too.
  const types = {
    openai: 'import("openai").OpenAI.ChatCompletionFunctionTool',
    "openai-responses": 'import("openai").OpenAI.Responses.FunctionTool',
    anthropic: 'import("@anthropic-ai/sdk").Anthropic.Tool',
    gemini: 'import("@google/genai").Tool',
    mcp: 'import("@modelcontextprotocol/sdk/types.js").Tool',
  };
  for (const [dialect, type] of Object.entries(types)) {
    const { stdout } = await sandbox.run(["schema", `--dialect=${dialect}`]);
    await sandbox.write(`dialect-${dialect}.ts`, `export const tools: ${type}[] = ${stdout};`);
  }
  const examples = [
    ...(await readFile(join(REPOSITORY, "docs/sdk.md"), "utf8")).matchAll(/^```ts\n(.*?)^```/gms),
  ];
  assert.ok(examples.length > 0);
  for (const [at, [, code]] of examples.entries()) await sandbox.write(`example-${at}.ts`, code);

  const { compilerOptions } = JSON.parse(await readFile(join(PKG, "tsconfig.json")));
  await sandbox.write("tsconfig.json", JSON.stringify({ compilerOptions, include: ["*.ts"] }));
  await sandbox.write("package.json", '{"type":"module"}');
  await exec(join(REPOSITORY, "extension/node_modules/.bin/tsc"), [], { cwd: sandbox.home });
});

test("the skill's metadata keeps to the Agent Skills format, and to Codex's", async () => {
  const [, head] = (await readFile(join(PKG, "skill/SKILL.md"), "utf8")).split(/^---\n/m);
  const { name, description, license: _, ...others } = parse(head);
  assert.deepEqual([name, description.length <= 1024, others], ["tabwright", true, {}]);
  const codex = parse(await readFile(join(PKG, "skill/agents/openai.yaml"), "utf8"));
  assert.match(codex.interface.short_description, /^.{25,64}$/);
  assert.ok(codex.interface.default_prompt.includes(`$${name}`));
  assert.equal(codex.dependencies.tools[0].value, name);
});
