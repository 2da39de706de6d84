// How the probe asks the page's own world for the text in an editor's model.

export const TEXT_WANTED_EVENT = "tabwright-text-wanted";
export const TEXT_EVENT = "tabwright-text";

export interface EditorText {
  text: string;
  /** It is `count` lines of `total`, from line `first`. */
  first: number;
  count: number;
  total: number;
}

/** The page can forge the answer, as it can any of its text. */
export function askForText(editor: Element): EditorText | undefined {
  let answer: EditorText | undefined;
  const hear = (event: Event): void => {
    const { text, first, count, total } = (event as CustomEvent).detail ?? {};
    if (typeof text === "string" && [first, count, total].every(Number.isSafeInteger)) {
      answer = { text, first, count, total };
    }
  };
  addEventListener(TEXT_EVENT, hear);
  editor.dispatchEvent(new Event(TEXT_WANTED_EVENT, { composed: true }));
  removeEventListener(TEXT_EVENT, hear);
  return answer;
}
