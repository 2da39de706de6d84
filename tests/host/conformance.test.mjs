// The MCP project's own suite. Its other scenarios need fixture tools, or features that we do not offer.

import assert from "node:assert/strict";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { REPOSITORY, Sandbox, serveHttp } from "../support/index.mjs";

const SUITE = join(REPOSITORY, "tests/node_modules/.bin/conformance");
const SCENARIOS = [
  "server-initialize",
  "ping",
  "tools-list",
  "resources-list",
  "server-sse-multiple-streams",
  "dns-rebinding-protection",
];

for (const scenario of SCENARIOS) {
  test(`conformance: ${scenario}`, async (t) => {
    const sandbox = await Sandbox.create(t);
    const { url } = await serveHttp(sandbox, ["--launch=never", "--toolset=core,shell", "--no-auth"]);
    const suite = sandbox.spawn(SUITE, ["server", "--url", url, "--scenario", scenario]);
    const [output, [status]] = await Promise.all([text(suite.stdout), suite.ended]);
    assert.equal(status, 0, output);
    assert.match(output, /Passed: ([1-9]\d*)\/\1, 0 failed/);
  });
}
