// A window that a page opens takes the person's focus, so the core opens a background tab in its place.
// Such a tab has no real opener. Each side gets a stand-in that passes messages, and a window that looks
// like a sign-in pop-up is left to Chromium.

import type { Agent } from "./messages";

const OPENER = 0;
const SIGN_IN = /oauth|openid|saml|\bsso\b|authori[sz]e|\bauth\b|log-?[io]n|sign-?in/i;
/** The core sends the window on from here, once it can judge its requests. */
const WAITING_ROOM = "about:blank#tabwright:";
const WITHOUT_OPENER = /\bno(opener|referrer)\b/i;

interface Windows {
  useReal(): void;
  deliver(handle: number, data: unknown, origin: string): void;
  closed(handle: number): void;
}

interface StandIn {
  closed: boolean;
}

function createStandIn(agent: Agent, handle: number): StandIn {
  const standIn = {
    closed: false,
    focus(): void {},
    blur(): void {},
    close: (): void => agent.report({ kind: "close", handle }),
    postMessage(data: unknown, target?: string | WindowPostMessageOptions): void {
      const wanted = (typeof target === "object" ? target.targetOrigin : target) ?? "/";
      const targetOrigin = wanted === "/" ? location.origin : wanted;
      agent.report({ kind: "message", handle, data: data ?? null, targetOrigin });
    },
  };
  return new Proxy(standIn, {
    get(known, key) {
      if (typeof key === "string" && key !== "then" && !(key in known)) agent.report({ kind: "needsOpener" });
      return Reflect.get(known, key);
    },
    set(known, key, value) {
      if (key !== "closed" && key !== "opener") agent.report({ kind: "needsOpener" });
      return Reflect.set(known, key, value);
    },
  });
}

function webUrl(url: unknown): string | undefined {
  if (!url || !URL.canParse(String(url), document.baseURI)) return undefined;
  const parsed = new URL(String(url), document.baseURI);
  return /^https?:$/.test(parsed.protocol) ? parsed.href : undefined;
}

export function watchWindows(agent: Agent, hasStandInOpener: boolean, isGuarded: boolean): Windows {
  const standIns = new Map<number, StandIn>();
  const named = new Map<string, Window>();
  let lastHandle = OPENER;
  let real = false;
  // Without activation, Chromium's pop-up blocker decides.
  const mayOpen = (): boolean => agent.isActing() && navigator.userActivation.isActive;

  if (hasStandInOpener && window === top) {
    standIns.set(OPENER, createStandIn(agent, OPENER));
    Object.defineProperty(window, "opener", { value: standIns.get(OPENER), writable: true });
    window.close = () => agent.report({ kind: "close", handle: -1 });
  }

  const openWindow = new Proxy(window.open, {
    apply(open, self, args) {
      const url = webUrl(args[0]);
      const [target, features] = [String(args[1] || "_blank"), String(args[2] ?? "")];
      const alone = WITHOUT_OPENER.test(features);
      const isReal = real || SIGN_IN.test(url ?? "");
      if (!url || !mayOpen() || !opensNewTab(target)) return Reflect.apply(open, self, args);
      if (isReal && !alone) {
        // A name that is taken opens no new window, and the one that has it is already guarded.
        const waits = isGuarded && named.get(target)?.closed !== false;
        const opened = Reflect.apply(open, self, [waits ? WAITING_ROOM + url : url, target, features]);
        if (opened && target !== "_blank") named.set(target, opened);
        return opened;
      }
      const handle = alone ? null : ++lastHandle;
      agent.report({ kind: "open", url, handle });
      if (handle === null) return null;
      standIns.set(handle, createStandIn(agent, handle));
      return standIns.get(handle);
    },
  });
  window.open = openWindow;

  // In an inline handler `open` is the document's, which opens a window when it has three arguments.
  Document.prototype.open = new Proxy(Document.prototype.open, {
    apply: (open, self, args) =>
      self === document && args.length >= 3
        ? Reflect.apply(openWindow, window, args)
        : Reflect.apply(open, self, args),
  });

  function newTabUrl(event: MouseEvent, path: EventTarget[]): string | undefined {
    if (event.type === "submit") return formUrl(event as unknown as SubmitEvent);
    const link = path.find((node) => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement);
    if (!link || link.hasAttribute("download") || link.relList.contains("opener")) return undefined;
    const modified = event.button === 1 || event.ctrlKey || event.metaKey || event.shiftKey;
    if (event.button > 1 || !(modified || opensNewTab(link.target))) return undefined;
    return webUrl(link.href);
  }

  function divert(event: Event): void {
    if (!mayOpen()) return;
    const path = event.composedPath();
    const listeners = new AbortController();
    // The page's handlers come first, wherever on the way up they stop the event.
    const atEnd = (seen: Event): void => {
      if (seen !== event || !(event.cancelBubble || event.currentTarget === window)) return;
      const url = event.defaultPrevented ? undefined : newTabUrl(event as MouseEvent, path);
      if (!url) return;
      event.preventDefault();
      agent.report({ kind: "open", url, handle: null });
    };
    for (const node of path) node.addEventListener(event.type, atEnd, { signal: listeners.signal });
    setTimeout(() => listeners.abort());
  }
  for (const type of ["click", "auxclick", "submit"]) addEventListener(type, divert, { capture: true });

  return {
    useReal() {
      real = true;
    },
    deliver(handle, data, origin) {
      const event = new MessageEvent("message", { data, origin });
      dispatchEvent(Object.defineProperty(event, "source", { value: standIns.get(handle) }));
    },
    closed(handle) {
      const standIn = standIns.get(handle);
      if (standIn) standIn.closed = true;
    },
  };
}

function opensNewTab(own: string | null): boolean {
  const target = own || document.querySelector("base[target]")?.getAttribute("target") || "_self";
  if (target.startsWith("_")) return target.toLowerCase() === "_blank";
  // In a frame, the name may be a sibling's.
  return window === top && target !== window.name && !document.getElementsByName(target)[0];
}

/** Only a form sent by GET is fully described by a URL. */
function formUrl({ target: form, submitter }: SubmitEvent): string | undefined {
  if (!(form instanceof HTMLFormElement)) return undefined;
  const setting = (name: string): string | null =>
    submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const action = webUrl(setting("action") || location.href);
  if (!action || !opensNewTab(setting("target")) || !/^(get)?$/i.test(setting("method") ?? ""))
    return undefined;
  const url = new URL(action);
  const fields = [...new FormData(form, submitter)];
  url.search = String(
    new URLSearchParams(fields.map(([name, value]) => [name, value instanceof File ? value.name : value])),
  );
  return url.href;
}
