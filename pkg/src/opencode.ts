// The OpenCode plugin. Version 1 calls `server`, and version 2 calls `setup`.

import { optional, unknown, type ZodMiniType } from "zod/mini";
import { Conversations } from "./conversations.js";
import type { ObjectSchema } from "./dialects.js";
import type { Options } from "./options.js";
import type { Image } from "./reply.js";

interface Event {
  type: string;
  properties?: unknown;
  data?: unknown;
}

interface ToolV1 {
  description: string;
  args: Record<string, ZodMiniType>;
  execute(
    args: unknown,
    context: {
      sessionID: string;
      abort: AbortSignal;
      ask?(request: {
        permission: string;
        patterns: string[];
        always: string[];
        metadata: object;
      }): Promise<void>;
    },
  ): Promise<{
    title: string;
    output: string;
    metadata: Record<string, unknown>;
    attachments: { type: "file"; mime: string; url: string; filename: string }[];
  }>;
}

interface HooksV1 {
  tool: Record<string, ToolV1>;
  event(input: { event: Event }): Promise<void>;
  dispose(): Promise<void>;
}

interface ToolV2 {
  name: string;
  description: string;
  input: ObjectSchema;
  options: { codemode: false };
  execute(
    args: unknown,
    context: { sessionID: string; agent: string; messageID: string; id: string; signal: AbortSignal },
  ): Promise<{
    content: ({ type: "text"; text: string } | { type: "file"; mime: string; uri: string; name: string })[];
    metadata: Record<string, unknown>;
  }>;
}

interface ContextV2 {
  options?: object;
  tool?: { transform(edit: (editor: { add(tool: ToolV2): void }) => void): Promise<{ dispose(): unknown }> };
  permission?: {
    assert?(request: {
      sessionID: string;
      agent?: string;
      action: string;
      resources: readonly string[];
      save?: readonly string[];
      metadata?: Record<string, unknown>;
      source?: { type: "tool"; messageID: string; id: string };
    }): Promise<void>;
  };
  event?: { subscribe(options: { signal: AbortSignal }): AsyncIterable<Event> };
}

async function server(_input: unknown, options: object = {}): Promise<HooksV1> {
  const conversations = new Conversations(options as Options);
  const tool: HooksV1["tool"] = {};
  for (const { name, description, inputSchema } of await conversations.tools()) {
    tool[name] = {
      description,
      args: zodShape(inputSchema),
      async execute(args, context) {
        const { sessionID, abort } = context;
        // OpenCode applies the person's `permission` rules to a plugin's tool only if the tool asks.
        await context.ask?.({ permission: name, patterns: ["*"], always: ["*"], metadata: { input: args } });
        const { ok, status, summary, text, images } = await conversations.call(sessionID, name, args, abort);
        const attachments = images
          .map(asFile)
          .map(({ type, mime, uri, name }) => ({ type, mime, url: uri, filename: name }));
        return { title: summary ?? status, output: text, metadata: { ok, status }, attachments };
      },
    };
  }
  return { tool, event: ({ event }) => notice(conversations, event), dispose: () => conversations.close() };
}

async function setup(context: ContextV2): Promise<() => Promise<void>> {
  // Version 1 may call this too, with a context that has no tools.
  if (!context.tool) return async () => {};
  const conversations = new Conversations((context.options ?? {}) as Options);
  const tools = await conversations.tools();
  const registration = await context.tool.transform((editor) => {
    for (const { name, description, inputSchema } of tools) {
      editor.add({
        name,
        description,
        input: inputSchema,
        options: { codemode: false },
        async execute(args, { sessionID, agent, messageID, id, signal }) {
          const request = { action: name, resources: ["*"], save: ["*"], metadata: { input: args } };
          const source = { type: "tool", messageID, id } as const;
          await context.permission?.assert?.({ ...request, sessionID, agent, source });
          const { ok, status, text, images } = await conversations.call(sessionID, name, args, signal);
          return { content: [{ type: "text", text }, ...images.map(asFile)], metadata: { ok, status } };
        },
      });
    }
  });
  const listening = new AbortController();
  const listen = async (): Promise<void> => {
    for await (const event of context.event?.subscribe({ signal: listening.signal }) ?? []) {
      await notice(conversations, event);
    }
  };
  // Without the events, a deleted conversation's session ends at disposal.
  listen().catch(() => {});
  return async () => {
    listening.abort();
    await Promise.all([registration.dispose(), conversations.close()]);
  };
}

async function notice(conversations: Conversations, { type, properties, data }: Event): Promise<void> {
  if (type !== "session.deleted") return;
  const { sessionID, info } = (properties ?? data) as { sessionID?: string; info?: { id: string } };
  await conversations.end(sessionID ?? info?.id ?? "");
}

/** Each field shows the model its real schema and lets any value by: the program checks and mends it. */
function zodShape({ properties, required }: ObjectSchema): ToolV1["args"] {
  const fields = Object.entries(properties).map(([name, schema]) => {
    const field = unknown();
    field._zod.toJSONSchema = () => structuredClone(schema);
    return [name, required.includes(name) ? field : optional(field)];
  });
  return Object.fromEntries(fields);
}

function asFile({ mimeType: mime, base64 }: Image, index: number) {
  const name = `screenshot-${index + 1}.${mime.replace("image/", "")}`;
  return { type: "file" as const, mime, uri: `data:${mime};base64,${base64}`, name };
}

export default { id: "tabwright", server, setup };
