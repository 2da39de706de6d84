// What a script in this document could learn of secret fields, here and in the frames that it can reach.

import { isSecret, knownRoots } from "../capture";

export interface Secrets {
  filled: boolean;
  /** Frameworks mirror a typed value into the `value` attribute. */
  inMarkup: boolean;
}

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

function summarize(fields: Field[]): Secrets {
  const isWritten = (field: Field): boolean =>
    "defaultValue" in field ? field.defaultValue !== "" : field.querySelector("[selected]") !== null;
  return { filled: fields.some((field) => field.value !== ""), inMarkup: fields.some(isWritten) };
}

export function secretsHere(): Secrets {
  const fields = knownRoots().flatMap((root) => [...root.querySelectorAll<Field>("input,textarea,select")]);
  return summarize(fields.filter(isSecret));
}

/** A window without a probe cannot tell which of its fields are secret, so all of them count. */
function secretsOf(frame: Window & { tabwright?: { secretsHere(): Secrets } }): Secrets {
  return (
    frame.tabwright?.secretsHere() ?? summarize([...frame.document.querySelectorAll<Field>("input,textarea")])
  );
}

export function secrets(): Secrets {
  const windows = new Set<Window>([window]);
  for (const frame of windows) {
    for (const other of [frame.top, frame.opener]) if (other) windows.add(other);
    for (let index = 0; index < frame.length; index++) windows.add(frame[index] ?? frame);
  }
  // A window of another origin shows no prototype.
  const found = [...windows].filter((frame) => Object.getPrototypeOf(frame) !== null).map(secretsOf);
  return { filled: found.some((it) => it.filled), inMarkup: found.some((it) => it.inMarkup) };
}
