// What the real apps run on: free ports, programs, PHP and MariaDB. All listen on loopback only.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { until } from "../support/until.mjs";

export const PASSWORD = "Trial-pass-1";
const PATH = `${process.env.PATH}:/usr/sbin`;
const QUERY = `$db = new PDO($argv[1], "trial", "${PASSWORD}");
  echo json_encode($db->query(stream_get_contents(STDIN))->fetchAll(PDO::FETCH_NUM));`;

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Runs a program to its end, and returns what it printed. */
export async function run(sandbox, [program, ...args], { input = "", env, ...options } = {}) {
  const child = sandbox.spawn(program, args, { env: { PATH, ...env }, ...options });
  child.stdin.end(input);
  const [output, errors, [status]] = await Promise.all([text(child.stdout), text(child.stderr), child.ended]);
  assert.equal(status, 0, `${program}: ${output}${errors}`);
  return output;
}

/** Starts a program in a process group of its own, and waits until it listens. */
export async function serve(sandbox, port, [program, ...args], { env, ...options } = {}) {
  const child = sandbox.spawn(program, args, {
    env: { PATH, ...env },
    stdio: "ignore",
    detached: true,
    ...options,
  });
  sandbox.defer(() => child.exitCode === null && process.kill(-child.pid));
  const listens = async () => {
    assert.equal(child.exitCode, null, `${program} ended`);
    const socket = connect(port, "127.0.0.1");
    return once(socket, "connect").then(
      () => socket.destroy(),
      () => false,
    );
  };
  await until(listens, `${program} to listen`, 120_000);
}

export function servePhp(sandbox, port, folder, env) {
  const settings = ["opcache.enable_cli=1", `session.save_path=${sandbox.home}`, "sendmail_path=true"];
  const command = ["php", ...settings.flatMap((it) => ["-d", it]), "-S", `127.0.0.1:${port}`, "-t", folder];
  return serve(sandbox, port, command, { env: { PHP_CLI_SERVER_WORKERS: "3", ...env } });
}

/** Returns a function from SQL to its rows, each as its cells joined by `|`. */
export function querying(sandbox, source) {
  return async (input) =>
    JSON.parse(await run(sandbox, ["php", "-r", QUERY, source], { input })).map((row) => row.join("|"));
}

export async function startMariaDb(sandbox) {
  const [port, socket] = [await freePort(), join(sandbox.home, "db.sock")];
  const options = [
    "--no-defaults",
    `--tmpdir=${sandbox.home}`,
    `--datadir=${join(sandbox.home, "db")}`,
    `--user=${userInfo().username}`,
  ];
  await run(sandbox, [
    "mariadb-install-db",
    ...options,
    "--skip-test-db",
    "--auth-root-authentication-method=normal",
  ]);
  await serve(sandbox, port, [
    "mariadbd",
    ...options,
    `--port=${port}`,
    "--bind-address=127.0.0.1",
    `--socket=${socket}`,
  ]);
  const execute = (input) =>
    run(sandbox, ["mariadb", "--no-defaults", "-uroot", `--socket=${socket}`], { input });
  await execute(
    `CREATE USER trial@localhost IDENTIFIED BY '${PASSWORD}'; GRANT ALL ON *.* TO trial@localhost;`,
  );
  return {
    port,
    execute,
    querying: (name) => querying(sandbox, `mysql:host=127.0.0.1;port=${port};dbname=${name}`),
  };
}
