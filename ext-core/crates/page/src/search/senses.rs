//! The words of user interfaces that mean the same, and those that exclude each other.
//!
//! A model puts `Log in` nearer to `log out` than `Sign off`, and `Tuesday` as near to `Monday` as any
//! synonym. So it ranks, and these lists decide whether a step may act on what it ranked first.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::words::{fold, terms, words};
use crate::words::searching::{FAMILIES, NEGATING_PREFIXES, NEGATIONS, PARTICLE_VERBS, PARTICLES};

#[derive(Clone, Copy, PartialEq)]
struct Sense {
    family: usize,
    side: usize,
    set: usize,
}

static SENSES: LazyLock<FxHashMap<String, Vec<Sense>>> = LazyLock::new(|| {
    let mut senses = FxHashMap::<_, Vec<_>>::default();
    for (family, sides) in FAMILIES.iter().enumerate() {
        for (side, sets) in sides.split('/').enumerate() {
            for (set, synonyms) in sets.split(',').enumerate() {
                for stem in synonyms.split_whitespace().flat_map(terms) {
                    senses.entry(stem).or_default().push(Sense { family, side, set });
                }
            }
        }
    }
    senses
});

/// The stems of a short text.
pub struct Phrase(Vec<String>);

impl Phrase {
    pub fn new(text: &str) -> Self {
        let stems = |word: String| {
            let parted = PARTICLE_VERBS.iter().find_map(|verb| {
                let particle = word.strip_prefix(verb).filter(|rest| PARTICLES.contains(rest))?;
                Some(vec![(*verb).to_owned(), particle.to_owned()])
            });
            parted.unwrap_or_else(|| terms(&word))
        };
        Self(words(text).into_iter().map(fold).flat_map(stems).collect())
    }

    pub fn stems(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn has(&self, stem: &str) -> bool {
        self.stems().any(|own| own == stem)
    }

    pub fn has_synonym_of(&self, stem: &str) -> bool {
        self.senses().any(|own| senses(stem).contains(&own))
    }

    /// Whether one asks for what the other would undo or rule out.
    pub fn opposes(&self, other: &Self) -> bool {
        let shares_a_side = |family| {
            let mut own = self.senses().filter(|own| own.family == family);
            own.any(|own| other.senses().any(|theirs| (theirs.family, theirs.side) == (family, own.side)))
        };
        let is_contested = |family| other.senses().any(|theirs| theirs.family == family);
        self.senses().any(|own| is_contested(own.family) && !shares_a_side(own.family))
            || self.negates(other)
            || other.negates(self)
    }

    fn negates(&self, other: &Self) -> bool {
        let is_negative = |phrase: &Self| NEGATIONS.iter().any(|word| phrase.has(word));
        let undoes = |stem: &str| {
            let mut plain = NEGATING_PREFIXES.iter().filter_map(|prefix| stem.strip_prefix(prefix));
            !other.has(stem) && plain.any(|plain| plain.len() > 2 && other.has(plain) && !self.has(plain))
        };
        let negated = self.stems().skip_while(|stem| !NEGATIONS.contains(stem)).skip(1).find(|it| *it != "t");
        self.stems().any(undoes) || (!is_negative(other) && negated.is_some_and(|stem| other.has(stem)))
    }

    fn senses(&self) -> impl Iterator<Item = Sense> {
        self.stems().flat_map(senses).copied()
    }
}

fn senses(stem: &str) -> &'static [Sense] {
    SENSES.get(stem).map_or(&[], Vec::as_slice)
}
