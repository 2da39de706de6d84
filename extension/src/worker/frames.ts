// Reaches a tab's frames without the debugger.

import { ENTRY, type PresenceOrder } from "../presence/messages";

/** A frame that takes longer is stuck, frozen or behind a dialog. */
const ANSWER_MS = 2000;
/** Longer than the gaps within a sentence. */
const PAUSE_MS = 1500;
const SILENT = Symbol();

type Target = { tabId: number; frameIds: number[] };
type Frame = chrome.webNavigation.GetAllFrameResultDetails;

async function framesOf(tabId: number): Promise<Frame[]> {
  const frames = await chrome.webNavigation.getAllFrames({ tabId }).catch(() => null);
  return (frames ?? []).filter((frame) => frame.documentLifecycle === "active");
}

async function run<Args extends unknown[], T>(
  target: Target,
  func: (...args: Args) => T,
  ...args: Args
): Promise<Awaited<T> | undefined> {
  const [outcome] = await chrome.scripting.executeScript({ target, func, args, injectImmediately: true });
  return outcome?.result as Awaited<T> | undefined;
}

/** A frame that refuses scripts gives `undefined`. */
function inTime<T>(asked: Promise<T>, ms = ANSWER_MS): Promise<T | undefined | typeof SILENT> {
  const silence = new Promise<typeof SILENT>((resolve) => setTimeout(resolve, ms, SILENT));
  return Promise.race([asked.catch(() => undefined), silence]);
}

async function order(target: Target, given: PresenceOrder): Promise<number | undefined> {
  const call = (entry: string, given: PresenceOrder): number | undefined =>
    Reflect.get(globalThis, entry)?.(given);
  const answer = await run(target, call, ENTRY, given);
  if (typeof answer === "number") return answer;
  await chrome.scripting.executeScript({ target, files: ["presence.js"], injectImmediately: true });
  return run(target, call, ENTRY, given);
}

/** Gives an order to the presence script of one frame, or of all. */
export async function tellPresence(
  tabId: number,
  given: PresenceOrder,
  frameId: number | null,
): Promise<{ answers: number[]; isTopSilent: boolean }> {
  const ask = (id: number) => inTime(order({ tabId, frameIds: [id] }, given));
  const first = ask(frameId ?? 0);
  const inner = frameId === null ? (await framesOf(tabId)).filter((frame) => frame.frameId !== 0) : [];
  const answers = await Promise.all([first, ...inner.map((frame) => ask(frame.frameId))]);
  if (given.kind === "claimed" && answers.slice(1).includes(1))
    await tellPresence(tabId, { kind: "draftBelow" }, 0);
  return { answers: answers.filter((it) => typeof it === "number"), isTopSilent: answers[0] === SILENT };
}

/** Learns only whether a key went down, and leaves nothing in the page. */
function hearsKey(ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(ms);
    addEventListener("keydown", (event) => event.isTrusted && resolve(true), { capture: true, signal });
    signal.onabort = () => resolve(false);
  });
}

/** Waits for a pause in the person's typing. `elsewhere` is another program, where nothing can be heard. */
export async function awaitPause(limitMs: number): Promise<"idle" | "paused" | "typing" | "elsewhere"> {
  const deadline = Date.now() + limitMs;
  const window = await chrome.windows.getLastFocused({ populate: true }).catch(() => undefined);
  const tabId = window?.tabs?.find((tab) => tab.active)?.id;
  if (!window?.focused || tabId === undefined) return "elsewhere";
  const asks = async (question: () => boolean): Promise<boolean> =>
    (await inTime(run({ tabId, frameIds: [0] }, question))) === true;
  const isOutsidePage = (): Promise<boolean> => asks(() => !document.hasFocus());
  // Keys in the address bar cannot be heard, so it waits until the page has the focus again.
  if (await isOutsidePage()) {
    while (Date.now() < deadline && (await isOutsidePage()))
      await new Promise((resolve) => setTimeout(resolve, 200));
    if (await isOutsidePage()) return "elsewhere";
  } else if (!(await asks(() => navigator.userActivation.isActive))) {
    return "idle";
  }
  do {
    const listen = ({ frameId }: Frame) => inTime(run({ tabId, frameIds: [frameId] }, hearsKey, PAUSE_MS));
    const heard = await Promise.all((await framesOf(tabId)).map(listen));
    if (!heard.includes(true)) return "paused";
  } while (Date.now() < deadline);
  return "typing";
}

/** Wider than a site under a suffix such as co.uk, which costs only a question more. */
function siteOf(url: string): string | undefined {
  const origin = URL.canParse(url) ? new URL(url).origin : "null";
  return origin === "null" ? undefined : new URL(origin).hostname.split(".").slice(-2).join(".");
}

/** The other tabs that may share a stuck tab's process: Chromium keeps sites apart, and they are stuck too. */
export async function stuckWith(tabId: number): Promise<number[]> {
  const site = siteOf((await chrome.tabs.get(tabId)).url ?? "");
  const check = async ({ id, discarded }: chrome.tabs.Tab): Promise<number[]> => {
    if (id === undefined || id === tabId || discarded) return [];
    const alike = (await framesOf(id)).filter(({ url }) => siteOf(url) === site);
    const ping = ({ frameId }: Frame) => inTime(run({ tabId: id, frameIds: [frameId] }, () => true));
    return (await Promise.all(alike.map(ping))).includes(SILENT) ? [id] : [];
  };
  return (await Promise.all((await chrome.tabs.query({})).map(check))).flat();
}
