import assert from "node:assert/strict";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { REPOSITORY, useRig } from "../support/index.mjs";
import { capability, serve } from "./support.mjs";

const rig = useRig();

const CART = `type Cart = { items?: string[] };

function total(cart: Cart): number {
  if (!cart.items) throw new Error(document.currentScript!.id);
  return 1;
}
total({});`;

async function stacks(agent, html) {
  await agent.open(rig.site.page(html));
  const { events } = await capability(agent, "events.console", { includeStack: true });
  return (id) => events.find(({ text }) => text.endsWith(`: ${id}`)) ?? assert.fail(JSON.stringify(events));
}

test("an error in a minified bundle maps to its TypeScript line, or says why not", async () => {
  const { site } = rig;
  const stdin = { contents: CART, loader: "ts", sourcefile: "src/cart.ts" };
  const options = {
    stdin,
    bundle: true,
    minify: true,
    sourcemap: "external",
    outfile: "app.js",
    write: false,
  };
  const [map, code] = buildSync(options).outputFiles.map(({ text }) => text);
  const index = { version: 3, sections: [{ offset: { line: 1, column: 0 }, map: JSON.parse(map) }] };
  serve(site, "/external.map", "application/json", map);
  serve(site, "/index.map", "application/json", JSON.stringify(index));
  serve(site, "/broken.map", "application/json", "{ not json");
  const using = (address, text = code) => `${text}//# sourceMappingURL=${address}`;
  const inline = using(`data:application/json;base64,${btoa(map)}`);
  const mapped = {
    external: using("external.map"),
    inline,
    index: using("index.map", `\n${code}`),
    header: code,
    elsewhere: using(site.url("/external.map", "c.localhost")),
    evaluated: `eval(${JSON.stringify(`${inline}\n//# sourceURL=webpack-internal:///./cart.ts`)})`,
    logged: `try { eval(${JSON.stringify(`${inline}\n//# sourceURL=logged.ts`)}) } catch (e) { console.error(e) }`,
  };
  const unmapped = {
    broken: using("broken.map"),
    missing: using("missing.map"),
    blocked: using(site.url("/external.map", "b.localhost")),
    bare: code,
  };
  const tag = ([id, text]) => {
    const headers = id === "header" ? { sourcemap: "/external.map" } : {};
    return `<script id=${id} src="${serve(site, `/${id}.js`, "text/javascript", text, { headers })}"></script>`;
  };
  const tags = Object.entries({ ...mapped, ...unmapped }).map(tag);
  const agent = await rig.connect(["--blocked-origin=b.localhost"]);
  const row = await stacks(agent, `${tags.join("")}\n<p><script id=embedded>${inline}</script>`);
  for (const id of [...Object.keys(mapped), "embedded"]) {
    assert.match(row(id).stack.join(), /^src\/cart.ts:4:\d+,src\/cart.ts:7:1/, JSON.stringify(row(id)));
  }
  const causes = { broken: /broken/, missing: /404/, blocked: /blocked-origin/, bare: /names no map/ };
  for (const [id, cause] of Object.entries(causes)) {
    assert.match(row(id).topFrame, new RegExp(`/${id}.js:1:`));
    assert.match(row(id).sourceMap, cause);
  }
  assert.ok(site.requests.every(({ host }) => host !== "b.localhost"));
  await agent.finalize();
});

test("sources are named from the site's root, and frames in packages are folded", async () => {
  const contents = `import { createElement } from "react";
    import { renderToString } from "react-dom/server";
    const App = () => { throw new Error("render") };
    renderToString(createElement(App));`;
  const resolveDir = `${REPOSITORY}tests`;
  const [map, code] = buildSync({
    stdin: { contents, resolveDir, sourcefile: "src/app.js" },
    bundle: true,
    minify: true,
    sourcemap: true,
    outfile: `${resolveDir}/dist/assets/app.js`,
    write: false,
  }).outputFiles.map(({ text }) => text);
  serve(rig.site, "/dist/assets/app.js.map", "application/json", map);
  const url = serve(rig.site, "/dist/assets/app.js", "text/javascript", code);
  const [own, installed, folded] = (await stacks(rig.agent, `<script src="${url}"></script>`))(
    "render",
  ).stack;
  assert.match(own, /^src\/app.js:3:/);
  assert.match(installed, /^(\w\S*\/)?node_modules\/react-dom\//);
  assert.match(folded, /^\d more in node_modules$/);
  for (const input of [{ sourceMap: false }, { raw: true }]) {
    const { events } = await capability(rig.agent, "events.console", input);
    assert.ok(events[0].topFrame.includes(url), events[0].topFrame);
  }
});
