// Code editors draw only the lines in view. Their whole text is in a model that only the page's world can reach.

import {
  ADOPT_EVENT,
  EDITOR_EVENT,
  type EditorRequest,
  type EditorState,
  STATE_EVENT,
} from "./editor-messages";

/** Offsets count one for each line end, whatever the model keeps there. */
interface Model {
  read(): EditorState;
  select(start: number, end: number): void;
  replaceSelection(text: string): void;
}

/** From 0. */
type Place = [line: number, column: number];

// biome-ignore lint/suspicious/noExplicitAny: the objects of a library that the page brought
type Foreign = any;

const adopted = new WeakMap<Element, Foreign>();

function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** For the libraries that count in lines and columns. */
function byLines(editor: {
  text(): string;
  selection(): Place[];
  isReadOnly(): boolean;
  select(start: Place, end: Place): void;
  replaceSelection(text: string): void;
}): Model {
  const placeOf = (offset: number): Place => {
    const lines = withLineFeeds(editor.text()).slice(0, offset).split("\n");
    return [lines.length - 1, lines.at(-1)?.length ?? 0];
  };
  return {
    read() {
      const text = withLineFeeds(editor.text());
      const offsetOf = ([line, column]: Place): number =>
        text.split("\n", line).reduce((sum, it) => sum + it.length + 1, column);
      const [start = 0, end = start] = editor.selection().map(offsetOf);
      return { text, selection: [start, end], readonly: editor.isReadOnly() };
    },
    select: (start, end) => editor.select(placeOf(start), placeOf(end)),
    replaceSelection: editor.replaceSelection,
  };
}

function monaco(root: Element): Model | undefined {
  const listed: Foreign[] = (window as Foreign).monaco?.editor?.getEditors?.() ?? [];
  const editor = [adopted.get(root), ...listed].find((it) => it?.getDomNode() === root);
  if (!editor) return undefined;
  return byLines({
    text: () => editor.getValue(),
    selection: () =>
      [editor.getSelection().getStartPosition(), editor.getSelection().getEndPosition()].map((it) => [
        it.lineNumber - 1,
        it.column - 1,
      ]),
    isReadOnly: () => editor.getRawOptions().readOnly === true,
    select([startLine, startColumn], [endLine, endColumn]) {
      const range = {
        startLineNumber: startLine + 1,
        startColumn: startColumn + 1,
        endLineNumber: endLine + 1,
        endColumn: endColumn + 1,
      };
      editor.setSelection(range);
      editor.revealRange(range);
    },
    replaceSelection: (text) =>
      editor.executeEdits("paste", [{ range: editor.getSelection(), text, forceMoveMarkers: true }]),
  });
}

function codeMirror5(root: Element): Model | undefined {
  const editor = (root as Foreign).CodeMirror;
  if (!editor) return undefined;
  return byLines({
    text: () => editor.getValue("\n"),
    selection: () => ["from", "to"].map((end) => [editor.getCursor(end).line, editor.getCursor(end).ch]),
    isReadOnly: () => Boolean(editor.getOption("readOnly")),
    select: (...ends) => editor.setSelection(...ends.map(([line, ch]) => ({ line, ch }))),
    replaceSelection: (text) => editor.replaceSelection(text, "end", "paste"),
  });
}

function codeMirror6(root: Element): Model | undefined {
  const content: Foreign = root.querySelector(".cm-content");
  const view = content?.cmTile?.root?.view ?? content?.cmView?.view ?? adopted.get(root);
  if (!view) return undefined;
  return {
    read() {
      const { doc, selection, readOnly } = view.state;
      const readonly = readOnly || !content.isContentEditable;
      return { text: doc.toString(), selection: [selection.main.from, selection.main.to], readonly };
    },
    select: (anchor, head) => view.dispatch({ selection: { anchor, head }, scrollIntoView: true }),
    replaceSelection: (text) =>
      view.dispatch(view.state.replaceSelection(text), { userEvent: "input.paste" }),
  };
}

function ace(root: Element): Model | undefined {
  const editor = (root as Foreign).env?.editor ?? adopted.get(root);
  if (!editor) return undefined;
  return byLines({
    text: () => editor.getValue(),
    selection: () =>
      ["start", "end"].map((end) => editor.getSelectionRange()[end]).map((it) => [it.row, it.column]),
    isReadOnly: () => editor.getReadOnly(),
    select(...ends) {
      const [start, end] = ends.map(([row, column]) => ({ row, column }));
      editor.exitMultiSelectMode?.();
      editor.selection.setRange({ start, end });
      editor.renderer.scrollCursorIntoView();
    },
    replaceSelection: (text) => editor.insert(text, true),
  });
}

/** The element of an object that is one of those editors. It touches no getter of any other object. */
function rootOf(candidate: Foreign): unknown {
  const has = (...names: string[]): boolean => names.every((name) => Object.hasOwn(candidate, name));
  if (has("onDidChangeModelContent")) return candidate.getDomNode?.();
  if (has("contentDOM", "scrollDOM")) return candidate.dom;
  return has("renderer", "container", "keyBinding") ? candidate.container : undefined;
}

export function modelOf(root: Element): Model | undefined {
  if (root.matches(".monaco-editor")) return monaco(root);
  if (root.matches(".ace_editor")) return ace(root);
  return root.matches(".cm-editor") ? codeMirror6(root) : codeMirror5(root);
}

export function serveCodeEditors(): void {
  const { parse, stringify } = JSON;
  const answer = (event: Event): void => {
    const [root] = event.composedPath();
    if (!(root instanceof Element)) return;
    const request: EditorRequest = parse((event as CustomEvent<string>).detail);
    const model = modelOf(root);
    if (request.select) model?.select(...request.select);
    if (request.text !== undefined) model?.replaceSelection(request.text);
    if (model) dispatchEvent(new CustomEvent(STATE_EVENT, { detail: stringify(model.read()) }));
  };
  addEventListener(EDITOR_EVENT, answer, { capture: true });

  // A bundler hides an editor from every script, so the core has Chromium list the page's objects.
  addEventListener(ADOPT_EVENT, (event) => {
    for (const candidate of (event as CustomEvent<object[]>).detail) {
      try {
        const root = rootOf(candidate);
        if (root instanceof Element) adopted.set(root, candidate);
      } catch {
        // It is another origin's window, or an editor that was disposed of.
      }
    }
  });
}
