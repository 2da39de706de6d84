//! What a list that the page draws itself has to offer.

use rustc_hash::FxHashSet;

use crate::page::{Node, NodeId, Role, States, Tree};
use crate::view::text::{one_line, same_words};

const MAX_NODES_BESIDE: usize = 3000;

#[derive(Clone)]
pub struct Choice {
    pub node: NodeId,
    pub label: String,
    pub role: Role,
    /// A click on it leaves the others as they are.
    pub is_one_of_many: bool,
}

pub fn is_option(node: &Node) -> bool {
    use Role::*;
    matches!(node.role, Option | MenuItem | MenuItemRadio | MenuItemCheckbox | TreeItem | Radio | Tab)
        && node.tag != "option"
}

/// The options in the list or in what it controls; else the options, or the texts, that came as it opened;
/// else those beside it. `older` is what was on the page before it opened, if it is one that opens.
pub fn options(tree: &Tree, list: NodeId, older: Option<&FxHashSet<NodeId>>) -> Vec<Choice> {
    let (document, list) = (list.document, tree.get(list));
    let ids = ["aria-controls", "aria-owns"].map(|key| list.and_then(|it| it.attribute(key)));
    let ids: Vec<&str> = ids.into_iter().flatten().flat_map(str::split_whitespace).collect();
    let is_controlled =
        |it: &&Node| it.id.document == document && it.attribute("id").is_some_and(|id| ids.contains(&id));
    let controlled = tree.iter().take_while(|_| !ids.is_empty()).filter(is_controlled);
    let own: Vec<&Node> = list.into_iter().chain(controlled).flat_map(|it| tree.subtree(it)).collect();
    let found = by_role(tree, &own, true);
    let Some(older) = older.filter(|_| found.is_empty()) else {
        return if found.is_empty() { by_text(tree, &own) } else { found };
    };
    let new: Vec<&Node> = tree.iter().filter(|it| !older.contains(&it.id)).collect();
    let found = by_role(tree, &new, false);
    // With no `older`, the list was open already, and nothing tells its text from the page's.
    if !found.is_empty() || older.is_empty() {
        return found;
    }
    let found = by_text(tree, &new);
    if !found.is_empty() {
        return found;
    }
    let is_near = |outer: &&Node| {
        !["body", "main", "form"].contains(&outer.tag.as_str())
            && tree.subtree(outer).nth(MAX_NODES_BESIDE).is_none()
    };
    let outer = list.and_then(|list| tree.ancestors(list).next().filter(is_near));
    let beside: Vec<&Node> = outer.into_iter().flat_map(|outer| tree.subtree(outer)).collect();
    let found = by_role(tree, &beside, false);
    let is_item = |it: &&Node| tree.ancestors(it).take(3).any(|up| up.tag == "li");
    if found.is_empty() {
        by_text(tree, &beside.into_iter().filter(is_item).collect::<Vec<_>>())
    } else {
        found
    }
}

fn by_role(tree: &Tree, nodes: &[&Node], is_own: bool) -> Vec<Choice> {
    let found =
        nodes.iter().filter(|it| is_option(it) && (is_own || !matches!(it.role, Role::Radio | Role::Tab)));
    let choice = |node: &&Node| Choice {
        node: node.id,
        label: one_line(&node.name),
        role: node.role,
        is_one_of_many: node.role == Role::MenuItemCheckbox
            || tree.ancestors(node).take(6).any(|it| it.attribute("aria-multiselectable") == Some("true")),
    };
    found.map(choice).collect()
}

/// Each piece of text, and the line that it is part of.
fn by_text(tree: &Tree, nodes: &[&Node]) -> Vec<Choice> {
    let choices = |text: &&Node| {
        let choice = |node, label| Choice { node, label, role: Role::Text, is_one_of_many: false };
        let line = tree.ancestors(text).take(3).find(|it| it.states.contains(States::BLOCK));
        let line = line.filter(|it| it.children.len() <= 6).map(|it| choice(it.id, tree.text(it, 200)));
        [text.parent.map(|node| choice(node, one_line(&text.name))), line]
    };
    let texts = nodes.iter().filter(|it| it.role == Role::Text && !it.name.trim().is_empty());
    texts.flat_map(choices).flatten().collect()
}

pub fn matching(options: &[Choice], wanted: &str) -> Option<Choice> {
    let wanted = one_line(wanted);
    let lower = wanted.to_lowercase();
    let mut alike = options.iter().filter(|it| same_words(&it.label, &wanted));
    (options.iter().find(|it| it.label == wanted))
        .or_else(|| options.iter().find(|it| it.label.to_lowercase() == lower))
        .or_else(|| alike.next().filter(|_| alike.next().is_none()))
        .cloned()
}

/// `Item 18` does not have the words `Item 1`.
pub fn has_words(text: &str, words: &str) -> bool {
    let (text, words) = (one_line(text).to_lowercase(), one_line(words).to_lowercase());
    let is_edge = |letter: Option<char>| letter.is_none_or(|it| !it.is_ascii_alphanumeric());
    !words.is_empty()
        && text.match_indices(&words).any(|(at, _)| {
            is_edge(text[..at].chars().next_back()) && is_edge(text[at + words.len()..].chars().next())
        })
}
