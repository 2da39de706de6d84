// The release check passes a sound release, and names each way in which one is spoilt.

import assert from "node:assert/strict";
import { appendFile, chmod, cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { after, before, test } from "node:test";
import { REPOSITORY, Sandbox } from "../support/index.mjs";
import { exec, packed, release } from "./support.mjs";

let sandbox, dist, version;
before(async () => {
  sandbox = await Sandbox.create();
  version = (await sandbox.run(["--version"])).stdout.trim().split(" ")[1];
  // `make build` keeps the builder's folders out of a program, and a debug build does not.
  dist = await packed(sandbox, join(REPOSITORY, "target/release/tabwright"));
});
after(() => sandbox.close());

/** Lets `edits[part](at)` change a copy of that archive, and returns the check's refusal. */
async function refusal(edits, flags = []) {
  const folder = await mkdtemp(join(sandbox.home, "spoilt-"));
  await cp(dist.folder, folder, { recursive: true });
  for (const [part, edit] of Object.entries(edits)) {
    const [archive, cwd] = [join(folder, basename(dist[part])), await mkdtemp(join(sandbox.home, "open-"))];
    const isZip = part === "zip";
    await exec(isZip ? "unzip" : "tar", [isZip ? "-q" : "-xzf", archive], { cwd });
    await edit((path) => join(cwd, isZip ? "" : "package", path));
    await rm(archive);
    await exec(isZip ? "zip" : "tar", isZip ? ["-qrD", archive, "."] : ["-czf", archive, "package"], { cwd });
  }
  const outcome = await release("check", ["--dist", folder, ...flags]).catch((error) => error);
  assert.equal(outcome.code, 1, outcome.stdout);
  return outcome.stderr;
}

async function editJson(path, edit) {
  const value = JSON.parse(await readFile(path));
  edit(value);
  await writeFile(path, JSON.stringify(value));
}

function assertNames(text, faults) {
  for (const fault of faults) assert.ok(text.includes(fault), `"${fault}" is not in:\n${text}`);
}

test("a sound release passes", async () => {
  assert.match((await release("check", ["--dist", dist.folder])).stdout, /passes/);
});

test("personal state is refused", async () => {
  const text = await refusal({
    async main(at) {
      await writeFile(at(".env"), "TOKEN=1");
      await appendFile(at("lib/sdk.js"), `// npm_${"a".repeat(36)} ${process.env.HOME}/notes`);
    },
    program: (at) => appendFile(at("bin/tabwright"), "/Users/ada/.cargo/registry"),
    zip: (at) => writeFile(at("audit.log"), `-----BEGIN PRIVATE KEY-----\n${"A".repeat(64)}`),
  });
  assertNames(text, [
    ".env is personal state",
    "lib/sdk.js holds an access token",
    "lib/sdk.js holds your home folder",
    "bin/tabwright holds a builder's home folder",
    "audit.log is personal state",
    "audit.log holds a private key",
  ]);
});

test("an incomplete package is refused", async () => {
  const gone = ["lib/bin/tabwright-mcp.js", "lib/client.js", "lib/sdk.d.ts", "skills/tabwright/SKILL.md"];
  const text = await refusal({
    main: (at) => Promise.all(gone.map((path) => rm(at(path)))),
    program: (at) => chmod(at("bin/tabwright"), 0o644),
    zip: (at) => Promise.all(["icons/128.png", "popup.js"].map((path) => rm(at(path)))),
  });
  assertNames(
    text,
    [...gone, "icons/128.png", "popup.js"].map((path) => `${path} is missing`),
  );
  assertNames(text, ["bin/tabwright is not executable"]);
});

test("mismatched versions, a missing system and a tool list over its size are refused", async () => {
  const other = `#!/bin/sh\n[ "$1" = schema ] && echo '["${"x".repeat(30_000)}"]' || echo tabwright 9.9.7\n`;
  const text = await refusal(
    {
      main: (at) =>
        editJson(at("package.json"), (it) => Object.assign(it, { version: "9.9.8", scripts: {} })),
      program: (at) => writeFile(at("bin/tabwright"), other),
      zip: (at) => editJson(at("manifest.json"), (it) => Object.assign(it, { version: "9.9.6" })),
    },
    ["--tag=v9.9.9"],
  );
  assertNames(text, [
    "The tag is v9.9.9",
    ...[8, 7, 6].map((patch) => `version is 9.9.${patch}, not ${version}`),
    `tabwright-windows-x64-${version}.tgz: it is missing`,
    "it has scripts",
    "is not a program for",
    "the tool list has 30004 characters",
  ]);
});

test("what the store forbids is refused", async () => {
  const text = await refusal({
    async zip(at) {
      await editJson(at("manifest.json"), (it) =>
        Object.assign(it, { key: "k" }).permissions.push("bookmarks"),
      );
      await appendFile(at("popup.html"), '<script src="https://cdn.example/a.js"></script>');
    },
  });
  assertNames(text, ["has a key", "no reason for bookmarks", "popup.html loads remote code"]);
});
