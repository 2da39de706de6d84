// Owns the wasm instance, and replaces it after a panic.

import { type Chunk, type Core, freshGlue } from "ext-core";
import { callBrowser } from "./services";

/** A transport that carries bridge frames: the native port, a WebSocket or an extension page. */
export interface Link {
  send(chunk: Chunk): void;
  /** Drops the connection, so that its other end learns that calls in flight are lost. */
  close(): void;
  /** The side panel's commands are the person's own. */
  isPersons?: boolean;
}

export interface LinkHandle {
  receive(chunk: unknown): void;
  closed(): void;
}

const links = new Map<number, Link>();
let lastLink = 0;
let replaceCore: ((cause: unknown) => void) | undefined;
let ready = instantiate();

// An exhausted stack or heap ends the instance as a panic does, but without its hook.
function replaceIfTrapped(error: unknown): void {
  if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) replaceCore?.(error);
}
self.addEventListener("error", ({ error }) => replaceIfTrapped(error));
self.addEventListener("unhandledrejection", ({ reason }) => replaceIfTrapped(reason));

async function instantiate(): Promise<Core> {
  const glue = freshGlue();
  await glue({ module_or_path: chrome.runtime.getURL("ext_core_bg.wasm") });
  let alive = true;
  const replace = (cause: unknown): void => {
    if (!alive) return;
    alive = false;
    console.error(cause);
    ready = instantiate();
    const lost = [...links.values()];
    links.clear();
    for (const link of lost) link.close();
  };
  /** A dead instance starts nothing and is never woken again. */
  const whileAlive = <T>(work: () => Promise<T>): Promise<T> =>
    new Promise((resolve, reject) => {
      if (!alive) return;
      work().then(
        (value) => alive && resolve(value),
        (error) => alive && reject(error),
      );
    });
  const core = new glue.Core({
    call: (method, args) => whileAlive(() => callBrowser(method, args)),
    send: (link, chunk) => links.get(link)?.send(chunk),
    sleep: (ms) => whileAlive(() => new Promise((resolve) => setTimeout(resolve, ms))),
    panicked: replace,
  });
  await core.start();
  replaceCore = replace;
  return core;
}

/** Runs `use` once the core is ready. Uses run in the order in which they were asked for. */
export function withCore<T>(use: (core: Core) => T | Promise<T>): Promise<T> {
  return ready.then(use);
}

export function openLink(link: Link): LinkHandle {
  const id = ++lastLink;
  links.set(id, link);
  void withCore((core) => core.linkOpened(id));
  if (link.isPersons) void withCore((core) => core.event("panel.onOpened", [id]));
  return {
    receive: (chunk) => void withCore((core) => core.linkMessage(id, chunk)),
    closed() {
      if (links.delete(id)) void withCore((core) => core.linkClosed(id));
    },
  };
}
