// A model on loopback that speaks OpenAI's Chat Completions, and follows a script.

import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { serveOnLoopback } from "./scratch.mjs";

/**
 * Turn n is `script[n](results)`, where `results` are the texts of the tool results so far. It returns
 * `[tool, arguments]`, or the final answer. A request without tools, such as for a title, gets a word.
 */
export async function startModel(sandbox, script) {
  const requests = [];
  async function respond(request, response) {
    const body = await json(request);
    const results = body.messages.filter(({ role }) => role === "tool").map(({ content }) => content);
    if (body.tools) requests.push(body);
    const turn = body.tools ? await script[results.length](results) : "Reservation";
    const call = () => ({ name: turn[0], arguments: JSON.stringify(turn[1]) });
    const [delta, reason] =
      typeof turn === "string"
        ? [{ content: turn }, "stop"]
        : [
            { tool_calls: [{ index: 0, id: `call_${results.length}`, type: "function", function: call() }] },
            "tool_calls",
          ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const choice of [{ delta: { role: "assistant", ...delta } }, { delta: {}, finish_reason: reason }]) {
      const chunk = { id: "scripted", object: "chat.completion.chunk", choices: [{ index: 0, ...choice }] };
      response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    }
    response.end("data: [DONE]\n\n");
  }
  const server = createServer((request, response) =>
    respond(request, response).catch(({ stack }) => response.writeHead(400).end(stack)),
  );
  return { url: `${await serveOnLoopback(sandbox, server)}/v1`, requests };
}
