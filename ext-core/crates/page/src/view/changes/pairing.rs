//! Finds, for each new entry, the old entry that it continues.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::excerpt::Versions;
use crate::model::{NodeId, Tree};
use crate::view::entry::{Entry, Shape};
use crate::view::line::body;

const WINDOW_LEVELS: usize = 12;

pub struct Side<'t> {
    pub tree: &'t Tree,
    pub entries: Vec<Entry<'t>>,
    /// For each entry, its partner on the other side.
    pub partners: Vec<Option<usize>>,
}

impl<'t> Side<'t> {
    pub fn new(tree: &'t Tree) -> Self {
        let entries = crate::view::entries::entries(tree, tree.root().as_slice());
        Self { tree, partners: vec![None; entries.len()], entries }
    }

    pub fn partner(&self, index: usize) -> Option<usize> {
        *self.partners.get(index)?
    }

    fn unpaired(&self) -> impl Iterator<Item = (usize, &Entry<'t>)> {
        self.entries.iter().enumerate().filter(|(index, _)| self.partner(*index).is_none())
    }

    /// The innermost element around an entry that is on both sides. A re-render happens inside it.
    fn anchor(&self, entry: &Entry, versions: &Versions) -> Option<NodeId> {
        let around = std::iter::once(entry.node).chain(self.tree.ancestors(entry.node));
        around.map(|node| node.id).find(|id| versions.in_both(*id))
    }

    /// What tells one of many like controls from the others.
    pub fn company(&self, entry: &Entry) -> String {
        let group = self.entries.get(entry.group.clone()).filter(|_| entry.shape == Shape::Control);
        group.unwrap_or_default().iter().map(|member| member.label.as_str()).collect()
    }
}

/// From the surest match to the loosest.
pub fn pair(old: &mut Side, new: &mut Side, versions: &Versions) {
    let anchor = |side: &Side, entry: &Entry| side.anchor(entry, versions);
    let is_passage = |entry: &Entry| entry.shape == Shape::Passage;
    // A list that draws only the rows in view gives their elements to other rows as it scrolls.
    let is_drawn_anew = |side: &Side, entry: &Entry| {
        let mut around = side.tree.ancestors(entry.node).take(WINDOW_LEVELS);
        around.any(|outer| {
            outer.part().is_some()
                && versions
                    .was(outer.id)
                    .zip(versions.tree.get(outer.id))
                    .is_some_and(|(was, is)| was.part() != is.part())
        })
    };
    pair_by(old, new, |side, entry| is_drawn_anew(side, entry).then(|| (body(entry), side.company(entry))));
    pair_by(old, new, |side, entry| {
        (!is_passage(entry) && !is_drawn_anew(side, entry)).then_some(entry.node.id)
    });
    pair_by(old, new, |side, entry| {
        Some((anchor(side, entry), body(entry), entry.label.clone(), side.company(entry)))
    });
    pair_by(old, new, |_, entry| is_passage(entry).then(|| (entry.node.id, entry.label.clone())));
    pair_by(old, new, |side, entry| {
        let without_numbers = entry.label.replace(|letter: char| letter.is_numeric(), "");
        let role = (!is_passage(entry)).then_some(entry.node.role);
        (!is_drawn_anew(side, entry)).then(|| (anchor(side, entry), role, entry.depth, without_numbers))
    });
    pair_by(old, new, |side, entry| {
        (is_passage(entry) && !is_drawn_anew(side, entry)).then_some(entry.node.id)
    });
}

fn pair_by<Key: Eq + Hash>(old: &mut Side, new: &mut Side, key: impl Fn(&Side, &Entry) -> Option<Key>) {
    let mut waiting: FxHashMap<Key, VecDeque<usize>> = FxHashMap::default();
    for (index, key) in old.unpaired().filter_map(|(index, entry)| Some((index, key(old, entry)?))) {
        waiting.entry(key).or_default().push_back(index);
    }
    if waiting.is_empty() {
        return;
    }
    let pairs: Vec<(usize, usize)> = new
        .unpaired()
        .filter_map(|(index, entry)| Some((waiting.get_mut(&key(new, entry)?)?.pop_front()?, index)))
        .collect();
    for (before, after) in pairs {
        if let (Some(old), Some(new)) = (old.partners.get_mut(before), new.partners.get_mut(after)) {
            (*old, *new) = (Some(after), Some(before));
        }
    }
}

/// Marks the fewest entries whose moving explains the new order: those outside a longest rising run.
pub fn out_of_order(partners: &[Option<usize>]) -> Vec<bool> {
    // For each length, the old position and index of the best end of a run.
    let mut ends: Vec<(usize, usize)> = Vec::new();
    let mut previous: FxHashMap<usize, usize> = FxHashMap::default();
    for (index, position) in partners.iter().enumerate().filter_map(|(index, old)| Some((index, (*old)?))) {
        let length = ends.partition_point(|(end, _)| *end < position);
        previous.extend(
            length.checked_sub(1).and_then(|shorter| ends.get(shorter)).map(|(_, end)| (index, *end)),
        );
        match ends.get_mut(length) {
            Some(end) => *end = (position, index),
            None => ends.push((position, index)),
        }
    }
    let mut moved: Vec<bool> = partners.iter().map(Option::is_some).collect();
    for index in
        std::iter::successors(ends.last().map(|(_, index)| *index), |index| previous.get(index).copied())
    {
        if let Some(flag) = moved.get_mut(index) {
            *flag = false;
        }
    }
    moved
}
