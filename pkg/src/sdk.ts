import { type CallContext, Client } from "./client.js";
import type { Approver } from "./connection.js";
import type { Dialects } from "./dialects.js";
import { TabwrightError } from "./errors.js";
import { TOOLS, type ToolArguments } from "./generated.js";
import { mcpCommand, type Options } from "./options.js";
import type { Reply } from "./reply.js";

export type * from "./dialects.js";
export { type ErrorCode, TabwrightError } from "./errors.js";
export { type McpServer, type ServerOptions, startMcpServer } from "./http-server.js";
export { type Command, mcpCommand, type Options } from "./options.js";
export type { Image, Reply } from "./reply.js";
export type { CallContext, ToolArguments };

export type ToolName = keyof ToolArguments;

/** A name that is known when compiling has its arguments checked. One from a model takes what the model gave. */
type ArgumentsOf<Name extends string> = Name extends ToolName ? ToolArguments[Name] : unknown;

export interface AgentOptions extends Options {
  /** Asks your user about each private site and consequential step, so that the model cannot approve its own. */
  approve?: Approver;
}

export interface BrowserAgent {
  tools<Dialect extends keyof Dialects = "openai">(dialect?: Dialect): Dialects[Dialect];
  call<Name extends string>(name: Name, args?: ArgumentsOf<Name>, context?: CallContext): Promise<Reply>;
  /** Ends the agent's own session, whose tabs close. Named sessions stay. */
  close(): Promise<void>;
}

/** Starts nothing until the first call. */
export function createBrowserAgent({ approve, ...options }: AgentOptions = {}): BrowserAgent {
  if (approve) options.approvals ??= "ask";
  if (approve && options.approvals !== "ask") {
    throw new TabwrightError(
      "INVALID_OPTION",
      `approve is never asked with approvals "${options.approvals}".`,
    );
  }
  const client = new Client(mcpCommand(options), approve);
  return { tools, call: (...request) => client.call(...request), close: () => client.close() };
}

function tools<Dialect extends keyof Dialects>(dialect = "openai" as Dialect): Dialects[Dialect] {
  if (!Object.hasOwn(TOOLS, dialect)) {
    const known = Object.keys(TOOLS).join(", ");
    throw new TabwrightError("INVALID_OPTION", `There is no dialect ${dialect}. Use one of: ${known}.`);
  }
  // Providers' SDKs and their users change what they are given.
  return structuredClone(TOOLS[dialect]);
}

/** For Chat Completions, which most compatible servers speak too. */
export const openAITools = (): Dialects["openai"] => tools("openai");
export const openAIResponsesTools = (): Dialects["openai-responses"] => tools("openai-responses");
export const anthropicTools = (): Dialects["anthropic"] => tools("anthropic");
export const geminiTools = (): Dialects["gemini"] => tools("gemini");
export const mcpTools = (): Dialects["mcp"] => tools("mcp");
