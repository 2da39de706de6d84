// Compiled, never run: the packed declarations must fit each provider's own, with no cast.

import type Anthropic from "@anthropic-ai/sdk";
import type { GoogleGenAI } from "@google/genai";
import type { StdioServerParameters } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import type { Plugin } from "@opencode/plugin";
import type { PluginModule } from "@opencode-ai/plugin";
import type OpenAI from "openai";
import {
  anthropicTools,
  createBrowserAgent,
  geminiTools,
  mcpCommand,
  mcpTools,
  openAIResponsesTools,
  openAITools,
} from "tabwright";
import plugin from "tabwright/server";

declare const openai: OpenAI;
declare const anthropic: Anthropic;
declare const google: GoogleGenAI;
const agent = createBrowserAgent({ launch: "never" });

const chat = await openai.chat.completions.create({ model: "", messages: [], tools: openAITools() });
for (const call of chat.choices[0]?.message.tool_calls ?? []) {
  if (call.type === "function") await agent.call(call.function.name, call.function.arguments);
}
await openai.responses.create({ tools: openAIResponsesTools() });

const message = await anthropic.messages.create({
  model: "",
  max_tokens: 1,
  messages: [],
  tools: anthropicTools(),
});
for (const block of message.content) if (block.type === "tool_use") await agent.call(block.name, block.input);

await google.models.generateContent({ model: "", contents: "", config: { tools: geminiTools() } });
mcpTools() satisfies Tool[];
mcpCommand() satisfies StdioServerParameters;
agent.tools("anthropic") satisfies Anthropic.Tool[];
agent.tools() satisfies OpenAI.ChatCompletionTool[];
plugin satisfies PluginModule;
plugin satisfies Plugin.Plugin;

await agent.call("browser_run", { steps: [{ action: "click", target: { name: "Go" } }] });
// @ts-expect-error There is no such action.
await agent.call("browser_run", { steps: [{ action: "clik" }] });
// @ts-expect-error The mode is required.
await agent.call("browser_observe", { query: "price" });
// @ts-expect-error One provider's tools do not fit another.
agent.tools("gemini") satisfies Anthropic.Tool[];
