// A Chromium with nothing but the probe's capture side, and the wasm page model in this process.
import { execFileSync, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

const repository = fileURLToPath(new URL("../..", import.meta.url));
const { build } = createRequire(join(repository, "extension/"))("esbuild");
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

const wasm = join(repository, "target/page-model");
const core = new Function(`${await readFile(join(wasm, "page_model.js"), "utf8")}; return wasm_bindgen;`)();
core.initSync({ module: await readFile(join(wasm, "page_model_bg.wasm")) });
export const { PageModel } = core;

const sysroot = execFileSync("rustc", ["--print", "sysroot"], { encoding: "utf8" }).trim();
const FOLDERS = { pages: join(repository, "tests/model/pages"), docs: join(sysroot, "share/doc/rust/html") };
const CLICKS = /^((dbl)?click|(mouse|pointer)(down|up))$/;

/** Two probes that know nothing of each other: `probe`, and `witness` for fresh captures. */
async function writeExtension(folder) {
  const entryPoints = [join(repository, "extension/src/probe/capture/index.ts")];
  const names = ["probe", "witness"];
  for (const globalName of names) {
    await build({ entryPoints, bundle: true, globalName, outfile: join(folder, `${globalName}.js`) });
  }
  const scripts = {
    matches: ["http://*/*"],
    js: names.map((name) => `${name}.js`),
    run_at: "document_start",
  };
  const manifest = { manifest_version: 3, name: "probe", version: "1", content_scripts: [scripts] };
  await writeFile(join(folder, "manifest.json"), JSON.stringify(manifest));
}

function connect(browser) {
  const events = new EventEmitter();
  let lastId = 0;
  let parts = [];
  browser.stdio[4].setEncoding("utf8").on("data", (data) => {
    const pieces = data.split("\0");
    const rest = pieces.pop();
    for (const piece of pieces) {
      const message = JSON.parse(parts.join("") + piece);
      parts = [];
      events.emit(message.id ?? `${message.sessionId} ${message.method}`, message);
    }
    parts.push(rest);
  });
  const send = async (method, params, sessionId) => {
    const id = ++lastId;
    browser.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const [{ result, error }] = await once(events, id);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  };
  return { send, events };
}

/** `folders` maps a first path segment to the folder that it serves. */
export async function startRig(folders = {}) {
  const served = { ...FOLDERS, ...folders };
  const inline = [];
  const server = createServer(async (request, response) => {
    const [, first, ...path] = new URL(request.url, "http://localhost").pathname.split("/");
    const body =
      inline[Number.parseInt(first, 10)] ??
      (await readFile(join(served[first] ?? served.pages, ...path)).catch(() => null));
    response.writeHead(body ? 200 : 404, {
      "content-type": TYPES[extname(path.at(-1) ?? first)] ?? "text/plain",
    });
    response.end(body);
  }).listen(0, "127.0.0.1");
  const folder = await mkdtemp(join(tmpdir(), "tabwright-model-"));
  await writeExtension(join(folder, "extension"));
  const browser = spawn(
    process.env.TABWRIGHT_BROWSER ?? "chromium",
    [
      ...["--headless", "--remote-debugging-pipe", "--enable-unsafe-extension-debugging", "--disable-gpu"],
      ...[
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
      "--window-size=1280,900",
      `--user-data-dir=${join(folder, "profile")}`,
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
    { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] },
  );
  const cdp = connect(browser);
  await cdp.send("Extensions.loadUnpacked", { path: join(folder, "extension") });
  const { port } = server.address();
  const open = (path) => openPage(cdp, `http://127.0.0.1:${port}/${path}`);
  return {
    port,
    open,
    show: (html) => open(`${inline.push(`<!doctype html>${html}`) - 1}.html`),
    async stop() {
      cdp.send("Browser.close").catch(() => {});
      await once(browser, "exit");
      server.close();
      await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

async function openPage(cdp, url) {
  const { targetId } = await cdp.send("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await cdp.send("Target.attachToTarget", { targetId, flatten: true });
  const send = (method, params) => cdp.send(method, params, sessionId);
  let world;
  cdp.events.on(`${sessionId} Runtime.executionContextCreated`, ({ params: { context } }) => {
    if (context.name === "probe" && context.auxData.frameId === targetId) world = context.id;
  });
  await Promise.all([send("Page.enable"), send("Runtime.enable")]);
  await send("Emulation.setFocusEmulationEnabled", { enabled: true });
  await Promise.all([once(cdp.events, `${sessionId} Page.loadEventFired`), send("Page.navigate", { url })]);
  const evaluate = async (expression, contextId) => {
    const options = { expression, contextId, awaitPromise: true, returnByValue: true };
    const { result, exceptionDetails } = await send("Runtime.evaluate", options);
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  };
  const model = new PageModel();
  return {
    send,
    model,
    inPage: (expression) => evaluate(expression),
    inProbe: (expression) => evaluate(expression, world),
    /** Tells the probe which elements have click listeners, as the engine does. */
    async markListeners() {
      const { objectId } = (await send("Runtime.evaluate", { expression: "document" })).result;
      const { listeners } = await send("DOMDebugger.getEventListeners", {
        objectId,
        depth: -1,
        pierce: true,
      });
      const functionDeclaration = "function () { globalThis.probe?.markClickable(this); }";
      for (const { backendNodeId } of listeners.filter(({ type }) => CLICKS.test(type))) {
        const { object } = await send("DOM.resolveNode", { backendNodeId, executionContextId: world });
        if (object.objectId)
          await send("Runtime.callFunctionOn", { objectId: object.objectId, functionDeclaration });
      }
    },
    /** Tells the probe what custom elements set through `ElementInternals`, as the engine does. */
    async resolveInternals() {
      const expression = "probe.unresolvedCustomElements()";
      const list = (await send("Runtime.evaluate", { expression, contextId: world })).result;
      const { result } = await send("Runtime.getProperties", {
        objectId: list.objectId,
        ownProperties: true,
      });
      const functionDeclaration = "function (found) { probe.setInternals(this, found); }";
      for (const { objectId } of result.filter(({ enumerable }) => enumerable).map(({ value }) => value)) {
        const [{ role, name }] = (
          await send("Accessibility.getPartialAXTree", { objectId, fetchRelatives: false })
        ).nodes;
        const value = { role: role?.value, name: name?.value };
        await send("Runtime.callFunctionOn", { objectId, functionDeclaration, arguments: [{ value }] });
      }
    },
    /** Brings the model up to date, and gives its nodes. */
    async nodes() {
      model.apply(await evaluate("probe.capture()", world));
      return JSON.parse(model.nodes());
    },
    async freshNodes() {
      const fresh = new PageModel();
      fresh.apply(await evaluate("witness.capture({ full: true })", world));
      const nodes = JSON.parse(fresh.nodes());
      fresh.free();
      return nodes;
    },
    async close() {
      model.free();
      await cdp.send("Target.closeTarget", { targetId });
    },
  };
}
