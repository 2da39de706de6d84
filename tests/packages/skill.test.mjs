// Runs the skill's examples in the order in which it gives them.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { useRig } from "../support/index.mjs";
import { PKG } from "./support.mjs";

const rig = useRig();

const notes = Array.from({ length: 150 }, (_, at) => `<p>Tasting note ${at}: malty, bright and brisk.</p>`);
const SHOP = `<title>Tea</title><h1>Tea</h1><a href="/about">About us</a>
  <label>Quantity <input id="quantity" value="1"></label>
  <label>Size <select id="size"><option>100 g<option>250 g</select></label>
  <button onclick="report('added', [quantity.value, document.getElementById('size').value]);
    setTimeout(() => basket.textContent = quantity.value + ' items', 700)">Add to basket</button>
  <p id="basket">Empty</p><button onclick="report('paid')">Pay now</button>
  <table><tr><th>Tea<th>Price<tr><td>Assam<td>4.50<tr><td>Sencha<td>6.00</table>
  <h2>Notes</h2>${notes.join("")}<h2>Delivery times</h2><p>Two working days.</p>
  <script>console.error("No stock list"); fetch("/api/stock")</script>`;

/** Each line that starts with a tool's name begins a call. */
function examples(skill) {
  const blocks = [...skill.matchAll(/^```(\w*)\n(.*?)^```/gms)].flatMap(([, kind, block]) =>
    kind === "sh" ? [] : [block],
  );
  return blocks
    .flatMap((block) => block.split(/^(?=browser_)/m))
    .map((call) => call.match(/^(\S+) (.*)/s).slice(1));
}

test("the skill's examples do what it says of them", async () => {
  const skill = await readFile(join(PKG, "skill/SKILL.md"), "utf8");
  const { profileId } = await rig.agent.session("open");
  const [known, replies] = [{ profileId }, []];
  for (const [tool, example] of examples(skill)) {
    const filled = example
      .replace("https://shop.example/tea", rig.site.page(SHOP))
      .replace(/"<(\w+)>"/g, (_, name) =>
        JSON.stringify(known[name] ?? assert.fail(`No reply gave ${name}`)),
      );
    assert.deepEqual(rig.site.reports("paid"), known.hasApproved ? [true] : []);
    const reply = await rig.agent.call(tool, JSON.parse(filled));
    assert.equal(reply.isError, false, `${example}\n${reply.text}`);
    Object.assign(known, reply, reply.result?.results?.[0]);
    known.hasApproved ||= example.includes("approvalToken");
    replies.push(reply);
  }

  const [, opened, filled, , section, shell, cut, next, artifact, picture, ...later] = replies;
  const [events, requests, trace, paused, , finalized] = later;
  assert.match(String(opened.page), /n\d+ textbox "Quantity"/);
  assert.deepEqual(rig.site.reports("added"), [["2", "250 g"]]);
  assert.match(String(filled.changes), /2 items/);
  assert.match(section.result.text, /Delivery times\s+Two working days\.\s*$/);
  assert.match(shell.text, /Assam,4\.50.*about_us_link/);
  assert.doesNotMatch(JSON.stringify(shell.results), /Sencha/);
  assert.deepEqual(
    [cut.truncated, /note 149/.test(cut.text), /note 149/.test(next.text)],
    [true, false, true],
  );
  assert.ok(artifact.result.path);
  assert.equal(picture.images.length, 1);
  assert.match(events.text, /No stock list.*\/api\/stock/);
  assert.match(requests.text, /\/api\/stock.*"status":404/);
  assert.ok(trace.result.summary.LCP > 0, trace.text);
  assert.match(String(paused.reasons), /Pay now/);
  assert.equal(finalized.status, "finalized");
  const kept = (await rig.browser.tabs()).find(({ id }) => id === opened.tabId);
  const group = (await rig.browser.groups()).find(({ id }) => id === kept.groupId);
  assert.equal(group.title, "tabwright deliverables");
});
