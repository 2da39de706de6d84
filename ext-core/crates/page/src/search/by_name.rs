//! Targets that are given by what they are called.

use rustc_hash::FxHashSet;
use wire::text::one_line;

use super::roles::has_role;
use super::words::{fold, holds_words, unmarked};
use crate::model::{Node, NodeId, Role, Tree};
use crate::view::entries::classify;
use crate::view::wording::without_marks;

/// How near a name is to the wanted one, from the nearest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Exact,
    /// But for case, accents and spacing.
    Folded,
    /// But for the `*` or `:` that ends many labels, too.
    Unmarked,
    /// It begins as a name does that a reply has cut short.
    Clipped,
}

struct Wanted {
    exact: String,
    folded: String,
}

impl Wanted {
    fn new(name: &str) -> Self {
        Self { exact: name.trim().to_owned(), folded: one_line(&fold(name)) }
    }

    fn likeness(&self, name: &str) -> Option<Likeness> {
        if name.is_empty() || name.len() > 3 * self.exact.len() + 16 {
            return None;
        }
        if name.trim() == self.exact {
            return Some(Likeness::Exact);
        }
        let folded = one_line(&fold(name));
        if folded == self.folded {
            return Some(Likeness::Folded);
        }
        (!unmarked(&folded).is_empty() && unmarked(&folded) == unmarked(&self.folded))
            .then_some(Likeness::Unmarked)
    }
}

/// All the equally good matches, in document order. A control beats its label and its container, and plain
/// text is matched only if nothing has the name.
pub fn by_name(tree: &Tree, name: &str, role: Option<&str>) -> Vec<NodeId> {
    by_name_among(tree, &Vec::from_iter(tree.iter()), name, role)
}

/// Among all the nodes of a row or the like, in which `Delete` also means `Delete Ada`, if the row says `Ada`.
pub fn by_name_in(tree: &Tree, place: &[&Node], name: &str, role: Option<&str>) -> Vec<NodeId> {
    let found = by_name_among(tree, place, name, role);
    if !found.is_empty() {
        return found;
    }
    let is_own = |text: &Node, control: &Node| tree.ancestors(text).take(4).any(|it| it.id == control.id);
    let wanted = fold(name.trim().trim_end_matches('…').trim());
    let adds_only_row = |control: &Node| {
        let label = fold(&tree.label(control));
        let said = || {
            place.iter().filter(|it| it.role == Role::Text && !is_own(it, control)).map(|it| fold(&it.name))
        };
        let is_said = |word: &str| word == "for" || said().any(|text| holds_words(&text, word));
        let others = label.replacen(&wanted, " ", 1);
        holds_words(&label, &wanted)
            && others.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).all(is_said)
    };
    let controls =
        place.iter().filter(|it| it.is_interactive() && role.is_none_or(|role| has_role(it, role)));
    controls.filter(|it| adds_only_row(it)).map(|it| it.id).collect()
}

/// The links of which a name of several words is a whole part, as a title is of `Bug #39: Title`.
pub fn by_segment(tree: &Tree, name: &str) -> Vec<NodeId> {
    let wanted = one_line(&fold(name));
    let has_it = |link: &&Node| {
        let label = one_line(&fold(&link.name)).replace(" - ", "|").replace(": ", "|");
        label.split(['|', '–', '—', '·', '»', '›']).any(|part| part.trim() == wanted)
    };
    let links = tree.iter().filter(|node| node.role == Role::Link && wanted.contains(' '));
    links.filter(has_it).map(|node| node.id).collect()
}

fn by_name_among(tree: &Tree, nodes: &[&Node], name: &str, role: Option<&str>) -> Vec<NodeId> {
    let found = by_whole_name(tree, nodes, name, role);
    // An outline marks what is struck out or raised, and a name does not.
    let plain = Some(without_marks(name)).filter(|plain| found.is_empty() && plain != name);
    plain.map_or(found, |plain| by_whole_name(tree, nodes, &plain, role))
}

fn by_whole_name<'t>(tree: &'t Tree, nodes: &[&'t Node], name: &str, role: Option<&str>) -> Vec<NodeId> {
    let wanted = Wanted::new(name);
    let passes = |node: &Node| role.is_none_or(|role| has_role(node, role));
    let elements = nodes
        .iter()
        .copied()
        .filter(|node| !matches!(node.role, Role::Text | Role::Document) && passes(node));
    let named = elements.filter_map(|node| {
        let by_label = wanted.likeness(&tree.label(node)).map(|likeness| {
            let is_control = node.role.is_control() || node.value.is_some();
            (
                if is_control {
                    0
                } else if node.is_interactive() {
                    2
                } else {
                    3
                },
                likeness,
            )
        });
        let by_placeholder = || Some((1, wanted.likeness(node.attribute("placeholder")?)?));
        Some((by_label.or_else(by_placeholder)?, node))
    });
    let mut matches = best(named);
    if matches.is_empty() {
        matches = best(by_text(tree, nodes, &wanted, &|node| passes(node) || role == Some("text")));
        let places: FxHashSet<NodeId> =
            nodes.iter().filter(|_| !matches.is_empty()).map(|node| node.id).collect();
        matches.retain(|node| places.contains(&node.id));
    }
    if matches.is_empty() {
        let controls = nodes.iter().copied().filter(|node| node.is_interactive() && passes(node));
        matches = best(controls.filter_map(|node| Some((by_hint(node, &wanted)?, node))));
    }
    // Of a wrapper and its content under one name, the content is meant.
    let wrappers: FxHashSet<NodeId> =
        matches.iter().flat_map(|node| tree.ancestors(node)).map(|outer| outer.id).collect();
    let mut seen = FxHashSet::default();
    matches.iter().map(|node| node.id).filter(|id| !wrappers.contains(id) && seen.insert(*id)).collect()
}

/// For a control that shows no words: its tooltip, or else its icon.
fn by_hint(node: &Node, wanted: &Wanted) -> Option<(usize, Likeness)> {
    let hints = [Some(node.description.as_str()), node.attribute("icon")].into_iter().enumerate();
    hints
        .filter(|_| !node.name.contains(char::is_alphanumeric))
        .find_map(|(rank, hint)| Some((rank, wanted.likeness(hint?)?)))
}

/// Those of `nodes` whose label, placeholder or whole text comes nearest to the name.
pub fn named_among(tree: &Tree, nodes: &[NodeId], name: &str) -> Vec<NodeId> {
    let wanted = Wanted::new(name);
    let start =
        wanted.exact.strip_suffix('…').map(|start| one_line(&fold(start))).filter(|it| !it.is_empty());
    let likeness = |said: String| {
        let begins_so = || start.as_ref().is_some_and(|start| one_line(&fold(&said)).starts_with(start));
        wanted.likeness(&said).or_else(|| begins_so().then_some(Likeness::Clipped))
    };
    let ranked = nodes.iter().filter_map(|id| {
        let node = tree.get(*id)?;
        let said = [
            Some(tree.label(node)),
            node.attribute("placeholder").map(str::to_owned),
            node.attribute("icon").map(str::to_owned),
            Some(tree.text(node, wanted.exact.chars().count() + 8)),
            // As the outline shows a row.
            classify(tree, node).map(|(_, label)| label),
        ];
        Some((said.into_iter().flatten().filter_map(likeness).min()?, node))
    });
    best(ranked).into_iter().map(|node| node.id).collect()
}

fn best<'t, Rank: Ord + Copy>(ranked: impl Iterator<Item = (Rank, &'t Node)>) -> Vec<&'t Node> {
    let ranked: Vec<(Rank, &Node)> = ranked.collect();
    let best = ranked.iter().map(|(rank, _)| *rank).min();
    ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, node)| node).collect()
}

/// The innermost elements whose whole text is the name, or failing that one piece of their text.
fn by_text<'t>(
    tree: &'t Tree,
    nodes: &[&'t Node],
    wanted: &Wanted,
    passes: &dyn Fn(&Node) -> bool,
) -> impl Iterator<Item = (Likeness, &'t Node)> {
    let longest = wanted.exact.chars().count() + 8;
    nodes.iter().copied().filter(|node| node.role == Role::Text).filter_map(move |text| {
        let piece = one_line(&fold(Some(&text.name).filter(|piece| piece.len() <= 4 * longest)?));
        if piece.is_empty() || !wanted.folded.starts_with(unmarked(&piece)) {
            return None;
        }
        let around = tree.ancestors(text).map(|outer| (outer, tree.text(outer, longest)));
        let mut short = around
            .take_while(|(_, whole)| whole.chars().count() < longest - 1)
            .filter(|(outer, _)| passes(outer));
        let whole = short.find_map(|(outer, whole)| Some((wanted.likeness(&whole)?, outer)));
        whole.or_else(|| {
            Some((wanted.likeness(&text.name)?, tree.get(text.parent?).filter(|outer| passes(outer))?))
        })
    })
}
