// What the tests of reading share.

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { target, usePage } from "../actions/page.mjs";
import { FOLDERS } from "../libraries/bundle.mjs";

const folders = { ...FOLDERS, modules: fileURLToPath(new URL("../node_modules", import.meta.url)) };
const ROOMY = { maxChars: 20000 };

export const assertion = (condition, given, value) => ({
  action: "assert",
  condition,
  target: given && target(given),
  value,
});

export function useReader() {
  const page = usePage({ folders });
  const observe = async (mode, more) => (await page.rig.agent.observe(mode, { ...ROOMY, ...more })).result;
  return Object.assign(page, {
    observe,
    /** Its lines, without their refs and indentation. */
    outline: async () => (await observe("outline")).outline.map((line) => line.trim().replace(/^n\d+ /, "")),
    extract: async (given) => (await observe("extract", { target: given && target(given) })).text,
    search: (query) => observe("search", { query, searchStrategy: "lexical" }),
    /** A reply that does nothing to the page. */
    next: () => page.must(assertion("exists", { selector: "body" })),
    holds: (...given) => page.must(assertion(...given)),
    async holdsNot(message, ...given) {
      const reply = await page.rig.agent.run({ ...assertion(...given), timeoutMs: 400 });
      // A loaded machine may not get through one attempt in that time.
      if (reply.error?.code === "TIMEOUT")
        return page.fails(assertion(...given), "ASSERTION_FAILED", message);
      assert.equal(reply.error?.code, "ASSERTION_FAILED", `${JSON.stringify(given)}: ${reply.text}`);
      assert.match(reply.error.message, message);
    },
    async shell(value) {
      const reply = await page.rig.agent.run({ action: "shell", value }, ROOMY);
      return reply.results[0].result?.output ?? reply.error.message;
    },
  });
}
