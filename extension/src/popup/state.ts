// What ext-core/src/engine/control.rs answers.

export interface Grant {
  origin: string;
  risk: string;
}

export interface Question {
  id: string;
  session: string;
  origin: string;
  concerns: { risk: string; reason: string }[];
}

export interface Session {
  title: string;
  tabs: { id: number; windowId: number; title: string; url: string }[];
  grants: Grant[];
}

export interface State {
  profile: { profileId: string; profileLabel?: string | null; extensionVersion: string };
  stopped: boolean;
  clients: number;
  sessions: Session[];
  questions: Question[];
  grants: Grant[];
}

const RISKS: Record<string, string> = {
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

export function riskInWords(risk: string): string {
  return RISKS[risk] ?? risk;
}
