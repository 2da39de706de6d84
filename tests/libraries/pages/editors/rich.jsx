// Each editor starts from HTML, and gives its text and its content as HTML from its own model.
import { $generateHtmlFromNodes, $generateNodesFromDOM } from "@lexical/html";
import { LinkNode } from "@lexical/link";
import { ListItemNode, ListNode } from "@lexical/list";
import { HeadingNode, QuoteNode, registerRichText } from "@lexical/rich-text";
import * as Draft from "draft-js";
import "draft-js/dist/Draft.css";
import { $getRoot, createEditor } from "lexical";
import { exampleSetup } from "prosemirror-example-setup";
import { DOMSerializer, DOMParser as Parser, Schema } from "prosemirror-model";
import { schema as basic } from "prosemirror-schema-basic";
import { addListNodes } from "prosemirror-schema-list";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import "prosemirror-view/style/prosemirror.css";
import Quill from "quill";
import "quill/dist/quill.snow.css";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const parse = (html) => new DOMParser().parseFromString(html, "text/html");

function draftMarkup(content) {
  const tags = { "header-two": "h2", "unordered-list-item": "li", BOLD: "strong", ITALIC: "em" };
  const write = (block) => {
    const letters = [...block.getText()].map((letter, at) => {
      const link =
        block.getEntityAt(at) && `a href="${content.getEntity(block.getEntityAt(at)).getData().url}"`;
      const open = [...block.getInlineStyleAt(at).map((it) => tags[it]), link].filter(Boolean);
      return open.reduce((text, tag) => `<${tag}>${text}</${tag.split(" ")[0]}>`, letter);
    });
    const tag = tags[block.getType()] ?? "p";
    return `<${tag}>${letters.join("")}</${tag}>`;
  };
  return content.getBlocksAsArray().map(write).join("");
}

globalThis.editors = {
  proseMirror(element, html) {
    const schema = new Schema({
      nodes: addListNodes(basic.spec.nodes, "paragraph block*", "block"),
      marks: basic.spec.marks,
    });
    const doc = Parser.fromSchema(schema).parse(parse(html).body);
    const view = new EditorView(element, {
      state: EditorState.create({ doc, plugins: exampleSetup({ schema, menuBar: false }) }),
    });
    const serialized = () =>
      DOMSerializer.fromSchema(schema).serializeFragment(
        view.state.doc.content,
        {},
        document.createElement("div"),
      );
    return {
      text: () => view.state.doc.textBetween(0, view.state.doc.content.size, "\n", "\n"),
      html: () => serialized().innerHTML,
    };
  },
  lexical(element, html) {
    const editor = createEditor({ nodes: [HeadingNode, QuoteNode, ListNode, ListItemNode, LinkNode] });
    element.contentEditable = true;
    editor.setRootElement(element);
    registerRichText(editor);
    editor.update(() => $getRoot().append(...$generateNodesFromDOM(editor, parse(html))), { discrete: true });
    const lines = () =>
      $getRoot()
        .getChildren()
        .map((it) => it.getTextContent());
    return {
      text: () => editor.read(lines).join("\n"),
      html: () => editor.read(() => $generateHtmlFromNodes(editor)),
    };
  },
  draft(element, html) {
    const { contentBlocks, entityMap } = Draft.convertFromHTML(html);
    const strategy = (block, found) => block.findEntityRanges((it) => it.getEntity() !== null, found);
    const component = ({ contentState, entityKey, children }) => (
      <a href={contentState.getEntity(entityKey).getData().url}>{children}</a>
    );
    const content = Draft.ContentState.createFromBlockArray(contentBlocks, entityMap);
    let state = Draft.EditorState.createWithContent(
      content,
      new Draft.CompositeDecorator([{ strategy, component }]),
    );
    function App() {
      const [own, set] = useState(state);
      state = own;
      const obey = (command, now) => {
        const next = Draft.RichUtils.handleKeyCommand(now, command);
        if (next) set(next);
        return next ? "handled" : "not-handled";
      };
      return <Draft.Editor editorState={own} onChange={set} handleKeyCommand={obey} placeholder="Write" />;
    }
    createRoot(element).render(<App />);
    return {
      text: () => state.getCurrentContent().getPlainText(),
      html: () => draftMarkup(state.getCurrentContent()),
    };
  },
  quill(element, html) {
    const view = new Quill(element, { theme: "snow", placeholder: "Write" });
    view.setContents(view.clipboard.convert({ html }));
    return { text: () => view.getText().slice(0, -1), html: () => view.getSemanticHTML() };
  },
  plain(element, html) {
    Object.assign(element, { contentEditable: true, innerHTML: html });
    const lines = () => [...element.childNodes].map((it) => it.textContent);
    return { text: () => lines().join("\n"), html: () => element.innerHTML };
  },
};
