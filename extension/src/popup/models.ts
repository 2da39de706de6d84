// The search models' part of the popup. They live with the program, which is asked for their state.

import { type Child, element } from "../ui/dom";
import { button, faint, titled } from "./sections";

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

function inWords(model: Model): string {
  switch (model.state) {
    case "ready":
      return `Ready, ${Math.ceil(model.bytes / 1e6)} MB`;
    case "missing":
      return "Not downloaded";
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
  if (typeof models === "string")
    return titled("Search models", [element("p", { className: "bad" }, models)]);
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
  return titled("Search models", models.map(row));
}
