// Flows that were recorded on one major version of an app, and are replayed on another.

import assert from "node:assert/strict";
import { test } from "node:test";
import { freePort, PASSWORD } from "../apps/servers.mjs";
import { Sandbox, useRig } from "../support/index.mjs";
import { click, fill, go, record, run } from "./desk.mjs";
import { START } from "./versions/apps.mjs";

const rig = useRig({ flags: ["--approvals=off"] });
const form = (fields) => ({ action: "fillForm", fields });
const signIn = (url, button) => [
  go(url),
  form({ Username: "admin", Password: "{{password}}" }),
  click(button),
];

/** Each flow, with the query for what it leaves for each `{{name}}`, and that value. */
const APPS = {
  Django: (base) => ({
    signIn: signIn(`${base}/admin/`, "Log in"),
    group: [
      [go(`${base}/admin/auth/group/`), click("Add group"), fill("Name", "{{name}}"), click("Save")],
      "SELECT name FROM auth_group",
    ],
    user: [
      [
        go(`${base}/admin/auth/user/add/`),
        form({ Username: "{{name}}", Password: "{{password}}", "Password confirmation": "{{password}}" }),
        click("Save"),
        form({ "First name": "{{name}}", "Staff status": true }),
        click("Save"),
      ],
      "SELECT first_name FROM auth_user WHERE is_staff AND first_name = username",
    ],
    retire: [
      [
        go(`${base}/admin/auth/user/`),
        click("{{name}}", { role: "link", row: "{{name}}", column: "Username" }),
        fill("Active", "false"),
        click("Save"),
      ],
      "SELECT username FROM auth_user WHERE NOT is_active",
    ],
  }),
  Wagtail: (base) => ({
    signIn: signIn(`${base}/admin/`, "Sign in"),
    redirect: [
      [
        go(`${base}/admin/redirects/`),
        click("Add redirect"),
        form({ "Redirect from": "/{{name}}", "Redirect to any URL": "https://a.test/" }),
        click("Save"),
      ],
      "SELECT substr(old_path, 2) FROM wagtailredirects_redirect",
    ],
    collection: [
      [
        go(`${base}/admin/collections/`),
        click("Add a collection"),
        form({ Name: "{{name}}", Parent: "Root" }),
        click("Create"),
      ],
      "SELECT name FROM wagtailcore_collection WHERE depth > 1",
    ],
    page: [
      [go(`${base}/admin/pages/3/add_subpage/`), fill("Title", "{{name}}"), click("Save draft")],
      "SELECT title FROM wagtailcore_page WHERE depth > 2",
    ],
  }),
  "Node-RED": (base) => ({
    tab: [
      [
        go(base),
        { action: "click", target: { selector: ".red-ui-tab-button.red-ui-tabs-add a" }, timeoutMs: 30_000 },
        { action: "doubleClick", target: { selector: "#red-ui-workspace-tabs .active .red-ui-tab-label" } },
        fill("Name", "{{name}}"),
        click("Done"),
        click("Deploy"),
      ],
    ],
  }),
};

for (const [app, flowsAt] of Object.entries(APPS)) {
  test(app, async (t) => {
    const port = await freePort();
    const { signIn, ...flows } = flowsAt(`http://127.0.0.1:${port}`);
    const [old, next] = [await Sandbox.create(t), await Sandbox.create(t)];
    const password = PASSWORD;
    await START[app](old, port, "old");
    if (signIn) await record(rig.agent, `${app}-sign-in`, signIn, { password });
    for (const [name, [steps]] of Object.entries(flows))
      await record(rig.agent, name, steps, { name: "first", password });
    await rig.agent.finalize();
    await old.close();

    const read = await START[app](next, port, "new");
    if (signIn) {
      const reply = await run(rig.agent, { flow: `${app}-sign-in`, inputs: { password } });
      assert.equal(reply.status, "completed", reply.text);
    }
    for (const [flow, [, query]] of Object.entries(flows)) {
      await t.test(flow, async (t) => {
        const reply = await run(rig.agent, {
          flow,
          inputs: { password },
          each: [{ name: "ada" }, { name: "bo" }],
        });
        t.diagnostic(String(reply.notices ?? "nothing to heal"));
        assert.equal(reply.status, "completed", reply.text);
        assert.deepEqual((await read(query)).filter((it) => !/^Flow \d/.test(it)).sort(), ["ada", "bo"]);
      });
    }
  });
}
