// Bundled, so that no global names the editor.
import { editor } from "monaco-editor/editor/editor.api.js";
import "monaco-editor/editor/contrib/suggest/browser/suggestController.js";
import "monaco-editor/editor/contrib/indentation/browser/indentation.js";
import "monaco-editor/editor/contrib/dropOrPasteInto/browser/copyPasteContribution.js";
import "monaco-editor/languages/definitions/python/register.js";

globalThis.MonacoEnvironment = { getWorker: () => new Worker(URL.createObjectURL(new Blob([""]))) };
globalThis.start = (element, value, options) => {
  const view = editor.create(element, { value, language: "python", ariaLabel: "Body", ...options });
  return () => view.getValue();
};
