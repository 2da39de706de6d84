// Chromium's "Leave site?" dialog brings its tab and window to the front. So the page's handlers are
// asked here instead, and the core holds their objection as a dialog of its own.

import { watchBodies } from "./bodies";
import { listen } from "./listening";
import { type Agent, LEAVING } from "./messages";
import { type NavigateEvent, onNavigate, repeat } from "./navigations";
import { standingOf } from "./standing";

/** How long an answer stands for the navigation that follows it: the page's, and that to a dialog. */
const ANSWER_MS = 1000;
const PERMISSION_MS = 5000;
const LOADS_A_PAGE = /^(https?|about|blob):/;

interface Leaving {
  /** One of `LEAVING`. */
  verdict(): number;
  allow(): void;
  /** An answer was for the navigation that then did not come. */
  noteInput(): void;
  /** Repeats the navigation that was held back. */
  resume(): void;
}

function withFrames(frame: Window): Window[] {
  const inner = Array.from({ length: frame.length }, (_, index) => frame[index]);
  return [frame, ...inner.flatMap((child) => (child ? withFrames(child) : []))];
}

function objects(frame: Window): boolean {
  const question = frame.document.createEvent("BeforeUnloadEvent");
  question.initEvent("beforeunload", false, true);
  const refused = !frame.dispatchEvent(question) || Boolean(question.returnValue);
  // Chromium, too, ignores a page that nobody has used.
  return refused && frame.navigator.userActivation.hasBeenActive;
}

/** A window's listeners run in the order in which they came, and a claimed page's came first. */
function muteEarlierListeners(isMuted: (event: Event) => boolean): void {
  const { prototype } = BeforeUnloadEvent;
  const { preventDefault } = Event.prototype;
  const returnValue = Object.getOwnPropertyDescriptor(prototype, "returnValue");
  prototype.preventDefault = function () {
    if (!isMuted(this)) preventDefault.call(this);
  };
  Object.defineProperty(prototype, "returnValue", {
    ...returnValue,
    set(value) {
      if (!isMuted(this)) returnValue?.set?.call(this, value);
    },
  });
  const handler = window.onbeforeunload;
  window.onbeforeunload = null;
  window.onbeforeunload = handler;
}

export function watchLeaving(agent: Agent): Leaving {
  let [answeredUntil, permittedUntil] = [0, 0];
  let held: NavigateEvent | undefined;
  const isAllowed = (): boolean => performance.now() < Math.max(answeredUntil, permittedUntil);
  const letGo = (): void => {
    answeredUntil = performance.now() + ANSWER_MS;
  };

  /** The person's text counts even if the page does not say that it is unsaved. */
  function judge(frames: Window[]): number {
    const verdicts = frames.map((frame) => {
      const { isTheirs, draft } = standingOf(frame);
      if (draft !== "none") return LEAVING.persons;
      if (!objects(frame)) return LEAVING.free;
      return isTheirs ? LEAVING.persons : LEAVING.unsaved;
    });
    return Math.min(...verdicts);
  }

  // What could not be held back is left to Chromium's dialog, rather than cost the person their work.
  const isMuted = (event: Event): boolean =>
    event.isTrusted && (isAllowed() || !standingOf().isTheirs) && agent.isUnattended();
  listen("beforeunload", (event) => {
    if (!isMuted(event)) return;
    event.stopImmediatePropagation();
    // Pages also save in that handler.
    if (!isAllowed()) objects(window);
  });
  if (document.documentElement) muteEarlierListeners(isMuted);

  onNavigate((event) => {
    const { destination, downloadRequest, formData } = event;
    const leaves =
      !destination.sameDocument && downloadRequest === null && LOADS_A_PAGE.test(destination.url);
    if (!leaves || !event.cancelable || isAllowed() || !agent.isUnattended()) return;
    const all = withFrames(window);
    // Another origin's window has no prototype.
    const frames = all.filter((frame) => Object.getPrototypeOf(frame));
    const drafts = frames.map((frame) => standingOf(frame).draft);
    // Sending a form is how work gets saved, unless the person's text is outside it.
    const saves = drafts.includes("sent") || (formData !== null && drafts[0] === "none");
    if (saves && drafts[0] !== "open") return letGo();
    // Another origin's frame cannot be asked in time. A form may be what its text is for, as in a payment.
    const isLink = event.sourceElement?.matches("a, area") ?? (event.userInitiated && !formData);
    const mayHideDraft = isLink && standingOf().hasDraftBelow && all.length > frames.length;
    const verdict = mayHideDraft ? LEAVING.persons : judge(frames);
    if (verdict === LEAVING.free || (verdict === LEAVING.unsaved && window !== top)) return letGo();
    event.preventDefault();
    held = event;
    agent.report({ kind: "unsaved", isPersons: verdict === LEAVING.persons });
  });

  return {
    verdict() {
      if (isAllowed()) return LEAVING.free;
      const verdict = judge([window]);
      if (verdict === LEAVING.free) letGo();
      return verdict;
    },
    allow() {
      permittedUntil = performance.now() + PERMISSION_MS;
    },
    noteInput() {
      answeredUntil = 0;
      if (standingOf().draft !== "none") watchBodies();
    },
    resume() {
      if (held) repeat(held);
      held = undefined;
    },
  };
}
