// Stands in for the host: uploads come from files given to the panel, and artifacts become links.

import type { HostRequest } from "../generated/core";
import { toBase64 } from "../ui/base64";
import type { HostAnswer } from "../ui/connection";

/** A multiple of three, so that no piece but the last has padding. */
const PIECE_BYTES = 3 << 17;

export class Files {
  readonly #given = new Map<string, File>();
  readonly #offer: (file: File) => void;

  constructor(offer: (file: File) => void) {
    this.#offer = offer;
  }

  give(file: File): void {
    this.#given.set(file.name, file);
  }

  async serve(request: HostRequest): Promise<HostAnswer> {
    if (typeof request === "string") return { Ok: null };
    if ("readUpload" in request) return this.#read(request.readUpload.path, request.readUpload.offset);
    if (!("storeArtifact" in request)) return { Ok: null };
    const { id, mimeType, content } = request.storeArtifact;
    const bytes =
      "text" in content ? content.text : Uint8Array.from(atob(content.base64), (byte) => byte.charCodeAt(0));
    const file = new File([bytes], `tabwright-${id}.${mimeType.split("/").pop()}`, { type: mimeType });
    this.#offer(file);
    return { Ok: { artifactId: id, uri: file.name, mimeType, size: file.size } };
  }

  async #read(path: string, offset: number): Promise<HostAnswer> {
    const refuse = (message: string): HostAnswer => ({ Err: { code: "FILE_UNREADABLE", message } });
    const file = this.#given.get(path.split(/[\\/]/).pop() ?? "");
    if (!file) return refuse("The panel cannot open a path. Drop the file on the panel, then give its name.");
    const end = offset + PIECE_BYTES;
    const base64 = await toBase64(file.slice(offset, end));
    if (base64 === undefined) return refuse(`${file.name} has changed, or is a folder. Drop the file again.`);
    const { name, size, type, lastModified: modifiedMs } = file;
    const mimeType = type || "application/octet-stream";
    return { Ok: { name, mimeType, size, modifiedMs, base64, nextOffset: end < size ? end : null } };
  }
}
