//! Puts a page's units in order for a query: by their words and, where a model was asked, their meaning.

use rustc_hash::FxHashSet;

use super::index::{Unit, Units};
use super::lexical::{BEST_INEXACT, Match, Matcher, Said};
use super::query::Query;
use super::roles::has_role;
use super::senses::Phrase;
use super::words::{fold, holds_words, unmarked};
use crate::model::{NodeId, Role, Tree};
use crate::view::entry::Shape;
use crate::view::section;

/// A unit that shares no word with the query is no match below this nearness.
const LEAST_NEARNESS: f32 = 0.15;
/// Nonsense comes this near to something on most pages. If nothing is nearer, the model has found nothing.
const TELLING_NEARNESS: f32 = 0.25;
/// The model's share of a score.
const MEANING_WEIGHT: f32 = 0.7;
/// Menus, headers and footers are the same on each page, and name every topic of a site.
const ASIDE: f32 = 0.8;
/// What is left of a score when the step cannot act on the element, or when its name says the opposite.
const UNFIT: f32 = 0.5;
/// How many of the best are checked for saying the opposite.
const CHECKED: usize = 60;
/// A longer name is a sentence, which has room for both sides.
const OPPOSABLE_TERMS: usize = 6;

pub struct Scored<'u> {
    pub index: usize,
    pub unit: &'u Unit,
    pub score: f32,
    pub lexical: f32,
    pub meaning: f32,
    /// The share of the query that was found in or around the unit.
    pub coverage: f32,
    pub is_exact: bool,
    pub leans_on_context: bool,
    pub said: Said,
    pub may_act: bool,
}

impl Scored<'_> {
    fn demote(&mut self) {
        self.score *= UNFIT;
        self.lexical *= UNFIT;
    }
}

/// The best first, and equals in document order.
pub fn rank<'u>(units: &'u Units, tree: &Tree, query: &Query) -> Vec<Scored<'u>> {
    let matcher = Matcher::new(units, query.text);
    let scope: Option<FxHashSet<NodeId>> = query.scope.map(|scope| {
        let roots = tree.get(scope).map(|scope| section(tree, scope)).unwrap_or_default();
        roots.into_iter().flat_map(|root| tree.subtree(root)).map(|node| node.id).collect()
    });
    let mut ranked: Vec<Scored> = (units.list.iter().enumerate())
        .filter_map(|(index, unit)| {
            let nearness = query.meaning.map(|meaning| meaning.of(index));
            let mut scored = fuse(index, unit, matcher.score(index, unit), nearness)?;
            let node = tree
                .get(unit.node)
                .filter(|node| scope.as_ref().is_none_or(|scope| scope.contains(&node.id)))
                .filter(|node| query.among.is_none_or(|among| among.contains(&node.id)))?;
            let passes =
                |filter: &str| has_role(node, filter) || (unit.role == Role::Text && filter == "text");
            if query.suits.is_some_and(|suits| !suits(node)) {
                scored.demote();
                scored.may_act = matcher.is_whole_name(unit);
            }
            query.role.is_none_or(passes).then_some(scored)
        })
        .collect();
    if ranked.iter().all(|scored| scored.meaning < TELLING_NEARNESS) {
        ranked.retain(|scored| scored.lexical > 0.0);
    }
    let sort = |ranked: &mut [Scored]| {
        ranked.sort_by(|left, right| right.score.total_cmp(&left.score).then(left.index.cmp(&right.index)))
    };
    sort(&mut ranked);
    put_fields_before_labels(&mut ranked);
    let asked = Phrase::new(query.text);
    for scored in ranked.iter_mut().take(CHECKED).filter(|it| !it.is_exact) {
        if scored.unit.term_count <= OPPOSABLE_TERMS && asked.opposes(&Phrase::new(&scored.unit.label)) {
            scored.demote();
            scored.may_act = false;
        }
    }
    sort(&mut ranked);
    let mut seen = FxHashSet::default();
    ranked.retain(|scored| seen.insert(scored.unit.node));
    ranked
}

/// A field whose name adds a word or a mark to its label matches less well, and is still what is meant.
fn put_fields_before_labels(ranked: &mut [Scored]) {
    for at in 0..ranked.len().min(CHECKED) {
        let (before, after) = ranked.split_at_mut(at + 1);
        let Some(label) = before.last_mut().filter(|it| it.unit.is_label) else { continue };
        let is_its_field = |other: &&mut Scored| {
            other.index.abs_diff(label.index) <= 2
                && other.unit.is_field
                && holds_words(&fold(&other.unit.label), unmarked(&fold(&label.unit.label)))
        };
        if let Some(field) = after.iter_mut().take(CHECKED).find(is_its_field) {
            (field.score, field.lexical, field.coverage) = (label.score, label.lexical, label.coverage);
            label.demote();
        }
    }
}

/// An exact name keeps its lexical score, which nothing else can reach.
fn fuse<'u>(index: usize, unit: &'u Unit, found: Option<Match>, nearness: Option<f32>) -> Option<Scored<'u>> {
    let meaning = nearness.unwrap_or(0.0);
    let Match { worth, coverage, is_exact, leans_on_context, said } =
        found.or_else(|| (meaning >= LEAST_NEARNESS).then(Match::default))?;
    let fused = match nearness {
        Some(_) if !is_exact => {
            // Squared, as one shared word of several says little beside the model's reading of them all.
            let words = (worth / BEST_INEXACT).powi(2);
            let place = if unit.is_aside { ASIDE } else { 1.0 };
            (words + MEANING_WEIGHT * (meaning - words)) * BEST_INEXACT * place
        }
        _ => worth,
    };
    let standing = match unit.shape {
        // A label takes a click, but stands for its field.
        Shape::Control if !unit.is_label => 1.0,
        Shape::Heading => 0.9,
        _ => 0.85,
    };
    let (score, lexical) = (fused * standing, worth * standing);
    Some(Scored {
        index,
        unit,
        score,
        lexical,
        meaning,
        coverage,
        is_exact,
        leans_on_context,
        said,
        may_act: true,
    })
}
