// A sandboxed frame moves to a process of its own as it loads, so it is loaded many times to catch that moment.

import assert from "node:assert/strict";
import { test } from "node:test";
import { useRig } from "../support/index.mjs";

const LOADS = 25;
const rig = useRig();
const click = (name) => ({ action: "click", target: { name }, timeoutMs: 10_000 });

test("sandboxed frames are reached on every load", async () => {
  const url = rig.site.page(`<script>onmessage = () => report("clicked")</script>
    <iframe sandbox="allow-scripts" srcdoc="<button onclick='parent.postMessage(1, &quot;*&quot;)'>Scripted</button>"></iframe>
    <iframe sandbox srcdoc="<label><input type=checkbox>Plain</label>"></iframe>`);
  for (let load = 1; load <= LOADS; load++) {
    const reply = await rig.agent.must([{ action: "navigate", url }, click("Scripted"), click("Plain")]);
    assert.equal((await rig.site.reported("clicked", load)).length, load);
    assert.match(reply.text, /Plain.*checked/);
  }
});
