import assert from "node:assert/strict";
import { test } from "node:test";
import { click } from "../actions/page.mjs";
import { until } from "../support/index.mjs";
import { useReader } from "./reader.mjs";

const page = useReader();
const TOOLS = `<script>const turn = () => new Promise((done) => setTimeout(done, 20));
  const make = (html) => document.createRange().createContextualFragment(html).firstChild;
  async function flash(parent, html) { const toast = parent.appendChild(make(html)); await turn(); toast.remove(); await turn() }</script>`;
const inPage = (code) => page.evaluate(`(async () => { ${code} })()`);
const mentions = (reply, words) => reply.text.split(words).length - 1;

const WAYS = {
  "an alert": ["", `await flash(document.body, "<div role=alert>Card declined</div>")`],
  "an alert in a live region": [
    "<div aria-live=assertive id=z></div>",
    `await flash(z, "<div><p role=alert>Card <b>declined</b></p></div>")`,
  ],
  "a live region's child": [
    "<section aria-live=polite><ol id=z></ol></section>",
    `await flash(z, "<li>Card declined <button>Close</button></li>")`,
  ],
  "a status that is rewritten": [
    "<p role=status id=z></p>",
    `z.textContent = "Card declined"; await turn(); z.textContent = ""`,
  ],
  "a hidden alert that is shown": [
    "<div id=z hidden><p role=alert>Card declined</p></div>",
    "z.hidden = false; await turn(); z.hidden = true",
  ],
  "a transparent toast that is shown": [
    "<p id=z class=toast style=opacity:0>Card declined</p>",
    "z.style.opacity = 1; await turn(); z.style.opacity = 0",
  ],
  "an alert in a closed shadow root": [
    `<div id=z></div><script>const root = z.attachShadow({ mode: "closed" })</script>`,
    `await flash(root, "<div role=alert>Card declined</div>")`,
  ],
  "a new web component": [
    `<script>customElements.define("x-toast", class extends HTMLElement { connectedCallback() {
      const root = this.attachShadow({ mode: "open" }); setTimeout(() => { root.innerHTML = "<div role=alert><slot></slot></div>" }) } })</script>`,
    `await flash(document.body, "<x-toast>Card declined</x-toast>")`,
  ],
  "an alert in a frame that then leaves": [
    "<iframe id=z srcdoc='<p>Pay</p>'></iframe>",
    `await flash(z.contentDocument.body, "<div role=alert>Card declined</div>"); z.remove()`,
  ],
};

for (const [way, [html, code]] of Object.entries(WAYS)) {
  test(`${way}, between two calls, is reported once`, async () => {
    await page.open(`${TOOLS}<h1>Pay</h1>${html}`);
    await inPage(code);
    const reply = await page.next();
    assert.match(reply.notices?.join(), /^(alert|status) "Card declined" came and went\.$/, reply.text);
    assert.equal(mentions(reply, "declined"), 1, reply.text);
    assert.equal(mentions(await page.next(), "declined"), 0);
  });
}

test("one that stays is a change, and no notice, also when it is rendered again and when it goes", async () => {
  await page.open(
    `<button onclick="z.innerHTML = '<p role=alert>Row 3 is invalid</p>'">Check</button><div id=z></div>`,
  );
  assert.equal(mentions(await page.must(click("Check")), "invalid"), 1);
  await page.evaluate("z.innerHTML = z.innerHTML");
  assert.equal(mentions(await page.next(), "invalid"), 0);
  await page.evaluate("z.innerHTML = ''");
  assert.equal((await page.next()).notices, undefined);
});

test("one that goes within a chain, or with its page, is reported", async () => {
  await page.open(`<button onclick="z.textContent = 'Row 3 is invalid'">Check</button>
    <button onclick="z.textContent = 'Row 4 is invalid'">Again</button><p role=alert id=z></p>`);
  const reply = await page.must([click("Check"), click("Again")]);
  assert.deepEqual(reply.notices, ['alert "Row 3 is invalid" came and went.']);
  assert.equal(mentions(reply, "Row 4"), 1);
  await page.evaluate("z.textContent = 'Signed out'");
  assert.deepEqual((await page.open("<p>Next</p>")).notices, ['alert "Signed out" came and went.']);
});

test("a count is told by its last value, a repeat by its number, and a flood is cut", async () => {
  await page.open(`${TOOLS}<h1>Files</h1><p role=status id=z></p>`);
  await inPage(`for (const share of [1, 50, 99]) { z.textContent = "Sent " + share + "%"; await turn() } z.textContent = "";
    for (const _ of [1, 2]) await flash(document.body, "<p role=alert>Too large</p>")`);
  assert.deepEqual((await page.next()).notices, [
    'status "Sent 99%" came and went.',
    'alert "Too large" came and went 2 times.',
  ]);
  await inPage(
    `for (let row = 1; row <= 12; row++) await flash(document.body, "<p role=alert>Row " + row + "</p>")`,
  );
  assert.match(await page.shell("ls"), /4 other messages[\s\S]*"Row 12" came and went/);
});

const LIBRARIES = {
  "Element Plus": [
    `<link rel=stylesheet href=/lib/element-plus/dist/index.css><script src=/lib/vue/dist/vue.global.prod.js></script>
    <script src=/lib/element-plus/dist/index.full.min.js></script>`,
    "ElementPlus.ElMessage({ message, type: 'error', duration })",
  ],
  Fomantic: [
    `<link rel=stylesheet href=/lib/fomantic-ui-css/components/toast.css><link rel=stylesheet href=/lib/fomantic-ui-css/components/transition.css>
    <script src=/lib/jquery/dist/jquery.min.js></script><script src=/lib/fomantic-ui-css/semantic.min.js></script>`,
    "jQuery.toast({ message, class: 'error', displayTime: duration })",
  ],
};
for (const [name, [tags, call]] of Object.entries(LIBRARIES)) {
  test(`the toasts of ${name}`, async () => {
    await page.open(
      `${tags}<script>const toast = (message, duration) => void ${call}</script><button onclick="toast('Kept for good', 0)">Save</button>`,
    );
    await page.evaluate("toast('Card declined', 600)");
    await until(() => page.evaluate("!document.body.textContent.includes('Card declined')"));
    assert.deepEqual((await page.next()).notices, ['alert "Card declined" came and went.']);
    const replies = [
      await page.must(click("Save", { settle: { condition: "contains", value: "Kept for" } })),
      await page.next(),
    ];
    assert.deepEqual(
      replies.map((reply) => mentions(reply, "Kept for good")),
      [1, 0],
      replies[0].text,
    );
  });
}
