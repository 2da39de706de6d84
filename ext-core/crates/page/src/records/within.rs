//! The row, card, dialog or section that holds some words.

use rustc_hash::FxHashSet;
use wire::text::one_line;

use super::likeness::{Likeness, is_row_like, peers};
use crate::model::{Node, NodeId, Role, States, Tree};
use crate::search::words::{fold, holds_words};
use crate::view::section;
use crate::view::wording::without_marks;

const MAX_LEVELS: usize = 24;
const CARD_NODES: usize = 100;
/// Words that are further apart than a row's are not meant as one phrase.
const PHRASE_CHARS: usize = 600;
/// More places than this are ambiguous in any case.
const MAX_ANCHORS: usize = 200;

/// Where the page says the words.
#[derive(Default)]
pub struct Anchors<'t> {
    /// They are all that the element says, or its name.
    exact: Vec<&'t Node>,
    partial: Vec<&'t Node>,
}

fn plain(text: &str) -> String {
    one_line(&fold(text).replace('|', " "))
}

/// `INV-17` is not in `INV-17-2`, nor `ann@a.com` in `jo.ann@a.com`.
fn holds_whole(text: &str, words: &str) -> bool {
    let runs_on = |mut beside: Box<dyn Iterator<Item = char> + '_>| {
        beside.next().is_some_and(|it| "-_.@/+,".contains(it))
            && beside.next().is_some_and(char::is_alphanumeric)
    };
    let stands_alone = |(at, _): (usize, &str)| {
        let (before, after) = (&text[..at], &text[at + words.len()..]);
        !runs_on(Box::new(before.chars().rev())) && !runs_on(Box::new(after.chars()))
    };
    holds_words(text, words) && text.match_indices(words).any(stands_alone)
}

/// Such as a file in the list under its folder's line. An item that is only a control belongs to the line.
fn is_of_inner_record(tree: &Tree, control: &Node, record: &Node) -> bool {
    let mut way = tree.ancestors(control).take_while(|it| it.id != record.id);
    let has_own_words = |item: &Node| {
        tree.subtree(item).any(|it| {
            it.role == Role::Text
                && it.name.contains(char::is_alphanumeric)
                && !tree.ancestors(it).take(4).any(|outer| outer.role.is_control())
        })
    };
    is_row_like(record) && way.any(|it| it.role == record.role && has_own_words(it))
}

fn is_section(node: &Node) -> bool {
    use Role::*;
    node.role.is_dialog()
        || node.role.is_landmark()
        || matches!(
            node.role,
            Group | RadioGroup | TabPanel | Table | Grid | TreeGrid | Menu | Toolbar | Iframe | Alert
        )
}

fn is_whole_page(node: &Node) -> bool {
    node.role == Role::Document || matches!(node.tag.as_str(), "body" | "html")
}

impl<'t> Anchors<'t> {
    pub fn at(node: &'t Node) -> Self {
        Self { exact: vec![node], partial: Vec::new() }
    }

    pub fn of(tree: &'t Tree, words: &str) -> Self {
        let found = Self::saying(tree, &plain(words));
        let unmarked = without_marks(words);
        if found.is_empty() && unmarked != words { Self::saying(tree, &plain(&unmarked)) } else { found }
    }

    fn saying(tree: &'t Tree, wanted: &str) -> Self {
        let mut anchors = Self::default();
        let first_word = wanted.split(' ').next().unwrap_or_default().trim_end_matches('.');
        let mut seen = FxHashSet::default();
        for node in tree.iter().filter(|node| node.role != Role::Document && !wanted.is_empty()) {
            let own =
                plain(node.value.as_deref().filter(|it| it.len() <= PHRASE_CHARS).unwrap_or(&node.name));
            let found = match node.role {
                _ if own.is_empty() => None,
                Role::Text if own.contains(first_word) || wanted.starts_with(&own) => {
                    around_text(tree, node, &own, wanted)
                }
                Role::Text | Role::Option => None,
                _ => holds_whole(&own, wanted).then_some((node, own == wanted)),
            };
            if let Some((anchor, is_exact)) =
                found.filter(|(anchor, is_exact)| seen.insert((anchor.id, *is_exact)))
            {
                let list = if is_exact { &mut anchors.exact } else { &mut anchors.partial };
                list.extend((list.len() < MAX_ANCHORS).then_some(anchor));
            }
        }
        // A list holds the words only because one of its lines does.
        let found = anchors.exact.iter().chain(&anchors.partial);
        let holders: FxHashSet<NodeId> =
            found.flat_map(|it| tree.ancestors(it).take(8)).map(|it| it.id).collect();
        anchors.partial.retain(|it| !holders.contains(&it.id) || !it.name.is_empty());
        anchors
    }

    pub fn is_empty(&self) -> bool {
        self.exact.is_empty() && self.partial.is_empty()
    }

    pub fn is_exact(&self) -> bool {
        !self.exact.is_empty()
    }

    pub fn nodes(&self) -> Vec<NodeId> {
        let best = if self.exact.is_empty() { &self.partial } else { &self.exact };
        best.iter().map(|node| node.id).collect()
    }

    /// What `find` finds in the places that the words mean. It is given all the nodes of one place.
    pub fn search(&self, tree: &'t Tree, find: &dyn Fn(&[&'t Node]) -> Vec<NodeId>) -> Vec<NodeId> {
        let near =
            |anchors: &[&'t Node]| distinct(anchors.iter().flat_map(|it| search_around(tree, it, find)));
        let found = near(&self.exact);
        // A row of just that name which lacks the control is not made up for by one of a longer name.
        let is_settled = !found.is_empty() || self.exact.iter().any(|it| record_of(tree, it).is_some());
        if is_settled { found } else { near(&self.partial) }
    }

    /// The innermost row or card around each, and whether the words are all that a part of it says.
    pub fn records(&self, tree: &'t Tree) -> (Vec<NodeId>, bool) {
        let of = |anchors: &[&'t Node]| {
            let row = |node| line_of(tree, node).find(|it| it.role == Role::Row);
            distinct(anchors.iter().filter_map(|it| row(*it).or_else(|| record_of(tree, it))).map(|it| it.id))
        };
        let exact = of(&self.exact);
        if exact.is_empty() { (of(&self.partial), false) } else { (exact, true) }
    }

    /// Whether the words stand in a row or card that holds the node.
    pub fn share_record_with(&self, tree: &Tree, node: &Node) -> bool {
        let around = FxHashSet::from_iter(
            self.nodes()
                .into_iter()
                .filter_map(|id| tree.get(id))
                .flat_map(|it| line_of(tree, it))
                .map(|it| it.id),
        );
        let is_list = |it: &Node| matches!(it.role, Role::Table | Role::Grid | Role::List | Role::Main);
        let shared = line_of(tree, node).take_while(|it| !is_list(it)).find(|it| around.contains(&it.id));
        // A card is told by its likeness to others, which it may have lost.
        let is_card =
            |it: &Node| record_of(tree, node).is_none() && tree.subtree(it).nth(CARD_NODES).is_none();
        shared.is_some_and(|it| record_of(tree, it).is_some() || is_card(it))
    }

    /// The row, card or section itself.
    pub fn places(&self, tree: &'t Tree) -> Vec<NodeId> {
        let place = |id| {
            let node = tree.get(id)?;
            let heading = || line_of(tree, node).take(4).find(|it| it.role == Role::Heading);
            let section = || line_of(tree, node).find(|it| is_section(it));
            Some(record_of(tree, node).or_else(heading).or_else(section).unwrap_or(node).id)
        };
        distinct(self.nodes().into_iter().filter_map(place))
    }
}

fn distinct(nodes: impl Iterator<Item = NodeId>) -> Vec<NodeId> {
    let mut seen = FxHashSet::default();
    nodes.filter(|id| seen.insert(*id)).collect()
}

/// The innermost element around a text that holds the words, and whether they are all that it says.
fn around_text<'t>(tree: &'t Tree, text: &'t Node, own: &str, wanted: &str) -> Option<(&'t Node, bool)> {
    for outer in tree.ancestors(text).take(8).take_while(|it| !is_whole_page(it)) {
        let whole = plain(&tree.text(outer, PHRASE_CHARS));
        let is_long = whole.chars().count() + 1 >= PHRASE_CHARS;
        if holds_whole(&whole, wanted) || (is_long && holds_whole(own, wanted)) {
            let is_alone = |it: &Node| it.id == text.id || it.role != Role::Text || it.name.trim().is_empty();
            return Some((outer, whole == wanted || (own == wanted && tree.children(outer).all(is_alone))));
        }
        if is_long || is_row_like(outer) || is_section(outer) {
            break;
        }
    }
    None
}

fn line_of<'t>(tree: &'t Tree, node: &'t Node) -> impl Iterator<Item = &'t Node> {
    std::iter::once(node).chain(tree.ancestors(node)).take(MAX_LEVELS).take_while(|it| !is_whole_page(it))
}

fn is_record(tree: &Tree, node: &Node) -> bool {
    let is_in_row = || tree.ancestors(node).take(6).any(|outer| outer.role == Role::Row);
    is_row_like(node)
        || (node.states.contains(States::BLOCK) && !peers(tree, node).is_empty() && !is_in_row())
}

pub fn record_of<'t>(tree: &'t Tree, node: &'t Node) -> Option<&'t Node> {
    line_of(tree, node).find(|it| is_section(it) || is_record(tree, it)).filter(|it| is_record(tree, it))
}

/// Widens from the words outwards, and never into another row or card.
fn search_around<'t>(
    tree: &'t Tree,
    anchor: &'t Node,
    find: &dyn Fn(&[&'t Node]) -> Vec<NodeId>,
) -> Vec<NodeId> {
    let inside = |roots: &[&'t Node]| find(&Vec::from_iter(roots.iter().flat_map(|root| tree.subtree(root))));
    let mut record = record_of(tree, anchor);
    let mut left_out: FxHashSet<NodeId> = FxHashSet::default();
    for outer in line_of(tree, anchor) {
        let is_own_record = record.is_some_and(|it| it.id == outer.id);
        let is_heading = outer.role == Role::Heading && record.is_none();
        // A record is searched as a whole, so that two like controls in it are found to be two.
        if record.is_none() || is_own_record {
            let mut found = inside(&section(tree, outer));
            let is_anothers = |id: &NodeId| {
                tree.get(*id).is_some_and(|it| line_of(tree, it).any(|it| left_out.contains(&it.id)))
            };
            found.retain(|id| {
                !is_anothers(id) && tree.get(*id).is_some_and(|it| !is_of_inner_record(tree, it, outer))
            });
            if !found.is_empty() || (is_heading && section(tree, outer).len() > 1) {
                return found;
            }
        }
        if is_own_record {
            let peers = peers(tree, outer);
            // Such as a tag in a card, or one of a pair of lines in a panel.
            record = outer.parent.and_then(|id| record_of(tree, tree.get(id)?));
            let is_part = record.is_some() || (!is_row_like(outer) && peers.len() < 2);
            if !is_part || matches!(outer.role, Role::Row | Role::Article) || !inside(&peers).is_empty() {
                break;
            }
            left_out.extend(siblings(tree, outer).filter(|it| is_row_like(it)).map(|it| it.id));
        } else if is_section(outer) {
            break;
        } else {
            left_out.extend(rivals(tree, outer, record.is_some()));
        }
    }
    Vec::new()
}

fn siblings<'t>(tree: &'t Tree, node: &'t Node) -> impl Iterator<Item = &'t Node> {
    let all = node.parent.and_then(|id| tree.get(id)).into_iter().flat_map(|parent| tree.children(parent));
    all.filter(move |other| other.id != node.id && other.tag == node.tag)
}

/// The lines beside a bare line that begin as it does. In a card they may be its other fields.
fn rivals(tree: &Tree, node: &Node, is_in_record: bool) -> Vec<NodeId> {
    if !node.states.contains(States::BLOCK) || matches!(node.role, Role::Cell | Role::GridCell) {
        return Vec::new();
    }
    let first_word = |it: &Node| tree.text(it, 40).split(' ').next().unwrap_or_default().to_owned();
    let own = Likeness::of(tree, node);
    let is_rival = |other: &&Node| {
        own.begins_like(&Likeness::of(tree, other))
            && (!is_in_record || first_word(other) == first_word(node))
    };
    siblings(tree, node).filter(is_rival).map(|it| it.id).collect()
}
