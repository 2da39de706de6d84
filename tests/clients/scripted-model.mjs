// A model on loopback that follows a script, in OpenAI's two protocols and in Anthropic's.

import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { serveOnLoopback } from "./scratch.mjs";

const USAGE = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
const textOf = (content) => (Array.isArray(content) ? content.map(({ text }) => text).join("") : content);

/** Each reads the tool results of a request, and gives the events of an answer: a text, or `{id, name, input}`. */
const PROTOCOLS = {
  "/v1/chat/completions": {
    results: ({ messages }) => messages.filter(({ role }) => role === "tool").map(({ content }) => content),
    events({ id, name, input, text }) {
      const call = { index: 0, id, type: "function", function: { name, arguments: JSON.stringify(input) } };
      const delta = { role: "assistant", ...(text ? { content: text } : { tool_calls: [call] }) };
      const chunk = (choice) => ({
        id: "scripted",
        object: "chat.completion.chunk",
        choices: [{ index: 0, ...choice }],
      });
      return [chunk({ delta }), chunk({ delta: {}, finish_reason: text ? "stop" : "tool_calls" }), "[DONE]"];
    },
  },
  "/v1/responses": {
    results: ({ input }) =>
      input.filter(({ type }) => type === "function_call_output").map(({ output }) => textOf(output)),
    events({ id, name, input, text }) {
      const [tool, namespace] = name?.split("/").reverse() ?? [];
      const item = text
        ? { type: "message", role: "assistant", id, content: [{ type: "output_text", text }] }
        : { type: "function_call", call_id: id, name: tool, namespace, arguments: JSON.stringify(input) };
      return [
        { type: "response.created", response: { id } },
        { type: "response.output_item.done", item },
        { type: "response.completed", response: { id, usage: USAGE } },
      ];
    },
  },
  "/v1/messages": {
    results: ({ messages }) =>
      messages
        .flatMap(({ content }) => content)
        .filter(({ type }) => type === "tool_result")
        .map(({ content }) => textOf(content)),
    events: ({ id, name, input, text }) => [
      {
        type: "message_start",
        message: { id, type: "message", role: "assistant", model: "m", content: [], usage: USAGE },
      },
      {
        type: "content_block_start",
        index: 0,
        content_block: text ? { type: "text", text: "" } : { type: "tool_use", id, name, input: {} },
      },
      {
        type: "content_block_delta",
        index: 0,
        delta: text
          ? { type: "text_delta", text }
          : { type: "input_json_delta", partial_json: JSON.stringify(input) },
      },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: text ? "end_turn" : "tool_use" }, usage: USAGE },
      { type: "message_stop" },
    ],
  },
};

/**
 * Turn n is `script[n](results)`, where `results` are the texts of the tool results so far. It returns
 * `[tool, arguments]`, or the final answer. A request without tools, such as for a title, gets a word.
 */
export async function startModel(sandbox, script) {
  const requests = [];
  async function respond(request, response) {
    const [protocol, body] = [PROTOCOLS[request.url.split("?")[0]], await json(request)];
    const [results, hasTools] = [protocol.results(body), body.tools?.length > 0];
    if (hasTools) requests.push(body);
    const turn = hasTools ? await script[results.length](results) : "Reservation";
    const answer = typeof turn === "string" ? { text: turn } : { name: turn[0], input: turn[1] };
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of protocol.events({ id: `call_${results.length}`, ...answer })) {
      const data = typeof event === "string" ? event : JSON.stringify(event);
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${data}\n\n`);
    }
    response.end();
  }
  const server = createServer((request, response) =>
    respond(request, response).catch(({ stack }) => response.writeHead(400).end(stack)),
  );
  return { url: `${await serveOnLoopback(sandbox, server)}/v1`, requests };
}
