// Lists, toggles and drags of real libraries. One rule: a step is ok if and only if the library's model holds the value.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { usePage } from "../actions/page.mjs";
import { FOLDERS } from "./bundle.mjs";
import { widgets } from "./widgets/index.mjs";

const page = usePage({ folders: FOLDERS });

for (const [name, { html, ready, rows }] of Object.entries(widgets)) {
  test(name, async (context) => {
    await page.open(await html(page.rig.site));
    await page.must({ action: "assert", target: { selector: ready }, timeoutMs: 20_000 });
    for (const { step, model, wanted, refusal } of rows) {
      await context.test(JSON.stringify(step), async () => {
        const reply = await page.rig.agent.run(step);
        const held = await page.evaluate(`JSON.parse(JSON.stringify(${model}))`);
        const said = `The model holds ${JSON.stringify(held)}. ${reply.text}`;
        assert.equal(reply.ok, isDeepStrictEqual(held, wanted), said);
        assert.equal(reply.error?.code, refusal, said);
      });
    }
  });
}
