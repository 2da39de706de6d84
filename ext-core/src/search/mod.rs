//! Lexical search over a whole page, and the matching of targets given by name or by query.

mod by_name;
mod index;
mod rank;
mod roles;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;
mod words;

pub use by_name::by_name;
pub use roles::{has_role, is_role_filter};

use self::index::{Unit, Units};
use self::rank::{Scored, rank};
use crate::page::{Node, NodeId, Role, Tree};
use crate::view::entries::Shape;
use crate::view::line::kind;
use crate::view::text::clip;

/// The least share of a query that an element must account for before a step may act on it.
const SURE_COVERAGE: f32 = 0.75;
/// A runner-up with this share of the best score is as likely to be meant.
const TIE: f32 = 0.96;
const CANDIDATES: usize = 6;
const NAME_CHARS: usize = 300;
const SNIPPET_CHARS: usize = 160;

#[derive(Debug, Clone, Copy, Default)]
pub struct Query<'q> {
    pub text: &'q str,
    pub role: Option<&'q str>,
    pub scope: Option<NodeId>,
    /// The elements on which the step can act. Others rank lower, and are picked only by their whole name.
    pub suits: Option<fn(&Node) -> bool>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Hit {
    /// For a passage, the innermost element around it.
    pub node: NodeId,
    /// From 0 to 1.
    pub score: f32,
    pub kind: String,
    /// The exact name or, for a long passage, the part that matched.
    pub label: String,
    pub role: Role,
    pub interactive: bool,
    pub heading_path: Vec<String>,
    pub landmark: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Found {
    pub hits: Vec<Hit>,
    pub total_candidates: usize,
    pub total_units: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Pick {
    Winner(NodeId),
    Tied(Vec<NodeId>),
    /// The best of the poor matches, if there are any.
    Weak(Vec<NodeId>),
}

/// One tab's index. It is built on the first search after each change of the tree.
#[derive(Default)]
pub struct Index {
    built_for: Option<(Option<NodeId>, u64)>,
    units: Units,
}

impl Index {
    pub fn search(&mut self, tree: &Tree, query: &Query, limit: usize) -> Found {
        let units = self.units(tree);
        let ranked = rank(units, tree, query);
        let hits =
            ranked.iter().take(limit).filter_map(|scored| hit(units, tree, scored, query.text)).collect();
        Found { hits, total_candidates: ranked.len(), total_units: units.list.len() }
    }

    /// The element that a query means, if that is beyond reasonable doubt.
    pub fn pick(&mut self, tree: &Tree, query: &Query) -> Pick {
        let ranked = rank(self.units(tree), tree, query);
        let ids =
            |scored: &[&Scored]| scored.iter().take(CANDIDATES).map(|scored| scored.unit.node).collect();
        let Some(best) = ranked.first().filter(|best| best.coverage >= SURE_COVERAGE && best.may_act) else {
            return Pick::Weak(ids(&ranked.iter().collect::<Vec<_>>()));
        };
        let close = ranked.iter().skip(1).take_while(|other| other.score >= best.score * TIE);
        let rivals = close.filter(|other| !is_same_thing(tree, best.unit, other.unit));
        let tied: Vec<&Scored> = std::iter::once(best).chain(rivals).take(CANDIDATES).collect();
        if tied.len() == 1 { Pick::Winner(best.unit.node) } else { Pick::Tied(ids(&tied)) }
    }

    fn units(&mut self, tree: &Tree) -> &Units {
        let state = Some((tree.root().map(|root| root.id), tree.version()));
        if self.built_for != state {
            *self = Self { built_for: state, units: Units::build(tree) };
        }
        &self.units
    }
}

/// Two links to one address, or an element and a wrapper of it that is no control.
fn is_same_thing(tree: &Tree, best: &Unit, other: &Unit) -> bool {
    let (Some(best), Some(other)) = (tree.get(best.node), tree.get(other.node)) else { return false };
    let address = |node| crate::view::address(node).filter(|address| !address.ends_with('#'));
    (address(best).is_some() && address(best) == address(other) && best.name == other.name)
        || (!other.role.is_control() && tree.ancestors(best).any(|outer| outer.id == other.id))
}

fn hit(units: &Units, tree: &Tree, scored: &Scored, query: &str) -> Option<Hit> {
    let unit = scored.unit;
    let node = tree.get(unit.node)?;
    let around = || std::iter::successors(Some(unit), |inner| units.list.get(inner.parent?)).skip(1);
    let headings = around().filter(|outer| outer.shape == Shape::Heading);
    let mut heading_path: Vec<String> =
        headings.map(|heading| clip(&heading.label, 80).into_owned()).collect();
    heading_path.reverse();
    let landmark = tree.ancestors(node).find(|outer| outer.role.is_landmark() || outer.role.is_dialog());
    let is_passage = unit.shape == Shape::Passage;
    Some(Hit {
        node: unit.node,
        score: scored.score,
        kind: if is_passage { "text" } else { kind(node) }.to_owned(),
        label: if is_passage {
            snippet(&unit.label, query)
        } else {
            clip(&unit.label, NAME_CHARS).into_owned()
        },
        role: node.role,
        interactive: node.is_interactive(),
        heading_path,
        landmark: landmark
            .map(|outer| format!("{} {}", outer.role, clip(&outer.name, 80)).trim_end().to_owned()),
    })
}

/// A passage, or as much of it as fits from shortly before the query's longest word.
fn snippet(passage: &str, query: &str) -> String {
    let lower: Vec<char> =
        passage.chars().map(|letter| letter.to_lowercase().next().unwrap_or(letter)).collect();
    let mut wanted: Vec<Vec<char>> =
        query.split_whitespace().map(|word| word.to_lowercase().chars().collect()).collect();
    wanted.sort_by_key(|word| std::cmp::Reverse(word.len()));
    let found = wanted.iter().find_map(|word| lower.windows(word.len()).position(|window| window == word));
    let start =
        found.unwrap_or(0).saturating_sub(SNIPPET_CHARS / 3).min(lower.len().saturating_sub(SNIPPET_CHARS));
    let from_start: String =
        (start > 0).then_some('…').into_iter().chain(passage.chars().skip(start)).collect();
    clip(&from_start, SNIPPET_CHARS + 1).into_owned()
}
