// The tools that a page offers to agents by WebMCP.

export interface PageTool {
  name: string;
  description?: string;
  inputSchema?: unknown;
  annotations?: { consequentialHint?: boolean; destructiveHint?: boolean };
  window?: Window;
}

interface ModelContext {
  getTools(): Promise<PageTool[]>;
  executeTool(tool: PageTool, input: unknown): Promise<unknown>;
}

const MAX_TOOLS = 100;
const MAX_SCHEMA_CHARS = 8000;
const MAX_LISTING_MS = 500;
export const MAX_TOOLS_CHARS = MAX_TOOLS * 4 * MAX_SCHEMA_CHARS;

/** An element of that name would stand in its place. */
export function modelContext(): ModelContext | undefined {
  return Reflect.get(Document.prototype, "modelContext", document);
}

/** Each frame lists its own. */
export async function ownTools(): Promise<PageTool[]> {
  const late = new Promise<PageTool[]>((resolve) => setTimeout(resolve, MAX_LISTING_MS, []));
  const tools = await Promise.race([
    modelContext()
      ?.getTools?.()
      .catch(() => []),
    late,
  ]);
  return (tools ?? []).filter((tool) => (tool.window ?? window) === window).slice(0, MAX_TOOLS);
}

let listed: string | undefined;

export function listedTools(): string | undefined {
  return listed;
}

export async function listTools(): Promise<void> {
  const tools = (await ownTools()).map(({ name, description, inputSchema, annotations }) => {
    const schema = typeof inputSchema === "string" ? inputSchema : JSON.stringify(inputSchema ?? {});
    return {
      name,
      description: description?.slice(0, 1000).toWellFormed() ?? "",
      inputSchema: schema && schema.length <= MAX_SCHEMA_CHARS ? JSON.parse(schema) : {},
      isConsequential: Boolean(annotations?.consequentialHint || annotations?.destructiveHint),
    };
  });
  listed = tools.length > 0 ? JSON.stringify(tools) : undefined;
}
