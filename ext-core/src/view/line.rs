//! How one element is written: `textbox "Email" value="ada@example.test" required`.

use std::fmt::Write;

use super::entries::{Entry, RECORD_CHARS, Shape};
use super::text::{quote, same_words};
use super::walk::heading_level;
use crate::page::{Node, Refs, Role, States, Tree};

pub const PASSAGE_CHARS: usize = 200;
const NAME_CHARS: usize = 120;
const VALUE_CHARS: usize = 120;
const HINT_CHARS: usize = 60;

/// Each state that is shown, with its word and the word for having lost it.
pub const STATE_WORDS: [(States, &str, &str); 12] = [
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
        _ if node.states.contains(States::SCROLLABLE) => "scrollable",
        _ if node.states.contains(States::CLICKABLE) => "clickable",
        _ => "generic",
    }
}

/// An entry's line without its ref.
pub fn body(entry: &Entry) -> String {
    match entry.shape {
        Shape::Passage => quote(&entry.label, PASSAGE_CHARS),
        Shape::Record => element(entry.node, &entry.label, RECORD_CHARS),
        _ => element(entry.node, &entry.label, NAME_CHARS),
    }
}

pub fn with_ref(tree: &Tree, entry: &Entry, refs: &mut Refs) -> String {
    match entry.shape {
        Shape::Passage => body(entry),
        _ => format!("{} {}", refs.of(tree, entry.node), body(entry)),
    }
}

pub fn element(node: &Node, label: &str, label_chars: usize) -> String {
    let mut line = kind(node).to_owned();
    if !label.is_empty() {
        line.push(' ');
        line.push_str(&quote(label, label_chars));
    }
    line + &details(node, label)
}

/// The value, states and hints that follow the label, each after a space.
pub fn details(node: &Node, label: &str) -> String {
    let mut line = String::new();
    let mut field = |key: &str, value: &str, max_chars| {
        let _ = write!(line, " {key}={}", quote(value, max_chars));
    };
    if let Some(format) = node.attribute("type").filter(|format| needs_saying(format)) {
        field("type", format, HINT_CHARS);
    }
    match node.value.as_deref().filter(|value| !value.is_empty()) {
        Some(value) => field("value", value, VALUE_CHARS),
        None => {
            let placeholder = node.attribute("placeholder").filter(|text| !text.is_empty());
            if let Some(placeholder) = placeholder.filter(|text| !same_words(text, label)) {
                field("placeholder", placeholder, HINT_CHARS);
            }
        }
    }
    let explains = node.states.contains(States::INVALID) || !label.chars().any(char::is_alphanumeric);
    if explains && !node.description.is_empty() {
        field("description", &node.description, VALUE_CHARS);
    } else if label.is_empty() && node.is_interactive() {
        let mut hints =
            ["href", "name", "id", "class"].iter().filter_map(|key| Some((key, node.attribute(key)?)));
        if let Some((key, hint)) = hints.find(|(_, hint)| !hint.is_empty()) {
            field(key, hint, HINT_CHARS);
        }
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
