// A loopback site that remembers every request, and whatever its pages report.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { until } from "./until.mjs";

const sysroot = execFileSync("rustc", ["--print", "sysroot"], { encoding: "utf8" }).trim();
export const RUST_DOCS = join(sysroot, "share/doc/rust/html");

const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".png": "image/png",
};

// Synchronous, so that the server has a report before the handler that made it returns.
const REPORTER = `<script>function report(name, value = true) {
  const request = new XMLHttpRequest();
  request.open("POST", "/report", false);
  request.send(JSON.stringify({ name, value }));
}</script>`;

/** `folders` maps a first path segment to the folder that it serves; `docs` is Rust's HTML documentation. */
export async function startSite(sandbox, folders = {}) {
  const served = { docs: RUST_DOCS, ...folders };
  const routes = new Map();
  const requests = [];
  const reported = [];

  async function respond(request, response) {
    const { pathname: path, search, hostname: host } = new URL(request.url, `http://${request.headers.host}`);
    const body = await buffer(request);
    if (path === "/report") return response.end(void reported.push(JSON.parse(body)));
    const seen = { method: request.method, host, path, search, headers: request.headers, body };
    requests.push(seen);
    if (routes.has(path)) return routes.get(path)(seen, response);
    const [, first, ...rest] = path.split("/");
    const file = served[first] && (await readFile(join(served[first], ...rest)).catch(() => null));
    response.writeHead(file ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain" });
    response.end(file || "Not found");
  }
  const server = createServer((request, response) =>
    respond(request, response).catch(() => response.destroy()),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  sandbox.defer(() => server.close().closeAllConnections());
  const { port } = server.address();

  const site = {
    port,
    /** `{method, host, path, search, headers, body}` for each request but the reports. */
    requests,
    /** `localhost` and each `<name>.localhost` are other sites on the same server. */
    url: (path = "/", host = "127.0.0.1") => `http://${host}:${port}${path}`,
    /** `handler(request, response)` gets an entry of `requests` and Node's response. Returns the URL. */
    route(path, handler, host) {
      routes.set(path, handler);
      return site.url(path, host);
    },
    /** Serves `html` with `report(name, value)` defined, and returns its URL. */
    page(html, { path = `/page-${routes.size}`, host, headers } = {}) {
      const serve = (_, response) => {
        response.writeHead(200, { "content-type": TYPES[".html"], ...headers });
        response.end(`<!doctype html>${REPORTER}${html}`);
      };
      return site.route(path, serve, host);
    },
    /** The values reported under `name` so far. */
    reports: (name) => reported.filter((report) => report.name === name).map(({ value }) => value),
    /** Waits for `count` of them, and returns all. */
    async reported(name, count = 1) {
      await until(() => site.reports(name).length >= count, `${count} report(s) of ${name}`);
      return site.reports(name);
    },
    /** Forgets requests and reports. */
    reset() {
      requests.length = 0;
      reported.length = 0;
    },
  };
  return site;
}
