// What passes between the probe and the models of code editors.

/** Sent to the editor's element. */
export const EDITOR_EVENT = "tabwright-editor";
export const STATE_EVENT = "tabwright-editor-state";
/** Sent by the core, with objects among which may be editors. */
export const ADOPT_EVENT = "tabwright-adopt-editors";

export type Span = [start: number, end: number];

export interface EditorRequest {
  select?: Span;
  /** Takes the place of the selection. */
  text?: string;
}

export interface EditorState {
  text: string;
  selection: Span;
  readonly: boolean;
}
