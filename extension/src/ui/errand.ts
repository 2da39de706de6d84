// Asks the program one question, on a port of its own. host/src/native/errand.rs answers.

export const HOST_NAME = "com.tabwright.host";

type Errand =
  | { listModels: Record<string, never> }
  | { listSecrets: Record<string, never> }
  | { listFlows: Record<string, never> }
  | { readFlow: string }
  | { fetchModel: string }
  | { rank: unknown };

/** Throws the program's reason, or Chromium's for not starting it. */
export async function sendErrand<Answer>(errand: Errand): Promise<Answer> {
  const reply: { answer: Answer } | { error: string } = await chrome.runtime.sendNativeMessage(
    HOST_NAME,
    errand,
  );
  if ("error" in reply) throw new Error(reply.error);
  return reply.answer;
}
