import type { ToolResult } from "./connection.js";

export interface Image {
  mimeType: string;
  base64: string;
}

/** A tool's JSON reply. Empty fields are left out. */
export interface Reply {
  ok: boolean;
  /** Such as `completed`, `partial`, `observed`, `approval_required`, or an error's code in lower case. */
  status: string;
  sessionId?: string;
  tabId?: number;
  summary?: string;
  error?: { code: string; message: string; retryable?: boolean; uncertain?: boolean; step?: number };
  url?: string;
  title?: string;
  /** The outline of a new document. */
  page?: string[];
  changes?: string[];
  result?: Record<string, unknown>;
  results?: Record<string, unknown>[];
  observation?: Record<string, unknown>;
  approvalToken?: string;
  truncated?: boolean;
  cursor?: string;
  artifact?: string;
  notices?: string[];
  /** The reply as a model should read it. Not enumerable, so that a reply serializes as it came. */
  readonly text: string;
  /** Not enumerable either. */
  readonly images: Image[];
  [field: string]: unknown;
}

export function toReply(tool: string, { content, isError }: ToolResult): Reply {
  const text = content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
  const images = content.flatMap((block) =>
    block.type === "image" ? { mimeType: block.mimeType, base64: block.data } : [],
  );
  // The shell's tools speak plain text, which a page can make look like an envelope.
  const fields = tool.startsWith("browser_")
    ? JSON.parse(text)
    : { ok: !isError, status: isError ? "failed" : "completed" };
  return Object.defineProperties(fields, { text: { value: text }, images: { value: images } });
}
