// A stand-in for the Hugging Face Hub that serves the tiny models, and can be made to misbehave.

import { readFileSync } from "node:fs";
import { tiny } from "./models.mjs";

const FILES = [
  "config.json",
  "tokenizer.json",
  "1_Pooling/config.json",
  "config_sentence_transformers.json",
  "model.safetensors",
  "model.safetensors.index.json",
  "model-00001-of-00002.safetensors",
  "model-00002-of-00002.safetensors",
];

/**
 * Serves the tiny model `name` as `id`, by a redirect as the Hub does.
 * `weights(request, response, bytes)` may answer for the weights itself, and then returns true.
 */
export function publish(site, id, name, weights = () => false) {
  for (const file of FILES) {
    let bytes;
    try {
      bytes = readFileSync(tiny(`${name}/${file}`));
    } catch {
      continue;
    }
    const stored = site.route(`/store/${id}/${file}`, (request, response) => {
      response.setHeader("etag", `"${name}"`);
      if (file.endsWith(".safetensors") && weights(request, response, bytes)) return;
      const isResumed = request.headers["if-range"] === `"${name}"`;
      const start = isResumed ? Number(request.headers.range.match(/\d+/)[0]) : 0;
      response
        .writeHead(isResumed ? 206 : 200, { "content-length": bytes.length - start })
        .end(bytes.subarray(start));
    });
    site.route(`/${id}/resolve/main/${file}`, (_, response) =>
      response.writeHead(302, { location: stored }).end(),
    );
  }
}

/** Sends the first half of a file, and calls `then` once it is on its way. */
export function sendHalf(response, bytes, then) {
  response
    .writeHead(200, { "content-length": bytes.length })
    .write(bytes.subarray(0, bytes.length >> 1), then);
  return true;
}

export const hubRequests = (site) => site.requests.filter(({ path }) => path.includes("/resolve/"));
