// What the person has allowed, each with the way to take it back.

import type { ControlRequest, ControlState, Grants } from "../generated/core";
import { send } from "./control";
import { button, type Child, element, faint } from "./dom";
import { riskInWords } from "./risks";

export interface Row {
  title: string;
  detail: string;
  undo: ControlRequest;
}

export function grantRows({ lasting, sessions }: ControlState): Row[] {
  const rows = ({ sites, grants, secrets = [] }: Grants, span: string): Row[] => [
    ...secrets.map(
      (grant): Row => ({
        title: `Use the secret ${grant.name}`,
        detail: `${grant.client} · ${span}`,
        undo: { kind: "revokeSecret", grant },
      }),
    ),
    ...grants.map(
      (grant): Row => ({
        title: riskInWords(grant.risk),
        detail: `${grant.origin} · ${span}`,
        undo: { kind: "revoke", grant },
      }),
    ),
    ...Object.entries(sites).map(
      ([site, access]): Row => ({
        title: site,
        detail: `${access === "full" ? "Ordinary work" : "Read only"} · ${span}`,
        undo: { kind: "site", site, access: null },
      }),
    ),
  ];
  const all = [
    ...rows(lasting.granted, "always"),
    ...sessions.flatMap(({ granted, task, client }) =>
      rows(granted, `task ${task ?? `of ${client ?? "an agent"}`}`),
    ),
  ];
  // What spares a question about a consequential step comes first.
  return all.toSorted((one, other) => Number(one.undo.kind === "site") - Number(other.undo.kind === "site"));
}

export function drawRows(rows: Row[], label: string): Child[] {
  return rows.map(({ title, detail, undo }) =>
    element(
      "article",
      { className: "card row" },
      element("p", { className: "stack" }, title, faint(detail)),
      button(label, "", () => send(undo)),
    ),
  );
}
