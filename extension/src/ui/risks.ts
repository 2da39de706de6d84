import type { Risk } from "../generated/core";

const RISKS: Record<Risk, string> = {
  pay: "Pay and order",
  delete: "Delete and cancel",
  send: "Send and publish",
  access: "Change credentials and access",
  unknown: "Do what a page warns of",
  change: "Change pages",
  upload: "Upload files",
  clipboard: "Use the clipboard",

  "close-persons-tab": "Close your tabs",
  "discard-persons-text": "Discard your unsaved text",
  "network-bodies": "Read network requests and responses",
  script: "Run scripts",
};

export function riskInWords(risk: Risk): string {
  return RISKS[risk];
}
