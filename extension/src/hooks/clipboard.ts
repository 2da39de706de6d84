// What a page or the agent copies goes to the session, and the person's clipboard stays as it is.

import type { Copied } from "../generated/core";
import { listen, prototypeOf, wrap } from "./listening";
import type { Agent } from "./messages";

/** The agent's paste follows at once, and one that comes later is the person's. */
const LENT_MS = 5000;

function selected(target: EventTarget): Copied {
  if (target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement) {
    return { text: target.type === "password" ? "" : String(getSelection()), html: "" };
  }
  const selection = getSelection();
  const holder = document.implementation.createHTMLDocument().body;
  if (selection?.rangeCount) holder.append(selection.getRangeAt(0).cloneContents());
  return { text: String(selection ?? ""), html: holder.innerHTML };
}

function read(data: DataTransfer | null): Copied {
  return { text: data?.getData("text/plain") ?? "", html: data?.getData("text/html") ?? "" };
}

/** Cancels the browser's event, and gives the page one like it. Says whether the page left it to the browser. */
function replay(event: ClipboardEvent, target: EventTarget, clipboardData: DataTransfer): boolean {
  event.preventDefault();
  event.stopImmediatePropagation();
  const init = { clipboardData, bubbles: true, cancelable: true, composed: true };
  return target.dispatchEvent(new ClipboardEvent(event.type, init));
}

function insert({ text, html }: Copied, target: EventTarget): void {
  try {
    const isRich = html && target instanceof HTMLElement && target.isContentEditable;
    if (isRich && document.execCommand("insertHTML", false, html)) return;
  } catch {
    // Trusted Types forbid markup.
  }
  document.execCommand("insertText", false, text);
}

async function textOf(items: ClipboardItem[], type: string): Promise<string> {
  const item = items.find(({ types }) => types.includes(type));
  return item ? (await item.getType(type)).text() : "";
}

/** Returns the function that lends the session's clipboard to the next paste. */
export function watchClipboard(agent: Agent): (copied: Copied) => void {
  let lent: { copied: Copied; until: number } | undefined;
  const keep = (copied: Copied): void => agent.report({ kind: "copied", ...copied });

  // Keys and `execCommand` both come this way.
  function copy(event: ClipboardEvent): void {
    const [target] = event.composedPath();
    if (!event.isTrusted || !target || !agent.isUnattended()) return;
    // A listener that came before these hooks may have answered already.
    const early = event.defaultPrevented ? read(event.clipboardData) : undefined;
    event.clipboardData?.clearData();
    const data = new DataTransfer();
    const isPlain = replay(event, target, data) && !early;
    const copied = isPlain ? selected(target) : data.types.length > 0 ? read(data) : (early ?? read(data));
    if (copied.text || copied.html) keep(copied);
    // `execCommand` does not run within itself.
    if (isPlain && event.type === "cut" && copied.text) queueMicrotask(() => document.execCommand("delete"));
  }
  listen("copy", copy);
  listen("cut", copy);

  listen("paste", (event: ClipboardEvent) => {
    const [target] = event.composedPath();
    if (!event.isTrusted || !target || !lent || performance.now() > lent.until) return;
    const [{ copied }, data] = [lent, new DataTransfer()];
    lent = undefined;
    data.setData("text/plain", copied.text);
    if (copied.html) data.setData("text/html", copied.html);
    if (replay(event, target, data)) insert(copied, target);
  });

  const clipboard = prototypeOf("Clipboard");
  wrap(clipboard, "writeText", (proceed, [text]) =>
    agent.isUnattended() ? Promise.resolve(keep({ text: String(text), html: "" })) : proceed(),
  );
  wrap(clipboard, "write", (proceed, [given]) => {
    if (!agent.isUnattended()) return proceed();
    agent.report({ kind: "copying" });
    const items = Array.from(given as Iterable<ClipboardItem>);
    const parts = Promise.all([textOf(items, "text/plain"), textOf(items, "text/html")]);
    return parts.then(([text, html]) => keep({ text, html }));
  });

  return (copied) => {
    lent = { copied, until: performance.now() + LENT_MS };
  };
}
