// The probe: runs in the extension's isolated world of each frame that a session works in.
// A frame may be injected more than once, so the modules load only the first time.

import type { Probe } from "../generated/core";
import { BINDING } from "../hooks/messages";

function announce(): void {
  Reflect.get(globalThis, BINDING)?.("");
}

if (Object.hasOwn(globalThis, "tabwright")) {
  announce();
} else {
  void import("./api").then((api) => {
    Object.defineProperty(globalThis, "tabwright", { value: api satisfies Probe });
    announce();
  });
}
