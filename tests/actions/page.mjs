// What the tests of actions share. Pages call `log(value)`, and the test reads the log past the product.

import assert from "node:assert/strict";
import { useRig } from "../support/index.mjs";

const LOGGER = `<meta charset=utf-8><link rel=icon href="data:,"><script>
  const logged = [];
  const log = (value) => { top === self ? logged.push(value) : report("frame", value); };
  const $ = (selector) => document.querySelector(selector);
</script>`;

export function usePage(options = {}) {
  const rig = useRig({ flags: ["--approvals=off"], ...options });
  let tabId;
  let outline = [];
  const page = {
    rig,
    serve: (html, host) => rig.site.page(LOGGER + html, { host }),
    async open(html) {
      rig.site.reset();
      const reply = await rig.agent.open(page.serve(html), { maxChars: 20000 });
      ({ tabId } = reply);
      outline = reply.text;
      return reply;
    },
    async look() {
      outline = (await rig.agent.observe("outline", { maxChars: 20000 })).text;
    },
    /** A target by the ref that the last outline gave to the element of that role and name. */
    ref(role, name, index = 0) {
      const line = new RegExp(`(n\\d+) ${role}${name === undefined ? "" : ` \\\\"${name}\\\\"`}`, "gi");
      const found = [...outline.matchAll(line)][index];
      assert.ok(found, `no ${role} ${name} in ${outline}`);
      return { nodeId: found[1] };
    },
    evaluate: (code, ...args) => rig.browser.evaluate(tabId, code, ...args),
    inWorker: (code, ...args) => rig.browser.inWorker(code, tabId, ...args),
    must: (steps, more) => rig.agent.must(steps, more),
    async fails(steps, code, message = /./) {
      const reply = await rig.agent.run(steps);
      assert.equal(reply.error?.code, code, reply.text);
      assert.match(reply.error.message, message);
      return reply;
    },
    async logs(...expected) {
      assert.deepEqual([...(await page.evaluate("logged")), ...rig.site.reports("frame")], expected);
    },
    async has(expression, expected) {
      assert.deepEqual(await page.evaluate(expression), expected);
    },
  };
  return page;
}

/** Text is a selector if it starts with `#`, and otherwise a name. */
export function target(given) {
  if (typeof given !== "string") return given;
  return given.startsWith("#") ? { selector: given } : { name: given };
}

export const step = (action, given, more) => ({ action, target: target(given), ...more });
export const click = (given, more) => step("click", given, more);
export const fill = (given, value) => step("fill", given, { value });
export const type = (given, value) => step("type", given, { value });
export const select = (given, value) => step("select", given, { value });
export const press = (key, given) => step("press", given, { key });
export const drag = (given, to) => step("drag", given, { to: target(to) });
export const gap = (pixels) => `<div style="height:${pixels}px"></div>`;
