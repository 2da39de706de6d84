// What the diagnostics tests share.

import assert from "node:assert/strict";

export const LARGE = { maxChars: 20000 };

/** Runs a capability that must succeed, and returns its result. */
export async function capability(agent, name, input = {}) {
  const reply = await agent.must({ action: "capability", capability: name, input }, LARGE);
  return reply.results?.[0].result;
}

export async function observed(agent, mode, more) {
  const reply = await agent.observe(mode, { ...LARGE, ...more });
  assert.ok(reply.ok, reply.text);
  return reply.result;
}

export async function artifactBytes(agent, { uri }) {
  const [{ text, blob }] = (await agent.client.readResource({ uri })).contents;
  return blob ? Buffer.from(blob, "base64") : Buffer.from(text);
}

export function serve(site, path, type, body, { status = 200, headers, host, delay = 0 } = {}) {
  const respond = (response) => response.writeHead(status, { "content-type": type, ...headers }).end(body);
  return site.route(path, (_, response) => void setTimeout(respond, delay, response), host);
}
