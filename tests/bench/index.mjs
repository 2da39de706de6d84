// The benchmark's rows that the peers do not have: node tests/bench/index.mjs [ROW...]

import { allowSites } from "../consent/person.mjs";
import { startRig } from "../support/index.mjs";
import { collecting } from "./collecting.mjs";
import { floor } from "./floor.mjs";
import { growth } from "./growth.mjs";
import { holding } from "./holding.mjs";
import { memory } from "./memory.mjs";
import { replaying } from "./replaying.mjs";
import { sessions } from "./sessions.mjs";

const ROWS = { floor, holding, growth, collecting, replaying, sessions, memory };
const chosen = process.argv.slice(2);

for (const name of chosen.length > 0 ? chosen : Object.keys(ROWS)) {
  const rig = await startRig({ headed: true });
  try {
    await allowSites(rig, "127.0.0.1");
    const table = await ROWS[name](rig);
    console.log(`\n${name}`);
    console.table(table);
  } finally {
    await rig.close();
  }
}
