// What the tests of secrets share.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";

export const PASSWORD = 'Zq7&k"p/é+Wx 91';
export const KEY = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";
export const secret = (name, target) => ({
  action: "fill",
  secret: name,
  target: typeof target === "string" ? { name: target } : target,
});

export async function store(sandbox, name, input, sites, more = [], options = {}) {
  const ran = await sandbox.run(
    ["secret", "add", name, ...[sites].flat().flatMap((it) => ["--site", it]), ...more],
    { input, ...options },
  );
  assert.equal(ran.status, 0, ran.stderr);
  return ran.stdout;
}

/** By RFC 6238, for `KEY`, which is that document's own. */
export function codeAt(time, period = 30) {
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(Math.floor(time / 1000 / period)));
  const digest = createHmac("sha1", "12345678901234567890").update(counter).digest();
  return `${(digest.readUInt32BE(digest[19] & 15) & 0x7fffffff) % 1e6}`.padStart(6, "0");
}
