// The Windows program under Wine. There is no Windows browser here, so the bridge reaches the Linux one.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { ask, readJson } from "../install/support.mjs";
import { collectAndReplay, doMainJob, exec } from "../packages/support.mjs";
import {
  connect,
  REPOSITORY,
  Sandbox,
  serveHttp,
  startBrowser,
  startSite,
  until,
} from "../support/index.mjs";
import { startWindows, TARGET, USER } from "./wine.mjs";

const KEY = String.raw`HKCU\Software\Google\Chrome\NativeMessagingHosts\com.tabwright.host`;
let windows;

before(async () => {
  windows = await startWindows();
});
after(() => windows?.close());

const report = (args, status = 0) => ask(windows, args, { status, env: { PATH: process.env.PATH } });

test("the native tests pass", async () => {
  const args = [
    "test",
    "--locked",
    "--package=tabwright",
    "--no-default-features",
    `--target=${TARGET}`,
    "--no-run",
  ];
  const { stderr } = await exec("cargo", args, { cwd: REPOSITORY });
  const { stdout } = await windows.wine(join(REPOSITORY, stderr.match(/\((\S+\.exe)\)/)[1]));
  assert.match(stdout, /test result: ok\. [1-9]\d+ passed/);
});

test("install, doctor and uninstall go by the registry", async () => {
  await windows.write("wine/drive_c/Program Files (x86)/Microsoft/Edge/Application/msedge.exe", "");
  await windows.write("wine/drive_c/Program Files/Google/Chrome/Application/chrome.exe", "");
  const { manifests, binary, clients } = await report(["install", "--browser=chrome", "--client=cursor"]);
  assert.ok(binary.includes(USER));
  assert.equal((await readJson(windows.pathOf(manifests[0]))).path, binary);
  assert.equal((await readJson(windows.pathOf(clients[0].config))).mcpServers.tabwright.command, binary);
  assert.match((await windows.wine("reg", "query", KEY)).stdout, /tab wright.com\.tabwright\.host\.json/);

  const findings = async () =>
    (await report(["doctor"], 1)).checks.filter(({ code }) => code).map((it) => `${it.status} ${it.code}`);
  assert.deepEqual(await findings(), ["warning host-not-registered", "broken extension-not-loaded"]);
  const policies = String.raw`HKLM\Software\Policies\Google\Chrome\NativeMessagingBlocklist`;
  await windows.wine("reg", "add", policies, "/v", "1", "/d", "*", "/f");
  assert.ok((await findings()).includes("broken policy"));
  await windows.wine("reg", "delete", policies, "/f");
  await windows.wine("reg", "delete", KEY, "/f");
  assert.ok((await findings()).includes("broken registry-missing"));

  await report(["install", "--browser=chrome"]);
  await report(["uninstall"]);
  await assert.rejects(windows.wine("reg", "query", KEY));
  assert.deepEqual([binary, manifests[0], clients[0].config].map(windows.pathOf).filter(existsSync), []);
});

test("the keeper of the managed browser does not hold its parent's pipes", async () => {
  const browser = join(windows.drive, USER, "browser.exe");
  await exec("x86_64-w64-mingw32-gcc", ["-o", browser, join(REPOSITORY, "tests/windows/browser.c")]);
  const caller = join(windows.drive, USER, "caller.exe");
  await exec("x86_64-w64-mingw32-gcc", [
    "-municode",
    "-o",
    caller,
    join(REPOSITORY, "tests/windows/caller.c"),
  ]);
  const home = windows.pathOf(windows.env.TABWRIGHT_HOME);
  const line = (program) => `"C:\\${USER}\\${program}.exe"`;
  const env = {
    COMMAND: `${line("tabwright")} call session "{\\"action\\":\\"open\\"}" --launch=always --browser-path=${line("browser")}`,
  };
  const child = windows.spawn("wine", [caller], { env, stdio: ["pipe", "pipe", "ignore"] });
  const log = () => readFile(join(home, "managed/browser.log"), "utf8").catch(() => "");
  await until(async () => (await log()).includes("Extensions.loadUnpacked"), "the stand-in browser", 60_000);
  child.stdin.end();
  assert.equal((await text(child.stdout)).trim(), "closed at once");
  assert.equal((await windows.run(["stop"])).status, 0);
});

test("several clients do the main job over named pipes, through the bridge to the Linux browser", async (t) => {
  const linux = await Sandbox.create(t);
  const [site, browser] = [await startSite(linux), await startBrowser(linux, { native: false })];
  const command = ["domshell", "--port=0", "--mcp-port=0", "--launch=never"];
  const server = await serveHttp(windows, ["--token=secret"], { command });
  const request = {
    bridge: "connect",
    token: "secret",
    port: Number(server.stderr.match(/ws:\S+:(\d+)/)[1]),
  };
  const page = await browser.openTab(`${browser.extensionOrigin}/manifest.json`);
  const { connected, problem } = await browser.evaluate(
    page,
    (it) => chrome.runtime.sendMessage(it),
    request,
  );
  assert.equal(connected, true, `${problem} ${server.stderr}`);

  const agents = await Promise.all([1, 2, 3].map(() => connect(windows, ["--launch=never"])));
  await Promise.all(agents.map(async (agent) => doMainJob(agent, await startSite(linux))));
  await doMainJob(agents[0], site);
  await collectAndReplay(windows, ["--launch=never"]);
});
