// Fields whose values must never leave the page.

const SECRET_PURPOSE =
  /(^|\s)((current|new)-password|one-time-code|cc-(number|csc|exp(-month|-year)?))(\s|$)/i;
/** For forms that do not state a field's purpose. Matched against the words of its name and id. */
const SECRET_NAME =
  /\b(pass ?(word|wd|code|phrase)|pwd|t?otp|one ?time ?code|cv[vc] ?2?|csc|(credit ?card|card|cc) ?(number|num|no)|security ?code)\b/;
const HOLDS_NO_TEXT = /^(button|checkbox|file|image|radio|range|reset|submit)$/;

/** A password stays secret after a "show" button has changed its type. */
const oncePasswords = new WeakSet<Node>();

export function rememberPassword(field: Node): void {
  oncePasswords.add(field);
}

export function isSecret(element: Element): boolean {
  const isInput = element instanceof HTMLInputElement;
  if (!isInput && !(element instanceof HTMLTextAreaElement)) return false;
  if (element.type === "password") rememberPassword(element);
  if (oncePasswords.has(element)) return true;
  if (HOLDS_NO_TEXT.test(element.type)) return false;
  const words = `${element.name} ${element.id}`.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[\W_]+/g, " ");
  return (
    SECRET_PURPOSE.test(element.getAttribute("autocomplete") ?? "") ||
    (isInput && SECRET_NAME.test(words.toLowerCase())) ||
    getComputedStyle(element)
      .getPropertyValue("-webkit-text-security")
      .match(/disc|circle|square/) !== null
  );
}
