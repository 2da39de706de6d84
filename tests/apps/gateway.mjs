// Gives a model that has a terminal one product's tools, as the command FOLDER/browser, and counts what they cost it.

import { once } from "node:events";
import { chmod, readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { startDisplay } from "../support/display.mjs";
import { BROWSER_FLAGS, CHROMIUM, connect, REPOSITORY, startBrowser } from "../support/index.mjs";

const PEERS = join(REPOSITORY, "tests/bench/node_modules");

async function start(sandbox, product) {
  const display = await startDisplay(sandbox);
  if (product === "tabwright") {
    await startBrowser(sandbox, { display });
    return connect(sandbox, ["--launch=never"], {
      elicit: () => ({ action: "accept", content: { approve: true } }),
    });
  }
  const flags = [...BROWSER_FLAGS, ...(process.getuid() === 0 ? ["--no-sandbox"] : [])].map(
    (it) => `'${it}'`,
  );
  const browser = await sandbox.write("chromium", `#!/bin/sh\nexec ${CHROMIUM} ${flags.join(" ")} "$@"\n`);
  const [binary, command, ...args] = {
    playwright: [
      process.execPath,
      join(PEERS, "@playwright/mcp/cli.js"),
      "--browser=chromium",
      `--executable-path=${browser}`,
    ],
    "agent-browser": [join(PEERS, "agent-browser/bin/agent-browser-linux-x64"), "mcp"],
  }[product];
  await Promise.all([browser, binary].map((program) => chmod(program, 0o755)));
  const env = { DISPLAY: display.name, AGENT_BROWSER_EXECUTABLE_PATH: browser, AGENT_BROWSER_HEADED: "1" };
  const agent = await connect(
    Object.assign(Object.create(sandbox), { binary, defer: (it) => sandbox.defer(it) }),
    args,
    { command, env },
  );
  if (product === "agent-browser")
    sandbox.defer(() => agent.client.callTool({ name: "agent_browser_close", arguments: {} }));
  return agent;
}

/** Returns the calls so far. A product that answers with a file is read by `browser file`, which counts too. */
export async function serveGateway(sandbox, product, folder) {
  const [{ client }, calls] = [await start(sandbox, product), []];
  async function answer(name, given) {
    if (name === "tools") return JSON.stringify([client.getInstructions(), (await client.listTools()).tools]);
    const [args, started] = [JSON.parse(given || "{}"), performance.now()];
    const lines = async () => (await readFile(resolve(sandbox.project, args.path), "utf8")).split("\n");
    const reply =
      name === "file"
        ? (await lines()).filter((line) => new RegExp(args.match ?? "", "i").test(line)).join("\n")
        : (await client.callTool({ name, arguments: args })).content
            .map((it) => it.text ?? "[picture]")
            .join("\n");
    calls.push({ name, args, reply, ms: performance.now() - started });
    return reply;
  }
  const server = createServer(async (request, response) =>
    response.end(`${await answer(request.url.slice(1), await text(request)).catch(String)}\n`),
  );
  const socket = join(sandbox.home, "gateway.sock");
  await once(server.listen(socket), "listening");
  sandbox.defer(() => server.close());
  const script = `#!/bin/sh\nexec curl -s --unix-socket ${socket} --data-raw "$2" "http://gateway/$1"\n`;
  await writeFile(join(folder, "browser"), script, { mode: 0o755 });
  return calls;
}
