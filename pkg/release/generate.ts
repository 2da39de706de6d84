// Writes the SDK's tool lists and argument types from the program's schemas.

import type { Dialects } from "../src/dialects.js";
import { run } from "./shared.js";

interface Schema {
  type?: string;
  description?: string;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

export function generatedModule(program: string): string {
  const list = (dialect: keyof Dialects) => JSON.parse(run(program, ["schema", `--dialect=${dialect}`]));
  const tools: Dialects = {
    mcp: list("mcp"),
    openai: list("openai"),
    "openai-responses": list("openai-responses"),
    anthropic: list("anthropic"),
    gemini: list("gemini"),
  };
  const properties = Object.fromEntries(tools.mcp.map(({ name, inputSchema }) => [name, inputSchema]));
  return [
    'import type { Dialects } from "./dialects.js";',
    `export const TOOLS: Dialects = ${JSON.stringify(tools)};`,
    `export type ToolArguments = ${objectType(properties, Object.keys(properties))};`,
  ].join("\n");
}

function typeOf({ type, enum: choices, items, properties, required }: Schema): string {
  if (choices) return choices.map((choice) => JSON.stringify(choice)).join(" | ");
  switch (type) {
    case "object":
      return properties ? objectType(properties, required) : "Record<string, unknown>";
    case "array":
      return `ReadonlyArray<${typeOf(items ?? {})}>`;
    case "integer":
      return "number";
    default:
      return type ?? "unknown";
  }
}

function objectType(properties: Record<string, Schema>, required: string[] = []): string {
  const fields = Object.entries(properties).map(([name, schema]) => {
    const comment = schema.description ? `/** ${schema.description.replaceAll("*/", "*\\/")} */\n` : "";
    return `${comment}${name}${required.includes(name) ? "" : "?"}: ${typeOf(schema)};\n`;
  });
  return `{\n${fields.join("")}}`;
}
