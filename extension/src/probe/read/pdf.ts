// The bytes of a PDF that was open before tabwright came to its tab.

import { toBase64 } from "../../ui/base64";

const MAX_BYTES = 32 << 20;

export async function fetchOwnPdf(): Promise<string | null> {
  try {
    const response = await fetch(location.href, {
      cache: "force-cache",
      credentials: "include",
      mode: "same-origin",
    });
    if (!response.ok || Number(response.headers.get("content-length")) > MAX_BYTES) return null;
    const bytes = await response.blob();
    const isPdf = bytes.size <= MAX_BYTES && (await bytes.slice(0, 1024).text()).includes("%PDF-");
    return isPdf ? ((await toBase64(bytes)) ?? null) : null;
  } catch {
    return null;
  }
}
