// Real sign-ins, with the values in a real Secret Service.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { click } from "../actions/page.mjs";
import { startRedmine } from "../apps/redmine.mjs";
import { go } from "../apps/scripts.mjs";
import { PASSWORD, startMariaDb } from "../apps/servers.mjs";
import { startWordPress } from "../apps/wordpress.mjs";
import { until, useRig } from "../support/index.mjs";
import { KEY, secret, store } from "./keeper.mjs";

const rig = useRig();

async function startSecretService(sandbox) {
  const bus = sandbox.spawn("dbus-daemon", ["--session", "--print-address"]);
  const env = { DBUS_SESSION_BUS_ADDRESS: `${(await once(bus.stdout, "data"))[0]}`.trim() };
  sandbox
    .spawn("gnome-keyring-daemon", ["--foreground", "--unlock", "--components=secrets"], { env })
    .stdin.end("unlock");
  const ask = (program, ...words) => `${execFileSync(program, words, { env: { ...sandbox.env, ...env } })}`;
  await until(
    () =>
      ask(
        "dbus-send",
        "--print-reply",
        "--dest=org.freedesktop.DBus",
        "/",
        "org.freedesktop.DBus.ListNames",
      ).includes("freedesktop.secrets"),
    "the service",
  );
  return { env, held: () => ask("secret-tool", "search", "--all", "service", "tabwright") };
}

test("WordPress, and Redmine with a one-time code", async () => {
  const { sandbox } = rig;
  const [{ env, held }, database] = [await startSecretService(sandbox), await startMariaDb(sandbox)];
  const [wordpress, redmine] = [
    await startWordPress(sandbox, database),
    await startRedmine(sandbox, database),
  ];
  await redmine.query(
    `UPDATE users SET twofa_scheme = 'totp', twofa_totp_key = '${KEY}' WHERE login = 'admin'`,
  );
  assert.match(
    await store(sandbox, "admin", PASSWORD, [wordpress.url, redmine.url], [], { env }),
    /system's key store/,
  );
  await store(sandbox, "code", KEY, redmine.url, ["--totp"], { env });
  assert.ok(held().includes(PASSWORD));
  assert.ok(!(await readFile(join(sandbox.folder, "secrets.json"), "utf8")).includes(PASSWORD));

  const agent = await rig.connect(["--approvals=off"], { env });
  const signIn = (user, password) => ({
    action: "fillForm",
    fields: { [user]: "admin", [password]: { secret: "admin" } },
  });
  await agent.must([go(wordpress, "/wp-login.php"), signIn("log", "pwd"), click("Log In")]);
  assert.equal(
    (await wordpress.query("SELECT 1 FROM wp_usermeta WHERE meta_key = 'session_tokens'")).length,
    1,
  );
  const login = click({ name: "Login", role: "button" });
  await agent.must([
    go(redmine, "/login"),
    signIn("username", "password"),
    login,
    secret("code", "Code"),
    login,
  ]);
  assert.deepEqual(await redmine.query("SELECT login FROM users WHERE twofa_totp_last_used_at IS NOT NULL"), [
    "admin",
  ]);

  await sandbox.run(["secret", "rm", "admin"], { env });
  assert.ok(!held().includes(PASSWORD));
});
