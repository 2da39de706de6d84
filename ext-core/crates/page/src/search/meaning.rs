//! A page's texts as a model is to read them, and what the model made of them.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use wire::ranking::{FULL_SCORE, MAX_TEXT_CHARS};

use super::index::{Unit, Units};
use super::roles::roles_called;
use super::words::is_icon;
use crate::model::{NodeId, Role};
use crate::words::searching::LEADING_WORDS;

/// One state of a page. It outlives the index's next change, so a model's answer always fits it.
pub struct Corpus {
    pub(super) units: Units,
    texts: OnceCell<Texts>,
    /// By which the host remembers the texts.
    pub name: OnceCell<String>,
}

#[derive(Default)]
struct Texts {
    distinct: Vec<String>,
    /// Pairs of a unit and one of its texts, in document order.
    of_units: Vec<(usize, usize)>,
}

impl Corpus {
    pub(super) fn new(units: Units) -> Self {
        Self { units, texts: OnceCell::new(), name: OnceCell::new() }
    }

    pub fn texts(&self) -> &[String] {
        &self.read().distinct
    }

    fn read(&self) -> &Texts {
        self.texts.get_or_init(|| {
            let (mut texts, mut seen) = (Texts::default(), FxHashMap::default());
            for (index, unit) in self.units.list.iter().enumerate() {
                for piece in pieces(unit) {
                    let text = *seen.entry(piece).or_insert_with(|| {
                        texts.distinct.push(piece.to_owned());
                        texts.distinct.len() - 1
                    });
                    texts.of_units.push((index, text));
                }
            }
            texts
        })
    }

    /// The positions of the texts that a search most often wants: those in view, and those of controls and headings.
    pub fn foremost(&self, is_in_view: impl Fn(NodeId) -> bool) -> Vec<usize> {
        let counts =
            |unit: &Unit| unit.role.is_control() || unit.role == Role::Heading || is_in_view(unit.node);
        let pairs = self.read().of_units.iter();
        pairs
            .filter(|(unit, _)| self.units.list.get(*unit).is_some_and(counts))
            .map(|(_, text)| *text)
            .collect()
    }

    /// The positions of `limit` texts: those of the given units first, then controls, then the rest.
    pub fn shortlist(&self, best_units: &[usize], limit: usize) -> Vec<usize> {
        let places: FxHashMap<usize, usize> = best_units.iter().copied().zip(0..).collect();
        let mut pairs = self.read().of_units.clone();
        pairs.sort_by_key(|(unit, _)| {
            let is_control = self.units.list.get(*unit).is_some_and(|unit| unit.role.is_control());
            (places.get(unit).copied().unwrap_or(usize::MAX), !is_control)
        });
        let mut seen = FxHashSet::default();
        pairs.into_iter().map(|(_, text)| text).filter(|text| seen.insert(*text)).take(limit).collect()
    }
}

fn pieces(unit: &Unit) -> impl Iterator<Item = &str> {
    let mut rest = unit.label.as_str();
    let parts = std::iter::from_fn(move || {
        let end = match rest.char_indices().nth(MAX_TEXT_CHARS) {
            None => rest.len(),
            Some((limit, _)) => {
                let head = rest.get(..limit)?;
                let after =
                    |mark: &str| head.rfind(mark).map(|at| at + mark.len()).filter(|at| *at > limit / 3);
                [". ", "。", " "].into_iter().find_map(after).unwrap_or(limit)
            }
        };
        let (piece, after) = rest.split_at_checked(end).filter(|_| end > 0)?;
        rest = after;
        Some(piece.trim_matches(|letter: char| letter.is_whitespace() || is_icon(letter)))
    });
    parts.chain(unit.gloss.as_deref()).filter(|piece| piece.chars().any(char::is_alphabetic))
}

/// How near each unit is to one query, from 0 to 1.
pub struct Meaning {
    pub(super) corpus: Rc<Corpus>,
    /// With the text that was nearest.
    nearness: Vec<(f32, usize)>,
}

impl Meaning {
    /// `scores` pairs a text's position with what the model gave it.
    pub fn new(corpus: Rc<Corpus>, scores: impl IntoIterator<Item = (usize, u16)>) -> Self {
        let mut by_text = vec![0.0; corpus.texts().len()];
        for (text, score) in scores {
            if let Some(slot) = by_text.get_mut(text) {
                *slot = f32::from(score.min(FULL_SCORE)) / f32::from(FULL_SCORE);
            }
        }
        let mut nearness = vec![(0.0, usize::MAX); corpus.units.list.len()];
        for (unit, text) in &corpus.read().of_units {
            if let Some((best, score)) = nearness.get_mut(*unit).zip(by_text.get(*text))
                && *score > best.0
            {
                *best = (*score, *text);
            }
        }
        Self { corpus, nearness }
    }

    pub(super) fn of(&self, unit: usize) -> f32 {
        self.nearness.get(unit).map_or(0.0, |(nearness, _)| *nearness)
    }

    pub(super) fn nearest_text(&self, unit: usize) -> Option<&str> {
        self.corpus.texts().get(self.nearness.get(unit)?.1).map(String::as_str)
    }
}

/// A query without the words that only say what kind of element is wanted.
pub fn gist(query: &str) -> String {
    let mut words: Vec<&str> = query.split_whitespace().collect();
    let names_a_control = |word: &&str| {
        matches!(
            roles_called(&word.to_lowercase()).first(),
            Some(Role::Button | Role::Link | Role::Textbox | Role::Checkbox | Role::Combobox)
        )
    };
    if words.len() > 1 && words.last().is_some_and(names_a_control) {
        words.pop();
    }
    let leading = words.iter().take_while(|word| LEADING_WORDS.contains(&word.to_lowercase().as_str()));
    words.get(leading.count().min(words.len().saturating_sub(1))..).unwrap_or_default().join(" ")
}
