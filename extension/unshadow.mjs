// A form's fields shadow its members by name: after `<input name=matches>`, `form.matches` is that input.
// So that no line of the probe has to think of it, the build turns each `x.member` into `x[OWN].member`.
// `x[OWN]` is `x`, or for a form a view of its real members. An object with no prototype needs `x["member"]`.
import { transform } from "esbuild";

/** Runs in the probe's isolated world, whose prototypes the page does not share. */
function install(own) {
  if (own in Object.prototype) return;
  const members = HTMLFormElement.prototype;
  const view = {
    get(form, name) {
      const member = Reflect.get(members, name, form);
      return typeof member === "function" ? member.bind(form) : member;
    },
    set: (form, name, value) => Reflect.set(members, name, value, form),
  };
  Object.defineProperty(Object.prototype, own, {
    get() {
      return this;
    },
  });
  Object.defineProperty(members, own, {
    get() {
      return new Proxy(this, view);
    },
  });
}

/** Names that no element has, and that the capture reads for each node. */
const NEVER_OF_A_FORM =
  /^([A-Z_].*|prototype|call|length|push|pop|get|set|has|add|delete|test|includes|startsWith|replace|node|tag|parent|flags|facts|stale|shadow|depth|display|visibility|overflow|position|cursor)$/;
const MARK = "$member$";

export async function unshadow(code) {
  // esbuild's renaming marks each member, so that the text in strings is left alone.
  const members = { mangleProps: /./, reserveProps: NEVER_OF_A_FORM };
  const { mangleCache: found } = await transform(code, { ...members, mangleCache: {} });
  const mangleCache = Object.fromEntries(Object.keys(found).map((name) => [name, MARK + name]));
  const { code: marked } = await transform(code, { ...members, mangleCache });
  const guarded = marked
    .replaceAll(`?.${MARK}`, "?.[OWN].")
    .replaceAll(`.${MARK}`, "[OWN].")
    .replace(/(\$member\$.* \} = \w+);$/gm, "$1[OWN];")
    .replaceAll(MARK, "");
  return `"use strict";\n{\nconst OWN = Symbol.for("tabwright.own");\n(${install})(OWN);\n${guarded}}\n`;
}
