// Prepares the world in which read-tier code runs. Each frame that the code can reach has prototypes of its
// own, whose getters would work on this frame's objects, so all of them are sealed.
export function seal(hidesValues) {
  const refuse = (owner, name) =>
    Object.defineProperty(owner, name, {
      configurable: true,
      get() {
        throw new Error(`${name} cannot be read in the read tier`);
      },
    });
  // The browser's own `closest` does not pass the side-effect check.
  Element.prototype.closest = function (selector) {
    return this.matches(selector) ? this : (this.parentElement?.closest(selector) ?? null);
  };
  const windows = new Set([window]);
  for (const frame of windows) {
    for (const other of [frame.top, frame.opener]) if (other) windows.add(other);
    for (let index = 0; index < frame.length; index++) windows.add(frame[index]);
    if (Object.getPrototypeOf(frame) === null) continue;
    refuse(frame.Document.prototype, "cookie");
    refuse(frame.Document.prototype, "getSelection");
    refuse(frame.ShadowRoot.prototype, "getSelection");
    // A frame inside a shadow root is not among its parent's indexed frames.
    for (const { prototype } of [frame.HTMLIFrameElement, frame.HTMLFrameElement, frame.HTMLObjectElement]) {
      for (const name of ["contentWindow", "contentDocument", "getSVGDocument"]) refuse(prototype, name);
    }
    refuse(frame.HTMLEmbedElement.prototype, "getSVGDocument");
    for (const name of ["cookieStore", "localStorage", "sessionStorage", "FormData", "getSelection"]) {
      refuse(frame, name);
    }
    if (!hidesValues) continue;
    for (const type of [frame.HTMLInputElement, frame.HTMLTextAreaElement, frame.HTMLSelectElement]) {
      Object.defineProperty(type.prototype, "value", { configurable: true, get: () => "[REDACTED]" });
      for (const name of ["valueAsNumber", "valueAsDate", "selectedIndex", "selectedOptions"]) {
        refuse(type.prototype, name);
      }
    }
    refuse(frame.HTMLOptionElement.prototype, "selected");
  }
}
