import type { Risk } from "../generated/core";

const RISKS: Record<Risk, string> = {
  "consequential-control": "Press buttons such as Delete, Send and Pay",
  "form-submission": "Submit forms",
  "secret-field": "Enter passwords, codes and card numbers",
  upload: "Upload files",
  clipboard: "Use the clipboard",
  "accept-dialog": "Accept dialogs",
  "close-persons-tab": "Close your tabs",
  "discard-persons-text": "Discard your unsaved text",
  "network-bodies": "Read network requests and responses",
  script: "Run scripts",
};

export function riskInWords(risk: Risk): string {
  return RISKS[risk];
}
