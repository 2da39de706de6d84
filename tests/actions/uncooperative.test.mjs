// Seeded fields that revert, strip, delay, reformat and render again. The page's own state is the judge.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fill, usePage } from "./page.mjs";

const page = usePage();
const SEEDS = Number(process.env.TABWRIGHT_SEEDS ?? 60);

function random(seed) {
  let state = seed * 2654435761;
  return (choices) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return choices[(state >>> 16) % choices.length];
  };
}

/** `take` turns the field's text into the state, and `show` turns that back. `can` tells what the state can be. */
const amount = (locale, mark) => ({
  take: `(text) => Number(text.replace(/[^-\\d${mark}]/g, "").replace("${mark}", ".")) || 0`,
  show: `(state, text) => /^-?$|[${mark}]\\d?0?$/.test(text) ? text.replace(/[^-\\d${mark}]/g, "") : state.toLocaleString("${locale}", {maximumFractionDigits: 9})`,
  old: 3,
  values: ["12.50", "1200", "-5", "1234567.8", "0.05"],
  meaning: Number,
});
const text = (take, can) => ({
  take,
  show: "(state) => state",
  old: "old",
  values: ["Ada Lovelace", "a-b_c", "SAVE", "東京 x", "42"],
  meaning: String,
  can,
});
const KINDS = {
  plain: text("(text) => text"),
  reverts: text("(_, state) => state", () => false),
  "strips spaces": text("(text) => text.replace(/ /g, '')", (value) => !value.includes(" ")),
  "strips signs": text("(text) => text.replace(/[-_]/g, '')", (value) => !value.includes("-")),
  lowers: text("(text) => text.toLowerCase()", (value) => value === value.toLowerCase()),
  cuts: text("(text) => text.slice(0, 5)", (value) => value.length <= 5),
  "is English": amount("en-US", "."),
  "is German": amount("de-DE", ","),
  "is a till": {
    ...amount("en-US", "."),
    take: "(text) => text.replace(/\\D/g, '') / 100",
    show: "(state) => state.toFixed(2)",
    can: (value) => value > 0,
  },
  "is whole": {
    ...amount("de-DE", ","),
    take: "(text) => +text.replace(/\\D/g, '')",
    show: "(state) => state.toLocaleString('de-DE')",
    can: (value) => /^\d+$/.test(value),
  },
};
const DELAYS = {
  "at once": "run()",
  "in a microtask": "queueMicrotask(run)",
  "after 120 ms": "clearTimeout(timer), timer = setTimeout(run, 120)",
  "after 700 ms": "clearTimeout(timer), timer = setTimeout(run, 700)",
  "after a request": "fetch('/').then(() => --asked || run(), asked++)",
};

for (let seed = 1; seed <= SEEDS; seed++) {
  const pick = random(seed);
  const [kind, event, delay, renders] = [
    Object.keys(KINDS),
    ["input", "change", "focusout"],
    Object.keys(DELAYS),
    [false, true],
  ].map(pick);
  const { take, show, old, values, meaning, can = () => true } = KINDS[kind];
  const value = pick(values);
  test(`${seed}: ${value} in a field that ${kind}, on ${event} ${delay}${renders ? ", rendered again" : ""}`, async () => {
    await page.open(`<main id=m><p><input aria-label=Field value=twin></p><p id=p></p></main><script>
      let state = ${JSON.stringify(old)}, timer, asked = 0, isDrawing = false;
      function draw(text, anew) {
        const hadFocus = p.contains(document.activeElement);
        isDrawing = true;
        if (anew) p.innerHTML = "<input aria-label=Field>";
        if (p.firstChild.value !== text) p.firstChild.value = text;
        if (hadFocus) p.firstChild.focus();
        isDrawing = false;
      }
      function run() {
        const text = p.firstChild.value;
        state = (${take})(text, state);
        draw((${show})(state, text), ${renders});
      }
      draw(String(state), true);
      p.addEventListener("${event}", () => { if (!isDrawing) ${DELAYS[delay]}; });
    </script>`);
    const reply = await page.rig.agent.run(fill({ name: "Field", index: 1 }, value));
    const state = await page.evaluate(
      "new Promise((resolve) => asked ? setTimeout(() => resolve(state), 500) : resolve(state))",
    );
    assert.equal(reply.ok, state === meaning(value), `it holds ${state}: ${reply.text}`);
    assert.equal(state, can(value) ? meaning(value) : old, reply.text);
  });
}
