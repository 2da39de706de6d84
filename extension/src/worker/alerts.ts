// Makes a waiting question seen while the icon is unpinned. Nothing here takes the focus unless it is clicked.

import type { Alert } from "../generated/core";

const PAGE = chrome.runtime.getURL("questions.html");
let shown = Promise.resolve();

async function pages(): Promise<chrome.tabs.Tab[]> {
  return (await chrome.tabs.query({})).filter((tab) => (tab.pendingUrl ?? tab.url)?.startsWith(PAGE));
}

async function show(alerts: Alert[]): Promise<void> {
  const present = Object.keys(await chrome.notifications.getAll());
  const over = present.filter((id) => alerts.every((alert) => alert.id !== id));
  await Promise.all(over.map((id) => chrome.notifications.clear(id)));
  for (const { id, title, message } of alerts.filter(({ id }) => !present.includes(id))) {
    await chrome.notifications.create(id, {
      type: "basic",
      iconUrl: "icons/128.png",
      title,
      message,
      requireInteraction: true,
    });
  }

  // The system may hide notifications, and a session that has no tab yet has no group to show it.
  const open = await pages();
  if (alerts.length === 0) {
    for (const { id } of open) {
      // Chromium saves a group whose last tab closes.
      if (id !== undefined)
        await chrome.tabs
          .ungroup(id)
          .catch(() => {})
          .then(() => chrome.tabs.remove(id));
    }
  } else if (open.length === 0 && alerts.some(({ hasGroup }) => !hasGroup)) {
    const { id, windowId } = await chrome.tabs.create({ url: PAGE, active: false });
    if (id === undefined) return;
    const group = await chrome.tabs.group({ tabIds: id, createProperties: { windowId } });
    await chrome.tabGroups.update(group, { title: "❓ Needs you: tabwright", color: "orange" });
  }
}

/** A tab or a window may close at any moment, and the next change sets things right. */
export function showAlerts(alerts: Alert[]): void {
  shown = shown.then(() => show(alerts)).catch(() => {});
}

export function serveAlerts(): void {
  chrome.notifications.onClicked.addListener(() => {
    void chrome.windows.create({ url: PAGE, type: "popup", width: 480, height: 720 });
  });
}
