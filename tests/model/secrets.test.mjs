import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startRig } from "./rig.mjs";

const SECRET = "4929170533";
const FIELDS = [
  'type="password"',
  'autocomplete="current-password"',
  'autocomplete="one-time-code" type="number"',
  'autocomplete="section-pay billing CC-NUMBER"',
  'autocomplete="cc-csc"',
  'name="user[password2]"',
  'name="confirmpassword"',
  'id="cardNumber"',
  'name="cvv2"',
  'name="2fa_code"',
  'placeholder="Card number"',
  'aria-label="Verification code"',
  'style="-webkit-text-security: disc"',
];

const rig = await startRig();
after(() => rig.stop());

async function show(t, html) {
  const page = await rig.show(html);
  t.after(() => page.close());
  const capture = async () => {
    const text = await page.inProbe("probe.capture()");
    page.model.apply(text);
    return text;
  };
  const values = async () =>
    (await page.nodes()).filter((node) => node.value !== null).map((node) => node.value);
  return { ...page, capture, values };
}

test("a secret is in no capture, whether given or typed", async (t) => {
  const fields = FIELDS.map(
    (field) => `<label>Field <input ${field} value="${SECRET}" aria-valuenow="${SECRET}"></label>`,
  );
  const page = await show(t, fields.join(""));
  assert.ok(!(await page.capture()).includes(SECRET));
  await page.inPage('for (const field of document.querySelectorAll("input")) field.value = ""');
  assert.deepEqual(
    await page.values(),
    FIELDS.map(() => ""),
  );
  for (const index of FIELDS.keys()) {
    await page.inPage(`document.querySelectorAll("input")[${index}].focus()`);
    await page.send("Input.insertText", { text: SECRET });
  }
  assert.ok(!(await page.capture()).includes(SECRET));
  assert.deepEqual(
    await page.values(),
    FIELDS.map(() => "[REDACTED]"),
  );
});

test("a password stays secret once revealed, even before the first capture", async (t) => {
  const page = await show(
    t,
    `<input type="password" id="field" value="${SECRET}"><script>field.type = "text"</script>`,
  );
  assert.ok(!(await page.capture()).includes(SECRET));
  assert.deepEqual(await page.values(), ["[REDACTED]"]);
});

test("the choice in a card's expiry list is not reported", async (t) => {
  const page = await show(t, '<select autocomplete="cc-exp-month"><option>01<option selected>02</select>');
  assert.deepEqual(await page.values(), ["[REDACTED]"]);
  assert.ok((await page.nodes()).every((node) => !node.states.includes("SELECTED")));
});

test("fields that only sound like secrets keep their values", async (t) => {
  const names = ["passenger", "passport", "footpath", "postcode", "discard", "account_no"];
  const page = await show(t, names.map((name) => `<input name="${name}" value="${name}">`).join(""));
  assert.deepEqual(await page.values(), names);
});
