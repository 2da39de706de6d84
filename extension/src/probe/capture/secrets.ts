// Fields whose values must never leave the page.

const SECRET_PURPOSE =
  /(^|\s)((current|new)-password|one-time-code|cc-(number|csc|exp(-month|-year)?))(\s|$)/i;
/** For forms that do not state a field's purpose. Matched against the words of its name, id and hints. */
const SECRET_NAME =
  /(pass ?(word|wd|code|phrase)|\b(pwd|t?otp|(one ?time|security|verification|2 fa|mfa) ?code|cv[vc]|csc|(credit ?card|card|cc) ?(number|num|no)))\b/;
const HOLDS_NO_TEXT = /^(button|checkbox|file|image|radio|range|reset|submit)$/;

/** A password stays secret after a "show" button has changed its type. */
const oncePasswords = new WeakSet<Node>();

export function rememberPassword(field: Node): void {
  oncePasswords.add(field);
}

export function isSecret(element: Element): boolean {
  const hasSecretPurpose = (): boolean => SECRET_PURPOSE.test(element.getAttribute("autocomplete") ?? "");
  if (element instanceof HTMLSelectElement) return hasSecretPurpose();
  const isInput = element instanceof HTMLInputElement;
  if (!isInput && !(element instanceof HTMLTextAreaElement)) return false;
  if (element.type === "password") rememberPassword(element);
  if (oncePasswords.has(element)) return true;
  if (HOLDS_NO_TEXT.test(element.type)) return false;
  return (
    hasSecretPurpose() ||
    (isInput && SECRET_NAME.test(wordsOf(element))) ||
    /disc|circle|square/.test(getComputedStyle(element).getPropertyValue("-webkit-text-security"))
  );
}

function wordsOf(input: HTMLInputElement): string {
  return [input.name, input.id, input.placeholder, input.ariaLabel]
    .join(" ")
    .replace(/(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=\D)|[\W_]+/g, " ")
    .replace(/ +/g, " ")
    .toLowerCase();
}
