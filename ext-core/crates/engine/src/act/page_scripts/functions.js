// The functions that the page's own scripts put on `window`. No getter is run.
export function functions() {
  return Object.entries(Object.getOwnPropertyDescriptors(window)).flatMap(([name, { value }]) => {
    const source = typeof value === "function" && Function.prototype.toString.call(value);
    if (!source || source.endsWith("{ [native code] }")) return [];
    const [, bare, listed] = source.slice(0, 500).match(/^(?:async\s+)?([\w$]+)\s*=>|\(([^)]*)\)/) ?? [];
    return [{ name, arity: value.length, params: (bare ?? listed ?? "").replace(/\s+/g, " ").trim() }];
  });
}
