// Colours the shell's plain text. A name's suffix, or the role written beside it, tells what it is.

import { type Child, element } from "../ui/dom";

const ROLES_BY_COLOUR = {
  button: "button btn menuitem item tab",
  link: "link",
  field: "textbox input searchbox search combobox select listbox spinbutton slider",
  choice: "checkbox chk radio switch option",
  heading: "heading",
  image: "image img",
};
const COLOURS = new Map(
  Object.entries(ROLES_BY_COLOUR).flatMap(([colour, roles]) =>
    roles.split(" ").map((role) => [role, colour]),
  ),
);

/** Quoted page text, which is left as it is, or one word. */
const TOKEN = /("(?:[^"\\]|\\.)*"|[^\s"]+)/;
const MARKS = new Map([
  ["✓", "good"],
  ["+", "good"],
  ["~", "changed"],
  ["-", "bad"],
]);

export function coloured(line: string): Child[] {
  const tokens = line.split(TOKEN).filter(Boolean);
  return tokens.map((token, index) => {
    const className = (index === 0 && markOf(token, line)) || colourOf(token, tokens[index - 2] ?? "");
    return className ? element("span", { className }, token) : token;
  });
}

function markOf(token: string, line: string): string | undefined {
  // Prose has its dashes too; a change is followed by a ref or by quoted text.
  return token === "✓" || /^. (n\d+|"|text)/.test(line) ? MARKS.get(token) : undefined;
}

function colourOf(token: string, before: string): string | undefined {
  if (token.startsWith('"')) return undefined;
  if (/^(\[[dx-]\]|n\d+|\([a-z]+\)|<\w+>|[│├└─]+)$/.test(token)) return "faint";
  if (/^(\[[dx-]\]|n\d+)$/.test(before) && COLOURS.has(token)) return COLOURS.get(token);
  if (/^(href=|src=)?https?:/.test(token)) return "faint";
  if (token.length > 1 && token.endsWith("/")) return "directory";
  return COLOURS.get(/_([a-z]+)(?:_\d+)?$/.exec(token)?.[1] ?? "");
}
