// A person who takes longer to answer than a client waits for a call.

import assert from "node:assert/strict";
import { test } from "node:test";
import { allowSites } from "../consent/person.mjs";
import { openPopup } from "../panel/pages.mjs";
import { useRig } from "../support/index.mjs";

const rig = useRig();

test("after a form declined unseen and two pending replies, the popup's approval runs the step once", async (t) => {
  await allowSites(rig, "127.0.0.1");
  const agent = await rig.connect(["--approvals=ask"], { elicit: () => ({ action: "decline" }) });
  await agent.open(rig.site.page(`<button onclick="report('paid')">Pay</button>`));
  const resume = ({ approvalToken }) => agent.call("browser_run", { approvalToken });
  const first = await agent.run({ action: "click", target: { name: "Pay" } });
  const second = await resume(first);
  assert.deepEqual([first.status, second.status], ["approval_required", "approval_required"]);

  await (await openPopup(rig.browser, t)).click("Allow once");
  assert.deepEqual(rig.site.reports("paid"), [], "the token alone approves nothing");
  assert.equal((await resume(second)).status, "completed");
  assert.equal((await resume(second)).status, "approval_token_invalid");
  assert.equal(rig.site.reports("paid").length, 1);
});
