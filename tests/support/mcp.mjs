// An agent: the official MCP client, connected to the real server.

import assert from "node:assert/strict";
import { mkdir } from "node:fs/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema, ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { until } from "./until.mjs";

/** Starts `tabwright mcp ...flags`. `elicit(params)` plays the person behind the client, and `roots()` lists its roots. */
export async function connect(
  sandbox,
  flags = [],
  { env, command = "mcp", cwd = sandbox.project, elicit, roots } = {},
) {
  await mkdir(sandbox.project, { recursive: true });
  const options = {
    command: sandbox.binary,
    args: [command, ...flags],
    env: { ...sandbox.env, ...env },
    cwd,
    stderr: "pipe",
  };
  const transport = new StdioClientTransport(options);
  const agent = new Agent(sandbox, elicit, roots);
  transport.stderr.on("data", (data) => {
    agent.stderr += data;
  });
  await agent.client.connect(transport).catch((error) => assert.fail(`${error.message}\n${agent.stderr}`));
  agent.pid = transport.pid;
  return agent;
}

/** Starts a server on a free port. Returns its `url`, its `process` and what it has written to `stderr`. */
export async function serveHttp(
  sandbox,
  flags = [],
  { env, command = ["mcp", "--transport=http", "--port=0"] } = {},
) {
  const child = sandbox.spawn(sandbox.binary, [...command, ...flags], {
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const server = { process: child, stderr: "" };
  child.stderr.on("data", (data) => {
    server.stderr += data;
  });
  server.url = await until(() => {
    assert.equal(child.exitCode, null, server.stderr);
    return server.stderr.match(/http:\S+\/mcp/)?.[0];
  }, "the server to listen");
  return server;
}

export async function connectHttp(sandbox, url, { token, elicit } = {}) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const agent = new Agent(sandbox, elicit);
  await agent.client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  return agent;
}

class Agent {
  stderr = "";

  constructor(sandbox, elicit, roots) {
    const capabilities = { elicitation: elicit && {}, roots: roots && {} };
    this.client = new Client({ name: "test", version: "1" }, { capabilities });
    if (roots) this.client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: roots() }));
    if (elicit) this.client.setRequestHandler(ElicitRequestSchema, ({ params }) => elicit(params));
    sandbox.defer(() => this.close());
  }

  /**
   * The reply's JSON fields, with `text`, `images` and `isError` beside them.
   * Every reply of every test is checked against its budget here.
   */
  async call(name, args = {}, options) {
    const { content, isError } = await this.client.callTool({ name, arguments: args }, undefined, options);
    const [{ text }, ...images] = content;
    if (process.env.TABWRIGHT_LOG)
      console.error(`→ ${name} ${JSON.stringify(args).slice(0, 2000)}\n← ${text}`);
    const budget = Math.max(Number(args.maxChars ?? 4096), 512);
    assert.ok(text.length <= budget, `a reply of ${text.length} characters is over its budget of ${budget}`);
    return { ...(name.startsWith("browser_") ? JSON.parse(text) : {}), text, images, isError };
  }

  /** `steps` is one step or several. */
  run(steps, more) {
    return this.call("browser_run", { steps: [steps].flat(), ...more });
  }

  /** As `run`, but the run must succeed. */
  async must(steps, more) {
    const reply = await this.run(steps, more);
    assert.equal(reply.status, "completed", reply.text);
    return reply;
  }

  open(url, more) {
    return this.must({ action: "navigate", url }, more);
  }

  observe(mode, more) {
    return this.call("browser_observe", { mode, ...more });
  }

  session(action, more) {
    return this.call("browser_session", { action, ...more });
  }

  finalize(more) {
    return this.call("browser_finalize", more);
  }

  shell(command, more) {
    return this.call("domshell_execute", { command, ...more });
  }

  close() {
    return this.client.close();
  }
}
