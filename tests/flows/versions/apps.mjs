// Django's admin, Wagtail and Node-RED, each as `old` or `new` with fresh data. `make target/versions` installs them.

import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { PASSWORD, run, serve } from "../../apps/servers.mjs";
import { REPOSITORY } from "../../support/index.mjs";

const installed = (app, age) => join(REPOSITORY, "target/versions", `${app}-${age}`);

async function startPython(sandbox, port, packages, create) {
  const cwd = join(sandbox.home, "app");
  await mkdir(cwd);
  const options = { cwd, env: { PYTHONPATH: packages, DJANGO_SUPERUSER_PASSWORD: PASSWORD } };
  const manage = (...args) => run(sandbox, ["python3", "manage.py", ...args], options);
  await run(sandbox, ["python3", ...create, "trial", "."], options);
  await manage("migrate");
  await manage("createsuperuser", "--noinput", "--username=admin", "--email=admin@a.test");
  await serve(
    sandbox,
    port,
    ["python3", "manage.py", "runserver", "--noreload", `127.0.0.1:${port}`],
    options,
  );
  const query =
    "import sqlite3, sys\nfor row in sqlite3.connect('db.sqlite3').execute(sys.argv[1]): print(*row, sep='|')";
  return async (sql) =>
    (await run(sandbox, ["python3", "-c", query, sql], options)).split("\n").filter(Boolean);
}

/** Each resolves to a function that reads the app's own data. */
export const START = {
  Django: (sandbox, port, age) =>
    startPython(sandbox, port, installed("django", age), ["-m", "django", "startproject"]),
  Wagtail: (sandbox, port, age) =>
    startPython(sandbox, port, installed("wagtail", age), [
      "-c",
      "from wagtail.bin.wagtail import main; main()",
      "start",
    ]),
  async "Node-RED"(sandbox, port, age) {
    const settings = await sandbox.write(
      "settings.js",
      `module.exports = { uiHost: "127.0.0.1", flowFile: "flows.json", telemetry: { enabled: false },
        editorTheme: { tours: false, palette: { editable: false } } }`,
    );
    const program = join(installed("node-red", age), "node_modules/node-red/red.js");
    await serve(sandbox, port, [
      process.execPath,
      program,
      "-p",
      String(port),
      "-u",
      sandbox.home,
      "-s",
      settings,
    ]);
    return async () => JSON.parse(await readFile(join(sandbox.home, "flows.json"))).map((it) => it.label);
  },
};
