// phpMyAdmin from Debian's package, on a shop of 60 customers, 70 products and 200 orders.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { address, person, title, upTo } from "./samples.mjs";
import { freePort, run, servePhp } from "./servers.mjs";

const CITIES = ["Ghent", "Porto", "Tartu", "Graz"];
const rows = (count, row) => upTo(count).map((n) => `(${row(n).map((cell) => `'${cell}'`)})`);

const SHOP = `CREATE DATABASE shop; USE shop;
CREATE TABLE customers (id INT PRIMARY KEY AUTO_INCREMENT, name VARCHAR(60), email VARCHAR(80), city VARCHAR(30));
CREATE TABLE products (sku VARCHAR(12) PRIMARY KEY, name VARCHAR(60), price DECIMAL(8,2), stock INT);
CREATE TABLE orders (id INT PRIMARY KEY AUTO_INCREMENT, customer_id INT, sku VARCHAR(12), qty INT, status VARCHAR(12));
INSERT INTO customers VALUES ${rows(60, (n) => [n, person(n), address(n), CITIES[n % 4]])};
INSERT INTO products VALUES ${rows(70, (n) => [`SKU-${100 + n}`, title(n), n * 1.5, (n * 37) % 90])};
INSERT INTO orders VALUES ${rows(200, (n) => [n, 1 + ((n * 7) % 60), `SKU-${101 + (n % 70)}`, 1 + (n % 5), n % 6 ? "sent" : "open"])};`;

export async function startPhpMyAdmin(sandbox, database) {
  const [port, folder] = [await freePort(), join(sandbox.home, "phpmyadmin")];
  await run(sandbox, ["rsync", "-rL", "/usr/share/phpmyadmin/", folder]);
  await database.execute(SHOP);
  const paths = await readFile(join(folder, "libraries/vendor_config.php"), "utf8");
  await sandbox.write(
    "phpmyadmin/libraries/vendor_config.php",
    paths.replace(/\/(etc|var\/lib)\/phpmyadmin/g, folder),
  );
  await sandbox.write(
    "phpmyadmin/config.inc.php",
    `<?php $cfg["blowfish_secret"] = str_repeat("k", 32);
    $cfg["VersionCheck"] = false; $cfg["SendErrorReports"] = "never";
    $cfg["Servers"][1] = ["host" => "127.0.0.1", "port" => ${database.port}, "only_db" => "shop"];`,
  );
  await servePhp(sandbox, port, folder);
  const url = `http://127.0.0.1:${port}`;
  return { start: `${url}/`, url, user: "trial", query: database.querying("shop") };
}
