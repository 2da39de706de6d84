// The person's ways in beside the icon: the shortcut, the context menu and the first run.

import { withCore } from "./core";

const GIVE = "give";
const INSTALLERS = /^(\w+:\/\/extensions|https:\/\/(chromewebstore\.google|microsoftedge\.microsoft)\.com\/)/;

/** A policy or a command line installs it while nobody is looking. */
async function welcome(): Promise<void> {
  const front = await chrome.tabs.query({ active: true });
  if (front.some(({ url }) => INSTALLERS.test(url ?? ""))) await chrome.tabs.create({ url: "welcome.html" });
}

export function serveEntrances(): void {
  chrome.runtime.onInstalled.addListener(({ reason }) => {
    chrome.contextMenus.removeAll(() => {
      chrome.contextMenus.create({
        id: GIVE,
        title: "Give this tab to the agent",
        contexts: ["page", "action"],
        documentUrlPatterns: ["http://*/*", "https://*/*"],
      });
    });
    if (reason === "install") void welcome();
  });
  chrome.contextMenus.onClicked.addListener(({ menuItemId }, tab) => {
    const id = tab?.id;
    if (menuItemId !== GIVE || id === undefined) return;
    withCore((core) => core.control({ kind: "give", tab: id, session: null })).catch(({ message }: Error) =>
      chrome.notifications.create({
        type: "basic",
        iconUrl: "icons/128.png",
        title: "The tab was not given",
        message,
      }),
    );
  });
  chrome.commands.onCommand.addListener((command) => {
    if (command === "stop") void withCore((core) => core.control({ kind: "stop" }));
  });
}
