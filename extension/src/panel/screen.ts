// What has been typed and printed.

import type { Output } from "../ui/connection";
import { byId, type Child, element } from "../ui/dom";
import { coloured } from "./colour";

const ENTRIES_KEPT = 500;

const log = byId("log");

function add(className: string, ...children: Child[]): void {
  log.append(element("div", { className }, ...children));
  while (log.childElementCount > ENTRIES_KEPT) drop(log.firstElementChild);
  scrollToPrompt();
}

function drop(entry: Element | null): void {
  for (const link of entry?.querySelectorAll("a") ?? []) URL.revokeObjectURL(link.href);
  entry?.remove();
}

export function scrollToPrompt(): void {
  byId("entry").scrollIntoView({ block: "nearest" });
}

export function echo(prompt: string, line: string): void {
  add("command", element("span", { className: "prompt" }, prompt), ` ${line}`);
}

export function say(text: string, className: "output" | "faint" | "bad" = "output"): void {
  const rows = text.split("\n").map((line) => {
    const content = className === "output" ? coloured(line) : [line];
    return element("div", { className: "line" }, ...content);
  });
  add(className, ...rows);
}

export function show({ text, isError, images }: Output): void {
  if (text) say(text, isError ? "bad" : "output");
  for (const { mimeType, base64 } of images) {
    const src = `data:${mimeType};base64,${base64}`;
    add("output", element("img", { src, alt: "Screenshot of the tab", onload: scrollToPrompt }));
  }
}

export function offer(file: File): void {
  add("output", element("a", { href: URL.createObjectURL(file), download: file.name }, `Save ${file.name}`));
}

export function clear(): void {
  for (const entry of [...log.children]) drop(entry);
}
