// What a reply says of the requests and downloads that its steps caused.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/index.mjs";
import { click, SAVE, useServer } from "./server.mjs";

const { rig, open, release, saved } = useServer();
const button = (script) => `${SAVE}<p id=out></p><button onclick="${script}">Apply</button>`;

/** Reads until a reply has that field. */
const later = (field) => until(async () => (await rig.agent.observe("outline"))[field], field);

test("writes are listed once, failures first, without reads, analytics or secrets", async () => {
  rig.site.route("/cut", (_, response) => response.destroy());
  await open(
    button(`save(1); save(2); fetch('/read'); fetch('/save?s=500&token=s3cret', { method: 'DELETE' });
      navigator.sendBeacon('/g/collect'); fetch('/cut', { method: 'PUT' });
      fetch('/save?query', { method: 'POST', body: JSON.stringify({ query: 'query Me { id }' }) })`),
  );
  const { requests } = await rig.agent.must(click("Apply"));
  assert.deepEqual(requests.slice(0, 2).sort(), [
    "DELETE /save?s=500&token=[REDACTED] 500",
    "PUT /cut failed (ERR_EMPTY_RESPONSE)",
  ]);
  assert.deepEqual(requests.slice(2), ["POST /save 200 ×2"]);
  assert.equal((await rig.agent.observe("outline")).requests, undefined);
});

test("a GraphQL mutation that fails with status 200 is told as a failure", async () => {
  rig.site.route("/api", ({ body }, response) =>
    response
      .writeHead(200, { "content-type": "application/json", "cache-control": "no-store" })
      .end(JSON.stringify(String(body).includes("bad") ? { errors: [{ message: "No" }] } : { data: {} })),
  );
  const mutate = (name) =>
    `fetch('/api?${name}', { method: 'POST', body: JSON.stringify({ query: 'mutation { ${name} }' }) }).then((it) => it.json())`;
  await open(button(`${mutate("good")}; ${mutate("bad")}`));
  const { requests } = await rig.agent.must(click("Apply"));
  assert.ok(requests.includes("POST /api?good 200"), requests);
  // On a busy machine, its body is read only after the first reply.
  const failure = "POST /api?bad 200 with errors";
  assert.equal((requests.includes(failure) ? requests : await later("requests"))[0], failure);
});

test("a posted form is listed with its own status", async () => {
  const done = rig.site.page("<h1>Done</h1>");
  rig.site.route("/post", (_, response) => response.writeHead(303, { location: done }).end());
  await open("<form method=post action=/post><button>Apply</button></form>");
  assert.deepEqual((await rig.agent.must(click("Apply"))).requests, ["POST /post 303"]);
});

test("a write that ends later is in a later reply, also in the shell", async () => {
  await open(button("save(1, '?hold&s=500')"));
  assert.equal((await rig.agent.must(click("Apply"))).requests, undefined);
  release();
  assert.deepEqual(await later("requests"), ["POST /save?hold&s=500 500"]);
  await rig.agent.shell("click apply_btn");
  release();
  await until(async () => /^Request: POST \/save\S+ 500$/m.test((await rig.agent.shell("pwd")).text));
});

test("a flood of writes makes a short list that keeps the failure", async () => {
  await open(
    button(`for (let n = 0; n < 30; n++) save(n, '?' + (n === 29 ? 's=409' : 'x'.repeat(300 + n)))`),
  );
  const replies = [await rig.agent.must(click("Apply")), await rig.agent.finalize()];
  assert.equal(saved().length, 30);
  for (const { requests = [] } of replies) assert.ok(requests.join().length < 900);
  assert.ok(replies.some(({ requests }) => requests?.[0] === "POST /save?s=409 409"));
});

test("an answer that the page never reads is not waited for, and one that it reads is", async () => {
  rig.site.route("/json", (_, response) => {
    response.writeHead(200, { "cache-control": "no-store" }).write('"slow ');
    setTimeout(() => response.end('body"'), 400);
  });
  await open(button("fetch('/json', { method: 'POST' }).then((it) => out.textContent = it.ok)"));
  const unread = await rig.agent.must(click("Apply"));
  assert.deepEqual([unread.busy, unread.requests], [undefined, ["POST /json 200"]]);
  await open(button("fetch('/json').then((it) => it.json()).then((it) => out.textContent = it)"));
  assert.match((await rig.agent.must(click("Apply"))).text, /slow body/);
});

test("the end of a slow download is announced", async () => {
  let finish;
  rig.site.route("/slow.bin", (_, response) => {
    response.writeHead(200, { "content-disposition": "attachment" }).write(Buffer.alloc(4096));
    finish = () => response.end("!");
  });
  await open("<a href=/slow.bin>Apply</a>");
  assert.equal((await rig.agent.must(click("Apply"))).downloads[0].state, "in_progress");
  finish();
  const [{ state, bytes, path }, ...others] = await later("downloads");
  assert.deepEqual([state, bytes, others], ["complete", 4097, []]);
  assert.match(path, /slow\.bin$/);
});
