//! Whether a page shows an option as chosen: in its list's box, beside it, or elsewhere.

use page::{Node, Role, States, Tree};
use rustc_hash::FxHashSet;
use wire::NodeId;
use wire::text::one_line;

use crate::act::lists::choices::{self, Offer};
use crate::act::lists::options;

const MAX_NODES_AROUND: usize = 200;
const MAX_PIECE_CHARS: usize = 1000;
/// `Chosen plan: Pro` is a summary. A longer lead is a message.
const MAX_LEAD_WORDS: usize = 2;

/// The texts of a page at one moment, but for those of options.
#[derive(Default, Clone)]
pub struct ShownTexts {
    /// What the list's own element holds.
    own: Vec<String>,
    near: Vec<String>,
    elsewhere: Vec<String>,
}

/// What is known of a list apart from the page's texts.
pub struct Known<'k> {
    pub labels: &'k [String],
    pub takes_many: bool,
    /// What was typed into the list's own field, and so proves nothing there.
    pub typed: Option<&'k str>,
}

impl ShownTexts {
    /// `offered` are the elements that stand for options in a list with no roles.
    pub fn read(tree: &Tree, list: NodeId, offered: &FxHashSet<NodeId>) -> Self {
        let list = tree.get(list);
        let is_small = |outer: &&Node| {
            let is_other_list = |it: &Node| {
                list.is_none_or(|list| it.id != list.id) && it.role == Role::Combobox && it.tag != "select"
            };
            options::is_small_part(outer)
                && tree.subtree(outer).nth(MAX_NODES_AROUND).is_none()
                && !tree.subtree(outer).any(is_other_list)
        };
        let around = list.and_then(|list| tree.ancestors(list).take(3).take_while(is_small).last());
        let within = |outer: Option<&Node>| -> FxHashSet<NodeId> {
            outer.into_iter().flat_map(|it| tree.subtree(it)).map(|it| it.id).collect()
        };
        let (own, near) = (within(list), within(around));
        let mut shown = Self::default();
        for node in tree.iter().filter(|it| it.role != Role::Text && it.tag != "select") {
            let Some(piece) = piece_of(tree, node) else { continue };
            let is_unfit = |it: &Node| {
                let is_chip =
                    it.role == Role::Option && own.contains(&it.id) && it.states.contains(States::SELECTED);
                (options::is_option(it) && !is_chip)
                    || it.tag == "option"
                    || it.role == Role::Alert
                    || offered.contains(&it.id)
            };
            if std::iter::once(node).chain(tree.ancestors(node).take(6)).any(is_unfit) {
                continue;
            }
            match node.id {
                id if own.contains(&id) => shown.own.push(piece),
                _ if is_in_sentence(tree, node) => {}
                id if near.contains(&id) => shown.near.push(piece),
                _ => shown.elsewhere.push(piece),
            }
        }
        shown
    }

    fn in_box(&self) -> impl Iterator<Item = &str> {
        self.own.iter().chain(&self.near).map(String::as_str)
    }

    pub fn has_same_box(&self, other: &Self) -> bool {
        self.in_box().eq(other.in_box())
    }

    /// Whether it stands in the box as a piece of its own, as a chip does.
    pub fn has_chip(&self, label: &str, labels: &[String]) -> bool {
        // `Paris, Texas` is no longer offered once it is chosen, and still does not list `Paris`.
        let is_known =
            |part: &str| labels.iter().any(|other| choices::loosely(other) == choices::loosely(part));
        let is_sure = |piece: &str| {
            let listed = piece.split_once(": ").map_or(piece, |(_, rest)| rest);
            [piece, listed].map(choices::loosely).contains(&choices::loosely(label))
                || listed.split([',', ';', '·']).all(is_known)
        };
        self.in_box().any(|piece| lists(piece, label, labels) && is_sure(piece))
    }

    /// `before` is from before the option was clicked.
    pub fn proves(&self, before: &Self, choice: &Offer, known: &Known) -> bool {
        let label = choice.label.as_str();
        let others = || known.labels.iter().filter(|other| *other != label);
        let is_new = |piece: &&str| !before.in_box().any(|old| old == *piece) && Some(*piece) != known.typed;
        let names_it = |piece: &str| lists(piece, label, known.labels);
        let is_other = |piece: &str| !names_it(piece) && others().any(|other| other == piece);
        let keeps_another = !known.takes_many && self.in_box().any(is_other);
        let is_twin = known.labels.iter().filter(|other| *other == label).count() > 1;
        // A box may add words of its own, or show only a part of the label, or the value.
        let is_reworded = |piece: &str| {
            let fits_another = others().any(|other| has_words(piece, other) && other.len() >= label.len());
            let is_part = has_words(label, piece) && !others().any(|other| has_words(other, piece));
            let is_own = self.own.iter().any(|own| own == piece);
            let ends_path = [" / ", " > "].iter().any(|sign| piece.ends_with(&format!("{sign}{label}")));
            let is_named = is_part
                || choice.facts.value.as_deref() == Some(piece)
                || (is_own && has_words(piece, label));
            (is_own && ends_path) || (!fits_another && is_named)
        };
        let count = |shown: &Self| shown.elsewhere.iter().filter(|piece| names_it(piece)).count();
        self.in_box().filter(is_new).any(|piece| names_it(piece) || is_reworded(piece))
            || (!keeps_another && !is_twin && self.has_chip(label, known.labels))
            || (!keeps_another && count(self) > count(before))
    }
}

/// As in `<b>Team</b> is not available`. After a colon it is a summary.
fn is_in_sentence(tree: &Tree, node: &Node) -> bool {
    let parent = tree.ancestors(node).next().filter(|_| !node.states.contains(States::BLOCK));
    let mut texts = parent.into_iter().flat_map(|it| tree.children(it)).filter(|it| it.role == Role::Text);
    texts.any(|it| it.name.contains(char::is_alphabetic) && !it.name.trim_end().ends_with(':'))
}

/// A field's value, or the text that stands directly in an element.
fn piece_of(tree: &Tree, node: &Node) -> Option<String> {
    let text: String = match &node.value {
        Some(value) if node.tag == "input" => value.clone(),
        _ => tree.children(node).filter(|it| it.role == Role::Text).map(|it| it.name.as_str()).collect(),
    };
    Some(text).filter(|it| it.len() <= MAX_PIECE_CHARS).map(|it| one_line(&it)).filter(|it| !it.is_empty())
}

/// Whether a piece is the label, or a list or summary that has it. `Paris, Texas` does not list `Paris`, if it is
/// one of the `labels`.
fn lists(piece: &str, label: &str, labels: &[String]) -> bool {
    if piece == label {
        return true;
    }
    let wanted = choices::loosely(label);
    if wanted.is_empty() || !choices::loosely(piece).contains(&wanted) {
        return false;
    }
    let lead = piece.split_once(": ").filter(|(lead, _)| lead.split(' ').count() <= MAX_LEAD_WORDS);
    let is_other = |text: &str| text != label && labels.iter().any(|other| other == text);
    [Some(piece), lead.map(|(_, rest)| rest)].into_iter().flatten().take_while(|text| !is_other(text)).any(
        |text| {
            let width = label.split([',', ';', '·']).count();
            let parts: Vec<&str> = text.split([',', ';', '·']).collect();
            parts
                .windows(width)
                .map(|parts| parts.join(","))
                .any(|part| choices::loosely(&part) == wanted && !is_other(part.trim()))
        },
    )
}

/// `Item 18` does not have the words `Item 1`.
fn has_words(text: &str, words: &str) -> bool {
    let (text, words) = (text.to_lowercase(), words.to_lowercase());
    let is_edge = |letter: Option<char>| letter.is_none_or(|it| !it.is_alphanumeric());
    words.contains(char::is_alphanumeric)
        && text.match_indices(&words).any(|(at, _)| {
            is_edge(text[..at].chars().next_back()) && is_edge(text[at + words.len()..].chars().next())
        })
}
