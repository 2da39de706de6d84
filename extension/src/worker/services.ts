// What the core can ask of the worker: any `chrome.*` function, and the few things that need web APIs.

import type { About } from "../generated/core";
import type { ClipboardRequest } from "../offscreen";
import { showAlerts } from "./alerts";
import { offerCredentials } from "./basic-auth";
import { knowsPerson } from "./credentials";
import { awaitPause, stuckWith, tellPresence } from "./frames";
import { drawLabels, resizeImage } from "./pictures";
import { isWithheld } from "./site-access";

const WORKER = /^chrome-extension:\/\/(\w+)\/worker\.js$/;

let offscreen: Promise<void> | undefined;

async function clipboard(request: ClipboardRequest): Promise<string | null> {
  offscreen ??= chrome.offscreen
    .hasDocument()
    .then((open) =>
      open
        ? undefined
        : chrome.offscreen.createDocument({
            url: "offscreen.html",
            reasons: ["CLIPBOARD"],
            justification: "Reads or writes the clipboard when a step asks for it.",
          }),
    )
    .finally(() => {
      offscreen = undefined;
    });
  await offscreen;
  return chrome.runtime.sendMessage(request);
}

async function readFile(name: string): Promise<string> {
  return (await fetch(chrome.runtime.getURL(name))).text();
}

/** A redirect fails it, as the core has judged only this address. */
async function fetchText(
  url: string,
  withCookies: boolean,
  maxBytes: number,
): Promise<{ status: number; text: string }> {
  const response = await fetch(url, {
    credentials: withCookies ? "include" : "omit",
    redirect: "error",
    cache: "no-store",
    signal: AbortSignal.timeout(5000),
  });
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > maxBytes) throw new Error("too large");
      stream.enqueue(chunk);
    },
  });
  return { status: response.status, text: await new Response(response.body?.pipeThrough(limit)).text() };
}

async function about(): Promise<About> {
  const { userAgentData } = navigator as { userAgentData?: { brands: { brand: string }[] } };
  const workers = (await chrome.debugger.getTargets()).map(({ url }) => url.match(WORKER)?.[1]);
  return {
    id: chrome.runtime.id,
    lookalikes: workers.filter((id): id is string => id !== undefined && id !== chrome.runtime.id),
    version: chrome.runtime.getManifest().version,
    brands: userAgentData?.brands.map(({ brand }) => brand) ?? [],
    platform: navigator.platform,
    hasWindow: !navigator.userAgent.includes("Headless"),
  };
}

const worker = {
  about,
  awaitPause,
  clipboard,
  drawLabels,
  fetchText,
  isWithheld,
  knowsPerson,
  offerCredentials,
  readFile,
  resizeImage,
  showAlerts,
  stuckWith,
  tellPresence,
};

export async function callBrowser(method: string, args: unknown[]): Promise<unknown> {
  const path = method.split(".");
  let owner: unknown;
  let member: unknown = path[0] === "worker" ? { worker } : chrome;
  for (const key of path) {
    owner = member;
    member = (member as Record<string, unknown> | undefined)?.[key];
  }
  if (typeof member !== "function") throw new Error(`this browser has no ${method}`);
  return member.apply(owner, args);
}
