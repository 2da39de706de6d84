// A person's browser: Chromium started by the test, with the extension that `tabwright install` unpacks.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, readFile, realpath, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { DevTools } from "./devtools.mjs";
import { until } from "./until.mjs";

export const CHROMIUM = process.env.TABWRIGHT_BROWSER ?? "chromium";

/** They keep the browser off the network. None lifts the throttling of background tabs: people have none. */
export const BROWSER_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-dev-shm-usage",
  "--password-store=basic",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost",
];

/** For any command that should start the managed browser. */
export const MANAGED_FLAGS = [
  "--headless",
  `--browser-path=${CHROMIUM}`,
  ...BROWSER_FLAGS.map((flag) => `--browser-arg=${flag}`),
];

/**
 * Starting again under the same `name` restarts that profile. `extensions` are more unpacked folders.
 * With `native: false` no host is registered for it. `unpacked: {folder, id}` is another copy of ours.
 * With `connects: false` it is not expected to reach its host.
 */
export async function startBrowser(sandbox, options = {}) {
  const { name = "person", display, flags = [], extensions = [], preferences, native = true } = options;
  const profile = join(sandbox.home, name);
  const registered = native ? profile : join(sandbox.home, "unused");
  const install = await sandbox.run([
    "install",
    "--browser=chromium",
    `--user-data-dir=${registered}`,
    "--json",
    ...(options.unpacked ? [`--extension-id=${options.unpacked.id}`] : []),
  ]);
  assert.equal(install.status, 0, install.stderr);
  const installed = JSON.parse(install.stdout);
  const extensionId = options.unpacked?.id ?? installed.extensionId;

  if (!existsSync(join(profile, "Default"))) {
    // An unpacked load turns file-URL access on, which a store's install does not.
    const settings = { [extensionId]: { newAllowFileAccess: false } };
    const download = { default_directory: join(sandbox.home, "Downloads") };
    const seeded = { extensions: { settings, ui: { developer_mode: true } }, download, ...preferences };
    await sandbox.write(join(name, "Default/Preferences"), JSON.stringify(seeded));
  }
  const folder = resolve(
    options.unpacked?.folder ?? process.env.TABWRIGHT_EXTENSION ?? installed.extensionDir,
  );
  const args = [
    ...BROWSER_FLAGS,
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ...(display ? [] : ["--headless"]),
    ...(process.env.TABWRIGHT_LOG ? ["--enable-logging=stderr"] : []),
    "--no-first-run",
    "--window-size=1280,900",
    "--remote-debugging-pipe",
    `--user-data-dir=${profile}`,
    `--load-extension=${[folder, ...extensions]}`,
    ...flags,
    "about:blank",
  ];
  const before = await sandbox.sockets();
  const child = sandbox.spawn(CHROMIUM, args, {
    env: { LANG: "C.UTF-8", DISPLAY: display?.name },
    stdio: ["ignore", "ignore", process.env.TABWRIGHT_LOG ? "inherit" : "ignore", "pipe", "pipe"],
  });
  const browser = new Browser(child, `chrome-extension://${extensionId}`);
  await browser.workerTarget();
  const isConnected = async () =>
    !native || options.connects === false || (await sandbox.sockets()).some((path) => !before.includes(path));
  await until(isConnected, "the extension to reach its host (TABWRIGHT_LOG=1 shows its console)", 60_000);
  return browser;
}

/** Without a key, Chromium takes an extension's id from its folder's path. */
export function idOfFolder(folder) {
  const digits = createHash("sha256").update(folder).digest("hex").slice(0, 32);
  return digits.replace(/./g, (digit) => String.fromCharCode(97 + Number.parseInt(digit, 16)));
}

/** Another copy of the extension, with no key as a store's has none. `prelude` runs first in its worker. */
export async function copyExtension(sandbox, prelude = "") {
  const folder = join(await realpath(sandbox.home), "copy");
  const { stdout } = await sandbox.run([
    "install",
    `--user-data-dir=${join(sandbox.home, "person")}`,
    "--json",
  ]);
  const original = JSON.parse(stdout).extensionDir;
  await cp(original, folder, { recursive: true });
  const { key: _, ...manifest } = JSON.parse(await readFile(join(folder, "manifest.json")));
  await writeFile(join(folder, "manifest.json"), JSON.stringify(manifest));
  await writeFile(join(folder, "worker.js"), `${prelude};${await readFile(join(folder, "worker.js"))}`);
  return { folder, id: idOfFolder(folder), original };
}

/** Judges what happened without asking the product. */
class Browser {
  constructor(child, extensionOrigin) {
    this.process = child;
    this.extensionOrigin = extensionOrigin;
    this.devtools = new DevTools(child);
  }

  async targets() {
    return (await this.devtools.send("Target.getTargets")).targetInfos;
  }

  /** The id of the page or out-of-process frame whose URL starts with `url`. */
  async target(url) {
    const find = async () => (await this.targets()).find((target) => target.url.startsWith(url));
    return (await until(find, `a target at ${url}`, 60_000)).targetId;
  }

  workerTarget() {
    return this.target(`${this.extensionOrigin}/worker.js`);
  }

  /** Runs an expression or a function in the page that `where`, a tab id or the start of a URL, names. */
  async evaluate(where, code, ...args) {
    const ofTab = async (tabId) => (await chrome.debugger.getTargets()).find((it) => it.tabId === tabId)?.id;
    const target = typeof where === "number" ? await this.inWorker(ofTab, where) : await this.target(where);
    return this.devtools.evaluate(target, code, ...args);
  }

  /** The same in the extension's worker, which has `chrome.*`. */
  async inWorker(code, ...args) {
    const worker = await this.workerTarget();
    await until(() => this.devtools.evaluate(worker, "Boolean(globalThis.chrome?.tabs)").catch(() => false));
    return this.devtools.evaluate(worker, code, ...args);
  }

  tabs() {
    return this.inWorker(() => chrome.tabs.query({}));
  }

  groups() {
    return this.inWorker(() => chrome.tabGroups.query({}));
  }

  /** The ids of the tabs that a debugger is attached to. */
  async attached() {
    const targets = await this.inWorker(() => chrome.debugger.getTargets());
    return targets.filter((target) => target.attached && target.tabId).map(({ tabId }) => tabId);
  }

  /** Opens a tab as the person would, and returns its id once it has loaded. */
  async openTab(url, { active = true } = {}) {
    const { id } = await this.inWorker((options) => chrome.tabs.create(options), { url, active });
    await until(async () => (await this.tabs()).some((tab) => tab.id === id && tab.status === "complete"));
    return id;
  }

  /** Stops the worker as Chromium does when it is idle or short of memory. A tab event wakes it again. */
  async stopWorker() {
    const { targetId } = await this.devtools.send("Target.createTarget", {
      url: "about:blank",
      background: true,
    });
    const worker = await this.workerTarget();
    await this.devtools.send("Target.closeTarget", { targetId: worker });
    await until(async () => (await this.targets()).every((target) => target.targetId !== worker));
    await this.devtools.send("Target.closeTarget", { targetId });
  }

  async quit() {
    await this.devtools.send("Browser.close").catch(() => {});
    await this.process.ended;
  }
}
