import { setTimeout as sleep } from "node:timers/promises";

/** Resolves with the first truthy value of `check`. The limit only ends a test that would hang. */
export async function until(check, what = String(check), limitMs = 30_000) {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const value = await check();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    await sleep(25);
  }
}
