//! Decides whether a ranking has a winner on which a step may act.

use rustc_hash::FxHashSet;

use super::index::{Unit, Units};
use super::lexical::telling_words;
use super::meaning::gist;
use super::rank::Scored;
use super::row_actions::meant_in_row;
use super::senses::Phrase;
use crate::model::{NodeId, Role, Tree};

/// The least share of a query that an element's words must account for.
const SURE_COVERAGE: f32 = 0.75;
/// A runner-up with this share of the best score is as likely to be meant.
const TIE: f32 = 0.96;
/// The least nearness at which synonyms are believed.
const LIKELY_NEARNESS: f32 = 0.3;
/// How far down a ranking an element may stand and still win by synonyms.
const CONTENDERS: usize = 12;
const CANDIDATES: usize = 6;

#[derive(Debug, Clone, PartialEq)]
pub enum Pick {
    Winner(NodeId, Grounds),
    Tied(Vec<NodeId>),
    /// The best of the poor matches, if there are any.
    Weak(Vec<NodeId>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grounds {
    ExactName,
    Words,
    Meaning,
}

pub fn pick(units: &Units, tree: &Tree, ranked: &[Scored], query: &str) -> Pick {
    let (mut meant, grounds) = match by_words(ranked, query, units) {
        Some((meant, Grounds::Words)) => (
            meant.into_iter().flat_map(|it| meant_in_row(tree, ranked, it)).take(CONTENDERS).collect(),
            Grounds::Words,
        ),
        Some(found) => found,
        None => (by_meaning(ranked, query, units), Grounds::Meaning),
    };
    let mut seen = FxHashSet::default();
    meant.retain(|it| seen.insert(it.index));
    let Some(best) = meant.first().copied() else { return Pick::Weak(nodes(ranked)) };
    meant.retain(|other| other.index == best.index || !is_same_thing(tree, best.unit, other.unit));
    if meant.len() == 1 { Pick::Winner(best.unit.node, grounds) } else { Pick::Tied(nodes(meant)) }
}

fn nodes<'s>(ranked: impl IntoIterator<Item = &'s Scored<'s>>) -> Vec<NodeId> {
    ranked.into_iter().take(CANDIDATES).map(|scored| scored.unit.node).collect()
}

/// The best match of the query's words, and its rivals. A model may add a rival, but never breaks a tie.
fn by_words<'s>(
    ranked: &'s [Scored<'s>],
    query: &str,
    units: &Units,
) -> Option<(Vec<&'s Scored<'s>>, Grounds)> {
    let best = ranked.iter().rev().max_by(|left, right| left.lexical.total_cmp(&right.lexical))?;
    // Surroundings tell a `Delete user` from its like. They do not make a lone `Delete account` delete an invoice.
    let is_lone = ranked.iter().all(|it| it.index == best.index || it.unit.label != best.unit.label);
    let says_something_else =
        best.leans_on_context && is_lone && matches!(best.unit.role, Role::Button | Role::Link);
    if best.coverage < SURE_COVERAGE || !best.may_act || says_something_else {
        return None;
    }
    let mut meant = vec![best];
    meant.extend(ranked.iter().filter(|it| it.index != best.index && it.lexical >= best.lexical * TIE));
    if best.is_exact {
        return Some((meant, Grounds::ExactName));
    }
    let preferred = by_meaning(ranked, query, units).into_iter();
    meant.extend(preferred.filter(|it| it.score > best.score && it.lexical < best.lexical * TIE));
    Some((meant, Grounds::Words))
}

/// Those that the model finds near, and that have each of the query's words or a synonym of it.
fn by_meaning<'s>(ranked: &'s [Scored<'s>], query: &str, units: &Units) -> Vec<&'s Scored<'s>> {
    let asked = Phrase::new(&telling_words(&gist(query)).join(" "));
    let is_meant = |scored: &&Scored| {
        let name = Phrase::new(&scored.unit.label);
        let is_named = |stem: &str| name.has(stem) || name.has_synonym_of(stem);
        let is_around = |stem: &str| around(units, scored.unit).any(|it| Phrase::new(&it.label).has(stem));
        // A name with words to spare may well be about something else.
        name.stems().count()
            <= asked.stems().filter(|stem| is_named(stem)).count() + usize::from(asked.stems().all(is_named))
            && asked.stems().any(is_named)
            && asked.stems().all(|stem| is_named(stem) || is_around(stem))
    };
    let contenders = ranked.iter().take(CONTENDERS);
    contenders.filter(|it| it.may_act && it.meaning >= LIKELY_NEARNESS).filter(is_meant).collect()
}

/// Its row or card, and the headings above it.
fn around<'u>(units: &'u Units, unit: &'u Unit) -> impl Iterator<Item = &'u Unit> {
    units.list.get(unit.group.clone()).into_iter().flatten().chain(units.above(unit))
}

/// Two links to one address, or an element and a wrapper of it that is no control.
fn is_same_thing(tree: &Tree, best: &Unit, other: &Unit) -> bool {
    let (Some(best), Some(other)) = (tree.get(best.node), tree.get(other.node)) else { return false };
    let address = |node| crate::view::address(node).filter(|address| !address.ends_with('#'));
    (address(best).is_some() && address(best) == address(other) && best.name == other.name)
        || (!other.role.is_control() && tree.ancestors(best).any(|outer| outer.id == other.id))
}
