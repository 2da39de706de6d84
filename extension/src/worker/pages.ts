// Serves the side panel and the popup. The probe shares this extension's id, so senders go by their origin.

import type { ControlRequest, ControlState } from "../generated/core";
import { PANEL_CLIENT } from "../ui/panel-client";
import { openLink, withCore } from "./core";
import { type NativeState, nativeState } from "./native";
import { type BridgeState, bridgeState } from "./websocket";

/** What the popup sends. */
export interface ControlMessage {
  control: ControlRequest;
}

export interface Connections {
  native: NativeState;
  bridge: BridgeState;
  panels: number;
}

export type ControlAnswer = { state: ControlState; connections: Connections } | { error: string };

let panels = 0;

function isOwnPage(sender?: chrome.runtime.MessageSender): boolean {
  return sender?.origin === location.origin;
}

export function servePages(): void {
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name === "panel" && isOwnPage(port.sender)) linkPanel(port);
    else port.disconnect();
  });
  chrome.runtime.onMessage.addListener((request: Partial<ControlMessage> | null, sender, respond) => {
    if (!request?.control || !isOwnPage(sender)) return;
    void control(request.control).then(respond);
    return true;
  });
}

function linkPanel(port: chrome.runtime.Port): void {
  let isOpen = true;
  const close = (): void => {
    if (!isOpen) return;
    isOpen = false;
    panels--;
    port.disconnect();
    link.closed();
  };
  const link = openLink({
    send(chunk) {
      if (isOpen) port.postMessage(chunk);
    },
    close,
    isPersons: true,
  });
  panels++;
  port.onMessage.addListener(link.receive);
  port.onDisconnect.addListener(() => {
    // A closed panel never comes back, so its session ends at once.
    link.receive({ more: false, text: JSON.stringify({ clientGone: { client: PANEL_CLIENT } }) });
    close();
  });
}

async function control(request: ControlRequest): Promise<ControlAnswer> {
  try {
    const state = await withCore((core) => core.control(request));
    return { state, connections: { native: nativeState(), bridge: bridgeState(), panels } };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}
