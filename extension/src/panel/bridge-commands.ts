// The commands that only the panel has. They never reach the shell, so no agent can run them.

import type { Output } from "../ui/connection";
import type { BridgeRequest, BridgeState } from "../worker/websocket";

export const NAMES = ["connect", "disconnect"];
export const HELP = [
  "connect TOKEN [--port 9876]  Reach a server in a container or WSL. Alone, show the state.",
  "disconnect                   Turn that bridge off.",
].join("\n");

export function isBridgeCommand(line: string): boolean {
  return /^(dis)?connect(\s|$)/i.test(line);
}

export function withoutToken(line: string): string {
  return isBridgeCommand(line) ? line.replace(/(?<=\s)(?!--|\d{1,5}(\s|$))\S+/g, "[REDACTED]") : line;
}

export async function runBridgeCommand(line: string): Promise<Output> {
  const request = parse(line);
  if (!request) return { text: HELP, isError: !line.includes("--help"), images: [] };
  const { connected, port, problem }: BridgeState = await chrome.runtime.sendMessage(request);
  const waiting = port ? `Connecting on port ${port}.` : "The bridge is off.";
  const text = connected ? `✓ Connected on port ${port}` : (problem ?? waiting);
  return { text, isError: !connected && problem !== undefined, images: [] };
}

function parse(line: string): BridgeRequest | undefined {
  const option = /\s--port[\s=]+(\S+)/;
  const port = option.exec(line)?.[1];
  const [name, token, ...rest] = line.replace(option, "").split(/\s+/);
  if (rest.length > 0 || token?.startsWith("--")) return undefined;
  if (name?.toLowerCase() === "disconnect") return { bridge: "disconnect" };
  if (token === undefined) return port ? undefined : { bridge: "state" };
  // Zero is refused as a port, where NaN would travel as null and mean the default.
  const number = port === undefined ? undefined : Number(port) || 0;
  return { bridge: "connect", token: token.replace(/^(["'])(.*)\1$/, "$2"), port: number };
}
