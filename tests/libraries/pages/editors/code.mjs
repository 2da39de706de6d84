import { closeBrackets } from "@codemirror/autocomplete";
import { python } from "@codemirror/lang-python";
import { EditorView, lineNumbers } from "@codemirror/view";
import ace from "ace-builds";
import CodeMirror from "codemirror5";
import "codemirror5/addon/edit/closebrackets.js";
import "codemirror5/lib/codemirror.css";
import "codemirror5/mode/python/python.js";

globalThis.editors = {
  codeMirror5(element, value) {
    const area = element.appendChild(
      Object.assign(document.createElement("textarea"), { id: "area", value }),
    );
    const view = CodeMirror.fromTextArea(area, {
      mode: "python",
      lineNumbers: true,
      autoCloseBrackets: true,
    });
    return () => view.getValue();
  },
  codeMirror6(parent, doc) {
    const extensions = [
      python(),
      closeBrackets(),
      lineNumbers(),
      EditorView.theme({ "&": { height: "300px" } }),
    ];
    const view = new EditorView({ parent, doc, extensions });
    return () => view.state.doc.toString();
  },
  ace(element, value) {
    const view = ace.edit(element, { value });
    return () => view.getValue();
  },
};
