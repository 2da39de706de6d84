// Says whether agents can reach this profile, and what to do when they cannot.

import type { ControlState } from "../generated/core";
import type { Connections } from "../worker/pages";
import { type Child, element } from "./dom";

export interface Status {
  tone: "good" | "bad" | "changed";
  headline: string;
  detail: string;
  /** A command that repairs it. */
  fix?: string;
}

export function drawStatus({ tone, headline, detail, fix }: Status): Child[] {
  const command = fix ? [element("code", {}, fix)] : [];
  return [element("strong", { className: tone }, headline), element("p", {}, detail), ...command];
}

export function statusOf(
  { stopped, clients }: ControlState,
  { native, bridge, panels }: Connections,
): Status {
  if (stopped) {
    return { tone: "changed", headline: "Stopped", detail: "Every call is refused until you press Resume." };
  }
  if (native.connected || bridge.connected) {
    const count = Math.max(clients - panels, 0);
    const agents = `${count || "No"} ${count > 1 ? "agents are" : "agent is"} connected.`;
    const bridged = bridge.connected ? `The bridge is up on port ${bridge.port}.` : (bridge.problem ?? "");
    return { tone: "good", headline: "Connected", detail: `${agents} ${bridged}`.trim() };
  }
  if (bridge.problem) return { tone: "bad", headline: "Not connected", detail: bridge.problem };
  if (!native.problem) return { tone: "changed", headline: "Connecting", detail: "Starting the program." };
  return { tone: "bad", headline: "Not connected", ...repairFor(native.problem) };
}

/** Chromium tells why a native port closed only in words, which it does not translate. */
function repairFor(problem: string): Pick<Status, "detail" | "fix"> {
  if (problem.includes("administrator")) {
    const detail = "An administrator's policy forbids native hosts. If they allow it, use the bridge:";
    return { detail, fix: "tabwright init --bridge" };
  }
  // Only a store's copy has no key, and its user may not have the program yet.
  if (!chrome.runtime.getManifest().key && /not found|forbidden/.test(problem)) {
    const detail = "One step is left: the tabwright program. With Node.js 20 or later, run in a terminal:";
    return { detail, fix: `npx tabwright init --extension-id ${chrome.runtime.id}` };
  }
  if (problem.includes("not found")) {
    const detail = "The program is not registered with this browser, or has moved. In a terminal, run:";
    return { detail, fix: "tabwright install" };
  }
  if (problem.includes("forbidden")) {
    const detail = "The program is registered for another copy of this extension. In a terminal, run:";
    return { detail, fix: `tabwright install --extension-id ${chrome.runtime.id}` };
  }
  return { detail: `${problem} If this lasts, run:`, fix: "tabwright install" };
}
