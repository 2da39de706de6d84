// The service worker. Listeners are registered before the wasm loads, or Chromium would not wake it.

import { withCore } from "./core";
import { connectNative } from "./native";
import { servePages } from "./pages";
import { startBridge } from "./websocket";

const events: Record<string, { addListener(listener: (...args: unknown[]) => undefined): void }> = {
  "debugger.onEvent": chrome.debugger.onEvent,
  "debugger.onDetach": chrome.debugger.onDetach,
  "downloads.onChanged": chrome.downloads.onChanged,
  "tabs.onActivated": chrome.tabs.onActivated,
  "tabs.onRemoved": chrome.tabs.onRemoved,
  "tabs.onReplaced": chrome.tabs.onReplaced,
  "webNavigation.onCreatedNavigationTarget": chrome.webNavigation.onCreatedNavigationTarget,
  "windows.onFocusChanged": chrome.windows.onFocusChanged,
};
for (const [name, event] of Object.entries(events)) {
  event.addListener((...args) => void withCore((core) => core.event(name, args)));
}

chrome.runtime.onStartup.addListener(connectNative);
chrome.alarms.onAlarm.addListener(connectNative);
void chrome.alarms.create("reconnect", { periodInMinutes: 0.5 });
connectNative();
startBridge();
servePages();
