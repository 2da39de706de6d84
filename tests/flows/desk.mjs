// A small app that keeps people, and is the judge of what was submitted.

import assert from "node:assert/strict";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { click, fill, go } from "../consent/person.mjs";

export { click, fill, go };

export const people = (count, prefix = "P") =>
  Array.from({ length: count }, (_, n) => ({ name: `${prefix}${n + 1}`, email: `p${n + 1}@a.test` }));

export const FORM = `<h1>New person</h1><form method=post><label>Name <input name=name></label>
  <label>Email <input name=email></label><button>Save</button></form>`;

let desks = 0;

/** `answer(person, response)` may answer in its place. `form` can be replaced. */
export function startDesk(rig) {
  const path = `/desk-${"abcdefghijklmnopqrstuvwxyz"[desks % 26].repeat(1 + Math.floor(desks++ / 26))}`;
  const desk = { saved: [], form: FORM, answer: () => false, names: () => desk.saved.map((it) => it.name) };
  const html = (response, text) => response.setHeader("content-type", "text/html;charset=utf-8").end(text);
  desk.html = html;
  desk.url = rig.site.route(`${path}/new`, async ({ method, body }, response) => {
    if (method === "GET") return html(response, desk.form);
    const person = Object.fromEntries(new URLSearchParams(String(body)));
    if (await desk.answer(person, response)) return;
    desk.saved.push(person);
    response.writeHead(303, { location: `${path}/list` }).end();
  });
  rig.site.route(`${path}/list`, (_, response) =>
    html(response, "<h1>People</h1><p role=status>The person was added.</p>"),
  );
  desk.steps = [
    go(desk.url),
    { action: "fillForm", fields: { Name: "{{name}}", Email: "{{email}}" } },
    click("Save"),
  ];
  return desk;
}

export const run = (agent, args, options) => agent.call("browser_run", args, options);

export async function write(rig, name, content) {
  await mkdir(rig.sandbox.project, { recursive: true });
  await writeFile(join(rig.sandbox.project, name), content);
  return join(rig.sandbox.project, name);
}

/** Runs the steps, and returns the flow that they made. */
export async function record(agent, name, steps, inputs) {
  const reply = await agent.must(steps, { saveFlow: name, inputs });
  assert.ok(reply.flow.path, reply.text);
  return { path: reply.flow.path, reply, ...JSON.parse(await readFile(reply.flow.path, "utf8")) };
}

/** The status of each row. */
export async function statuses({ results }) {
  const lines = (await readFile(results, "utf8")).trim().split("\n").slice(1);
  return lines.map((line) => line.split(",")[1]);
}
