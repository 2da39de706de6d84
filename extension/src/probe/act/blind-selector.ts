// A selector that tests an attribute could spell out a secret, one guess at a time. So each such test is made
// of the attribute as replies show it.

import { isSecret, knownRoots } from "../capture";
import { secretValues } from "./secrets";

const REDACTED = "[REDACTED]";
/** In a selector as the browser writes it: an escape, a string, an attribute's test, or `:checked`. */
const TOKEN =
  /\\.|"(?:\\.|[^"\\])*"|\[(?:\*?\|)?((?:\\[\da-f]+ |\\.|[^\]\\~|^$*=])+)(?:([~|^$*]?=)"(?:\\.|[^"\\])*"(?: [is])?)?\]|:checked|:default/gis;
/** After `is_secret_name` in the core's `protocol/redact.rs`. */
const SECRET_PARAMETER =
  /([?&#](?:pass|pw|t?otp|pin|sig|auth|jwt|card|cc|csc|[^=&#?]{0,60}?(?:pass(?:word|wd|code|phrase)|pwd|secret|(?<!(?:page|next|continuation|skip)[_-]?)token|api[_-]?key|signature|session[_-]?id|authorization|cookie|credentials?|(?:card|cc)[_-]?number|cv[vc]))(?:\d|\]|%5d)*=)[^&#]*/gi;
const URL_PASSWORD = /^(\w+:\/\/[^/:@]*:)[^/]*@/;

function all(selector: string): Element[] {
  return knownRoots().flatMap((root) => [...root.querySelectorAll(selector)]);
}

/** Throws for a selector that is not valid. */
export function blind(selector: string): string {
  if (!/[[:]/.test(selector) || !/[=\\]|checked|default|selected/i.test(selector)) return selector;
  let values: string[] | undefined;
  return written(selector).replace(TOKEN, (token, name?: string, operator?: string) => {
    if (token.startsWith(":") || name?.toLowerCase() === "selected") return token + exceptSecretOptions();
    if (!name || !operator) return token;
    values ??= secretValues();
    return blindTest(token, name, operator, values);
  });
}

/** Without comments, needless escapes and unclosed brackets, which could each hide a test. */
function written(selector: string): string {
  document.createDocumentFragment().querySelector(selector);
  const sheet = new CSSStyleSheet();
  // The end of a selector closes what is open, and the start of a rule's body does not.
  for (const closing of ["", "]", ")", "])"]) {
    sheet.replaceSync(`${selector}${closing}{}`);
    const [rule] = sheet.cssRules;
    if (rule instanceof CSSStyleRule) return rule.selectorText;
  }
  throw new SyntaxError("The selector is not closed.");
}

function blindTest(test: string, name: string, operator: string, values: string[]): string {
  const [hidden, passing] = [new Set<string>(), new Set<string>()];
  const scratch = document.implementation.createHTMLDocument().body;
  const plainName = name.replaceAll("\\", "").toLowerCase();
  for (const element of all(`[*|${name}]`)) {
    const attribute = [...element.attributes].find((it) => it.localName.toLowerCase() === plainName);
    const shown = attribute && shownOf(element, attribute, operator, values);
    if (!attribute || shown === undefined || shown === attribute.value) continue;
    const exact = `[*|${name}="${CSS.escape(attribute.value)}"]`;
    hidden.add(exact);
    const copy = attribute.cloneNode() as Attr;
    copy.value = shown;
    scratch.setAttributeNode(copy);
    if (scratch.matches(test)) passing.add(exact);
  }
  return hidden.size === 0 ? test : `:is(${[`${test}:not(${[...hidden].join()})`, ...passing].join()})`;
}

function shownOf(element: Element, { localName, value }: Attr, operator: string, values: string[]): string {
  if (/^(aria-)?value/.test(localName) && value !== "") {
    // Hidden inputs hold tokens, which cannot be guessed whole.
    if (isSecret(element) || (operator !== "=" && element.matches("input[type=hidden]"))) return REDACTED;
  }
  // These say how the page is built, even if the password is "password".
  if (/^(type|name|id|for|class|role|autocomplete)$/.test(localName)) return value;
  const clean = value.replace(SECRET_PARAMETER, `$1${REDACTED}`).replace(URL_PASSWORD, `$1${REDACTED}@`);
  return values.reduce((text, secret) => text.replaceAll(secret, REDACTED), clean);
}

/** Which option is chosen would give away a card's expiry. */
function exceptSecretOptions(): string {
  const purposes = all("select[autocomplete]")
    .filter(isSecret)
    .map((list) => list.getAttribute("autocomplete"));
  return purposes.map((purpose) => `:not([autocomplete="${CSS.escape(purpose ?? "")}"] option)`).join("");
}
