// The end-to-end harness: the real binary, extension and Chromium, driven by the official MCP client.

import { after, before } from "node:test";
import { startBrowser } from "./browser.mjs";
import { startDisplay } from "./display.mjs";
import { connect } from "./mcp.mjs";
import { Sandbox } from "./sandbox.mjs";
import { startSite } from "./site.mjs";

export {
  BROWSER_FLAGS,
  CHROMIUM,
  copyExtension,
  idOfFolder,
  MANAGED_FLAGS,
  startBrowser,
} from "./browser.mjs";
export { connect, connectHttp, serveHttp } from "./mcp.mjs";
export { BINARY, REPOSITORY, Sandbox } from "./sandbox.mjs";
export { RUST_DOCS, startSite } from "./site.mjs";
export { until } from "./until.mjs";

/**
 * A person's browser with tabwright installed, a site, and one connected agent.
 * `flags` go to `tabwright mcp`; `browser` and `folders` go to startBrowser and startSite.
 */
export async function startRig({ flags = [], env, headed = false, browser: options, folders } = {}) {
  const sandbox = await Sandbox.create();
  try {
    const site = await startSite(sandbox, folders);
    const display = headed ? await startDisplay(sandbox) : undefined;
    const browser = await startBrowser(sandbox, { display, ...options });
    const another = (flags = [], more = {}) => connect(sandbox, ["--launch=never", ...flags], more);
    const agent = await another(flags, { env });
    return { sandbox, site, display, browser, agent, connect: another, close: () => sandbox.close() };
  } catch (error) {
    await sandbox.close();
    throw error;
  }
}

/** One rig for a whole file or suite. Its fields are there once the tests run. */
export function useRig(options) {
  const rig = {};
  before(async () => Object.assign(rig, await startRig(options)));
  after(() => rig.close?.());
  return rig;
}
