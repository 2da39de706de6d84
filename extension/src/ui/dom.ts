// Builds elements for the extension's own pages. Strings become text nodes, never markup.

export type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as Found;
}

export function button(label: string, className: string, act: () => void): HTMLButtonElement {
  // The second click of a double click would land on whatever has moved into this place.
  const onclick = ({ detail }: MouseEvent): void => {
    if (detail <= 1) act();
  };
  return element("button", { type: "button", className, onclick }, label);
}

export function faint(text: string): HTMLElement {
  return element("span", { className: "faint" }, text);
}

export function titled(title: string, items: Child[]): Child[] {
  return items.length === 0 ? [] : [element("h2", {}, title), ...items];
}

const drawn = new Map<string, string>();

/** Leaves a section alone while its data stands, so that focus and a half-made click survive. */
export function update<Data>(id: string, data: Data, draw: (data: Data) => Child[]): void {
  const key = JSON.stringify(data);
  if (drawn.get(id) === key) return;
  drawn.set(id, key);
  byId(id).replaceChildren(...draw(data));
}
