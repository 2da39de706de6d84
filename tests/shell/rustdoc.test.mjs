// Reading tasks on pages that we did not write. Each call uses only what earlier replies showed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { useShell } from "./shell.mjs";

const { rig, run } = useShell();
