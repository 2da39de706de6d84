// Each agent, what it is doing now, and its past steps with their requests and approvals.

import type { Deed, ShownSession } from "../generated/core";
import { follow } from "../ui/control";
import { type Child, element, faint, titled, update } from "../ui/dom";
import { drawQuestions, nameOf } from "../ui/questions";
import { drawSession } from "../ui/sessions";

const ANSWERS: Record<string, string> = {
  once: "allowed once",
  all: "allowed for all",
  task: "allowed for the task",
  always: "allowed always",
  no: "refused",
  never: "blocked",
};

function row({ at, record: { operation, target, origin, outcome, tier } }: Deed): Child {
  const isPersons = tier === "person";
  const tone =
    isPersons || outcome === "approval_required"
      ? "changed"
      : outcome === "ok" || Number(outcome) < 400
        ? "good"
        : "bad";
  const words = (isPersons && ANSWERS[outcome]) || outcome.replaceAll(/[_-]/g, " ");
  const what = element("span", { className: "stack" }, `${operation} ${target ?? ""}`, faint(origin ?? ""));
  return element(
    "li",
    {},
    faint(new Date(at).toLocaleTimeString([], { hourCycle: "h23" })),
    what,
    element("span", { className: tone }, words),
  );
}

function drawPast(deeds: Deed[]): Child[] {
  const sessions = Map.groupBy(deeds.toReversed(), ({ record }) => record.session);
  const cards = [...sessions.values()].map((own) => {
    const name = nameOf(own[0]?.record.client ?? null, own[0]?.record.task ?? null);
    return element(
      "article",
      { className: "card" },
      element("p", {}, ...name),
      element("ol", { className: "deeds" }, ...own.map(row)),
    );
  });
  return titled("Steps, the latest first", cards);
}

function drawRunning(sessions: ShownSession[]): Child[] {
  return titled(
    "Sessions",
    sessions.length > 0
      ? sessions.map((session) => drawSession(session))
      : [faint("No agent is working here.")],
  );
}

void follow("activity", ({ questions, sessions, deeds }) => {
  update("questions", questions, drawQuestions);
  // Under a pressed button the cards stay, so that its click is not lost.
  if (!document.querySelector("button:active")) update("sessions", sessions, drawRunning);
  // The answer to a wish has none.
  if (deeds.length > 0) update("deeds", deeds, drawPast);
});
