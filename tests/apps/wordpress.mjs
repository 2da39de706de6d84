// WordPress from Debian's package, with 45 posts, 12 comments and 6 users.

import { join } from "node:path";
import { address, person, title, upTo } from "./samples.mjs";
import { freePort, PASSWORD, run, servePhp } from "./servers.mjs";

const SEED = `<?php define("WP_INSTALLING", true); $_SERVER["HTTP_HOST"] = "127.0.0.1";
require "wp-load.php"; require "wp-admin/includes/upgrade.php";
function wp_new_blog_notification() {}
wp_install("Town news", "admin", "admin@example.test", false, "", "${PASSWORD}");
$seed = json_decode($argv[1], true);
$categories = array_map(fn($name) => wp_insert_term($name, "category")["term_id"], ["News", "Events", "Archive"]);
foreach ($seed["posts"] as $n => $title) $posts[] = wp_insert_post(["post_title" => $title, "post_author" => 1,
  "post_content" => "<!-- wp:paragraph --><p>Entry costs 40 EUR.</p><!-- /wp:paragraph -->", "post_status" => "publish",
  "post_date" => date("Y-m-d 10:00:00", 1735725600 + $n * 86400), "post_category" => [$categories[$n % 2]]]);
foreach ($seed["people"] as $n => [$name, $mail]) {
  wp_insert_comment(["comment_post_ID" => $posts[$n], "comment_author" => $name, "comment_author_email" => $mail,
    "comment_content" => "Is this still current? Asking for table $n.", "comment_approved" => $n % 2]);
  if ($n < 6) wp_insert_user(["user_login" => strtok($mail, "."), "user_email" => $mail, "user_pass" => uniqid(),
    "first_name" => strtok($name, " "), "last_name" => strtok(" "), "role" => "author"]);
}`;

export async function startWordPress(sandbox, database) {
  const [port, folder] = [await freePort(), join(sandbox.home, "wordpress")];
  const url = `http://127.0.0.1:${port}`;
  await run(sandbox, ["rsync", "-rL", "--exclude=.htaccess", "/usr/share/wordpress/", folder]);
  await database.execute("CREATE DATABASE wordpress");
  const settings = {
    DB_NAME: "wordpress",
    DB_USER: "trial",
    DB_PASSWORD: PASSWORD,
    DB_HOST: `127.0.0.1:${database.port}`,
    DB_CHARSET: "utf8mb4",
    WP_HOME: url,
    WP_SITEURL: url,
    WP_HTTP_BLOCK_EXTERNAL: true,
    DISABLE_WP_CRON: true,
    ABSPATH: `${folder}/`,
  };
  const defined = Object.entries(settings).map(
    ([name, value]) => `defined("${name}") || define("${name}", ${JSON.stringify(value)});`,
  );
  await sandbox.write(
    "wordpress/wp-config.php",
    `<?php ${defined.join("")} $table_prefix = "wp_"; require ABSPATH . "wp-settings.php";`,
  );
  await servePhp(sandbox, port, folder);
  const seed = { posts: upTo(45).map(title), people: upTo(12).map((n) => [person(n), address(n)]) };
  await run(
    sandbox,
    ["php", "-d", "sendmail_path=true", await sandbox.write("seed.php", SEED), JSON.stringify(seed)],
    { cwd: folder },
  );
  return { start: `${url}/wp-admin/`, url, user: "admin", query: database.querying("wordpress") };
}
