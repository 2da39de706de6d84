// Chromium's banner about the debugger, on a real screen.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until, useRig } from "../support/index.mjs";

// Without this flag, a warning about the test's other flags would be a second banner.
const rig = useRig({ headed: true, flags: ["--approvals=token"], browser: { flags: ["--test-type"] } });

test("the person's dismissal of the banner stops all agent control", async () => {
  const { agent, browser, display, site } = rig;
  const own = site.page("The person's page");
  await browser.openTab(own);
  const measure = () =>
    browser.evaluate(own, () => ({ right: screenX + outerWidth, top: screenY + outerHeight - innerHeight }));
  const { right, top } = await measure();
  const { tabId } = await agent.open(site.page(`<button onclick="report('pressed')">Go</button>`));
  await until(async () => (await measure()).top > top + 30, "the banner");

  await until(async () => {
    await display.xdotool("mousemove", String(right - 30), String(top + 20), "click", "1");
    return !(await browser.attached()).includes(tabId);
  }, "the banner to close");
  const reply = await agent.run({ action: "click", target: { name: "Go" } });
  assert.equal(reply.error?.code, "STOPPED_BY_USER", reply.text);
  assert.deepEqual(site.reports("pressed"), []);
  assert.ok(!(await browser.attached()).includes(tabId));
});
