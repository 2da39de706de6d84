// The browser's own prompts are not in the page, so the agent would never learn of them.

import type { Prompt } from "../generated/core";
import { prototypeOf, wrap } from "./listening";
import type { Agent } from "./messages";

/** Their prompts wait, out of the way, until the tab is in front. Each with its permission's name. */
const WAITING: [owner: unknown, methods: string, prompt: Prompt, permission: string][] = [
  [prototypeOf("Geolocation"), "getCurrentPosition watchPosition", "location", "geolocation"],
  [Reflect.get(globalThis, "Notification"), "requestPermission", "notifications", "notifications"],
  [prototypeOf("PushManager"), "subscribe", "notifications", "notifications"],
  [prototypeOf("Clipboard"), "read readText", "clipboard", "clipboard-read"],
  [Navigator.prototype, "requestMIDIAccess", "device", "midi"],
  [Reflect.get(globalThis, "IdleDetector"), "requestPermission", "other", "idle-detection"],
  [window, "getScreenDetails", "other", "window-management"],
  [window, "queryLocalFonts", "other", "local-fonts"],
];

/** These take the focus or block the tab's input, so the page gets what a person's Cancel would give. */
const REFUSED: [owner: unknown, methods: string, prompt: Prompt, error: string][] = [
  [prototypeOf("MediaDevices"), "getDisplayMedia", "screen", "NotAllowedError"],
  [prototypeOf("EyeDropper"), "open", "screen", "AbortError"],
  [prototypeOf("Bluetooth"), "requestDevice", "device", "NotFoundError"],
  [prototypeOf("USB"), "requestDevice", "device", "NotFoundError"],
  [prototypeOf("HID"), "requestDevice", "device", "NotFoundError"],
  [prototypeOf("Serial"), "requestPort", "device", "NotFoundError"],
  [prototypeOf("PaymentRequest"), "show", "payment", "AbortError"],
  [Navigator.prototype, "share", "share", "AbortError"],
  [window, "showOpenFilePicker showSaveFilePicker showDirectoryPicker", "files", "AbortError"],
  [
    Element.prototype,
    "requestFullscreen webkitRequestFullscreen webkitRequestFullScreen",
    "window",
    "NotAllowedError",
  ],
  [HTMLVideoElement.prototype, "requestPictureInPicture", "window", "NotAllowedError"],
  [prototypeOf("DocumentPictureInPicture"), "requestWindow", "window", "NotAllowedError"],
];

export function watchPrompts(agent: Agent): void {
  const told = new Set<string>();

  async function tellIfAsking(prompt: Prompt, permission: string, outcome: unknown): Promise<void> {
    if (told.has(permission) || !agent.isUnattended()) return;
    const asking = navigator.permissions.query({ name: permission as PermissionName });
    const ended = outcome instanceof Promise ? [outcome.then(() => undefined)] : [];
    const status = await Promise.race([asking, ...ended]).catch(() => undefined);
    if (status?.state !== "prompt" || told.has(permission)) return;
    told.add(permission);
    agent.report({ kind: "prompt", prompt, isRefused: false });
  }

  function refuse(prompt: Prompt, error: string): Promise<never> {
    agent.report({ kind: "prompt", prompt, isRefused: true });
    return Promise.reject(new DOMException("The request was cancelled.", error));
  }

  for (const [owner, methods, prompt, permission] of WAITING) {
    for (const method of methods.split(" ")) {
      wrap(owner, method, (proceed) => {
        const outcome = proceed();
        void tellIfAsking(prompt, permission, outcome);
        return outcome;
      });
    }
  }
  wrap(prototypeOf("MediaDevices"), "getUserMedia", (proceed, [wanted]) => {
    const [outcome, { video, audio }] = [proceed(), Object(wanted) as MediaStreamConstraints];
    if (video) void tellIfAsking("camera", "camera", outcome);
    if (audio) void tellIfAsking("microphone", "microphone", outcome);
    return outcome;
  });

  for (const [owner, methods, prompt, error] of REFUSED) {
    for (const method of methods.split(" ")) {
      wrap(owner, method, (proceed) => (agent.isUnattended() ? refuse(prompt, error) : proceed()));
    }
  }
  for (const method of ["get", "create"]) {
    wrap(prototypeOf("CredentialsContainer"), method, (proceed, [options]) => {
      const { publicKey, mediation } = Object(options) as CredentialRequestOptions;
      // A conditional request only adds to a field's suggestions.
      const opensDialog = publicKey && mediation !== "conditional";
      return opensDialog && agent.isUnattended() ? refuse("passkey", "NotAllowedError") : proceed();
    });
  }
}
