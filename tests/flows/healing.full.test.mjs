import { testHealing } from "./healing.mjs";

testHealing({ changed: 210, lookalikes: 60 });
