// The line being typed. A real text area brings selection, undo, paste and input methods with it.

const HISTORY_KEPT = 500;

export interface Completion {
  /** The end of the line, which a candidate replaces. */
  word: string;
  candidates: string[];
}

interface EditorActions {
  submit(text: string): void;
  interrupt(text: string): void;
  clear(): void;
  complete(line: string): Promise<Completion>;
  list(candidates: string[]): void;
}

export class Editor {
  readonly #field: HTMLTextAreaElement;
  readonly #actions: EditorActions;
  /** Never stored: lines hold what was typed into pages. */
  #history: string[] = [];
  /** How many lines back the field is showing, and what it held before. */
  #depth = 0;
  #draft = "";

  constructor(field: HTMLTextAreaElement, actions: EditorActions) {
    this.#field = field;
    this.#actions = actions;
    field.addEventListener("keydown", (event) => {
      // Enter, Tab and the arrows belong to the input method while it composes.
      const act = event.isComposing ? undefined : this.#actionFor(event);
      if (act) event.preventDefault();
      act?.();
    });
  }

  remember(line: string): void {
    if (this.#history.at(-1) !== line) this.#history = [...this.#history, line].slice(-HISTORY_KEPT);
  }

  forget(): void {
    this.#history = [];
  }

  #actionFor({ key, ctrlKey, shiftKey, altKey, metaKey }: KeyboardEvent): (() => void) | undefined {
    const { value, selectionStart: start, selectionEnd: end } = this.#field;
    if (shiftKey || altKey || metaKey) return undefined;
    switch (ctrlKey ? `^${key.toLowerCase()}` : key) {
      case "Enter":
        return () => this.#actions.submit(this.#take());
      case "Tab":
        return () => void this.#complete();
      case "ArrowUp":
        return value.slice(0, start).includes("\n") ? undefined : () => this.#recall(this.#depth + 1);
      case "ArrowDown":
        return value.slice(end).includes("\n") ? undefined : () => this.#recall(this.#depth - 1);
      case "^c":
        return start === end ? () => this.#actions.interrupt(this.#take()) : undefined;
      case "^l":
        return this.#actions.clear;
      case "^u":
        return () => this.#field.setRangeText("", 0, start, "start");
      default:
        return undefined;
    }
  }

  #take(): string {
    const text = this.#field.value;
    this.#field.value = "";
    this.#depth = 0;
    return text;
  }

  #recall(depth: number): void {
    if (depth < 0 || depth > this.#history.length) return;
    if (this.#depth === 0) this.#draft = this.#field.value;
    this.#depth = depth;
    this.#field.value = depth === 0 ? this.#draft : (this.#history.at(-depth) ?? "");
  }

  async #complete(): Promise<void> {
    const { value, selectionStart: cursor } = this.#field;
    const { word, candidates } = await this.#actions.complete(value.slice(0, cursor).split("\n").pop() ?? "");
    const [first] = candidates;
    if (first === undefined || this.#field.value !== value) return;
    const isWhole = candidates.length === 1 && !first.endsWith("/");
    const completed = isWhole ? `${first} ` : candidates.reduce(commonStart);
    if (completed.length > word.length)
      this.#field.setRangeText(completed, cursor - word.length, cursor, "end");
    else this.#actions.list(candidates.map((candidate) => candidate.slice(word.lastIndexOf("/") + 1)));
  }
}

function commonStart(left: string, right: string): string {
  const [ours, theirs] = [[...left], [...right]];
  const parting = ours.findIndex((letter, index) => letter !== theirs[index]);
  return parting < 0 ? left : ours.slice(0, parting).join("");
}
