//! The inverted index: which terms each control, heading and passage holds.

use std::ops::Range;

use rustc_hash::FxHashMap;
use wire::ranking::MAX_TEXT_CHARS;
use wire::text::clip;

use super::roles::apparent_role;
use super::words::{fold, is_unspaced, terms, words};
use crate::model::{Node, NodeId, Role, States, Tree};
use crate::view::entries::entries;
use crate::view::entry::{Entry, Shape};

/// In a name of up to this many words, neighbours are also indexed joined, so that `login` finds `Log in`.
const JOINED_NAME_WORDS: usize = 4;

pub struct Unit {
    pub node: NodeId,
    pub shape: Shape,
    pub role: Role,
    pub label: String,
    /// What else a person reads of a control: its placeholder, or its description.
    pub gloss: Option<String>,
    pub parent: Option<usize>,
    pub group: Range<usize>,
    pub term_count: usize,
    pub is_aside: bool,
    /// A `label` element.
    pub is_label: bool,
    pub is_field: bool,
}

pub struct Posting {
    pub unit: usize,
    /// How many of the name's terms this accounts for; none if it comes from a hint, such as a placeholder.
    pub name_terms: u8,
}

#[derive(Default)]
pub struct Units {
    /// In document order.
    pub list: Vec<Unit>,
    pub terms: FxHashMap<String, usize>,
    pub postings: Vec<Vec<Posting>>,
}

impl Units {
    pub fn build(tree: &Tree) -> Self {
        let mut builder = Builder::default();
        for entry in entries(tree, tree.root().as_slice()) {
            builder.add(entry);
        }
        builder.units
    }

    /// The headings and containers over a unit, from the inside out.
    pub fn above<'u>(&'u self, unit: &'u Unit) -> impl Iterator<Item = &'u Unit> {
        std::iter::successors(Some(unit), |inner| self.list.get(inner.parent?)).skip(1)
    }
}

/// A word's own terms, and the single characters by which it can also be found.
#[derive(Default)]
struct Analysed {
    terms: Vec<usize>,
    characters: Vec<usize>,
}

#[derive(Default)]
struct Builder {
    units: Units,
    /// A page repeats its words, and stemming is the slow part.
    analysed: FxHashMap<String, Analysed>,
}

impl Builder {
    fn add(&mut self, entry: Entry) {
        let name = words(&entry.label);
        let term_count = name.iter().map(|word| self.post(word, 1)).sum();
        if name.len() <= JOINED_NAME_WORDS {
            for pair in name.windows(2).filter(|pair| !pair.iter().any(|word| is_unspaced(word))) {
                self.post(&pair.concat(), 2);
            }
        }
        let is_passage = entry.shape == Shape::Passage;
        if !is_passage {
            for word in hints(entry.node).flat_map(words) {
                self.post(word, 0);
            }
        }
        let outer = entry.parent.and_then(|parent| self.units.list.get(parent));
        self.units.list.push(Unit {
            is_aside: entry.node.role.is_aside(outer.is_some_and(|outer| outer.is_aside)),
            is_label: entry.node.tag == "label",
            is_field: entry.shape == Shape::Control
                && entry.node.role.is_control()
                && entry.node.role != Role::Link,
            node: entry.node.id,
            shape: entry.shape,
            role: if is_passage { Role::Text } else { apparent_role(entry.node) },
            gloss: gloss(entry.node).filter(|_| entry.shape == Shape::Control),
            label: entry.label,
            parent: entry.parent,
            group: entry.group,
            term_count,
        });
    }

    /// Indexes a word for the unit that is being added, and returns how many terms it has.
    fn post(&mut self, word: &str, name_terms: u8) -> usize {
        if !self.analysed.contains_key(word) {
            let folded = fold(word);
            let is_compound = is_unspaced(&folded) && folded.chars().nth(1).is_some();
            let analysed = Analysed {
                terms: terms(&folded).into_iter().map(|term| self.term_id(term)).collect(),
                characters: folded
                    .chars()
                    .filter(|_| is_compound)
                    .map(|letter| self.term_id(letter.into()))
                    .collect(),
            };
            self.analysed.insert(word.to_owned(), analysed);
        }
        let Some(analysed) = self.analysed.get(word) else { return 0 };
        let unit = self.units.list.len();
        let own = analysed.terms.iter().map(|term| (term, name_terms));
        for (term, name_terms) in own.chain(analysed.characters.iter().map(|term| (term, 0))) {
            let postings = self.units.postings.get_mut(*term);
            if let Some(postings) =
                postings.filter(|postings| postings.last().is_none_or(|last| last.unit != unit))
            {
                postings.push(Posting { unit, name_terms });
            }
        }
        analysed.terms.len()
    }

    fn term_id(&mut self, term: String) -> usize {
        let postings = &mut self.units.postings;
        *self.units.terms.entry(term).or_insert_with(|| {
            postings.push(Vec::new());
            postings.len() - 1
        })
    }
}

fn gloss(node: &Node) -> Option<String> {
    let said = node.attribute("placeholder").into_iter().chain([node.description.as_str()]);
    said.map(str::trim).find(|text| !text.is_empty()).map(|text| clip(text, MAX_TEXT_CHARS).into_owned())
}

/// What else says what an element is for.
fn hints(node: &Node) -> impl Iterator<Item = &str> {
    let attribute = |key| node.attribute(key).filter(|_| node.is_interactive());
    let is_wordless = !node.name.chars().any(char::is_alphanumeric);
    let input_type = attribute("type").filter(|kind| !["text", "button", "checkbox", "radio"].contains(kind));
    let clues = ["class", "href"].map(|key| attribute(key).filter(|_| is_wordless)?.rsplit('/').next());
    let value = node.value.as_deref().filter(|_| !node.states.contains(States::SECRET));
    let purpose = matches!(node.role, Role::Searchbox | Role::Search).then_some("search");
    (["placeholder", "name", "id", "icon"].map(attribute).into_iter().chain(clues))
        .chain([input_type, value, purpose, Some(node.description.as_str())])
        .flatten()
}
