// Tells the presence script what a server has taken, so that a draft which was sent is no longer unsaved.

import { BODY_SENT } from "../presence/messages";
import { wrap } from "./listening";

let isWatching = false;

function textOf(body: unknown): string {
  if (body instanceof FormData || body instanceof URLSearchParams) return [...body.values()].join(" ");
  return typeof body === "string" ? `${body} ${[...new URLSearchParams(body).values()].join(" ")}` : "";
}

function tell(body: unknown): void {
  dispatchEvent(new CustomEvent(BODY_SENT, { detail: textOf(body) }));
}

/** Only for a page that has a draft, as the wrappers show in its stacks. */
export function watchBodies(): void {
  if (isWatching) return;
  isWatching = true;
  wrap(window, "fetch", (proceed, [, options]) => {
    const answer = proceed() as Promise<Response>;
    return answer.then((response) => {
      if (response.ok) tell((options as RequestInit | undefined)?.body);
      return response;
    });
  });
  wrap(XMLHttpRequest.prototype, "send", (proceed, [body], self) => {
    const request = self as XMLHttpRequest;
    request.addEventListener("readystatechange", () => {
      if (request.status >= 200 && request.status < 300) tell(body);
    });
    return proceed();
  });
}
