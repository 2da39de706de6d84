// The parts of the popup, each drawn from its share of the state.

import type { ControlRequest, Grant, GrantSpan, ShownQuestion, ShownSession } from "../generated/core";
import { type Child, element } from "../ui/dom";

import { riskInWords } from "./risks";
import type { Status } from "./status";

export type Send = (request: ControlRequest) => void;

export function button(label: string, className: string, act: () => void): HTMLButtonElement {
  // The second click of a double click would land on whatever has moved into this place.
  const onclick = ({ detail }: MouseEvent): void => {
    if (detail <= 1) act();
  };
  return element("button", { type: "button", className, onclick }, label);
}

export function faint(text: string): HTMLElement {
  return element("span", { className: "faint" }, text);
}

export function titled(title: string, items: Child[]): Child[] {
  return items.length === 0 ? [] : [element("h2", {}, title), ...items];
}

export function drawStatus({ tone, headline, detail, fix }: Status): Child[] {
  const command = fix ? [element("code", {}, fix)] : [];
  return [element("strong", { className: tone }, headline), element("p", {}, detail), ...command];
}

export function drawQuestions(questions: ShownQuestion[], send: Send): Child[] {
  const card = ({ id, session, origin, concerns }: ShownQuestion): Child => {
    const answer = (label: string, span: GrantSpan | null = null, className = ""): Child =>
      button(label, className, () => send({ kind: "answer", question: id, span }));
    const covered = [...new Set(concerns.map(({ risk }) => riskInWords(risk).toLowerCase()))].join("; ");
    const lasting = [
      element("p", { className: "faint" }, `Or let agents ${covered} on this site:`),
      element("div", { className: "row" }, answer("For this session", "session"), answer("Always", "always")),
    ];
    return element(
      "article",
      { className: "card question" },
      element("p", {}, element("strong", {}, origin || "No page"), " ", faint(session)),
      element("ul", {}, ...concerns.map(({ reason }) => element("li", {}, reason))),
      element("div", { className: "row" }, answer("Allow once", "once", "primary"), answer("Deny")),
      ...(concerns.some(({ risk }) => risk === "discard-persons-text") ? [] : lasting),
    );
  };
  return titled("Waiting for you", questions.map(card));
}

export function drawSessions(sessions: ShownSession[]): Child[] {
  const tab = ({ id, windowId, title, url }: ShownSession["tabs"][number]): Child => {
    const row = button(title || url || "", "tab", () => {
      void chrome.tabs.update(id, { active: true });
      void chrome.windows.update(windowId, { focused: true });
    });
    row.append(faint(url ?? ""));
    return row;
  };
  const card = ({ title, tabs }: ShownSession): Child => {
    const count = faint(`${tabs.length || "no"} ${tabs.length === 1 ? "tab" : "tabs"}`);
    const heading = element("p", { className: "row" }, element("strong", {}, title), count);
    return element("article", { className: "card" }, heading, ...tabs.map(tab));
  };
  return titled("Sessions", sessions.length > 0 ? sessions.map(card) : [faint("No agent is working here.")]);
}

export function drawGrants(grants: (Grant & { span: string })[], send: Send): Child[] {
  const row = ({ span, ...grant }: Grant & { span: string }): Child =>
    element(
      "article",
      { className: "card row" },
      element("p", { className: "stack" }, riskInWords(grant.risk), faint(`${grant.origin} · ${span}`)),
      button("Revoke", "", () => send({ kind: "revoke", grant })),
    );
  return titled("Allowed without asking", grants.map(row));
}
