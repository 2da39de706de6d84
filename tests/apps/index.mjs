// Four real apps with fresh data, in a sandbox's folder. `.ci/setup apps` installs their packages.

import { startPhpMyAdmin } from "./phpmyadmin.mjs";
import { startRedmine } from "./redmine.mjs";
import { startRoundcube } from "./roundcube.mjs";
import { startMariaDb } from "./servers.mjs";
import { startWordPress } from "./wordpress.mjs";

export async function startApps(sandbox) {
  const database = await startMariaDb(sandbox);
  const starting = [startWordPress, startRedmine, startRoundcube, startPhpMyAdmin];
  const started = starting.map((start) => start(sandbox, database));
  // After a failure, nothing may start once the sandbox has closed.
  await Promise.allSettled(started);
  const [WordPress, Redmine, Roundcube, phpMyAdmin] = await Promise.all(started);
  return { WordPress, Redmine, Roundcube, phpMyAdmin };
}
