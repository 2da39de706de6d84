// Runs in the extension's world of each frame of a session's tab, and looks after the person there.
// It needs no debugger, so it goes on while the tab is detached and after the worker has stopped.

import { ENTRY } from "./messages";
import { obey } from "./watch";

if (!Object.hasOwn(globalThis, ENTRY)) Object.defineProperty(globalThis, ENTRY, { value: obey });
(Reflect.get(globalThis, ENTRY) as typeof obey)({ kind: "held" });
