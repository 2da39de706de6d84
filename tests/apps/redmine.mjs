// Redmine from Debian's package, with one project, 4 members and 40 issues.

import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { address, person, title, upTo } from "./samples.mjs";
import { freePort, PASSWORD, querying, run, serve } from "./servers.mjs";

const SEED = `ActiveRecord::Migration.verbose = false
ActiveRecord::Base.connection.migration_context.migrate
ActiveRecord::Base.descendants.each(&:reset_column_information)
Redmine::DefaultData::Loader.load("en")
seed = JSON.parse(ARGV[0])
admin = User.find_by!(login: "admin")
admin.update!(password: "${PASSWORD}", must_change_passwd: false)
project = Project.create!(name: "Town works", identifier: "works", trackers: Tracker.all)
users = seed["people"].map do |name, mail|
  User.create!(login: mail[/\\w+/], firstname: name.split[0], lastname: name.split[1], mail: mail).tap do |user|
    Member.create!(project: project, user: user, roles: [Role.givable.second])
  end
end
seed["issues"].each_with_index do |subject, n|
  Issue.create!(project: project, tracker: Tracker.sorted[n % 3], subject: subject, author: admin, assigned_to: users[n % 4],
    priority: IssuePriority.all[n % 5], description: "Call extension #{300 + n * 7} about this.")
end`;

export async function startRedmine(sandbox) {
  const [port, cwd] = [await freePort(), join(sandbox.home, "redmine")];
  const file = join(cwd, "data.sqlite3");
  await run(sandbox, [
    "rsync",
    "-rL",
    "--exclude=/instances",
    "--exclude=plugin_assets",
    "--exclude=database.yml",
    "/usr/share/redmine/",
    cwd,
  ]);
  const settings = {
    "database.yml": `production:\n  adapter: sqlite3\n  database: ${file}\n  timeout: 5000\n`,
    "configuration.yml": "production:\n  email_delivery:\n    delivery_method: :test\n",
    "secret_key.txt": "k".repeat(64),
  };
  for (const [name, content] of Object.entries(settings))
    await sandbox.write(`redmine/instances/default/config/${name}`, content);
  for (const name of ["log", "tmp", "files", "public/plugin_assets"])
    await mkdir(join(cwd, "instances/default", name), { recursive: true });
  await sandbox.write("redmine/config/additional_environment.rb", "config.active_job.queue_adapter = :test");
  await sandbox.write("redmine/Gemfile.local", 'gem "webrick"');
  const env = { RAILS_ENV: "production", RAILS_SERVE_STATIC_FILES: "1" };
  const seed = { issues: upTo(40).map(title), people: upTo(4).map((n) => [person(n), address(n)]) };
  await run(
    sandbox,
    ["ruby", "bin/rails", "runner", await sandbox.write("seed.rb", SEED), JSON.stringify(seed)],
    { cwd, env },
  );
  await serve(sandbox, port, ["rackup", "-E", "production", "-s", "webrick", "-o", "127.0.0.1", "-p", port], {
    cwd,
    env,
  });
  const url = `http://127.0.0.1:${port}`;
  return { start: `${url}/login`, url, user: "admin", query: querying(sandbox, `sqlite:${file}`) };
}
