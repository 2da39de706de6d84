//! Drops the entries that say nothing new, and links each of the others to its heading.

use rustc_hash::FxHashMap;
use wire::text::same_words;

use super::entry::{Entry, Shape, is_marked_busy};
use super::links::is_permalink;
use super::walk::heading_level;
use crate::model::{Role, States, Tree};

/// A list with more items than this keeps its line, whose ref expands it.
const SHORT_LIST: usize = 10;
/// A shorter link is repeated in its item's text, which then reads as a whole.
const LONG_LINK_BYTES: usize = 40;

pub fn prune<'t>(tree: &Tree, mut entries: Vec<Entry<'t>>) -> Vec<Entry<'t>> {
    let is_idle = |entry: &Entry| {
        is_blank_passage(entry) || (entry.shape == Shape::Control && is_permalink(tree, entry.node))
    };
    retain(&mut entries, |entries, index| !entries.get(index).is_some_and(is_idle));
    retain(&mut entries, |entries, index| !repeats_a_neighbour(entries, index));

    // From the innermost outwards, so that a wrapper is judged by what is left inside it.
    let mut inside: Vec<Vec<usize>> = vec![Vec::new(); entries.len()];
    let mut kept = vec![true; entries.len()];
    for (index, keep) in kept.iter_mut().enumerate().rev() {
        let held = inside.get_mut(index).map(std::mem::take).unwrap_or_default();
        let children: Vec<&Entry> = held.iter().rev().filter_map(|child| entries.get(*child)).collect();
        let Some(entry) = entries.get(index) else { continue };
        let says_nothing_more = entry.shape == Shape::Record
            && says_as_much(
                &children.iter().map(|child| child.label.as_str()).collect::<String>(),
                &entry.label,
            );
        let remainder = beyond_leading_link(entry, &children);
        *keep = !is_plain_wrapper(tree, entry, &children, says_nothing_more);
        if let Some(siblings) = entry.container.and_then(|container| inside.get_mut(container)) {
            siblings.extend(if *keep { vec![index] } else { held });
        }
        let shorter = if says_nothing_more { Some(String::new()) } else { remainder };
        if let Some((entry, label)) = entries.get_mut(index).zip(shorter) {
            entry.label = label;
        }
    }
    retain(&mut entries, |_, index| kept.get(index) == Some(&true));
    link_headings(&mut entries);
    entries
}

/// What a search result or the like says after its title, which has a line of its own.
fn beyond_leading_link(entry: &Entry, children: &[&Entry]) -> Option<String> {
    let is_title = |first: &&&Entry| first.node.role == Role::Link && first.label.len() >= LONG_LINK_BYTES;
    let title = children.first().filter(is_title).filter(|_| entry.node.role == Role::ListItem)?;
    Some(format!("…{}", entry.label.strip_prefix(&title.label)?))
}

/// A field's name does not say that its label is struck out.
fn says_as_much(label: &str, other: &str) -> bool {
    same_words(label, other) && (label.contains("~~") || !other.contains("~~"))
}

fn is_blank_passage(entry: &Entry) -> bool {
    entry.shape == Shape::Passage && entry.label.is_empty()
}

/// A field's label, a fieldset's legend, a link's picture: the element that it names says the same.
fn repeats_a_neighbour(entries: &[Entry], index: usize) -> bool {
    let Some(entry) = entries.get(index) else { return false };
    let container = entry.container.and_then(|container| entries.get(container));
    let same = |other: &Entry| says_as_much(&other.label, &entry.label);
    let is_label =
        entry.shape == Shape::Passage || (entry.shape == Shape::Control && entry.node.tag == "label");
    if is_label {
        let is_field = |other: &&Entry| {
            other.node.role.is_control()
                && other.shape == Shape::Control
                && !matches!(other.node.role, Role::Link | Role::Button)
        };
        let neighbours = [index.checked_sub(1), Some(index + 1)];
        return neighbours.iter().filter_map(|at| entries.get((*at)?)).filter(is_field).any(same)
            || container.is_some_and(|outer| {
                entry.shape == Shape::Passage && !outer.node.role.is_dialog() && same(outer)
            });
    }
    let is_part = entry.shape == Shape::Figure || (entry.shape == Shape::Control && is_only_clickable(entry));
    is_part
        && container.is_some_and(|outer| outer.shape == Shape::Control && outer.label.contains(&entry.label))
        && (entry.shape == Shape::Figure || container.is_some_and(same))
}

fn is_only_clickable(entry: &Entry) -> bool {
    !entry.node.role.is_control() && !entry.node.states.contains(States::EDITABLE)
}

fn is_plain_wrapper(tree: &Tree, entry: &Entry, children: &[&Entry], says_nothing_more: bool) -> bool {
    let node = entry.node;
    let unlabelled = entry.label.is_empty() || says_nothing_more;
    if entry.shape == Shape::Control {
        return is_only_clickable(entry)
            && matches!(children, [only] if only.node.role.is_control() && same_words(&only.label, &entry.label));
    }
    let has_news = node.part().is_some() || is_marked_busy(node);
    if entry.shape == Shape::Passage
        || has_news
        || node.states.intersects(States::CLICKABLE | States::SCROLLABLE)
    {
        return false;
    }
    let holds_table = || children.iter().any(|child| child.node.role == Role::Table);
    match node.role {
        Role::Dialog | Role::AlertDialog | Role::Iframe => false,
        Role::Row | Role::ListItem => unlabelled && (children.len() <= 1 || holds_table()),
        Role::List => {
            unlabelled && tree.children(node).filter(|item| item.role != Role::Text).count() <= SHORT_LIST
        }
        Role::Table => unlabelled && !children.iter().any(|child| child.node.role == Role::Row),
        _ => entry.shape != Shape::Figure && unlabelled && children.is_empty(),
    }
}

/// Keeps the entries that pass. What a dropped entry held goes to the entry that held it.
fn retain(entries: &mut Vec<Entry>, passes: impl Fn(&[Entry], usize) -> bool) {
    let verdicts: Vec<bool> = (0..entries.len()).map(|index| passes(entries, index)).collect();
    let mut kept_before = vec![0];
    let mut stand_in: Vec<Option<usize>> = Vec::with_capacity(entries.len());
    let mut count = 0;
    for (entry, keep) in entries.iter_mut().zip(&verdicts) {
        entry.container = entry.container.and_then(|container| *stand_in.get(container)?);
        stand_in.push(if *keep { Some(count) } else { entry.container });
        count += usize::from(*keep);
        kept_before.push(count);
    }
    let moved = |index: usize| kept_before.get(index).copied().unwrap_or(count);
    let mut verdicts = verdicts.iter();
    entries.retain_mut(|entry| {
        entry.group = moved(entry.group.start)..moved(entry.group.end);
        verdicts.next() == Some(&true)
    });
}

fn link_headings(entries: &mut [Entry]) {
    let mut open_headings: FxHashMap<Option<usize>, Vec<(u8, usize)>> = FxHashMap::default();
    let mut indents: Vec<usize> = Vec::with_capacity(entries.len());
    for (index, entry) in entries.iter_mut().enumerate() {
        entry.indent =
            entry.container.and_then(|container| indents.get(container)).map_or(0, |outer| outer + 1);
        indents.push(entry.indent);
        let role = entry.node.role;
        let stands_apart = entry.shape != Shape::Passage
            && (role.is_dialog()
                || matches!(role, Role::Main | Role::Banner | Role::ContentInfo | Role::Complementary));
        let level = (entry.shape == Shape::Heading).then(|| heading_level(entry.node));
        if let (Some(level), Some(headings)) = (level, open_headings.get_mut(&entry.container)) {
            headings.retain(|(outer, _)| *outer < level);
        }
        let heading = open_headings.get(&entry.container).and_then(|headings| headings.last());
        entry.parent = heading.filter(|_| !stands_apart).map(|(_, heading)| *heading).or(entry.container);
        if let Some(level) = level {
            open_headings.entry(entry.container).or_default().push((level, index));
        }
    }
}
