//! What a page says of how a step went.

use wire::text::{clip, one_line};

use crate::model::{Node, NodeId, Role, States, Tree};
use crate::search::words::{fold, holds_words, is_unspaced};
use crate::words::rewording::{FAILING, FAILING_CLASSES, SUCCEEDING};

/// A larger element whose class calls it a warning is a part of the page.
pub const MESSAGE_NODES: usize = 60;
const MESSAGE_CHARS: usize = 200;
const MAX_MESSAGES: usize = 40;

#[derive(Debug, Clone, PartialEq)]
pub struct Message {
    pub node: NodeId,
    pub text: String,
    /// Its class says so.
    pub is_error: bool,
}

/// In the order in which the page made them.
pub fn shown(tree: &Tree) -> Vec<Message> {
    let is_marked =
        |it: &&Node| matches!(it.role, Role::Alert | Role::Status) || it.attribute(":message").is_some();
    let read = |node: &Node| {
        let is_seen =
            !std::iter::once(node).chain(tree.ancestors(node)).any(|it| it.states.contains(States::UNSEEN));
        let text = (is_seen && tree.subtree(node).nth(MESSAGE_NODES).is_none())
            .then(|| tree.text(node, MESSAGE_CHARS))?;
        let classes = node.attribute("class").unwrap_or_default().to_lowercase();
        let is_error = FAILING_CLASSES.iter().any(|it| classes.contains(it));
        text.contains(char::is_alphabetic).then_some(Message { node: node.id, text, is_error })
    };
    let mut all = Vec::from_iter(tree.unordered().filter(is_marked).filter_map(read));
    all.sort_by_key(|it| (it.node.document, it.node.local));
    all.truncate(MAX_MESSAGES);
    all
}

/// What stands in the way of a form, although no message may say so.
#[derive(Debug, Clone, PartialEq)]
pub enum Hindrance {
    /// With its name.
    InvalidField(String),
    /// With its first words.
    Dialog(String),
    PasswordField,
}

pub fn hindrances(tree: &Tree) -> Vec<Hindrance> {
    let of = |node: &Node| match node {
        _ if node.states.contains(States::INVALID) && node.is_interactive() => {
            Some(Hindrance::InvalidField(node.name.clone()))
        }
        _ if node.role.is_dialog() => Some(Hindrance::Dialog(tree.text(node, MESSAGE_CHARS))),
        _ if node.states.contains(States::SECRET) && node.attribute("type") == Some("password") => {
            Some(Hindrance::PasswordField)
        }
        _ => None,
    };
    tree.unordered().filter_map(of).take(MAX_MESSAGES).collect()
}

/// Without what a message quotes, which may be any words.
pub fn own_words(text: &str, values: &[String]) -> String {
    let values = values.iter().map(|it| it.trim()).filter(|it| it.len() > 2);
    let text = values.fold(text.to_owned(), |text, value| text.replace(value, " "));
    let parts = text.split(['"', '“', '”', '«', '»', '„']).step_by(2);
    clip(&one_line(&Vec::from_iter(parts).join(" ")), MESSAGE_CHARS).into_owned()
}

fn says(text: &str, list: &str) -> bool {
    let text = fold(text);
    list.split('|').any(|entry| match entry.strip_suffix('*') {
        Some(stem) => holds_words(&text, &format!("{stem}...")),
        None => holds_words(&text, entry) || (is_unspaced(entry) && text.contains(entry)),
    })
}

pub fn tells_failure(own_words: &str) -> bool {
    let text = ["0 errors", "no errors", "0 failed"]
        .iter()
        .fold(format!(" {}", fold(own_words)), |text, it| text.replace(&format!(" {it}"), ""));
    says(&text, FAILING)
}

/// As in `0 items saved`.
pub fn counts_none(own_words: &str) -> bool {
    own_words.split(' ').find(|word| word.parse::<u32>().is_ok()) == Some("0")
}

pub fn tells_success(own_words: &str) -> bool {
    says(own_words, SUCCEEDING)
        && !tells_failure(own_words)
        && !says(own_words, "not|no|nothing")
        && !counts_none(own_words)
}
