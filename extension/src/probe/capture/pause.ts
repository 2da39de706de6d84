// Gives the page its turn during a long capture.

/** The page's timers get a turn only at every second pause. */
const SLICE_MS = 10;

let sliceMs = SLICE_MS;
let sliceStart = 0;
let calls = 0;
let pauses = 0;

export function startSlices(): void {
  sliceMs = SLICE_MS;
  sliceStart = performance.now();
}

/** A page that changes as much in its turns as a capture reads between them would keep it going for ever. */
export function lengthenSlices(): void {
  sliceMs *= 4;
}

/** Whether it is time to pause. Reading the clock costs more than reading a text node, so it is rationed. */
export function due(weight = 1): boolean {
  calls += weight;
  if (calls < 32) return false;
  calls = 0;
  return performance.now() - sliceStart > sliceMs;
}

/** Timers and animation frames stall in a hidden tab; messages do not. */
export async function pause(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resume) => {
    port1.onmessage = resume;
    port2.postMessage(null);
  });
  port1.close();
  pauses += 1;
  sliceStart = performance.now();
}

/** Rises whenever the page has had a turn. */
export function pauseCount(): number {
  return pauses;
}
