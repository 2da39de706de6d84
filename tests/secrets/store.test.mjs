import assert from "node:assert/strict";
import { readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { useRig } from "../support/index.mjs";
import { PASSWORD, secret, store } from "./keeper.mjs";

const rig = useRig();
const run = (words, input) => rig.sandbox.run(["secret", ...words], { input });

test("with no key store a value goes into an owner-only file, and bad input stores nothing", async () => {
  const file = join(rig.sandbox.folder, "secrets.json");
  assert.match(
    await store(rig.sandbox, "a", PASSWORD, ["Shop.Example/login", "localhost:3000"]),
    /no key store/,
  );
  await store(rig.sandbox, "b", "\ufeffgezd gnbv gy3t qojq\r\n", "shop.example", ["--totp"]);
  assert.equal((await stat(file)).mode & 0o777, 0o600);
  const listed = "a  https://shop.example http://localhost:3000\nb (one-time code)  https://shop.example\n";
  for (const [site, input, ...more] of [
    ["http://shop.example", "x"],
    ["*.example", "x"],
    ["a.example", ""],
    ["a.example", "x\ny"],
    ["a.example", "123456", "--totp"],
  ])
    assert.equal((await run(["add", "a", "--site", site, ...more], input)).status, 2);
  assert.equal((await run(["list"])).stdout, listed);
  await run(["rm", "a"]);
  assert.doesNotMatch(await readFile(file, "utf8"), /Zq7/);
  await writeFile(file, '{"version":2,"secrets":{}}');
  assert.match((await run(["add", "c", "--site", "a.example"], "x")).stderr, /version 2/);
  await writeFile(file, '{"version":1}');
});

test("a container passes them in a mounted file", async () => {
  const file = await rig.sandbox.write(
    "mounted.json",
    `\ufeff${JSON.stringify({ version: 1, secrets: { m: { sites: [rig.site.url()], value: PASSWORD } } })}\r\n`,
  );
  const agent = await rig.connect(["--approvals=off"], { env: { AGENT_BROWSER_SECRETS_FILE: file } });
  await agent.open(
    rig.site.page(`<input type=password aria-label=Password oninput="report('got', this.value)">`),
  );
  await agent.must(secret("m", "Password"));
  assert.deepEqual(rig.site.reports("got"), [PASSWORD]);
});
