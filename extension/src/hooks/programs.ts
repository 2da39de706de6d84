// An address such as `mailto:` starts a program, or opens a prompt that blocks the tab's input.
// Redirects to one are stopped by the core.

import { listen, wrap } from "./listening";
import type { Agent } from "./messages";
import { onNavigate } from "./navigations";

const BROWSERS_OWN = /^(https?|about|blob|data|file|filesystem|javascript|chrome(-[a-z]+)?|view-source):$/;
const FRAME_POLICY = "frame-src * data: blob: filesystem: chrome-extension:";

function outside(address: unknown): string | undefined {
  const url = address && URL.canParse(String(address)) ? new URL(String(address)) : undefined;
  return url && !BROWSERS_OWN.test(url.protocol) ? url.href : undefined;
}

/** No event comes before a frame's first navigation, so only a policy can stop it. It outlasts its element. */
function forbidInFrames(): void {
  if (!/html/.test(document.contentType)) return;
  const meta = Object.assign(document.createElement("meta"), {
    httpEquiv: "Content-Security-Policy",
    content: FRAME_POLICY,
  });
  if (document.documentElement) {
    document.head?.append(meta);
    meta.remove();
    return;
  }
  const root = document.createElement("html");
  root.appendChild(document.createElement("head")).append(meta);
  document.appendChild(root).remove();
}

export function watchPrograms(agent: Agent): void {
  /** Says whether the address must not be followed. */
  function refuses(address: unknown): boolean {
    const url = outside(address);
    if (!url || !agent.isUnattended()) return false;
    agent.report({ kind: "program", url });
    return true;
  }

  onNavigate((event) => {
    if (event.cancelable && refuses(event.destination.url)) event.preventDefault();
  });
  wrap(window, "open", (proceed, [url]) => (refuses(url) ? null : proceed()));

  // A link or a form for another window, and a link that is in no document, pass the event above.
  const addressOf = (node: unknown): string | undefined =>
    node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement ? node.href : undefined;
  function refuseByDefault(event: Event, address: unknown): void {
    if (!outside(address)) return;
    const path = event.composedPath();
    const listeners = new AbortController();
    // The page's handlers come first, wherever on the way up they stop the event.
    const atEnd = (seen: Event): void => {
      const isLast = event.cancelBubble || event.currentTarget === (event.bubbles ? path.at(-1) : path[0]);
      if (seen === event && isLast && !event.defaultPrevented && refuses(address)) event.preventDefault();
    };
    for (const node of path) node.addEventListener(event.type, atEnd, { signal: listeners.signal });
    setTimeout(() => listeners.abort());
  }
  for (const type of ["click", "auxclick"]) {
    listen(type, (event) => refuseByDefault(event, event.composedPath().map(addressOf).find(Boolean)));
  }
  listen("submit", (event: SubmitEvent) => {
    const form = event.target instanceof Element ? event.target : undefined;
    refuseByDefault(event, event.submitter?.getAttribute("formaction") ?? form?.getAttribute("action"));
  });
  wrap(HTMLElement.prototype, "click", (proceed, _, link) =>
    link instanceof Element && !link.isConnected && refuses(addressOf(link)) ? undefined : proceed(),
  );

  // A frame that failed at such an address shuts the debugger out of the whole tab, so it is made blank.
  function blank(frame: HTMLIFrameElement): void {
    const url = outside(frame.getAttribute("src"));
    if (!url) return;
    frame.src = "about:blank";
    if (!refuses(url)) location.assign(url);
  }
  const frames = document.getElementsByTagName("iframe");
  forbidInFrames();
  const options = { childList: true, subtree: true, attributeFilter: ["src"] };
  new MutationObserver(() => Array.from(frames).forEach(blank)).observe(document, options);
}
