// Runs a tool that the page offers.

import type { PageToolAnswer } from "../../generated/core";
import { modelContext, ownTools } from "../capture/page-tools";
import { begin } from "./settle";

const MAX_ANSWER_CHARS = 200_000;

export async function runPageTool(name: string, input: string): Promise<PageToolAnswer> {
  const tool = (await ownTools()).find((it) => it.name === name);
  if (!tool) return { text: "the page no longer offers it", hasFailed: true };
  begin(null);
  try {
    const answer = await modelContext()?.executeTool(tool, JSON.parse(input));
    const text = typeof answer === "string" ? answer : (JSON.stringify(answer ?? undefined) ?? "");
    const cut = text.length > MAX_ANSWER_CHARS ? ` [cut after ${MAX_ANSWER_CHARS} characters]` : "";
    return { text: text.slice(0, MAX_ANSWER_CHARS).toWellFormed() + cut, hasFailed: false };
  } catch (error) {
    return { text: String(error).slice(0, 500).toWellFormed(), hasFailed: true };
  }
}
