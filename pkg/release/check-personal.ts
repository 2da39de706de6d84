// What belongs to the person or the machine that made a release.

import { homedir } from "node:os";
import type { Files } from "./shared.js";

const PERSONAL_FILE =
  /(^|\/)(\.[^/]+|audit\.log[^/]*|Cookies|Login Data|Preferences|Local State|id_rsa|[^/]+\.(pem|key|log|sock|sqlite|db|har|map)|[^/]+\.bak[^/]*)($|\/)/;

/** Each is bounded, so that a search of a large program takes linear time. */
const PERSONAL_TEXT: [what: string, RegExp][] = [
  [
    "a builder's home folder",
    /(\/root|\/(home|Users)\/[^/\0\n]{1,64}|:\\Users\\[^\\\0\n]{1,64})[/\\]\.(cargo|rustup)\b/,
  ],
  ["a private key", /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s{1,4}[A-Za-z0-9+/]{40}/],
  ["an access token", /\b(npm_[A-Za-z0-9]{36}|gh[opsu]_[A-Za-z0-9]{36}|hf_[A-Za-z0-9]{34})\b/],
];

export function personalState(files: Files): string[] {
  return [...files].flatMap(([path, content]) => {
    const text = content.toString("latin1");
    const held = PERSONAL_TEXT.filter(([, pattern]) => pattern.test(text)).map(([what]) => what);
    // In a program, a short home such as /root/ could be the end of any string.
    const home = `${homedir()}/${content.includes(0) ? "." : ""}`;
    if (homedir().length > 1 && content.includes(home)) held.push("your home folder");
    const named = PERSONAL_FILE.test(path) ? [`${path} is personal state`] : [];
    return [...named, ...held.map((what) => `${path} holds ${what}`)];
  });
}
