import { randomBytes } from "node:crypto";
import { TabwrightError } from "./errors.js";
import { mcpCommand, type Options } from "./options.js";
import { ServerProcess } from "./process.js";

export interface ServerOptions extends Options {
  /** Default: 127.0.0.1. */
  host?: string;
  /** Default: a free one. */
  port?: number;
  /** Default: a random one. */
  token?: string;
}

export interface McpServer {
  /** The Streamable HTTP endpoint. */
  url: string;
  /** Clients send it as `Authorization: Bearer`. */
  token: string;
  close(): Promise<void>;
}

/** Resolves once the server listens. It keeps this process alive until it is closed. */
export async function startMcpServer(options: ServerOptions = {}): Promise<McpServer> {
  const { host = "127.0.0.1", port = 0, token = randomBytes(24).toString("hex"), ...rest } = options;
  if (!token.trim()) throw new TabwrightError("INVALID_OPTION", "token is empty. Fill it, or leave it out.");
  const command = mcpCommand({ ...rest, env: { ...rest.env, AGENT_BROWSER_AUTH_TOKEN: token } });
  command.args.push("--transport=http", `--host=${host}`, `--port=${port}`);
  const server = new ServerProcess(command);
  const stop = (): void => void server.child.kill();
  process.on("exit", stop);
  const url = await new Promise<string>((resolve, reject) => {
    server.child.stderr.on("data", () => {
      const announced = server.log.match(/MCP is at (\S+)\n/)?.[1];
      if (announced) resolve(announced);
    });
    void server.ended.then((cause) => {
      process.off("exit", stop);
      reject(cause);
    });
  });
  return {
    url,
    token,
    async close() {
      stop();
      await server.awaitEnd();
    },
  };
}
