// Real policies. The file runs itself again in a mount namespace, where /etc/chromium is a folder of its own.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { go } from "../consent/person.mjs";
import { connect, MANAGED_FLAGS, Sandbox, startBrowser, startSite } from "../support/index.mjs";
import { assertRestricted, diagnoses } from "./support.mjs";

const STRICT = { flags: ["--enable-features=ExtensionDebuggerStrictPolicyRestrictions"] };
const blocking = (host) => ({ ExtensionSettings: { "*": { runtime_blocked_hosts: [`*://${host}`] } } });
/** The name that the error must give, the policies, the browser's options, and whether doctor calls it broken. */
const CASES = [
  ["DeveloperToolsAvailability", { DeveloperToolsAvailability: 2 }, {}, true],
  ["DisableScreenshots", { DisableScreenshots: true }, STRICT, true],
  ["runtime_blocked_hosts", blocking("*.example.test"), STRICT, true],
  ["runtime_blocked_hosts", blocking("127.0.0.1"), {}, false],
  ["NativeMessagingUserLevelHosts", { NativeMessagingUserLevelHosts: false }, { connects: false }, true],
  ["NativeMessagingBlocklist", { NativeMessagingBlocklist: ["*"] }, { connects: false }, true],
];

async function under(t, policies) {
  await mkdir("/etc/chromium/policies/managed", { recursive: true });
  await writeFile("/etc/chromium/policies/managed/test.json", JSON.stringify(policies));
  return Sandbox.create(t);
}

if (process.argv[2] === "confined") {
  for (const [name, policies, options, isBroken] of CASES) {
    test(`${JSON.stringify(policies)} in the person's browser`, async (t) => {
      const sandbox = await under(t, policies);
      await startBrowser(sandbox, options);
      const [agent, site] = [await connect(sandbox, ["--launch=never"]), await startSite(sandbox)];
      assertRestricted(await agent.run(go(site.page("Work"))), new RegExp(name));
      const found = await diagnoses(sandbox);
      assert.match(found.policy.detail, new RegExp(name));
      const breaks = Object.values(found).filter(({ ok }) => !ok);
      assert.deepEqual(
        breaks.map(({ detail }) => detail.includes(name)),
        isBroken ? [true] : [],
      );
    });
  }
  for (const name of ["RemoteDebuggingAllowed", "NativeMessagingUserLevelHosts"]) {
    test(`${name} in the managed browser`, async (t) => {
      const agent = await connect(await under(t, { [name]: false }), MANAGED_FLAGS);
      assertRestricted(await agent.run(go("about:blank")), new RegExp(name));
    });
  }
} else {
  test("each policy is named by a call and by doctor", () => {
    const script = 'mount -t tmpfs none /etc/chromium && exec "$@" confined';
    const unshare = [
      process.getuid() === 0 ? "-m" : "-rm",
      "sh",
      "-c",
      script,
      "sh",
      ...process.argv.slice(0, 2),
    ];
    const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
    const { status, stdout, stderr } = spawnSync("unshare", unshare, { env, encoding: "utf8" });
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, new RegExp(`pass ${CASES.length + 2}\\b`));
  });
}
