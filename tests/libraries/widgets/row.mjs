/** `model` is an expression in the page. A row with a `refusal` asks for what the page cannot or will not do. */
export const row = (step, model, wanted, refusal) => ({ step, model, wanted, refusal });

export const script = (path) => `<script src="/lib/${path}"></script>`;
export const style = (path) => `<link rel=stylesheet href="/lib/${path}">`;

/** Value and label. Some differ only in case or a sign, begin as another does, or hold a comma or markup. */
export const AWKWARD = [
  ["c", "C"],
  ["cpp", "C++"],
  ["milli", "mW"],
  ["mega", "MW"],
  ["paris", "Paris"],
  ["texas", "Paris, Texas"],
  ["smith1", "J. Smith"],
  ["smith2", "J. Smith"],
  ["tokyo", "東京"],
  ["zoe", "Zoë & <Co>"],
  ["no", "Refused"],
];

export const OPTIONS = AWKWARD.map(
  ([value, label]) => `<option value=${value}>${label.replace("&", "&amp;").replace("<", "&lt;")}</option>`,
).join("");
