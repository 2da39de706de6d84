//! Scores each unit by how much of the query it accounts for, and how little else its name says.

use rustc_hash::FxHashSet;
use wire::text::one_line;

use super::index::{Unit, Units};
use super::roles::roles_called;
use super::words::{fold, is_unspaced, squash, terms, unmarked, words};
use crate::model::Role;
use crate::words::searching::FILLERS;

const MAX_QUERY_TERMS: usize = 32;

// What a match is worth, next to one of the very word in the name.
const PREFIX: f32 = 0.7;
const TYPO: f32 = 0.8;
/// A short word with another letter is often another word, so this is too little to act on.
const LOOK_ALIKE: f32 = 0.7;
const HINT: f32 = 0.75;
const GROUP: f32 = 0.6;
const CONTEXT: f32 = 0.5;
/// The weight of a role word, next to that of the query's average word.
const ROLE_WEIGHT: f32 = 0.5;

/// What an exact name adds to a match of every word.
const EXACT: f32 = 0.5;
pub const BEST_INEXACT: f32 = 1.0 / (1.0 + EXACT);

#[derive(Default)]
pub struct Match {
    /// From 0 to 1.
    pub worth: f32,
    /// The share of the query that was found in or around the unit.
    pub coverage: f32,
    pub is_exact: bool,
    /// Its name says more than was asked, and part of the query stands only around it.
    pub leans_on_context: bool,
    pub said: Said,
}

/// What a unit's own name and role say of the query.
#[derive(Clone, Copy, Default)]
pub struct Said {
    /// A bit for each telling term of the query that is in its name.
    pub terms: u64,
    /// Its name has no other words.
    pub is_whole_name: bool,
    /// The query asks for its kind of element.
    pub has_role: bool,
}

/// How one term of the query occurs in one unit.
#[derive(Clone, Copy, Default)]
struct Occurrence {
    name: f32,
    name_terms: u8,
    hint: f32,
    /// The best match in the headings and containers above.
    above: f32,
}

struct Term {
    weight: f32,
    is_filler: bool,
    is_number: bool,
    roles: &'static [Role],
    occurrences: Vec<Occurrence>,
}

pub struct Matcher<'q> {
    terms: Vec<Term>,
    wanted: Wanted<'q>,
}

impl<'q> Matcher<'q> {
    pub fn new(units: &Units, query: &'q str) -> Self {
        let words = query_words(query);
        Self { terms: query_terms(units, &words), wanted: Wanted::new(query, &words) }
    }

    pub fn score(&self, index: usize, unit: &Unit) -> Option<Match> {
        score(index, unit, &self.terms, &self.wanted)
    }

    pub fn is_whole_name(&self, unit: &Unit) -> bool {
        self.wanted.exactness(unit, false) > 0.0
    }
}

fn query_words(query: &str) -> Vec<String> {
    words(query).into_iter().take(MAX_QUERY_TERMS).map(fold).collect()
}

/// The words of a query that are not there for grammar's sake.
pub fn telling_words(query: &str) -> Vec<String> {
    let words = query_words(query);
    words.iter().enumerate().filter(|(at, _)| !is_filler(&words, *at)).map(|(_, word)| word.clone()).collect()
}

fn is_filler(words: &[String], position: usize) -> bool {
    let word = |at: usize| words.get(at).map(String::as_str);
    // In `sign in` and `turn on`, the little word is the one that matters.
    let ends_a_verb = matches!(word(position), Some("in" | "on"))
        && word(position + 1).is_none_or(|next| {
            matches!(next, "to" | "with" | "and" | "or") || !roles_called(next).is_empty()
        });
    word(position).is_some_and(|word| FILLERS.contains(&word)) && !ends_a_verb
}

fn query_terms(units: &Units, words: &[String]) -> Vec<Term> {
    let only_fillers = (0..words.len()).all(|position| is_filler(words, position));
    let mut seen = FxHashSet::default();
    let mut list = Vec::new();
    for (position, word) in words.iter().enumerate() {
        // `log in` also finds `Login`.
        let joined = [position.checked_sub(1), Some(position)]
            .map(|first| Some(terms(&words.get(first?..first? + 2)?.concat()).concat()));
        for term in terms(word).into_iter().filter(|term| seen.insert(term.clone())).take(MAX_QUERY_TERMS) {
            let (roles, is_filler) = (roles_called(word), is_filler(words, position) && !only_fillers);
            let mut matches = similar_terms(units, word, &term, roles.is_empty() && !is_filler);
            matches
                .extend(joined.iter().flatten().filter_map(|joined| Some((*units.terms.get(joined)?, 1.0))));
            let occurrences = occurrences(units, &matches);
            let holders = occurrences.iter().filter(|found| found.name > 0.0).count() as f32;
            // A rare word tells more, though never so much that the others stop counting.
            let weight = 2.0 + ((units.list.len() as f32 + 1.0) / (holders + 1.0)).ln();
            list.push(Term {
                weight,
                is_filler,
                is_number: word.chars().all(char::is_numeric),
                roles,
                occurrences,
            });
        }
        if list.len() >= MAX_QUERY_TERMS {
            break;
        }
    }
    let plain = || list.iter().filter(|term| term.roles.is_empty() && !term.is_filler);
    let average = plain().map(|term| term.weight).sum::<f32>() / plain().count().max(1) as f32;
    for term in list.iter_mut().filter(|term| (term.is_filler || !term.roles.is_empty()) && average > 0.0) {
        term.weight = average * ROLE_WEIGHT;
    }
    list
}

/// The index's terms that may stand for a term of the query, each with its worth.
fn similar_terms(units: &Units, word: &str, term: &str, loosely: bool) -> Vec<(usize, f32)> {
    let exact = units.terms.get(term);
    let mut matches: Vec<(usize, f32)> = exact.map(|id| (*id, 1.0)).into_iter().collect();
    let length = word.chars().count();
    if !loosely || length < 3 || is_unspaced(word) || !word.chars().all(char::is_alphabetic) {
        return matches;
    }
    // The first letter must be right, so that `unsubscribe` is no typo of `subscribe`.
    let initial = word.chars().next();
    let typos = if exact.is_some() || length < 5 { 0 } else { 1 + usize::from(length > 8) };
    let is_typo = |other: &str| {
        // A misspelt word may keep an ending that the right one loses to stemming.
        let start = word.get(..other.len()).filter(|start| start.len() >= 5 && word.len() - start.len() <= 4);
        let near = |text: &str| {
            text.len().abs_diff(other.len()) <= typos && strsim::osa_distance(text, other) <= typos
        };
        near(term) || near(word) || start.is_some_and(|start| strsim::osa_distance(start, other) == 1)
    };
    for (other, id) in
        units.terms.iter().filter(|(other, _)| other.chars().next() == initial && *other != term)
    {
        if other.starts_with(word) {
            matches.push((*id, PREFIX));
        } else if typos > 0 && is_typo(other) {
            let is_swap = [term, word].into_iter().any(|text| sorted(text) == sorted(other));
            matches.push((*id, if typos > 1 || is_swap { TYPO } else { LOOK_ALIKE }));
        }
    }
    matches
}

fn sorted(word: &str) -> Vec<char> {
    let mut letters: Vec<char> = word.chars().collect();
    letters.sort_unstable();
    letters
}

fn occurrences(units: &Units, matches: &[(usize, f32)]) -> Vec<Occurrence> {
    let mut occurrences = vec![Occurrence::default(); units.list.len()];
    for (term, worth) in matches {
        for posting in units.postings.get(*term).into_iter().flatten() {
            match occurrences.get_mut(posting.unit) {
                Some(found) if posting.name_terms == 0 => found.hint = found.hint.max(*worth),
                Some(found) if *worth > found.name => {
                    (found.name, found.name_terms) = (*worth, posting.name_terms)
                }
                _ => {}
            }
        }
    }
    for (index, unit) in units.list.iter().enumerate() {
        let parent = unit.parent.and_then(|parent| occurrences.get(parent)).copied().unwrap_or_default();
        if let Some(found) = occurrences.get_mut(index) {
            found.above = parent.name.max(parent.above * 0.8);
        }
    }
    occurrences
}

fn score(index: usize, unit: &Unit, terms: &[Term], wanted: &Wanted) -> Option<Match> {
    let own = |term: &Term| term.occurrences.get(index).copied().unwrap_or_default();
    let is_own = |term: &Term| !term.is_filler && (own(term).name > 0.0 || own(term).hint > 0.0);
    let has_role = terms.iter().any(|term| term.roles.contains(&unit.role));
    if !has_role && !terms.iter().any(is_own) {
        return None;
    }
    let (mut total, mut worth, mut covered, mut name_terms) = (0.0, 0.0, 0.0, 0.0);
    let (mut asks_for_words, mut has_words) = (false, false);
    let (mut named, mut lacks_number) = (0u64, false);
    for (position, term) in terms.iter().enumerate() {
        let found = own(term);
        if term.is_filler && found.name == 0.0 {
            continue;
        }
        let group = term.occurrences.get(unit.group.clone()).unwrap_or_default();
        let beside = group.iter().map(|member| member.name).fold(0.0, f32::max);
        let by_role = if term.roles.contains(&unit.role) { 1.0 } else { 0.0 };
        let best = |worths: [f32; 5]| worths.into_iter().fold(0.0, f32::max);
        let sureness = best([by_role, found.name, found.hint, beside, found.above]);
        total += term.weight;
        covered += term.weight * sureness;
        worth += term.weight
            * best([by_role, found.name, found.hint * HINT, beside * GROUP, found.above * CONTEXT]);
        name_terms += f32::from(found.name_terms);
        if term.roles.is_empty() && !term.is_filler {
            asks_for_words = true;
            has_words |= sureness > 0.0;
            lacks_number |= term.is_number && sureness == 0.0;
            named |= u64::from(found.name >= TYPO) << (position % 64);
        }
    }
    if asks_for_words && !has_words && !terms.iter().any(is_own) {
        return None;
    }
    let is_only_around = |term: &Term| term.roles.is_empty() && !term.is_filler && !is_own(term);
    let precision = (name_terms / unit.term_count.max(1) as f32).min(1.0);
    let exactness = if precision > 0.0 { wanted.exactness(unit, has_role) } else { 0.0 };
    Some(Match {
        worth: (worth / total * (0.7 + 0.3 * precision.sqrt()) + EXACT * exactness) * BEST_INEXACT,
        // However many words they share, invoice 1042 is not invoice 1041.
        coverage: if lacks_number { exactness } else { (covered / total).max(exactness) },
        said: Said { terms: named, is_whole_name: precision >= 1.0, has_role },
        is_exact: exactness > 0.0,
        leans_on_context: precision < 1.0 && exactness == 0.0 && terms.iter().any(is_only_around),
    })
}

/// The forms of the query that a name can equal.
struct Wanted<'q> {
    verbatim: &'q str,
    folded: String,
    squashed: String,
    /// Without role words, and without fillers as well.
    bare: [String; 2],
}

impl<'q> Wanted<'q> {
    fn new(text: &'q str, words: &[String]) -> Self {
        let folded = one_line(&fold(text));
        let named = || words.iter().map(String::as_str).filter(|word| roles_called(word).is_empty());
        let bare = [named().collect(), named().filter(|word| !FILLERS.contains(word)).collect()];
        Self { verbatim: text.trim(), squashed: squash(&folded), folded, bare }
    }

    fn exactness(&self, unit: &Unit, has_role: bool) -> f32 {
        if unit.label.len() > 3 * self.verbatim.len() + 12 {
            return 0.0;
        }
        let folded = one_line(&fold(&unit.label));
        let squashed = squash(&folded);
        if unit.label == self.verbatim {
            1.0
        } else if folded == self.folded {
            0.95
        } else if !squashed.is_empty() && unmarked(&folded) == unmarked(&self.folded) {
            0.85
        } else if (!squashed.is_empty() && squashed == self.squashed)
            || (has_role
                && self.bare.iter().any(|bare| !bare.is_empty() && (*bare == squashed || *bare == folded)))
        {
            0.78
        } else {
            0.0
        }
    }
}
