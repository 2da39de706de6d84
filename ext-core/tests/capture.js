// Lays out HTML in the test's own page and packs it as the lines of a capture. A node keeps its number.

const BLOCK = 4;
const UNRENDERED = 1;
const stage = document.body.appendChild(document.createElement("div"));
const numbers = new WeakMap([[stage, 1]]);
let lastNumber = 1;

function numberOf(node) {
  if (!numbers.has(node)) numbers.set(node, ++lastNumber);
  return numbers.get(node);
}

const field = (text) => text.replaceAll("\\", "\\\\").replace(/\s+/g, " ");

function pack(node) {
  if (node instanceof Text) return [`t\t${numberOf(node)}\t0\t${field(node.data)}`];
  const { display } = getComputedStyle(node);
  const flags = display === "none" ? UNRENDERED : display.startsWith("inline") ? 0 : BLOCK;
  const pairs = [...node.attributes].flatMap(({ name, value }) => [name, value]);
  if (node instanceof HTMLInputElement) pairs.push(":value", node.value);
  const tag = node === stage ? "#document" : node.localName;
  const children = [...node.childNodes];
  return [
    ["e", numberOf(node), flags, tag, ...pairs.map(field)].join("\t"),
    ["c", numberOf(node), ...children.map(numberOf)].join("\t"),
    ...children.flatMap(pack),
  ];
}

export function capture() {
  return pack(stage).join("\n");
}

export function show(html) {
  stage.innerHTML = html;
}

export function type(selector, value) {
  stage.querySelector(selector).value = value;
}

export function replace(selector, html) {
  stage.querySelector(selector).outerHTML = html;
}
