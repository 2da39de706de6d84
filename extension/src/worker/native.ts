// Keeps the port to the native host open.

import { HOST_NAME } from "../ui/errand";
import { openLink } from "./core";

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 5000;

export interface NativeState {
  connected: boolean;
  /** Chromium's words for why the port last closed. */
  problem?: string;
}

let port: chrome.runtime.Port | undefined;
let retry: ReturnType<typeof setTimeout> | undefined;
let retryMs = FIRST_RETRY_MS;
let state: NativeState = { connected: false };

export function nativeState(): NativeState {
  return state;
}

export function connectNative(): void {
  if (port) return;
  clearTimeout(retry);
  const opened = chrome.runtime.connectNative(HOST_NAME);
  port = opened;
  const lost = (problem?: string): void => {
    link.closed();
    port = undefined;
    state = { connected: false, problem };
    retry = setTimeout(connectNative, retryMs);
    retryMs = Math.min(retryMs * 2, LAST_RETRY_MS);
  };
  const link = openLink({
    send(chunk) {
      if (port === opened) opened.postMessage(chunk);
    },
    close() {
      opened.disconnect();
      lost();
    },
  });
  opened.onMessage.addListener((chunk: unknown) => {
    state = { connected: true };
    retryMs = FIRST_RETRY_MS;
    link.receive(chunk);
  });
  opened.onDisconnect.addListener(() => lost(chrome.runtime.lastError?.message));
}
