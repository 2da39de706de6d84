// A server that takes saves, as slowly and as badly as a test asks.

import { afterEach, beforeEach } from "node:test";
import { useRig } from "../support/index.mjs";

export const fill = (name, value) => ({ action: "fill", target: { name }, value });
export const click = (name) => ({ action: "click", target: { name } });

/** Defines `save(body, query)` in a page. */
export const SAVE = `<script>const save = (body, query = "") => fetch("/save" + query, { method: "POST", body })</script>`;

/** A field that is saved `ms` after its last edit. */
export const autosaving = (ms, query = "") =>
  `${SAVE}<textarea aria-label=Body
    oninput="clearTimeout(window.t); t = setTimeout(() => save(value, '${query}'), ${ms})"></textarea>`;

/** `/save` and `/read` answer with the status `s` after `d` milliseconds; with `hold`, at `release()`. */
export function useServer(flags = []) {
  const rig = useRig({
    flags: ["--toolset=core,shell,legacy", "--allow-write", "--approvals=off", ...flags],
  });
  const held = [];
  function answer({ search }, response) {
    const asked = new URLSearchParams(search);
    const end = () => response.writeHead(Number(asked.get("s") ?? 200)).end("{}");
    if (asked.has("hold")) held.push(end);
    else setTimeout(end, Number(asked.get("d")));
  }
  const release = () => {
    for (const end of held.splice(0)) end();
  };
  beforeEach(() => {
    rig.site.route("/save", answer);
    rig.site.route("/read", answer);
  });
  afterEach(async () => {
    release();
    await rig.agent.finalize();
    rig.site.reset();
  });
  return {
    rig,
    release,
    open: (html, options) => rig.agent.open(rig.site.page(html, options)),
    saved: () => rig.site.requests.filter(({ path }) => path === "/save").map(({ body }) => String(body)),
  };
}
