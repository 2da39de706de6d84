// Whether a site knows the person: by its cookies, or by what it has stored.

import { isWithheld } from "./site-access";

const LOOK_MS = 15_000;
const HAS_STORED = `Promise.all([indexedDB.databases(), self.caches?.keys() ?? [], navigator.serviceWorker?.getRegistrations() ?? []])
  .then((lists) => localStorage.length > 0 || lists.some((list) => list.length > 0))`;

/** Of any path, and also of its subdomains, which its pages can call. */
async function hasCookies(host: string): Promise<boolean> {
  const labels = host.split(".");
  const domains = labels.map((_, from) => labels.slice(from).join(".")).slice(0, -1);
  const found = await Promise.all(
    domains.map((domain) => chrome.cookies.getAll({ domain, partitionKey: {} })),
  );
  const applies = ({ domain, hostOnly }: chrome.cookies.Cookie): boolean => {
    const bare = domain.replace(/^\./, "");
    return `.${bare}`.endsWith(`.${host}`) || (!hostOnly && host.endsWith(`.${bare}`));
  };
  return found.flat().some(applies);
}

/** Only a page of an origin can see its storage. This one is empty, and is made up here: no request leaves. */
async function hasStorage(origins: string[]): Promise<boolean> {
  const { id: tabId } = await chrome.tabs.create({ url: "about:blank", active: false });
  if (tabId === undefined) return true;
  const send = (method: string, parameters = {}): Promise<unknown> =>
    chrome.debugger.sendCommand({ tabId }, method, parameters);
  const answer = (source: chrome.debugger.Debuggee, method: string, event?: { requestId?: string }): void => {
    if (source.tabId !== tabId || method !== "Fetch.requestPaused") return;
    const responseHeaders = [
      { name: "content-type", value: "text/html" },
      { name: "cache-control", value: "no-store" },
    ];
    const body = btoa("<link rel=icon href=data:,>");
    send("Fetch.fulfillRequest", {
      requestId: event?.requestId,
      responseCode: 404,
      responseHeaders,
      body,
    }).catch(() => {});
  };
  const look = async (): Promise<boolean> => {
    await chrome.debugger.attach({ tabId }, "1.3");
    await Promise.all([
      send("Network.enable"),
      send("Network.setBypassServiceWorker", { bypass: true }),
      send("Fetch.enable"),
    ]);
    for (const origin of origins) {
      await send("Page.navigate", { url: `${origin}/` });
      const expression = `origin !== ${JSON.stringify(origin)} || ${HAS_STORED}`;
      const { result } = (await send("Runtime.evaluate", { expression, awaitPromise: true })) as {
        result: { value?: unknown };
      };
      if (result.value !== false) return true;
    }
    return false;
  };
  chrome.debugger.onEvent.addListener(answer);
  try {
    return await Promise.race([
      look(),
      new Promise<boolean>((resolve) => setTimeout(resolve, LOOK_MS, true)),
    ]);
  } finally {
    chrome.debugger.onEvent.removeListener(answer);
    await chrome.tabs.remove(tabId).catch(() => {});
  }
}

export async function knowsPerson(url: string, withStorage: boolean): Promise<boolean> {
  const { hostname, port, protocol } = new URL(url.replace(/^blob:/, ""));
  const host = hostname.replace(/^www\./, "");
  // The cookies of a withheld site cannot be seen.
  if ((await isWithheld(url.replace(/^blob:/, ""))) || (await hasCookies(host))) return true;
  // One site has these origins. A plain address is often sent on to a secure one.
  const names = /^[\d.]+$|^\[/.test(host) ? [host] : [host, `www.${host}`];
  const schemes = protocol === "http:" && !port ? ["https:", "http:"] : [protocol];
  const origins = schemes.flatMap((scheme) => names.map((name) => `${scheme}//${name}${port && `:${port}`}`));
  return withStorage && hasStorage(origins);
}
