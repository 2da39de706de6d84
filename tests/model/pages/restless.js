// Seeded random changes to the DOM, to values and to the focus.

const PIECES = [
  "plain text",
  " ",
  "<span>word</span> <b>bold</b> <i>slanted</i>",
  '<div class="part"><p>One <em>line</em></p> <p class="themed">Two</p></div>',
  '<div class="tight"><b>lead</b><i>hint</i><input placeholder="Type"><em>typed</em></div>',
  "<button>Press <span>me</span></button>",
  '<a href="#here">Link <img alt="picture"></a>',
  "<h2>Heading <span>part</span></h2>",
  '<label>Wrapped <input type="checkbox"><span>box</span></label>',
  '<label for="a">For a</label>',
  '<input id="a"><input type="radio" name="r"><input type="radio" name="r">',
  '<input type="password" id="b"><textarea>Default</textarea>',
  '<input list="c"><datalist id="c"><option>Hint</option></datalist>',
  "<select><option>Red</option><optgroup label=More><option>Blue</option></optgroup></select>",
  "<select multiple><option>Up</option><option>Down</option></select>",
  "<fieldset><legend>Legend</legend><input required></fieldset>",
  "<details><summary>Summary</summary>Body <button>Inside</button></details>",
  "<dialog><h2>Dialog</h2><button>Close</button></dialog>",
  "<div popover>Popover <button>Act</button></div>",
  "<table><caption>Caption</caption><tr><th>Head</th><td>Cell</td></tr><tr><td>Last</td></tr></table>",
  "<ul><li>First</li><li>Second</li></ul>",
  '<div role="listbox"><div role="option" aria-selected="true">Choice</div></div>',
  '<div role="tree"><div role="treeitem">Top<div role="group"><div role="treeitem">Leaf</div></div></div></div>',
  '<div onclick="">Handled <span>inside</span></div>',
  "<div contenteditable><p>Editable</p></div>",
  "<section><header>Header</header><aside>Aside</aside></section>",
  '<svg width="9" height="9"><title>Drawing</title></svg>',
  '<x-early>Light <b slot="named">named</b></x-early>',
  "<x-late>Light</x-late>",
  "<slot>Fallback</slot>",
  '<p><span aria-hidden="true">word</span><span>word</span> <s>was</s> 4<sup>99</sup></p>',
  '<div aria-hidden="true"><button><i class="fa fa-trash"></i></button>Drawn</div>',
  '<div role="grid" aria-rowcount="3"><div role="row" aria-rowindex="2"><b role="gridcell">Second</b></div></div>',
  '<ul><li aria-setsize="2" aria-posinset="2">Last</li></ul>',
];
const IDS = ["a", "b", "c", "a b", ""];
const ATTRIBUTES = {
  id: IDS,
  for: IDS,
  "aria-labelledby": IDS,
  "aria-describedby": IDS,
  "aria-label": ["Label", " "],
  "aria-hidden": ["true", "false"],
  "aria-disabled": ["true"],
  "aria-selected": ["true"],
  role: ["button", "none", "region", "heading", "textbox", "list", "grid", "group", "tree"],
  style: [
    "display:none",
    "display:block",
    "display:contents",
    "visibility:hidden",
    "--shown:none",
    "color:red",
    "opacity:0",
    "vertical-align:super",
  ],
  type: ["text", "password", "checkbox", "submit", "hidden"],
  title: ["Title"],
  slot: ["named"],
  name: ["named", "r"],
  href: ["#there"],
  tabindex: ["0"],
  contenteditable: ["true", "false"],
  "data-state": ["on", "off"],
  "data-note": ["noted", "again"],
  ...Object.fromEntries(["hidden", "inert", "disabled", "open"].map((name) => [name, [""]])),
};
const CLASSES =
  `gone closed part first gone-next ghost solid hand row keep skip pane tag note tight ghost-rest
  themed nest dark quiet loud late unstyled faded folded away sold`.split(/\s+/);
const RULES = [".late { display: none }", "em { cursor: pointer }", 'h2::after { content: "!" }', ""];
const SHADOW = `<style>:host(.closed) p, .gone, .gone-next + *, ::slotted(.late) { display: none }</style>
  <p id="a">Shadow <slot name="named">none</slot></p><button aria-labelledby="a"></button><slot></slot>`;

let state = 1;
function below(limit) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}
const pick = (list) => list[below(list.length)];

const main = document.querySelector("main");
const shadows = new Map();
const detached = [];

function giveShadow(host) {
  shadows.set(host, host.attachShadow({ mode: pick(["open", "closed"]) }));
  shadows.get(host).innerHTML = SHADOW;
}
function define(name) {
  class Host extends HTMLElement {
    constructor() {
      super();
      giveShadow(this);
    }
  }
  customElements.define(name, Host);
}
define("x-early");

function all(root = main) {
  const found = [...root.querySelectorAll(":not(style)")];
  return [...found, ...found.flatMap((host) => (shadows.has(host) ? all(shadows.get(host)) : []))];
}
const any = (selector = "*") => pick(all().filter((element) => element.matches(selector)));
function insert(node) {
  const parent = below(4) ? (any(":not(input, img, select, svg *)") ?? main) : main;
  parent.insertBefore(node, pick([...parent.childNodes, null]));
}
const add = () => insert(document.createRange().createContextualFragment(pick(PIECES)));

const CHANGES = {
  add,
  addAgain: add,
  move: () => insert(any()),
  remove() {
    detached.push(pick(any().childNodes));
    detached.at(-1).remove();
  },
  restore: () => insert(detached.pop()),
  text() {
    pick([...any().childNodes].filter((node) => node instanceof Text)).data = pick(["", " ", "new\ttext\n"]);
  },
  attribute() {
    const [name, values] = pick(Object.entries(ATTRIBUTES));
    any().setAttribute(name, pick(values));
  },
  removeAttribute() {
    const element = any();
    element.removeAttribute(pick(element.getAttributeNames()));
  },
  class: () => any().classList.toggle(pick(CLASSES)),
  classAgain: () =>
    main.classList.toggle(pick(["closed", "dark", "first", "keep", "loud", "nest", "quiet", "sold"])),
  removeClass: () => any("[class]").removeAttribute("class"),
  value() {
    any("input, textarea").value = pick(["", "typed", "true false"]);
  },
  check() {
    any("input")[pick(["checked", "indeterminate"])] = below(2) === 0;
  },
  choose() {
    any("option").selected = below(2) === 0;
  },
  focus: () => any("a, button, input, select, [tabindex]")[pick(["focus", "focus", "blur"])](),
  dialog: () => any("dialog")[pick(["showModal", "show", "close", "close"])](),
  popover: () => any("[popover]").togglePopover(),
  define: () => below(4) === 0 && define("x-late"),
  sheet() {
    document.getElementById("edited").textContent = pick(RULES);
  },
};

globalThis.start = (seed) => {
  state = Math.imul(seed, 2654435761) >>> 0;
  for (let count = 0; count < 14; count++) add();
};

/** Makes a few changes, and names them. */
globalThis.change = () =>
  Array.from({ length: 1 + below(3) }, () => {
    const [name, make] = pick(Object.entries(CHANGES));
    try {
      make();
      return name;
    } catch {
      // There was nothing to apply it to, or the DOM refused it.
      return `${name} (skipped)`;
    }
  });
