// The service worker. Listeners are registered before the wasm loads, or Chromium would not wake it.

import type { HeardInput } from "../generated/core";
import { serveAlerts } from "./alerts";
import { takeCredentials } from "./basic-auth";
import { withCore } from "./core";
import { serveEntrances } from "./entrances";
import { tellPresence } from "./frames";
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
  "webNavigation.onCommitted": chrome.webNavigation.onCommitted,
  "webNavigation.onDOMContentLoaded": chrome.webNavigation.onDOMContentLoaded,
  "webNavigation.onCreatedNavigationTarget": chrome.webNavigation.onCreatedNavigationTarget,
  "windows.onFocusChanged": chrome.windows.onFocusChanged,
};
for (const [name, event] of Object.entries(events)) {
  event.addListener((...args) => void withCore((core) => core.event(name, args)));
}
chrome.tabs.onUpdated.addListener((tabId, { groupId, discarded }) => {
  if (groupId !== undefined) void withCore((core) => core.event("tabs.onRegrouped", [{ tabId }]));
  if (discarded) void withCore((core) => core.event("tabs.onDiscarded", [{ tabId }]));
});
chrome.runtime.onMessage.addListener((message: { input?: HeardInput } | null, { tab, frameId }, respond) => {
  const [input, tabId] = [message?.input, tab?.id];
  if (!input || tabId === undefined) return;
  void withCore((core) => core.event("presence.onInput", [{ tabId }, input])).then((isPersons) => {
    respond(isPersons);
    if (isPersons && frameId && input.kind === "edit") void tellPresence(tabId, { kind: "draftBelow" }, 0);
  });
  return true;
});
chrome.webRequest.onAuthRequired.addListener(
  (details, respond) => {
    const authCredentials = takeCredentials(details);
    if (authCredentials) return void respond?.({ authCredentials });
    const asked = withCore((core) => core.event("webRequest.onAuthRequired", [details]));
    void asked.catch(() => false).then((cancel) => respond?.(cancel ? { cancel } : {}));
    return undefined;
  },
  { urls: ["http://*/*", "https://*/*"] },
  ["asyncBlocking"],
);

chrome.storage.local.onChanged.addListener(({ settings, grants }) => {
  if (settings || grants) void withCore((core) => core.event("storage.onPermissionsChanged", []));
});

chrome.runtime.onStartup.addListener(connectNative);
chrome.alarms.onAlarm.addListener(connectNative);
void chrome.alarms.create("reconnect", { periodInMinutes: 0.5 });
connectNative();
startBridge();
servePages();
serveAlerts();
serveEntrances();
