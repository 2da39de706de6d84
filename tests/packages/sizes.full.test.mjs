// Holds the sizes of a release build for Linux on x64.

import assert from "node:assert/strict";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { ask } from "../install/support.mjs";
import { BINARY, Sandbox } from "../support/sandbox.mjs";

test("neither the wasm nor the program has grown", async (t) => {
  const { extensionDir } = await ask(await Sandbox.create(t), ["install", "--browser=chromium"]);
  for (const [path, mostMegabytes] of [
    [join(extensionDir, "ext_core_bg.wasm"), 6.7],
    [BINARY, 33],
  ]) {
    const megabytes = (await stat(path)).size / 1e6;
    t.diagnostic(`${path}: ${megabytes} MB`);
    assert.ok(megabytes <= mostMegabytes, `${path} has ${megabytes} MB`);
  }
});
