// The browsing history is an optional permission, which Chromium grants only within a click.

const HISTORY: chrome.permissions.Permissions = { permissions: ["history"] };

export function offerHistory(box: HTMLInputElement): void {
  const show = async (): Promise<void> => {
    box.checked = await chrome.permissions.contains(HISTORY);
  };
  box.onchange = () =>
    (box.checked ? chrome.permissions.request(HISTORY) : chrome.permissions.remove(HISTORY)).finally(show);
  void show();
}
