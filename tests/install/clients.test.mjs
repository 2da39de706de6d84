// `install`, `configure` and `uninstall` on clients' files. None of this needs a browser.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { chmod, mkdir, open, readdir, readFile, readlink, stat, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { REPOSITORY, Sandbox } from "../support/index.mjs";
import { ask, readJson, tree } from "./support.mjs";

const jsonc = (section, other = '"other": { "command": "x" }') =>
  `\ufeff// mine\r\n{\r\n\t"${section}": {\r\n\t\t${other}, // why\r\n\t},\r\n\t"z": 1.50\r\n}`;

const FILES = {
  opencode: [".config/opencode/opencode.jsonc", '{ "plugin": ["other"] /* mine */ }\n'],
  "opencode-mcp": [".config/opencode/opencode.json", jsonc("mcp")],
  codex: [".codex/config.toml", '# mine\r\nmodel = "m"\r\n\r\n[mcp_servers.other]\r\ncommand = "x" # why'],
  "claude-desktop": [".config/Claude/claude_desktop_config.json", '{"mcpServers":{},"z":1}'],
  "claude-code": [".claude.json", '{\n  "history": "cut \\ud83d",\n  "id": 12345678901234567890123\n}\n'],
  cursor: [".cursor/mcp.json", ""],
  windsurf: [".codeium/windsurf/mcp_config.json", jsonc("mcpServers")],
  gemini: [".gemini/settings.json", jsonc("mcpServers")],
  vscode: [".config/Code/User/mcp.json", jsonc("servers")],
};
const EVERY_CLIENT = `--client=${Object.keys(FILES)},skills`;

for (const [client, [name, original]] of Object.entries(FILES)) {
  test(`${client}: backs up, can be repeated, and is restored byte for byte`, async (t) => {
    const sandbox = await Sandbox.create(t, "tw é ");
    const file = await sandbox.write(name, original);
    const before = await tree(sandbox.home, /^$/);
    const planned = await ask(sandbox, ["install", `--client=${client}`, "--dry-run"]);
    assert.deepEqual(await tree(sandbox.home, /^$/), before);

    const installed = await ask(sandbox, ["install", `--client=${client}`]);
    assert.deepEqual(installed.changedFiles, planned.changedFiles);
    assert.ok(installed.changedFiles.includes(file));
    assert.equal(await readFile(installed.backup, "utf8"), original);
    const edited = await readFile(file, "utf8");
    assert.match(edited, /tabwright/);
    if (original.includes("\r\n")) assert.doesNotMatch(edited, /[^\r]\n/);

    const again = await ask(sandbox, ["configure", `--client=${client}`]);
    assert.deepEqual([again.changed, again.changedFiles, again.backup], [false, [], null]);
    assert.equal((await ask(sandbox, ["uninstall", `--client=${client}`, "--dry-run"])).changed, true);
    assert.equal(await readFile(file, "utf8"), edited);
    await ask(sandbox, ["uninstall", `--client=${client}`]);
    assert.deepEqual(await tree(sandbox.home), before);
    assert.equal((await ask(sandbox, ["uninstall", `--client=${client}`])).changed, false);
  });
}

test("in an empty home each entry works, and uninstall leaves only a backup", async (t) => {
  const sandbox = await Sandbox.create(t, "tw é ");
  const at = (name) => join(sandbox.home, name);
  const { warnings } = await ask(sandbox, ["install", EVERY_CLIENT]);
  assert.match(warnings.join(), /each tool twice/);
  const command = join(sandbox.folder, "bin/tabwright");
  for (const client of ["claude-desktop", "claude-code", "cursor", "windsurf", "gemini", "vscode"]) {
    const { mcpServers, servers } = await readJson(at(FILES[client][0]));
    const { type, ...entry } = (client === "vscode" ? servers : mcpServers).tabwright;
    assert.deepEqual([type ?? "stdio", entry], ["stdio", { command, args: ["mcp"] }]);
  }
  const { plugin, mcp } = await readJson(at(".config/opencode/opencode.json"));
  assert.deepEqual(mcp.tabwright.command, [command, "mcp"]);
  assert.equal(fileURLToPath(plugin[0]), join(sandbox.folder, "opencode"));
  for (const skills of [".agents/skills", ".claude/skills"])
    assert.deepEqual(await tree(at(`${skills}/tabwright`)), await tree(join(REPOSITORY, "pkg/skill")));

  const client = new Client({ name: "test", version: "1" });
  sandbox.defer(() => client.close());
  await client.connect(new StdioClientTransport({ command, args: ["mcp"], env: sandbox.env }));
  assert.equal((await client.listTools()).tools.length, 4);

  const { status, stdout } = await sandbox.run(["uninstall"]);
  assert.deepEqual([status, stdout.includes(`Removed: ${command}\n`), existsSync(command)], [0, true, false]);
  const left = Object.keys(await tree(sandbox.home));
  assert.deepEqual(left, [".config", ".config/opencode"]);
});

test("what the person writes after installing survives an uninstall", async (t) => {
  const sandbox = await Sandbox.create(t);
  const json = await sandbox.write(".cursor/mcp.json", '{\n  "z": 1\n}\n');
  const toml = await sandbox.write(".codex/config.toml", "a = 1\n");
  await ask(sandbox, ["install", "--client=cursor,codex"]);
  await writeFile(json, (await readFile(json, "utf8")).replace("\n    }\n", '\n    },\n    "new": {}\n'));
  await writeFile(toml, '\n[mcp_servers.tabwright.env]\nA = "1"\n\n# new\n[new]\n', { flag: "a" });
  await ask(sandbox, ["uninstall", "--client=cursor,codex"]);
  assert.equal(await readFile(json, "utf8"), '{\n  "z": 1,\n  "mcpServers": {\n    "new": {}\n  }\n}\n');
  assert.equal(await readFile(toml, "utf8"), "a = 1\n\n# new\n[new]\n");
});

test("an entry's guards stay until new options are given, and wrong options are refused", async (t) => {
  const sandbox = await Sandbox.create(t);
  const env = { AGENT_BROWSER_BLOCKED_ORIGINS: "bank.test" };
  const tabwright = { command: "npx", args: ["-y", "tabwright-mcp@0.1.0", "--read-only"], env };
  const file = await sandbox.write("mine.json", JSON.stringify({ mcpServers: { tabwright } }));
  const entry = async () => (await readJson(file)).mcpServers.tabwright;
  const where = ["--client=Windsurf", "--config=~/mine.json"];
  await ask(sandbox, ["install", ...where]);
  const command = join(sandbox.folder, "bin/tabwright");
  assert.deepEqual(await entry(), { command, args: ["mcp", "--read-only"], env });

  for (const [words, cause] of [
    ["-- --raed-only", /--raed-only/],
    ["-- --toolset cor", /no toolset cor/],
    ["-- --allowed-origin=,", /names nothing/],
    ["-- --transport=http", /before the --/],
    ["--token new", /--token is for/],
    ["--transport stdio --port 1", /--port is for/],
  ]) {
    const { status, stderr } = await sandbox.run(["configure", ...where, ...words.split(" ")]);
    assert.deepEqual([status, cause.test(stderr)], [2, true], stderr);
  }
  // With no client named, it reaches a file that was once named with --config.
  await ask(sandbox, ["configure", "--", "--toolset", "core,shell"]);
  assert.deepEqual(await entry(), { command, args: ["mcp", "--toolset", "core,shell"], env });
});

test("the plugin's guards stay too, and it takes the options that four tools can have", async (t) => {
  const sandbox = await Sandbox.create(t);
  const env = { A: "1" };
  const plugin = [["file:///home/elsewhere/.tabwright/opencode", { readOnly: true, env }]];
  const file = await sandbox.write(".config/opencode/opencode.json", JSON.stringify({ plugin }));
  const ours = pathToFileURL(join(sandbox.folder, "opencode")).href;
  await ask(sandbox, ["install", "--client=opencode"]);
  assert.deepEqual(await readJson(file), { plugin: [[ours, { readOnly: true, env }]] });

  await ask(sandbox, ["configure", "--", "--launch", "never"]);
  assert.deepEqual(await readJson(file), { plugin: [[ours, { env, args: ["--launch", "never"] }]] });
  assert.equal((await ask(sandbox, ["configure"])).changed, false);
  const { errors } = await ask(sandbox, ["configure", "--", "--toolset=shell"], { status: 1 });
  assert.match(errors[0], /opencode-mcp/);
});

test("an entry that was moved to OpenCode 2's own form is named, and keeps its program", async (t) => {
  const sandbox = await Sandbox.create(t);
  await ask(sandbox, ["install", "--client=opencode"]);
  const plugins = [{ package: pathToFileURL(join(sandbox.folder, "opencode")).href }];
  const moved = JSON.stringify({ plugins, mcp: { servers: { tabwright: {} } } });
  const file = await sandbox.write(".config/opencode/opencode.json", moved);
  for (const command of [["install", "--client=opencode,opencode-mcp"], ["uninstall"]])
    assert.match((await ask(sandbox, command, { status: 1 })).errors.join(), /"plugins".*"mcp.servers"/);
  assert.equal(await readFile(file, "utf8"), moved);
  assert.ok(existsSync(join(sandbox.folder, "bin/tabwright")));
});

test("Windsurf's entry goes to its new folder, where it has one", async (t) => {
  const sandbox = await Sandbox.create(t);
  const folder = join(sandbox.home, ".config/devin");
  await mkdir(folder, { recursive: true });
  await ask(sandbox, ["install", "--client=windsurf"]);
  assert.ok((await readJson(join(folder, "mcp_config.json"))).mcpServers.tabwright);
  assert.equal(existsSync(join(sandbox.home, ".codeium")), false);
});

test("a file that cannot be edited is left alone, with the cause, and stops no other", async (t) => {
  const sandbox = await Sandbox.create(t);
  await sandbox.write(".cursor/mcp.json", '{\n  "mcpServers": {\n    "a": {}\n    "b": {}\n  }\n}');
  await sandbox.write(".codex/config.toml", 'a = 1\nb = "open\n');
  await sandbox.write(".claude.json", Buffer.from("\ufeff{}", "utf16le"));
  await chmod(await sandbox.write(".config/Code/User/mcp.json", "{}"), 0o444);
  await mkdir(join(sandbox.home, ".config/Claude/claude_desktop_config.json"), { recursive: true });
  const before = await tree(sandbox.home);
  const broken = "--client=cursor,codex,claude-code,vscode,claude-desktop";
  const { clients } = await ask(sandbox, ["install", broken], { status: 1 });
  const causes = [/mcp\.json.*line 3.*comma/, /config\.toml.*line 2/, /not UTF-8/, /read-only/, /not a file/];
  for (const [at, cause] of causes.entries()) assert.match(clients[at].error, cause);
  assert.deepEqual(await tree(sandbox.home, /\.tabwright/), before);

  const { status, stderr } = await sandbox.run(["install", "--client=cursor,windsurf"]);
  assert.deepEqual([status, /line 3/.test(stderr)], [1, true]);
  assert.ok((await readJson(join(sandbox.home, FILES.windsurf[0]))).mcpServers.tabwright);
});

test("a file is replaced in one step, and keeps its permissions and the link to it", async (t) => {
  const sandbox = await Sandbox.create(t);
  const real = await sandbox.write("dotfiles/claude.json", "{}\n");
  await chmod(real, 0o640);
  await symlink("dotfiles/claude.json", join(sandbox.home, ".claude.json"));
  const reader = await open(real);
  sandbox.defer(() => reader.close());
  await ask(sandbox, ["install", "--client=claude-code"]);
  assert.equal(await reader.readFile("utf8"), "{}\n");
  assert.equal(await readlink(join(sandbox.home, ".claude.json")), "dotfiles/claude.json");
  assert.ok((await readJson(real)).mcpServers.tabwright);
  assert.equal((await stat(real)).mode & 0o777, 0o640);
  assert.deepEqual(await readdir(join(sandbox.home, "dotfiles")), ["claude.json"]);
});

test("the plugin joins OpenCode's list in force, and replaces one from another machine", async (t) => {
  const sandbox = await Sandbox.create(t);
  const stronger = await sandbox.write(".config/opencode/opencode.jsonc", "{}");
  const plugin = ["file:///home/elsewhere/.tabwright/opencode", ["other", {}]];
  const weaker = await sandbox.write(".config/opencode/opencode.json", JSON.stringify({ plugin }));
  await ask(sandbox, ["install", "--client=opencode"]);
  const ours = pathToFileURL(join(sandbox.folder, "opencode")).href;
  assert.deepEqual([await readJson(stronger), await readJson(weaker)], [{}, { plugin: [plugin[1], ours] }]);
});

test("clients' variables move their files, and installations at once lose nothing", async (t) => {
  const sandbox = await Sandbox.create(t);
  const names = ["CODEX_HOME", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME"];
  const env = Object.fromEntries(names.map((name) => [name, join(sandbox.home, name)]));
  const install = (client) => ask(sandbox, ["install", `--client=${client}`], { env });
  await Promise.all(["codex", "claude-code", "vscode"].map(install));
  for (const file of [
    "CODEX_HOME/config.toml",
    "CLAUDE_CONFIG_DIR/.claude.json",
    "XDG_CONFIG_HOME/Code/User/mcp.json",
  ])
    assert.match(await readFile(join(sandbox.home, file), "utf8"), /tabwright/);
  await ask(sandbox, ["uninstall"]);
  assert.deepEqual(await tree(sandbox.home), {});
});

test("a skill that the person has changed is backed up before it goes", async (t) => {
  const sandbox = await Sandbox.create(t);
  const where = ["--client=skills", "--config=skills"];
  await ask(sandbox, ["install", ...where]);
  await sandbox.write("skills/tabwright/SKILL.md", "mine");
  const { backup } = await ask(sandbox, ["uninstall", ...where]);
  assert.equal(await readFile(backup, "utf8"), "mine");
  assert.equal(existsSync(join(sandbox.home, "skills/tabwright/SKILL.md")), false);
});

test("Codex's entry loses the approval mode that some versions refuse", async (t) => {
  const sandbox = await Sandbox.create(t);
  const entry = '[mcp_servers.tabwright]\ncommand = "tabwright"\nargs = ["mcp"]\ntool_timeout_sec = 9\n';
  const file = await sandbox.write(".codex/config.toml", `${entry}default_tools_approval_mode = "writes"\n`);
  await ask(sandbox, ["install", "--client=codex"]);
  assert.match(await readFile(file, "utf8"), /tool_timeout_sec = 9\n$/);
});
