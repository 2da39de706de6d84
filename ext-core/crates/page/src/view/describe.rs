//! One element with what tells it from others of its name, for candidates and obstacles in errors.

use wire::text::{quote, same_words};

use super::entries::{classify, record_text};
use super::line::{element, kind};
use crate::model::{Node, Refs, Role, Tree};

const LABEL_CHARS: usize = 80;
const CONTEXT_CHARS: usize = 60;

/// Such as `n7 button "Delete" in row "Ada | 36 | Delete"`.
pub fn describe(tree: &Tree, node: &Node, refs: &mut Refs) -> String {
    let node =
        node.parent.filter(|_| node.role == Role::Text).and_then(|parent| tree.get(parent)).unwrap_or(node);
    let label = label(tree, node);
    let mut line = format!("{} {}", refs.of(tree, node), element(node, &label, LABEL_CHARS));
    if label.is_empty() && !node.is_interactive() {
        line += &format!(" tag={}", quote(&node.tag, CONTEXT_CHARS));
        line.extend(node.attribute("id").map(|id| format!(" id={}", quote(id, CONTEXT_CHARS))));
    }
    line + &context(tree, node, &label)
}

/// Such as ` in row "Ada | 36" in dialog "People"`.
pub fn context(tree: &Tree, node: &Node, label: &str) -> String {
    row(tree, node, label).into_iter().chain(region(tree, node)).collect()
}

/// An element's name or, if it has none, the start of its text.
fn label(tree: &Tree, node: &Node) -> String {
    match classify(tree, node) {
        Some((_, label)) if !label.is_empty() || node.role.is_control() => label,
        _ => tree.text(node, LABEL_CHARS + 1),
    }
}

/// The row, or else the smallest wrapper with other text in it.
fn row(tree: &Tree, node: &Node, label: &str) -> Option<String> {
    let around =
        || tree.ancestors(node).take_while(|outer| !is_region(outer) && outer.role != Role::Document);
    let text = |outer| record_text(tree, outer).unwrap_or_else(|| tree.text(outer, CONTEXT_CHARS + 1));
    let adds_words = |(_, text): &(&Node, String)| !text.is_empty() && !same_words(text, label);
    let rows = around().filter(|outer| matches!(outer.role, Role::Row | Role::ListItem));
    let wrappers = around().filter(|outer| outer.tag != "body" && outer.tag != "html").take(4);
    let (outer, text) = rows.take(1).chain(wrappers).map(|outer| (outer, text(outer))).find(adds_words)?;
    let kind = if outer.role == Role::Generic { String::new() } else { format!("{} ", kind(outer)) };
    Some(format!(" in {kind}{}", quote(&text, CONTEXT_CHARS)))
}

fn is_region(node: &Node) -> bool {
    node.role.is_dialog()
        || node.role.is_landmark()
        || node.role == Role::Iframe
        || (matches!(node.role, Role::Group | Role::RadioGroup | Role::List | Role::Listbox | Role::Table)
            && !node.name.is_empty())
}

fn region(tree: &Tree, node: &Node) -> Option<String> {
    let outer = tree.ancestors(node).find(|outer| is_region(outer))?;
    let name =
        if outer.name.is_empty() { String::new() } else { format!(" {}", quote(&outer.name, CONTEXT_CHARS)) };
    Some(format!(" in {}{name}", kind(outer)))
}
