// The SDK with the shapes that `opencode-chromium/sdk` gives under the same names.

import type { Dialects, ObjectSchema } from "./dialects.js";
import * as sdk from "./sdk.js";

export interface Shapes extends Pick<Dialects, "anthropic" | "mcp"> {
  openai: Dialects["openai-responses"];
  gemini: { name: string; description: string; parameters: ObjectSchema }[];
}

export interface BrowserAgent extends Omit<sdk.BrowserAgent, "tools"> {
  /** Agents that are made with it share one connection. */
  runtime: sdk.BrowserAgent;
  tools<Dialect extends keyof Shapes = "openai">(dialect?: Dialect): Shapes[Dialect];
}

export interface AgentOptions extends sdk.AgentOptions {
  runtime?: sdk.BrowserAgent;
}

export function createBrowserAgent({ runtime, ...options }: AgentOptions = {}): BrowserAgent {
  const own = runtime ?? sdk.createBrowserAgent(options);
  return { ...own, runtime: own, tools };
}

function tools<Dialect extends keyof Shapes>(dialect = "openai" as Dialect): Shapes[Dialect] {
  const lists: { [Each in keyof Shapes]: () => Shapes[Each] } = {
    openai: openAITools,
    anthropic: anthropicTools,
    gemini: geminiTools,
    mcp: mcpTools,
  };
  if (!Object.hasOwn(lists, dialect))
    throw new sdk.TabwrightError("INVALID_OPTION", `There is no dialect ${dialect}.`);
  return lists[dialect]();
}

/** The tools are the same for every agent. */
type Listing<Dialect extends keyof Shapes> = (options?: AgentOptions) => Shapes[Dialect];

export const openAITools: Listing<"openai"> = sdk.openAIResponsesTools;
export const anthropicTools: Listing<"anthropic"> = sdk.anthropicTools;
export const mcpTools: Listing<"mcp"> = sdk.mcpTools;
export const geminiTools: Listing<"gemini"> = () =>
  sdk
    .geminiTools()
    .flatMap((tool) => tool.functionDeclarations)
    .map(({ parametersJsonSchema: parameters, ...named }) => ({ ...named, parameters }));
