// Hands files to the page as bytes, which needs no access to file URLs.

import type { UploadPiece } from "../../generated/core";
import { idOf } from "../capture";
import { elementAt, elementOf, holds, lineage } from "./elements";
import { begin } from "./settle";

const FILE_INPUT = "input[type=file]";
let staged: { piece: UploadPiece; parts: Uint8Array<ArrayBuffer>[] }[] = [];

/** Adds to file number `index`. The first piece of the first file starts afresh. */
export function stageFile(index: number, offset: number, piece: UploadPiece): void {
  if (index === 0 && offset === 0) staged = [];
  const text = atob(piece.base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  staged[index] ??= { piece: { ...piece, base64: "" }, parts: [] };
  staged[index].parts.push(bytes);
}

function stagedTransfer(): DataTransfer {
  const transfer = new DataTransfer();
  for (const { piece, parts } of staged) {
    transfer.items.add(new File(parts, piece.name, { type: piece.mimeType, lastModified: piece.modifiedMs }));
  }
  return transfer;
}

/** The file input that an element is, labels or alone contains. */
export function fileInputOf(local: number): number | null {
  const element = elementOf(local);
  const inside = element?.querySelectorAll(FILE_INPUT);
  const candidates = [element, element?.closest("label")?.control, inside?.length === 1 ? inside[0] : null];
  const input = candidates.find((candidate) => candidate?.matches(FILE_INPUT));
  return input ? idOf(input) : null;
}

/** Takes the input itself where a page opened a chooser from one that it never put in the document. */
export function giveFiles(target: number | Element): "given" | "detached" | "disabled" | "single" {
  const input = typeof target === "number" ? elementOf(target) : target;
  if (!(input instanceof HTMLInputElement)) return "detached";
  if (input.matches(":disabled")) return "disabled";
  if (staged.length > 1 && !input.multiple) return "single";
  begin(null);
  input.files = stagedTransfer().files;
  staged = [];
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
  return "given";
}

/** `swallowed`: only the page as a whole took it, as many do so that the browser does not open the file. */
export function dropFiles(local: number): "dropped" | "swallowed" | "refused" {
  const zone = elementOf(local);
  if (!zone) return "refused";
  const { x, y, width, height } = zone.getBoundingClientRect();
  const middle = { x: x + width / 2, y: y + height / 2 };
  const init: DragEventInit = {
    dataTransfer: stagedTransfer(),
    clientX: middle.x,
    clientY: middle.y,
    bubbles: true,
    cancelable: true,
    composed: true,
  };
  const isTaken = (type: string): boolean => {
    const hit = elementAt(middle);
    return !(hit && holds(zone, hit) ? hit : zone).dispatchEvent(new DragEvent(type, init));
  };
  begin(local);
  isTaken("dragenter");
  if (!isTaken("dragover")) {
    isTaken("dragleave");
    return "refused";
  }
  const outermost = [...lineage(zone)].findLast((above) => !above.matches("html,body"));
  let isSwallowed = false;
  const hear = (event: Event): void => {
    isSwallowed = !event.defaultPrevented && !event.cancelBubble;
  };
  outermost?.addEventListener("drop", hear);
  isTaken("drop");
  outermost?.removeEventListener("drop", hear);
  return isSwallowed ? "swallowed" : "dropped";
}

export function unstageFiles(): void {
  staged = [];
}
