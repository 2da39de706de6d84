// Chromium throws the debugger off a tab that holds another extension's frame, as a password manager's
// menu is. This keeps such frames out of one of the agent's own tabs.

const FOREIGN = 'iframe[src^="chrome-extension:"]';
const OPTIONS: MutationObserverInit = { childList: true, subtree: true, attributeFilter: ["src"] };

function evictFrom(node: Node, observer: MutationObserver): void {
  if (!(node instanceof Element || node instanceof ShadowRoot || node instanceof Document)) return;
  for (const element of [node, ...node.querySelectorAll("*")]) {
    if (!(element instanceof HTMLElement)) continue;
    if (element.matches(FOREIGN)) element.remove();
    const root = chrome.dom.openOrClosedShadowRoot(element);
    if (!root) continue;
    observer.observe(root, OPTIONS);
    evictFrom(root, observer);
  }
}

/**
 * Attaching again gives the page its focus back, which would bring the menu back, and Chromium detaches as
 * soon as its frame starts to load. So the field that already had the focus is not told.
 */
function muteReturningFocus(): void {
  let returning = false;
  const listen = (event: FocusEvent): void => {
    if (event.target === window) returning = document.activeElement !== document.body;
    else if (returning) event.stopImmediatePropagation();
    if (event.type === "focusin") returning = false;
  };
  addEventListener("focus", listen, true);
  addEventListener("focusin", listen, true);
}

if (!Object.hasOwn(globalThis, "tabwrightEvicts")) {
  const observer: MutationObserver = new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records) {
      for (const node of type === "attributes" ? [target] : addedNodes) evictFrom(node, observer);
    }
  });
  // The core disconnects it when it hands the tab to the person.
  Object.defineProperty(globalThis, "tabwrightEvicts", { value: observer });
  observer.observe(document, OPTIONS);
  evictFrom(document, observer);
  muteReturningFocus();
}

export {};
