// Serves two real apps for peerbench. It prints their addresses, and answers each line `[app, sql]` with the rows.

import { createInterface } from "node:readline";
import { startRedmine } from "../apps/redmine.mjs";
import { PASSWORD, startMariaDb } from "../apps/servers.mjs";
import { startWordPress } from "../apps/wordpress.mjs";
import { Sandbox } from "../support/sandbox.mjs";

const sandbox = await Sandbox.create();
try {
  const apps = {
    WordPress: await startWordPress(sandbox, await startMariaDb(sandbox)),
    Redmine: await startRedmine(sandbox),
  };
  console.log(
    JSON.stringify({ WordPress: apps.WordPress.url, Redmine: apps.Redmine.url, password: PASSWORD }),
  );
  for await (const line of createInterface(process.stdin)) {
    const [app, sql] = JSON.parse(line);
    console.log(JSON.stringify(await apps[app].query(sql)));
  }
} finally {
  await sandbox.close();
}
