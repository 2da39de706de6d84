// Real apps, with their own data as the judge.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { before, describe, test } from "node:test";
import { click, fill } from "../actions/page.mjs";
import { until, useRig } from "../support/index.mjs";
import { startApps } from "./index.mjs";
import { go, SCRIPTS, SIGN_IN } from "./scripts.mjs";
import { SETS } from "./tasks.mjs";

const LISTS = [
  [
    "WordPress",
    "/wp-admin/edit.php",
    "Title",
    "SELECT post_title FROM wp_posts WHERE post_type = 'post' AND post_status = 'publish'",
  ],
  ["WordPress", "/wp-admin/users.php", "Email", "SELECT user_email FROM wp_users"],
  ["Redmine", "/projects/works/issues?set_filter=1&status_id=*", "Subject", "SELECT subject FROM issues"],
  ["Roundcube", "/?_task=mail", "column 1"],
  ["phpMyAdmin", "/index.php?route=/sql&db=shop&table=orders", "id", "SELECT id FROM orders"],
];

describe("four apps", () => {
  const rig = useRig({ flags: ["--approvals=off"], headed: true });
  let apps;
  before(async () => {
    apps = await startApps(rig.sandbox);
    for (const [name, steps] of Object.entries(SIGN_IN)) await rig.agent.must(steps(apps[name]));
  });

  for (const [at, [name, path, column, query]] of LISTS.entries()) {
    test(`${name}: collect gets each ${column} once`, async () => {
      const app = apps[name];
      const { results, text } = await rig.agent.must([
        go(app, path),
        { action: "collect", saveAs: `${at}.json` },
      ]);
      const rows = JSON.parse(await readFile(results[0].result.path));
      const expected = query ? await app.query(query) : (await app.messages()).map((it) => it.split("|")[1]);
      assert.equal(results[0].result.complete, true, text);
      assert.equal(rows.length, expected.length, text);
      for (const value of expected)
        assert.ok(
          rows.some((row) => row[column]?.includes(value)),
          `${value} in ${text}`,
        );
    });
  }

  test("Roundcube: a recipient is filled by the field's label", async () => {
    const app = apps.Roundcube;
    await rig.agent.must([
      go(app, "/?_task=mail&_action=compose"),
      fill({ name: "To" }, "noor@example.test"),
    ]);
    await rig.agent.must([
      fill("#compose-subject", "Hello"),
      fill("#composebody", "Hi"),
      click({ name: "Send", role: "button" }),
    ]);
    await until(() => app.sent.some((it) => /^To: noor@example.test/m.test(it)));
  });

  test("WordPress: Quick Edit opens in a list that a search has found", async () => {
    const steps = [
      go(apps.WordPress, "/wp-admin/edit.php?s=Museum+price+list"),
      click({ name: "Quick Edit", within: "Museum price list" }),
    ];
    const { tabId } = await rig.agent.must(steps);
    assert.equal(
      await rig.browser.evaluate(tabId, "document.querySelector('#the-list .ptitle').value"),
      "Museum price list",
    );
  });

  for (const [at, { app, text, isDone }] of SETS[0].entries()) {
    test(`${app}: ${text}`, async (context) => {
      const [steps, most, more] = SCRIPTS[at](apps[app]);
      const reply = await rig.agent.must(steps, more);
      context.diagnostic(`${reply.text.length} characters`);
      await until(
        () => isDone(apps[app], reply.observation?.text ?? ""),
        `the app's data to agree with ${reply.text}`,
      );
      assert.ok(reply.text.length <= most, reply.text);
    });
  }
});
