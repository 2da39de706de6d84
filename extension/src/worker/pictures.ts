// Changes screenshots, away from the page that they show.

import { toBase64 } from "../ui/base64";

interface Label {
  text: string;
  area: { x: number; y: number; width: number; height: number };
}

const INK = "#b3004b";
const LABEL_PX = 13;

async function decoded(base64: string): Promise<Blob> {
  return (await fetch(`data:;base64,${base64}`)).blob();
}

/** Re-encodes a picture at the given size and type, and returns it in base64. */
export async function resizeImage(
  base64: string,
  width: number,
  height: number,
  type: string,
): Promise<string | undefined> {
  const source = await decoded(base64);
  const bitmap = await createImageBitmap(source, {
    resizeWidth: width,
    resizeHeight: height,
    resizeQuality: "medium",
  });
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
  const resized = await canvas.convertToBlob({ type, quality: 0.75 });
  return toBase64(resized);
}

/** Frames each area, with its text above it where that hides no other label. */
export async function drawLabels(
  base64: string,
  type: string,
  labels: Label[],
  scale: number,
): Promise<string | undefined> {
  const bitmap = await createImageBitmap(await decoded(base64));
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw");
  pen.drawImage(bitmap, 0, 0);
  const height = LABEL_PX * Math.max(scale, 1);
  Object.assign(pen, { font: `bold ${height - 2}px sans-serif`, textBaseline: "middle", strokeStyle: INK });
  for (const { area } of labels) pen.strokeRect(area.x, area.y, area.width, area.height);
  const taken: DOMRect[] = [];
  for (const { text, area } of labels) {
    const width = pen.measureText(text).width + 4;
    const within = (at: number, end: number): number => Math.max(0, Math.min(at, end));
    const at = (x: number, y: number): DOMRect =>
      new DOMRect(within(x, canvas.width - width), within(y, canvas.height - height), width, height);
    const isFree = (it: DOMRect): boolean =>
      taken.every(
        (other) =>
          it.right <= other.left ||
          other.right <= it.left ||
          it.bottom <= other.top ||
          other.bottom <= it.top,
      );
    const above = at(area.x, area.y - height * 0.75);
    const tag =
      [above, at(area.x + area.width - width, above.y), at(area.x, area.y + area.height - height / 4)].find(
        isFree,
      ) ?? above;
    taken.push(tag);
    pen.fillStyle = INK;
    pen.fillRect(tag.x, tag.y, width, height);
    pen.fillStyle = "white";
    pen.fillText(text, tag.x + 2, tag.y + height / 2);
  }
  return toBase64(await canvas.convertToBlob({ type, quality: 0.85 }));
}
