import { testHealing } from "./healing.mjs";

testHealing({ changed: 24, lookalikes: 6 });
