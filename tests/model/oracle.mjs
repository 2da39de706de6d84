// Compares the model of a page with Chromium's own accessibility tree.

const COMPARED = new Set(
  `button checkbox combobox heading link listbox menuitem menuitemcheckbox menuitemradio option radio
   searchbox slider spinbutton switch tab textbox treeitem`.split(/\s+/),
);

/** Chromium's roles for native controls that ARIA has no word for. */
const NATIVE = {
  DisclosureTriangle: "button",
  DisclosureTriangleGrouped: "button",
  ColorWell: "textbox",
  Date: "textbox",
  DateTime: "textbox",
  InputTime: "textbox",
  "doc-backlink": "link",
  "doc-noteref": "link",
};

function roleOf({ role, properties = [] }) {
  const has = (name) => properties.some((property) => property.name === name && property.value.value);
  const editingHost = has("editable") && has("focusable") && !COMPARED.has(role.value);
  return NATIVE[role.value] ?? (editingHost ? "textbox" : role.value);
}

/** The model leaves out the private-use glyphs of icon fonts, which nobody can read. */
const tidy = (text = "") =>
  text
    .replace(/\p{Co}/gu, "")
    .replace(/\s+/g, " ")
    .trim();

/** The model's id for each of Chromium's; `null` for parts of native controls, which no script can see. */
async function modelIds(page, nodes) {
  const ids = nodes.filter((node) => node.tag && node.depth > 0).map((node) => node.id);
  await page.inProbe(`for (const id of [${ids}]) probe.nodeOf(id).setAttribute("data-model-id", id)`);
  const found = new Map();
  const stack = [[(await page.send("DOM.getDocument", { depth: -1, pierce: true })).root, false]];
  for (const [node, native] of stack) {
    const position = node.attributes?.indexOf("data-model-id") ?? -1;
    if (native || position >= 0)
      found.set(node.backendNodeId, native ? null : Number(node.attributes[position + 1]));
    for (const child of [...(node.children ?? []), ...(node.shadowRoots ?? [])]) {
      stack.push([child, native || child.shadowRootType === "user-agent"]);
    }
  }
  return found;
}

/** Counts interactive nodes and headings. One that only one side has is a disagreement. */
export async function compare(page) {
  await page.markListeners();
  const nodes = await page.nodes();
  const { nodes: theirs } = await page.send("Accessibility.getFullAXTree");
  const ids = await modelIds(page, nodes);
  const pairs = new Map();
  for (const node of nodes.filter(({ role }) => COMPARED.has(role))) {
    pairs.set(node.id, { model: `${node.role} "${tidy(node.name)}"`, tag: node.tag });
  }
  for (const node of theirs.filter((node) => !node.ignored && COMPARED.has(roleOf(node)))) {
    const id = ids.get(node.backendDOMNodeId);
    if (id === null) continue;
    const key = id ?? `missing ${node.nodeId}`;
    pairs.set(key, { ...pairs.get(key), chromium: `${roleOf(node)} "${tidy(node.name?.value)}"` });
  }
  const disagreements = [...pairs].filter(([, pair]) => pair.model !== pair.chromium);
  return { total: pairs.size, disagreements: disagreements.map(([id, pair]) => ({ id, ...pair })) };
}
