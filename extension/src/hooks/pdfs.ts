// A PDF that a page makes has an address that ends with the page, or sooner. So the core gets its bytes at once.

import { toBase64 } from "../ui/base64";
import type { Agent } from "./messages";

const MAX_BYTES = 32 << 20;

export function watchPdfs(agent: Agent): void {
  const unread = new Set<string>();
  URL.createObjectURL = new Proxy(URL.createObjectURL, {
    apply(create, self, args) {
      const [url, blob]: [string, unknown] = [Reflect.apply(create, self, args), args[0]];
      if (blob instanceof Blob && blob.type.startsWith("application/pdf") && blob.size <= MAX_BYTES) {
        unread.add(url);
        void toBase64(blob).then(
          (base64) => base64 && unread.delete(url) && agent.report({ kind: "pdf", url, base64 }),
        );
      }
      return url;
    },
  });
  // The page may leave for it before it has been read.
  (Reflect.get(window, "navigation") as EventTarget | undefined)?.addEventListener("navigate", (event) => {
    const [url = ""] = (event as Event & { destination: { url: string } }).destination.url.split("#");
    if (!unread.has(url)) return;
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.overrideMimeType("text/plain; charset=x-user-defined");
    try {
      request.send();
    } catch {
      // The page's own policy forbids it.
      return;
    }
    const bytes = request.responseText.replace(/[\uf780-\uf7ff]/g, (it) =>
      String.fromCharCode(it.charCodeAt(0) & 0xff),
    );
    agent.report({ kind: "pdf", url, base64: btoa(bytes) });
  });
}
