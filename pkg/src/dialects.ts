// The shapes that `tabwright schema --dialect` prints.

export type ObjectSchema = {
  type: "object";
  properties: Record<string, Record<string, unknown>>;
  required: string[];
};

type Named = { name: string; description: string };

export type McpTool = Named & { inputSchema: ObjectSchema; annotations: { readOnlyHint: boolean } };
export type OpenAITool = { type: "function"; function: Named & { parameters: ObjectSchema; strict: false } };
export type OpenAIResponsesTool = Named & { type: "function"; parameters: ObjectSchema; strict: false };
export type AnthropicTool = Named & { input_schema: ObjectSchema };
export type GeminiTool = { functionDeclarations: (Named & { parametersJsonSchema: ObjectSchema })[] };

export interface Dialects {
  mcp: McpTool[];
  openai: OpenAITool[];
  "openai-responses": OpenAIResponsesTool[];
  anthropic: AnthropicTool[];
  gemini: GeminiTool[];
}
