//! The lines of an outline, as they are put together.

use std::ops::Range;

use rustc_hash::FxHashSet;
use wire::text::quote;

use super::ranks::Rank;
use crate::model::{Refs, Role, States, Tree};
use crate::view::budget::Line;
use crate::view::entry::{Entry, Shape};
use crate::view::line::{indentation, kind, with_ref};

/// Fewer options than this have a line each.
const MIN_PACKED_OPTIONS: usize = 4;
const OPTIONS_CHARS: usize = 160;
const OPTION_CHARS: usize = 40;

pub struct Page<'p, 't> {
    pub tree: &'t Tree,
    pub entries: &'p [Entry<'t>],
    pub refs: &'p mut Refs,
    ranks: Vec<Rank>,
    lines: Vec<Line>,
    /// For each entry that has been passed, the line under which its children go.
    holders: Vec<Option<usize>>,
}

impl<'p, 't> Page<'p, 't> {
    pub fn new(tree: &'t Tree, entries: &'p [Entry<'t>], ranks: Vec<Rank>, refs: &'p mut Refs) -> Self {
        Self { tree, entries, refs, ranks, lines: Vec::new(), holders: Vec::new() }
    }

    /// The first entry that has no line yet.
    pub fn next(&self) -> usize {
        self.holders.len()
    }

    pub fn rank(&self, entry: usize) -> Rank {
        self.ranks.get(entry).copied().unwrap_or(Rank::Content)
    }

    /// The line under which the next entry goes, and its indentation.
    pub fn place(&self) -> (Option<usize>, usize) {
        let entry = self.entries.get(self.next());
        (entry.and_then(|it| *self.holders.get(it.parent?)?), entry.map_or(0, |it| it.indent))
    }

    /// `noun` is what its parent calls it, should it be left out. Returns its number.
    pub fn push(
        &mut self,
        text: &str,
        rank: Rank,
        (parent, indent): (Option<usize>, usize),
        noun: Option<&'static str>,
    ) -> usize {
        if let Some((outer, noun)) = parent.and_then(|parent| self.lines.get_mut(parent)).zip(noun) {
            outer.folds = Some(if outer.folds.is_none_or(|others| others == noun) { noun } else { "" });
        }
        self.lines.push(Line { text: indentation(indent) + text, priority: rank as u8, parent, folds: None });
        self.lines.len() - 1
    }

    /// For entries that other lines have spoken for.
    pub fn pass(&mut self, entries: Range<usize>, holder: Option<usize>) {
        self.holders.resize(entries.end.max(self.next()), holder);
    }

    /// With `packs`, a list's options are on its line.
    pub fn push_next(&mut self, packs: bool) {
        let (index, place) = (self.next(), self.place());
        let Some(entry) = self.entries.get(index) else { return };
        let (choices, count) =
            Some(options_of(self.entries, index)).filter(|_| packs).flatten().unwrap_or_default();
        let text = with_ref(self.tree, entry, self.refs) + &choices;
        let is_in_passage =
            entry.parent.and_then(|it| self.entries.get(it)).is_some_and(|it| it.shape == Shape::Passage);
        let line = self.push(&text, self.rank(index), place, (!is_in_passage).then(|| plural(entry)));
        self.pass(index..index + 1 + count, Some(line));
    }

    pub fn into_lines(self) -> Vec<Line> {
        self.lines
    }
}

/// What follows a native list's own line, and how many entries that stands for.
pub fn options_of(entries: &[Entry], list: usize) -> Option<(String, usize)> {
    let own = entries.get(list).filter(|it| it.node.tag == "select")?;
    let inside = Vec::from_iter(entries.iter().skip(list + 1).take_while(|it| it.indent > own.indent));
    let options = Vec::from_iter(inside.iter().filter(|it| it.node.role == Role::Option));
    let mut seen = FxHashSet::default();
    let open = options.iter().filter(|it| {
        !it.label.is_empty() && !it.node.states.contains(States::DISABLED) && seen.insert(&it.label)
    });
    let (mut text, mut hidden) = (format!(" {}s:", kind(options.first()?.node)), 0);
    for option in open {
        match text.len() < OPTIONS_CHARS {
            true => text.extend([" ", &quote(&option.label, OPTION_CHARS)]),
            false => hidden += 1,
        }
    }
    text.extend((hidden > 0).then(|| format!(" …{hidden} more")));
    (options.len() >= MIN_PACKED_OPTIONS).then_some((text, inside.len()))
}

fn plural(entry: &Entry) -> &'static str {
    match entry.node.role {
        _ if entry.shape == Shape::Passage => "",
        Role::Row => "rows",
        Role::Option => "options",
        Role::Link => "links",
        Role::ListItem | Role::MenuItem | Role::TreeItem => "items",
        _ => "",
    }
}
