// Roundcube from Debian's package, on Dovecot with 30 messages. What it sends is kept, and goes nowhere.

import { once } from "node:events";
import { chmod, readdir, readFile } from "node:fs/promises";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { address, person, title, upTo } from "./samples.mjs";
import { freePort, PASSWORD, run, serve, servePhp } from "./servers.mjs";

const message = (n) =>
  `From: ${person(n)} <${address(n)}>\nTo: trial@example.test\nSubject: ${title(n)}\nMessage-ID: <${n}@example.test>\n` +
  `Date: ${new Date(Date.UTC(2025, 2, n, 9)).toUTCString()}\n\nHello,\n\nThe booking code is BK-${7000 + n * 13}.\n`;

async function startDovecot(sandbox) {
  const [port, folder] = [await freePort(), join(sandbox.home, "mail")];
  for (const n of upTo(30)) await sandbox.write(`mail/box/cur/${n}.sample:2,${n % 3 ? "S" : ""}`, message(n));
  // Dovecot reads no mail as root.
  const user = userInfo().uid === 0 ? "nobody" : userInfo().username;
  const group = (await run(sandbox, ["id", "-gn", user])).trim();
  await chmod(sandbox.home, 0o711);
  await run(sandbox, ["chown", "-R", user, join(folder, "box")]);
  const special = ["Drafts", "Sent", "Trash", "Junk", "Archive"].map(
    (it) => `mailbox ${it} {\nspecial_use = \\${it}\nauto = subscribe\n}`,
  );
  const settings = await sandbox.write(
    "mail/dovecot.conf",
    `base_dir = ${folder}/run\nstate_dir = ${folder}/state
    log_path = ${folder}/log\nprotocols = imap\nlisten = 127.0.0.1\nssl = no\nfirst_valid_uid = 1
    default_login_user = ${user}\ndefault_internal_user = ${user}\ndefault_internal_group = ${group}
    mail_location = maildir:${folder}/box\nnamespace inbox {\ninbox = yes\n${special.join("\n")}\n}
    passdb {\ndriver = static\nargs = password=${PASSWORD}\n}
    userdb {\ndriver = static\nargs = uid=${user} gid=${group} home=${folder}/box\n}
    service anvil {\nchroot =\n}\nservice imap-login {\nchroot =\ninet_listener imap {\nport = ${port}\n}\n}\n`,
  );
  await serve(sandbox, port, ["dovecot", "-F", "-c", settings]);
  /** Each as its flags, a bar and its subject. */
  const messages = async (mailbox = "") => {
    const files = join(folder, "box", mailbox && `.${mailbox}`, "cur");
    const describe = async (name) =>
      `${name.split(":2,")[1]}|${(await readFile(join(files, name), "utf8")).match(/^Subject: (.*)/m)[1]}`;
    return Promise.all((await readdir(files).catch(() => [])).map(describe));
  };
  return { port, messages };
}

async function startOutbox(sandbox) {
  const sent = [];
  const server = createServer(async (socket) => {
    let lines;
    socket.on("error", () => {}).write("220 ready\r\n");
    for await (const line of createInterface({ input: socket, crlfDelay: Infinity })) {
      if (lines && line !== ".") {
        lines.push(line);
        continue;
      }
      if (lines) sent.push(lines.join("\n"));
      lines = line === "DATA" ? [] : undefined;
      socket.write(`${{ DATA: 354, QUIT: 221 }[line] ?? 250} ok\r\n`);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  sandbox.defer(() => server.close());
  return { port: server.address().port, sent };
}

export async function startRoundcube(sandbox, database) {
  const [port, imap, outbox] = [await freePort(), await startDovecot(sandbox), await startOutbox(sandbox)];
  await database.execute(
    `CREATE DATABASE mail; USE mail; ${await readFile("/usr/share/roundcube/SQL/mysql.initial.sql")}`,
  );
  await sandbox.write("roundcube/defaults.inc.php", await readFile("/etc/roundcube/defaults.inc.php"));
  await sandbox.write(
    "roundcube/config.inc.php",
    `<?php $config = ["plugins" => [], "des_key" => str_repeat("k", 24),
    "db_dsnw" => "mysql://trial:${PASSWORD}@127.0.0.1:${database.port}/mail", "mail_domain" => "example.test",
    "imap_host" => "127.0.0.1:${imap.port}", "smtp_host" => "127.0.0.1:${outbox.port}", "smtp_user" => "", "smtp_pass" => "",
    "temp_dir" => "${sandbox.home}/roundcube", "log_dir" => "${sandbox.home}/roundcube", "enable_spellcheck" => false];`,
  );
  await servePhp(sandbox, port, "/var/lib/roundcube/public_html", {
    ROUNDCUBE_CONFIG_DIR: join(sandbox.home, "roundcube"),
  });
  const url = `http://127.0.0.1:${port}`;
  return {
    start: `${url}/`,
    url,
    user: "trial",
    query: database.querying("mail"),
    messages: imap.messages,
    sent: outbox.sent,
  };
}
