//! Knows the controls that page through a list.

use rustc_hash::FxHashSet;

use crate::model::{Node, NodeId, Role, States, Tree};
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
    let uncounted =
        Vec::from_iter(label.split_whitespace().filter(|it| it.parse::<u32>().is_err())).join(" ");
    match words.as_slice() {
        _ if MORE.split('|').any(|start| uncounted.starts_with(start)) => Some(Turn::More),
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

/// The controls that page through one list.
#[derive(Debug, Default)]
pub struct Pager {
    /// The likeliest first.
    pub onward: Vec<NodeId>,
    pub previous: Option<NodeId>,
    /// It numbers later pages, of which none can be told to be the next.
    pub has_later_pages: bool,
    /// It says that this is a later page than the first.
    pub is_past_first: bool,
}

/// Looks outwards from a list, which runs from `first` to `last`. `page` counts the pages that were read.
pub fn pager_of(tree: &Tree, (first, last): (&Node, &Node), rivals: &[NodeId], page: u32) -> Pager {
    let around_list: FxHashSet<NodeId> = tree.ancestors(last).map(|it| it.id).collect();
    let holders = rivals
        .iter()
        .filter_map(|id| tree.get(*id))
        .flat_map(|it| std::iter::once(it).chain(tree.ancestors(it)));
    let of_rivals: FxHashSet<NodeId> =
        holders.map(|it| it.id).filter(|it| !around_list.contains(it)).collect();
    let end = tree.subtree(last).last().map(|it| it.id);
    let (mut is_in_rows, mut is_after, mut found) = (false, false, Vec::new());
    let mut has_doubtful_next = false;
    for node in tree.iter() {
        is_in_rows |= node.id == first.id && !is_after;
        if let Some(turn) = turn_of(tree, node).filter(|_| !is_in_rows) {
            let way = Vec::from_iter(tree.ancestors(node).take_while(|it| !around_list.contains(&it.id)));
            let meeting = way.last().unwrap_or(&node).parent;
            let distance = tree.ancestors(last).position(|it| Some(it.id) == meeting).unwrap_or(usize::MAX);
            let is_anothers =
                way.iter().any(|it| of_rivals.contains(&it.id) || it.role == Role::Complementary);
            if !is_anothers && (turn != Turn::More || is_after) {
                match has_context(tree, node, turn, &around_list) {
                    true => found.push((distance, !is_after, turn, node)),
                    false => {
                        has_doubtful_next |= turn == Turn::Next && !node.states.contains(States::DISABLED)
                    }
                }
            }
        }
        if Some(node.id) == end {
            (is_in_rows, is_after) = (false, true);
        }
    }
    let nearest = found.iter().map(|(distance, ..)| *distance).min().unwrap_or(0);
    found.retain(|(distance, ..)| *distance <= nearest.saturating_add(1));
    let numbers = || {
        found.iter().filter_map(
            |(.., turn, node)| if let Turn::Page(number) = turn { Some((*number, *node)) } else { None },
        )
    };
    let stated = numbers().find(|(_, node)| node.states.contains(States::CURRENT)).map(|(number, _)| number);
    let current = stated.unwrap_or(page);
    let rank = |turn: Turn| match turn {
        Turn::Next => Some(0),
        Turn::More => Some(1),
        Turn::Page(number) if number == current + 1 => Some(2),
        Turn::Onward(plainness) => Some(3 + plainness),
        _ => None,
    };
    let mut onward = Vec::from_iter(
        found
            .iter()
            .filter_map(|(far, is_before, turn, node)| Some(((rank(*turn)?, *is_before, *far), node.id))),
    );
    onward.sort_by_key(|(rank, _)| *rank);
    Pager {
        onward: onward.into_iter().map(|(_, id)| id).collect(),
        previous: found.iter().find(|(.., turn, _)| *turn == Turn::Previous).map(|(.., node)| node.id),
        has_later_pages: has_doubtful_next || numbers().any(|(number, _)| number > current),
        is_past_first: stated.is_some_and(|it| it > 1),
    }
}

/// A number may be a day or a page's size, and a bare "Next" may lead on through a checkout.
fn has_context(tree: &Tree, node: &Node, turn: Turn, around_list: &FxHashSet<NodeId>) -> bool {
    let bar = || {
        tree.ancestors(node).take(3).take_while(|it| !around_list.contains(&it.id) && it.role != Role::Table)
    };
    let texts = || {
        let beside = node.parent.and_then(|id| tree.get(id)).into_iter().flat_map(|it| tree.children(it));
        let roots = Vec::from_iter(
            bar().last().into_iter().chain(beside.filter(|it| !around_list.contains(&it.id)).take(40)),
        );
        Vec::from_iter(
            roots
                .into_iter()
                .flat_map(|it| tree.subtree(it).take(200))
                .filter(|it| it.role == Role::Text)
                .map(|it| it.name.as_str()),
        )
    };
    let numbers = || {
        texts()
            .into_iter()
            .flat_map(|it| it.split(|it: char| !it.is_ascii_digit()))
            .filter_map(|it| it.parse::<u32>().ok())
    };
    match turn {
        Turn::Page(number) => {
            numbers().any(|it| it.abs_diff(number) == 1) && numbers().count() < 28 && node.role != Role::Tab
        }
        Turn::Next
            if node.attribute("type") == Some("submit")
                || tree.ancestors(node).take(3).any(|it| it.role == Role::Form) =>
        {
            node.role == Role::Link || tree.label(node).contains(' ') || numbers().next().is_some()
        }
        _ => true,
    }
}
