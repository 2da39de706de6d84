#!/usr/bin/env node
import { launch } from "../launcher.js";

launch(["mcp", ...process.argv.slice(2)]);
