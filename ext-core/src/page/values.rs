//! A field's value, as a person would read it.

use super::Role;
use super::dom::{Dom, DomNode, Flags};
use crate::protocol::redact::REDACTED;

/// A value that is made of content is drawn from at most this many nodes.
const MAX_NODES: usize = 5000;

pub(super) fn value_of(dom: &Dom, node: &DomNode, role: Role) -> Option<String> {
    if node.is(Flags::SECRET) {
        return Some(if node.filled(":value").is_some() { REDACTED } else { "" }.to_owned());
    }
    if is_range(role) {
        let value = ["aria-valuetext", "aria-valuenow", ":value"].iter().find_map(|key| node.attribute(key));
        return value.map(str::to_owned);
    }
    if let Some(value) = node.attribute(":value") {
        return Some(value.to_owned());
    }
    if node.tag() == "select" || role == Role::Listbox {
        let chosen = dom.descendants(node).take(MAX_NODES).filter(|option| is_selected(option));
        let label =
            |option: &DomNode| option.filled("label").map_or_else(|| text(dom, option), str::to_owned);
        return Some(chosen.map(label).collect::<Vec<_>>().join(", "));
    }
    is_valued_by_content(role).then(|| text(dom, node))
}

pub(super) fn is_valued_by_content(role: Role) -> bool {
    matches!(role, Role::Combobox | Role::Listbox | Role::Searchbox | Role::Textbox)
}

pub(super) fn is_selected(node: &DomNode) -> bool {
    if node.tag() == "option" { node.is(Flags::CHECKED) } else { node.says("aria-selected", "true") }
}

fn is_range(role: Role) -> bool {
    matches!(role, Role::Meter | Role::ProgressBar | Role::Scrollbar | Role::Slider | Role::SpinButton)
}

/// The visible text, with a line for each block. A list of choices is not part of it.
fn text(dom: &Dom, node: &DomNode) -> String {
    let mut text = String::new();
    // `None` marks the end of a block.
    let mut stack: Vec<_> = dom.children(node).take(MAX_NODES).map(Some).collect();
    stack.reverse();
    for _ in 0..MAX_NODES {
        let Some(next) = stack.pop() else { break };
        if next.is_some_and(|next| next.hides_subtree() || next.says("role", "listbox")) {
            continue;
        }
        if next.is_none_or(|next| next.is(Flags::BLOCK)) && !text.ends_with('\n') {
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        let Some(next) = next else { continue };
        if !next.is(Flags::INVISIBLE) {
            let starts_line = text.ends_with('\n') && !next.is(Flags::PREFORMATTED);
            text.push_str(if starts_line { next.facts.text.trim_ascii_start() } else { &next.facts.text });
        }
        stack.extend(next.is(Flags::BLOCK).then_some(None));
        stack.extend(dom.children(next).rev().map(Some));
    }
    text.trim().to_owned()
}
