// The opt-in bridge to a server that the browser cannot start. host/src/bridge/websocket.rs has the protocol.

import { type LinkHandle, openLink } from "./core";

const KEY = "bridge";
const DEFAULT_PORT = 9876;
const WRONG_TOKEN = 4001;
const RETRY_MS = 2000;
/** Chromium stops a worker whose socket has been silent for 30 seconds. */
const KEEP_ALIVE_MS = 20_000;

interface Settings {
  version: 1;
  token: string;
  port: number;
}

/** What an extension page sends. The answer is a `BridgeState`, once the attempt has succeeded or failed. */
export type BridgeRequest =
  { bridge: "connect"; token: string; port?: number } | { bridge: "disconnect" | "state" };

export interface BridgeState {
  /** Absent while the bridge is off. */
  port?: number;
  connected: boolean;
  /** The obstacle and the next step. */
  problem?: string;
}

let state: BridgeState = { connected: false };
let hangUp = (): void => {};

export function bridgeState(): BridgeState {
  return state;
}

export function startBridge(): void {
  const restored = chrome.storage.local.get<{ [KEY]?: Settings }>(KEY).then(({ [KEY]: settings }) => {
    if (settings?.version === 1) void dial(settings);
  });
  chrome.runtime.onMessage.addListener((request: BridgeRequest, sender, respond) => {
    if (!request.bridge || sender.origin !== location.origin) return;
    void restored.then(() => obey(request)).then(respond);
    return true;
  });
}

async function obey(request: BridgeRequest): Promise<BridgeState> {
  if (request.bridge === "disconnect") {
    await chrome.storage.local.remove(KEY);
    hangUp();
    state = { connected: false };
  } else if (request.bridge === "connect") {
    const settings: Settings = {
      version: 1,
      token: request.token.trim(),
      port: request.port ?? DEFAULT_PORT,
    };
    if (!settings.token || !Number.isInteger(settings.port) || settings.port < 1 || settings.port > 65535) {
      return {
        connected: false,
        problem: "Give the token that the server printed, and a port from 1 to 65535.",
      };
    }
    await chrome.storage.local.set({ [KEY]: settings });
    await dial(settings);
  }
  return state;
}

/** Resolves when the first attempt has succeeded or failed. Later ones follow by themselves. */
function dial(settings: Settings): Promise<void> {
  hangUp();
  const { port } = settings;
  const { promise: decided, resolve: decide } = Promise.withResolvers<void>();
  const socket = new WebSocket(`ws://127.0.0.1:${port}/`);
  let link: LinkHandle | undefined;
  let timer = setTimeout(() => lost(), KEEP_ALIVE_MS);
  state = { ...state, port, connected: false };

  const end = (): void => {
    socket.onclose = socket.onmessage = null;
    socket.close();
    clearInterval(timer);
    link?.closed();
    decide();
  };
  const lost = (refusal?: string): void => {
    end();
    const problem = refusal ?? `No server answers on port ${port}. Start it; the bridge keeps trying.`;
    state = { port, connected: false, problem };
    if (!refusal) timer = setTimeout(() => dial(settings), RETRY_MS);
  };
  hangUp = end;
  socket.onclose = ({ code }) =>
    lost(code === WRONG_TOKEN ? "The server refused the token. Connect with the one it printed." : undefined);

  void exchangeProofs(socket, settings.token).then((proven) => {
    if (socket.readyState !== WebSocket.OPEN) return;
    if (!proven) return lost(`What listens on port ${port} does not hold the token. Check the port.`);
    clearTimeout(timer);
    timer = setInterval(() => socket.send(""), KEEP_ALIVE_MS);
    link = openLink({ send: (chunk) => socket.send(JSON.stringify(chunk)), close: lost });
    socket.onmessage = ({ data }) => link?.receive(parse(data));
    state = { port, connected: true };
    decide();
  });
  return decided;
}

async function exchangeProofs(socket: WebSocket, token: string): Promise<boolean> {
  const next = (): Promise<Record<string, unknown>> =>
    new Promise((resolve) => {
      socket.onmessage = ({ data }) => resolve(parse(data));
    });
  const theirs = (await next()).nonce;
  if (typeof theirs !== "string") return false;
  const nonce = crypto.randomUUID();
  const proofOf = (role: string): Promise<string> => sign(token, `${role}:${theirs}:${nonce}`);
  const [proof, expected] = await Promise.all([proofOf("extension"), proofOf("server")]);
  socket.send(JSON.stringify({ nonce, proof }));
  return (await next()).proof === expected;
}

async function sign(token: string, text: string): Promise<string> {
  const encoder = new TextEncoder();
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", encoder.encode(token), algorithm, false, ["sign"]);
  const signature = new Uint8Array(await crypto.subtle.sign("HMAC", key, encoder.encode(text)));
  return Array.from(signature, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function parse(data: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(data));
  } catch {
    return {};
  }
}
