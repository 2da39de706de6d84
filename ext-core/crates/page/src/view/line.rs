//! How one element is written: `textbox "Email" value="ada@example.test" required`.

use std::fmt::Write;

use wire::text::{quote, same_words};

use super::entries::RECORD_CHARS;
use super::entry::{Entry, Shape};
use super::value;
use super::walk::heading_level;
use crate::model::{Node, Refs, Role, States, Tree};

pub const PASSAGE_CHARS: usize = 200;
const NAME_CHARS: usize = 120;
const DESCRIPTION_CHARS: usize = 120;
const HINT_CHARS: usize = 60;
/// Deeper lines are indented no further.
const MAX_INDENT: usize = 8;

/// Each state that is shown, with its word and the word for having lost it.
pub const STATE_WORDS: [(States, &str, &str); 13] = [
    (States::CHECKED, "checked", "unchecked"),
    (States::MIXED, "mixed", ""),
    (States::SELECTED, "selected", "unselected"),
    (States::PRESSED, "pressed", "unpressed"),
    (States::EXPANDED, "expanded", ""),
    (States::COLLAPSED, "collapsed", ""),
    (States::CURRENT, "current", "not-current"),
    (States::DISABLED, "disabled", "enabled"),
    (States::READONLY, "readonly", "writable"),
    (States::REQUIRED, "required", "optional"),
    (States::INVALID, "invalid", "valid"),
    (States::MODAL, "modal", ""),
    (States::BUSY, "busy", "ready"),
];

/// The words for the states that a node is in.
pub fn state_words(node: &Node) -> impl Iterator<Item = &str> {
    STATE_WORDS.iter().filter(|(state, ..)| node.states.contains(*state)).map(|(_, word, _)| *word)
}

/// The role or, where that says nothing, what can be done with the element.
pub fn kind(node: &Node) -> &str {
    if node.role != Role::Generic {
        return node.role.into();
    }
    match node.tag.as_str() {
        tag @ ("canvas" | "video" | "audio") => tag,
        _ if node.states.contains(States::EDITABLE) => "textbox",
        _ if node.part().is_some() => "list",
        _ if node.states.contains(States::SCROLLABLE) => "scrollable",
        _ if node.states.contains(States::CLICKABLE) => "clickable",
        _ => "generic",
    }
}

/// An entry's line without its ref.
pub fn body(entry: &Entry) -> String {
    let line = match entry.shape {
        Shape::Passage => quote(&entry.label, PASSAGE_CHARS),
        Shape::Record => element(entry.node, &entry.label, RECORD_CHARS),
        _ => element(entry.node, &entry.label, NAME_CHARS),
    };
    if entry.is_unseen() { line + " unseen" } else { line }
}

pub fn with_ref(tree: &Tree, entry: &Entry, refs: &mut Refs) -> String {
    match entry.shape {
        Shape::Passage => body(entry),
        _ => format!("{} {}", refs.of(tree, entry.node), body(entry)),
    }
}

pub fn element(node: &Node, label: &str, label_chars: usize) -> String {
    heading(node, label, label_chars) + &details(node, label)
}

/// A field's line with `edits` in place of its value.
pub fn edited(entry: &Entry, edits: &str) -> String {
    heading(entry.node, &entry.label, NAME_CHARS) + edits + &traits(entry.node, &entry.label)
}

fn heading(node: &Node, label: &str, label_chars: usize) -> String {
    if label.is_empty() {
        kind(node).to_owned()
    } else {
        format!("{} {}", kind(node), quote(label, label_chars))
    }
}

fn field(key: &str, value: &str, max_chars: usize) -> String {
    format!(" {key}={}", quote(value, max_chars))
}

/// The value, states and hints that follow the label, each after a space.
pub fn details(node: &Node, label: &str) -> String {
    let format = node.attribute("type").filter(|format| needs_saying(format));
    let mut line = format.map(|format| field("type", format, HINT_CHARS)).unwrap_or_default();
    match node.value.as_deref().filter(|value| !value.is_empty()) {
        Some(value) => line.extend([" value=", &value::start(node, value)]),
        None => {
            let placeholder =
                node.attribute("placeholder").filter(|text| !text.is_empty() && !same_words(text, label));
            line.extend(placeholder.map(|text| field("placeholder", text, HINT_CHARS)));
        }
    }
    line + &traits(node, label)
}

fn traits(node: &Node, label: &str) -> String {
    let mut line = node.part().map(|part| format!(" ({part})")).unwrap_or_default();
    let icon = node
        .attribute("icon")
        .filter(|_| !label.contains(char::is_alphanumeric) && node.description.is_empty());
    line.extend(icon.map(|icon| field("icon", icon, HINT_CHARS)));
    let explains = node.states.contains(States::INVALID) || !label.chars().any(char::is_alphanumeric);
    if explains && !node.description.is_empty() {
        line += &field("description", &node.description, DESCRIPTION_CHARS);
    } else if label.is_empty() && node.is_interactive() && icon.is_none() {
        let mut hints =
            ["href", "name", "id", "class"].iter().filter_map(|key| Some((key, node.attribute(key)?)));
        line.extend(hints.find(|(_, hint)| !hint.is_empty()).map(|(key, hint)| field(key, hint, HINT_CHARS)));
    }
    if node.role == Role::Heading {
        let _ = write!(line, " h{}", heading_level(node));
    }
    let abilities = [(States::CLICKABLE, "clickable", ""), (States::SCROLLABLE, "scrollable", "")];
    for (state, word, _) in STATE_WORDS.iter().chain(&abilities) {
        if node.states.contains(*state) && *word != kind(node) {
            line.push(' ');
            line.push_str(word);
        }
    }
    line
}

/// The input types that decide how a field is filled and that its role does not tell.
fn needs_saying(input_type: &str) -> bool {
    ["password", "file", "date", "time", "datetime-local", "month", "week", "color"]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(input_type))
}

pub fn indentation(indent: usize) -> String {
    " ".repeat(indent.min(MAX_INDENT))
}
