// Writes a script's result: a string as it is, anything else as JSON. It changes nothing, so it can run
// under the side-effect check.
export function show(result, maxChars) {
  const plain = (value, depth) => {
    if (typeof value === "bigint" || typeof value === "symbol") return String(value);
    if (typeof value === "function") return `[function ${value.name}]`;
    if (value === null || typeof value !== "object") return value;
    if (value instanceof Element) return `<${value.localName}${value.id ? ` id="${value.id}"` : ""}>`;
    if (value instanceof Node || value === window) return `[${value.nodeName ?? "window"}]`;
    if (value instanceof Error || value instanceof RegExp || value instanceof Promise) return String(value);
    if (depth.includes(value)) return "[circular]";
    if (depth.length > 12) return "[too deep]";
    const inner = (item) => plain(item, [...depth, value]);
    if (typeof value.toJSON === "function") return inner(value.toJSON());
    if (typeof value[Symbol.iterator] === "function") return [...value].map(inner);
    const copy = {};
    for (const key of Object.keys(value)) copy[key] = inner(value[key]);
    return copy;
  };
  const simple = plain(result, []);
  const text = typeof simple === "object" ? JSON.stringify(simple) : String(simple);
  const cut = text.length > maxChars ? `…\n(${maxChars} of ${text.length} chars)` : "";
  return (text.slice(0, maxChars) + cut).toWellFormed();
}
