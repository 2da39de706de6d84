// `node tests/apps/trial.mjs SET PRODUCT FOLDER`: fresh apps and one product for a model to work in, until SIGTERM.
// It writes the model's tasks to FOLDER/tasks.txt. At the end it judges them, with FOLDER/answers.txt.

import { once } from "node:events";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Sandbox } from "../support/sandbox.mjs";
import { serveGateway } from "./gateway.mjs";
import { startApps } from "./index.mjs";
import { PASSWORD } from "./servers.mjs";
import { SETS } from "./tasks.mjs";

const [set, product, folder] = process.argv.slice(2);
const [tasks, sandbox] = [SETS[set - 1], await Sandbox.create()];
try {
  const apps = await startApps(sandbox);
  const places = Object.entries(apps).map(
    ([name, { start, user }]) => `${name}: ${start} as ${user}, password ${PASSWORD}`,
  );
  await mkdir(folder, { recursive: true });
  const calls = await serveGateway(sandbox, product, folder);
  await writeFile(
    join(folder, "tasks.txt"),
    [...places, "", ...tasks.map((it, n) => `${n + 1}. ${it.app}: ${it.text}`), ""].join("\n"),
  );
  await once(process, "SIGTERM");
  await writeFile(join(folder, "calls.json"), JSON.stringify(calls));
  const sum = (of) => Math.round(calls.reduce((total, call) => total + of(call), 0));
  console.log(
    `${calls.length} calls, ${sum((it) => it.reply.length)} characters, ${sum((it) => it.ms / 1000)} s`,
  );
  const answers = await readFile(join(folder, "answers.txt"), "utf8").catch(() => "");
  for (const [index, { app, isDone }] of tasks.entries()) {
    const answer = answers.match(new RegExp(`^${index + 1}\\.(.*)`, "m"))?.[1] ?? "";
    console.log(
      index + 1,
      (await Promise.resolve(isDone(apps[app], answer)).catch(() => false)) ? "done" : "NOT DONE",
    );
  }
} finally {
  await sandbox.close();
}
