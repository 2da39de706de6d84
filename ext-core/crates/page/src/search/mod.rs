//! Search over a whole page, and the matching of targets given by name or by query.

mod by_name;
mod index;
mod lexical;
mod meaning;
mod pick;
mod query;
mod rank;
mod roles;
mod row_actions;
pub(crate) mod senses;
#[cfg(test)]
mod tests;
pub(crate) mod words;

use std::rc::Rc;

use wire::text::clip;

use self::index::Units;
use self::rank::{Scored, rank};
use crate::model::{NodeId, Role, Tree};
use crate::view::entry::Shape;
use crate::view::line::kind;

pub use self::query::Query;

pub use by_name::{by_name, by_name_in, by_segment, named_among};
pub use meaning::{Corpus, Meaning, gist};
pub use pick::{Grounds, Pick};
pub use roles::{has_role, is_role_filter};
pub use words::{fold, holds_words};

const NAME_CHARS: usize = 300;
const SNIPPET_CHARS: usize = 160;

#[derive(Debug, Clone, PartialEq)]
pub struct Hit {
    /// For a passage, the innermost element around it.
    pub node: NodeId,
    /// From 0 to 1.
    pub score: f32,
    pub lexical: f32,
    pub meaning: Option<f32>,
    pub kind: String,
    /// The exact name or, for a long passage, the part that matched.
    pub label: String,
    /// The part of a field's value that matched.
    pub excerpt: Option<String>,
    pub role: Role,
    pub interactive: bool,
    pub heading_path: Vec<String>,
    pub landmark: Option<String>,
}

pub struct Found {
    pub hits: Vec<Hit>,
    pub pick: Pick,
    /// Every unit that matched, the best first.
    pub order: Vec<usize>,
    pub total_units: usize,
    pub corpus: Rc<Corpus>,
}

impl Found {
    /// A step with the same query acts only if this is `clear`.
    pub fn verdict(&self) -> &'static str {
        match self.pick {
            Pick::Winner(..) => "clear",
            Pick::Tied(_) => "several",
            Pick::Weak(_) if self.order.is_empty() => "none",
            Pick::Weak(_) => "unsure",
        }
    }
}

/// One tab's index. It is built on the first search after each change of the tree.
#[derive(Default)]
pub struct Index {
    built_for: (Option<NodeId>, u64),
    corpus: Option<Rc<Corpus>>,
}

impl Index {
    pub fn search(&mut self, tree: &Tree, query: &Query, limit: usize) -> Found {
        let corpus = query.meaning.map_or_else(|| self.corpus(tree), |meaning| meaning.corpus.clone());
        let units = &corpus.units;
        let mut ranked = rank(units, tree, query);
        let pick = pick::pick(units, tree, &ranked, query.text);
        if let Pick::Winner(node, _) = pick {
            let best = ranked.first().map_or(0.0, |best| best.score);
            ranked.sort_by_key(|scored| scored.unit.node != node);
            ranked.iter_mut().take(1).for_each(|winner| winner.score = best);
        }
        let hits = ranked.iter().take(limit).filter_map(|scored| hit(units, tree, scored, query)).collect();
        let (order, total_units) = (ranked.iter().map(|scored| scored.index).collect(), units.list.len());
        Found { hits, pick, order, total_units, corpus }
    }

    fn corpus(&mut self, tree: &Tree) -> Rc<Corpus> {
        let state = (tree.root().map(|root| root.id), tree.version());
        if std::mem::replace(&mut self.built_for, state) != state {
            self.corpus = None;
        }
        self.corpus.get_or_insert_with(|| Rc::new(Corpus::new(Units::build(tree)))).clone()
    }
}

fn hit(units: &Units, tree: &Tree, scored: &Scored, query: &Query) -> Option<Hit> {
    let unit = scored.unit;
    let node = tree.get(unit.node)?;
    let headings = units.above(unit).filter(|outer| outer.shape == Shape::Heading);
    let mut heading_path: Vec<String> =
        headings.map(|heading| clip(&heading.label, 80).into_owned()).collect();
    heading_path.reverse();
    let nearest = query.meaning.and_then(|meaning| meaning.nearest_text(scored.index));
    let landmark = tree.ancestors(node).find(|outer| outer.role.is_landmark() || outer.role.is_dialog());
    let is_passage = unit.shape == Shape::Passage;
    Some(Hit {
        node: unit.node,
        score: scored.score,
        lexical: scored.lexical,
        meaning: query.meaning.map(|_| scored.meaning),
        kind: if is_passage { "text" } else { kind(node) }.to_owned(),
        label: if is_passage {
            snippet(nearest.unwrap_or(&unit.label), query.text)
        } else {
            clip(&unit.label, NAME_CHARS).into_owned()
        },
        excerpt: node
            .value
            .as_deref()
            .filter(|value| !is_passage && mentions(value, query.text))
            .map(|value| snippet(value, query.text)),
        role: node.role,
        interactive: node.is_interactive(),
        heading_path,
        landmark: landmark
            .map(|outer| format!("{} {}", outer.role, clip(&outer.name, 80)).trim_end().to_owned()),
    })
}

fn mentions(value: &str, query: &str) -> bool {
    let value = value.to_lowercase();
    query.to_lowercase().split_whitespace().any(|word| value.contains(word))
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
