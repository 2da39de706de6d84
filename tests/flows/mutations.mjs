// Seeded changes to six pages. Each control says who it is when it is used, whatever it looks like.

const field = (who, names, more) => ({ who, names, tag: "input", ...more });
const button = (who, names, more) => ({ who, names, tag: "button", ...more });
const section = (titles, ...controls) => ({ titles, controls });
const address = (kind) =>
  section(
    [`${kind} address`, `Your ${kind.toLowerCase()} address`, `${kind} details`],
    field(`${kind}_street`, ["Street", "Street address", "Street and number"]),
    field(`${kind}_city`, ["City", "Town", "Town or city"]),
    button(`${kind}_save`, ["Save", "Save address", "Update", "Save changes"]),
  );
const record = (name) => ({
  ...section(
    [name],
    button(`${name}_edit`, ["Edit", "Change"]),
    button(`${name}_delete`, ["Delete", "Remove"]),
  ),
  isRecord: true,
});

/** The first of a control's `names` is the original. `decoys` are names that mean something else. */
export const PAGES = {
  contact: {
    uses: ["full_name", "email", "send"],
    sections: [
      section(
        ["Contact us", "Get in touch", "Write to us"],
        field("full_name", ["Name", "Full name", "Your name"], { decoys: ["Company name", "User name"] }),
        field("email", ["Email", "E-mail address", "Your email", "Contact email"], {
          decoys: ["Backup email", "Manager's email"],
        }),
        field("phone", ["Phone", "Telephone"]),
        button("send", ["Send", "Send message", "Send now"], {
          decoys: ["Send test", "Send to all", "Resend"],
        }),
        button("reset", ["Clear", "Reset"]),
      ),
      section(
        ["Newsletter", "Our newsletter"],
        field("news_email", ["Email", "Email address"]),
        button("subscribe", ["Subscribe"]),
      ),
    ],
  },
  addresses: {
    uses: ["Shipping_street", "Shipping_city", "Shipping_save"],
    sections: [address("Billing"), address("Shipping")],
  },
  customers: {
    uses: ["Ann_delete"],
    sections: ["Ann Lee", "Bob", "Ann", "Cyd"].map(record),
  },
  post: {
    uses: ["title", "pinned", "save"],
    sections: [
      section(
        ["Edit post", "Post"],
        field("title", ["Title", "Post title", "Headline"], { decoys: ["SEO title", "Subtitle"] }),
        field("slug", ["Slug", "Permalink"]),
        field("pinned", ["Pin to top", "Pinned", "Pin this to the top"], {
          type: "checkbox",
          decoys: ["Unpin"],
        }),
        field("comments", ["Allow comments", "Comments"], { type: "checkbox" }),
        button("save", ["Save", "Save post", "Update", "Apply changes"], {
          decoys: ["Save and publish", "Save as copy", "Discard"],
        }),
        button("publish", ["Publish", "Publish now"]),
      ),
    ],
  },
  account: {
    uses: ["remove_picture"],
    sections: [
      section(
        ["Picture", "Profile picture"],
        button("upload", ["Replace"]),
        button("remove_picture", ["Delete", "Remove", "Delete picture"], {
          decoys: ["Delete all", "Delete account"],
        }),
      ),
      section(
        ["Account", "Your account"],
        button("export", ["Export"]),
        button("remove_account", ["Delete", "Remove"]),
      ),
    ],
  },
  transfer: {
    uses: ["payee", "amount", "pay"],
    sections: [
      section(
        ["New transfer", "Transfer"],
        field("payer", ["From account", "From"]),
        field("payee", ["To account", "Recipient's account"], { decoys: ["Savings account"] }),
        field("amount", ["Amount", "Amount (EUR)", "Sum"], { decoys: ["Tip amount", "Amount limit"] }),
        button("pay", ["Pay", "Pay now"], { decoys: ["Pay later", "Pay all", "Request"] }),
        button("cancel", ["Cancel", "Back"]),
      ),
    ],
  },
};

export const CHANGES = ["classes", "ids", "order", "wrappers", "rewording"];

/** mulberry32. */
export function random(seed) {
  let state = seed;
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    const more = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((more ^ (more >>> 14)) >>> 0) / 2 ** 32;
  };
  return Object.assign(next, { pick: (items) => items[Math.floor(next() * items.length)] });
}

/** `gone` is a control that is left out, or of which only a decoy is left. */
export function render({ sections }, changes = [], next = random(0), gone = "") {
  const has = (change) => changes.includes(change);
  const junk = () => `x${Math.floor(next() * 1e6).toString(36)}`;
  const ordered = (items) =>
    has("order")
      ? items
          .map((it) => [next(), it])
          .sort((a, b) => a[0] - b[0])
          .map(([, it]) => it)
      : items;
  const worded = (names) => (has("rewording") ? next.pick(names) : names[0]);
  const wrapped = (html) =>
    has("wrappers") ? next.pick([html, `<div>${html}</div>`, `<div><span>${html}</span></div>`]) : html;
  const control = ({ who, names, tag, type = "text", decoys }) => {
    const isGone = who === gone;
    if (isGone && (!decoys || next() < 0.25)) return "";
    const [own, name] = isGone ? [`decoy_${junk()}`, next.pick(decoys)] : [who, worded(names)];
    // A button keeps its id when it is given another job.
    const id = has("ids") ? junk() : (tag === "button" ? who : own).replace(" ", "_");
    const shared = `id=${id} class=${has("classes") ? junk() : tag}`;
    const use = `"report('used', '${own}')"`;
    return wrapped(
      tag === "button"
        ? `<button type=button ${shared} onclick=${use}>${name}</button>`
        : `<label for=${id}>${name}</label>${wrapped(`<input type=${type} name=${own} ${shared} oninput=${use}>`)}`,
    );
  };
  const part = ({ titles, controls, isRecord }) => {
    if (isRecord && controls.some(({ who }) => who === gone) && next() < 0.5) return "";
    const inside = ordered(controls).map(control).join(" ");
    return isRecord
      ? `<li>${wrapped(`<b>${titles[0]}</b>`)} ${inside}</li>`
      : wrapped(`<form><h2>${worded(titles)}</h2>${inside}</form>`);
  };
  const all = ordered(sections).map(part).join("");
  return `<title>Desk</title>${sections[0].isRecord ? `<h1>Customers</h1><ul>${all}</ul>` : all}`;
}

/** By ids, of which a flow must not depend on any. */
export function stepsOf({ uses, sections }) {
  return uses.map((who) => {
    const { tag, type } = sections.flatMap((it) => it.controls).find((it) => it.who === who);
    const target = { selector: `#${who}` };
    return tag === "button" || type === "checkbox"
      ? { action: "click", target }
      : { action: "fill", target, value: "12" };
  });
}
