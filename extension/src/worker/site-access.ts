// The person can narrow the sites that the browser lets this extension into.

const look = (): Promise<boolean> => chrome.permissions.contains({ origins: ["http://*/*", "https://*/*"] });
let hasAll = look();

for (const change of [chrome.permissions.onAdded, chrome.permissions.onRemoved]) {
  change.addListener(() => {
    hasAll = look();
  });
}

export async function isWithheld(url: string): Promise<boolean> {
  if (!/^https?:/.test(url) || (await hasAll)) return false;
  return !(await chrome.permissions.contains({ origins: [`${new URL(url).origin}/*`] }));
}
