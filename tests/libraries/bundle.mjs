// Real libraries from npm, served to the tests' pages.

import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const HERE = fileURLToPath(new URL(".", import.meta.url));

/** For `startRig`: a page loads a package's own files from `/lib/<package>/…`. */
export const FOLDERS = { lib: join(HERE, "node_modules") };

/** Bundles `pages/<entry>`, and returns the tags that load it from `site`. */
export async function bundle(site, entry) {
  const { outputFiles } = await build({
    entryPoints: [join(HERE, "pages", entry)],
    outdir: "/",
    bundle: true,
    write: false,
    jsx: "automatic",
    // A library of the other tests would bring their React.
    alias: { react: join(FOLDERS.lib, "react"), "react-dom": join(FOLDERS.lib, "react-dom") },
    loader: { ".ttf": "dataurl" },
    define: { "process.env.NODE_ENV": '"production"', global: "globalThis" },
    logLevel: "error",
  });
  const tags = outputFiles.map(({ path, contents }) => {
    const isStyle = extname(path) === ".css";
    site.route(path, (_, response) => {
      response.writeHead(200, { "content-type": `text/${isStyle ? "css" : "javascript"}; charset=utf-8` });
      response.end(contents);
    });
    return isStyle ? `<link rel=stylesheet href="${path}">` : `<script src="${path}"></script>`;
  });
  return tags.join("");
}
