// What the source of a timer's callback gives away. Minifiers keep property names, so much survives.

const sourceOf = Function.prototype.call.bind(Function.prototype.toString) as (it: unknown) => string;

const SOURCE_CHARS = 2000;
const SAVING = /save|dirty|draft|flush|persist/i;
const COSMETIC_CALL =
  /^(function|if|add|toggle|remove(Child|Attribute)?|setAttribute|querySelector|getElementById|(hide|dismiss|fade)\w*|\w*(toast|snackbar|tooltip|spinner)\w*)$/i;
const COSMETIC_ASSIGNMENT =
  /\.(textContent|innerText|innerHTML|hidden|className|disabled|title|style\.\w+)\s*=(?![=>])/g;
const ASSIGNMENT = /[^=!<>]=(?![=>])|\+\+|--/;

export class Callback {
  readonly #name: string;
  readonly source: string;

  constructor(callback: unknown) {
    const isFunction = typeof callback === "function";
    this.#name = isFunction && typeof callback.name === "string" ? callback.name : "";
    this.source = (isFunction ? sourceOf(callback) : String(callback)).slice(0, SOURCE_CHARS);
  }

  speaksOfSaving(): boolean {
    return SAVING.test(this.#name + this.source);
  }

  /** It only takes a toast away, or the like. Any other call or assignment may lead to a save. */
  isCosmetic(): boolean {
    if (this.source.includes("[native code]") || this.source.length === SOURCE_CHARS) return false;
    const body = this.source.replace(/^(async\s+)?function[^(]*/, "").replace(/(["'])[^"'\n]*\1/g, "0");
    const calls = [...body.matchAll(/([\w$]+|[)\]]|\?\.)\s*[(`]/g)].map(([, name]) => name ?? "");
    return (
      calls.every((name) => COSMETIC_CALL.test(name)) &&
      !ASSIGNMENT.test(body.replace(COSMETIC_ASSIGNMENT, ""))
    );
  }

  /** As lodash's debounce does: a new edit starts no timer, and the running one waits on instead. */
  armsItself(): boolean {
    const [, callee] = /setTimeout\(\s*([\w$]+)\s*,\s*[\w$]+\s*[(-]/.exec(this.source) ?? [];
    return callee === this.#name;
  }
}
