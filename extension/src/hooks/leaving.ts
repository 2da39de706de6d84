// Chromium's "Leave site?" dialog brings its tab and window to the front. So the page's handlers are
// asked here instead, and the core holds their objection as a dialog of its own.

import type { Agent } from "./messages";

// How long the answer to one question stands for the navigation that follows it.
const ANSWER_MS = 1000;

interface Leaving {
  objects(): boolean;
  allow(): void;
}

interface NavigateEvent extends Event {
  destination: { url: string; sameDocument: boolean };
  downloadRequest: string | null;
  formData: FormData | null;
}

export function watchLeaving(agent: Agent): Leaving {
  let allowedUntil = 0;
  const allow = (): void => {
    allowedUntil = performance.now() + ANSWER_MS;
  };

  function objects(): boolean {
    if (performance.now() < allowedUntil) return false;
    const question = document.createEvent("BeforeUnloadEvent");
    question.initEvent("beforeunload", false, true);
    const refused = !dispatchEvent(question) || Boolean(question.returnValue);
    // Chromium, too, ignores a page that nobody has used.
    if (refused && navigator.userActivation.hasBeenActive) return true;
    allow();
    return false;
  }

  addEventListener(
    "beforeunload",
    (event) => {
      if (!event.isTrusted || !agent.isActing()) return;
      event.stopImmediatePropagation();
      objects();
    },
    { capture: true },
  );

  const navigation: EventTarget | undefined = Reflect.get(window, "navigation");
  navigation?.addEventListener("navigate", (event) => {
    const { destination, downloadRequest, formData } = event as NavigateEvent;
    const leaves = !destination.sameDocument && downloadRequest === null && /^https?:/.test(destination.url);
    // A posted form could not be sent again after the question, and posting is how work gets saved.
    if (!leaves || formData || window !== top || !event.cancelable || !agent.isActing()) return;
    if (!objects()) return;
    event.preventDefault();
    agent.report({ kind: "unsaved", url: destination.url });
  });

  return { objects, allow };
}
