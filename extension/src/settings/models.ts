// The search models' part of the settings. They live with the program, which is asked for their state.

import { button, type Child, element, faint } from "../ui/dom";

export type Model = { slot: string | null; source: string } & (
  | { state: "ready"; bytes: number }
  | { state: "missing" }
  | { state: "downloading" | "interrupted"; percent: number }
  | { state: "failed" | "broken"; reason: string }
);

const PURPOSES: Record<string, string> = {
  snowflake: "Search by meaning",
  "deep-embedder": "Deep search, first pass",
  "deep-reranker": "Deep search, second pass",
};

const SIZES: Record<string, string> = {
  "Snowflake/snowflake-arctic-embed-xs": "90 MB",
  "Qwen/Qwen3-Embedding-0.6B": "1.2 GB",
  "Qwen/Qwen3-Reranker-0.6B": "1.2 GB",
};

function inWords(model: Model): string {
  switch (model.state) {
    case "ready":
      return `Ready, ${Math.ceil(model.bytes / 1e6)} MB`;
    case "missing":
      return ["Not downloaded", SIZES[model.source]].filter(Boolean).join(", about ");
    case "downloading":
      return `Downloading, ${model.percent}%`;
    case "interrupted":
      return `Stopped at ${model.percent}%`;
    case "failed":
      return `Download failed: ${model.reason}`;
    case "broken":
      return `Broken: ${model.reason}`;
  }
}

export function drawModels(models: Model[] | string, fetch: (slot: string) => void): Child[] {
  if (typeof models === "string") return [element("p", { className: "bad" }, models)];
  const row = (model: Model): Child => {
    const { slot, source, state } = model;
    const tone = state === "ready" ? "good" : "reason" in model ? "bad" : "faint";
    const purpose = PURPOSES[slot ?? ""] ?? "Not in use";
    const facts = [purpose, faint(source), element("span", { className: tone }, inWords(model))];
    const isFetchable = slot !== null && state !== "ready" && state !== "downloading";
    const action = isFetchable ? [button("Download", "", () => fetch(slot))] : [];
    return element(
      "article",
      { className: "card row" },
      element("p", { className: "stack" }, ...facts),
      ...action,
    );
  };
  return models.length > 0
    ? models.map(row)
    : [faint("The program is not connected, or was built without them.")];
}
