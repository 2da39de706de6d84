//! Knows the controls that page through a list.

use crate::model::{Node, Role, Tree};
use crate::search::fold;
use crate::words::paging::{MORE, NEXT, NEXT_SIGNS, OF_PAGING, PREVIOUS, PREVIOUS_SIGNS};

const MAX_LABEL_BYTES: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    /// By its words, or by `rel`.
    Next,
    /// It adds rows to those that are there.
    More,
    /// By a sign, the plainest first. `»` may as well lead to the last page.
    Onward(usize),
    Previous,
    Page(u32),
}

pub fn turn_of(tree: &Tree, node: &Node) -> Option<Turn> {
    if !node.is_interactive()
        || node.value.is_some()
        || matches!(node.role, Role::Option | Role::Cell | Role::GridCell | Role::Row)
    {
        return None;
    }
    if node.attribute("rel").is_some_and(|rel| rel.split(' ').any(|it| it.eq_ignore_ascii_case("next"))) {
        return Some(Turn::Next);
    }
    let label = tree.label(node);
    let hints = [Some(node.description.as_str()), node.attribute("icon")];
    let hints = hints.into_iter().flatten().filter(|_| !label.contains(char::is_alphanumeric));
    hints.chain([label.as_str()]).find_map(turn_called)
}

fn turn_called(label: &str) -> Option<Turn> {
    let label = fold(Some(label.trim()).filter(|label| label.len() <= MAX_LABEL_BYTES)?);
    let is_in = |list: &str, word: &str| list.split('|').any(|it| it == word);
    let is_gap = |letter: char| {
        letter.is_whitespace() || letter.is_ascii_punctuation() || "‹›«»←→❮❯◀▶⟨⟩…".contains(letter)
    };
    let words: Vec<&str> =
        label.split(is_gap).filter(|word| !word.is_empty() && !is_in(OF_PAGING, word)).collect();
    match words.as_slice() {
        _ if MORE.split('|').any(|start| label.starts_with(start)) => Some(Turn::More),
        [word] if word.parse::<u32>().is_ok() => word.parse().ok().map(Turn::Page),
        [word, rest @ ..] if rest.iter().all(|it| it.parse::<u32>().is_ok()) && is_in(NEXT, word) => {
            Some(Turn::Next)
        }
        [word] if is_in(PREVIOUS, word) => Some(Turn::Previous),
        ["chevron" | "angle" | "arrow" | "caret" | "navigate", "right" | "forward" | "next"] => {
            Some(Turn::Onward(0))
        }
        _ if PREVIOUS_SIGNS.contains(&label.as_str()) => Some(Turn::Previous),
        _ => NEXT_SIGNS.iter().position(|sign| *sign == label).map(Turn::Onward),
    }
}
