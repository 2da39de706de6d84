// Chromium allows one download for each input. A second waits behind a prompt, and so does every later one.
// So further downloads are held here, and the core lets them go one at a time.

import { listen, wrap } from "./listening";
import type { Agent } from "./messages";
import { onNavigate } from "./navigations";

/** The core presses this key to renew the allowance. It is not for the page. */
const RENEWING_KEY = "Fn";
/** A download reads its blob as it begins. */
const REVOKING_MS = 60_000;

interface Downloads {
  noteInput(): void;
  /** Starts the download that has waited longest, or gives up the newest. */
  next(starts: boolean): void;
}

export function watchDownloads(agent: Agent): Downloads {
  const waiting: { href: string; download: string }[] = [];
  let hasDownloaded = false;
  let isReleasing = false;

  onNavigate((event) => {
    const { destination, downloadRequest: download } = event;
    if (download === null || isReleasing || event.defaultPrevented || !agent.isUnattended()) return;
    const isFirst = !hasDownloaded && waiting.length === 0;
    hasDownloaded = true;
    if (isFirst || !event.cancelable) return;
    event.preventDefault();
    waiting.push({ href: destination.url, download });
    agent.report({ kind: "download" });
  });
  wrap(URL, "revokeObjectURL", (proceed, [url]) =>
    waiting.some(({ href }) => href === url) ? void setTimeout(proceed, REVOKING_MS) : proceed(),
  );
  listen("keydown", (event: KeyboardEvent) => {
    if (event.key === RENEWING_KEY && !event.code) event.stopImmediatePropagation();
  });

  return {
    noteInput() {
      hasDownloaded = false;
    },
    next(starts) {
      const link = starts ? waiting.shift() : waiting.pop();
      if (!link || !starts) return;
      isReleasing = true;
      Object.assign(document.createElement("a"), link).click();
      isReleasing = false;
    },
  };
}
