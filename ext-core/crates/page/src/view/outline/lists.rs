//! Finds the lists whose rows or cards can each stand on one line.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::ranks::is_field;
use crate::model::{Node, NodeId, Role, States, Tree};
use crate::records::{Likeness, is_row_like};
use crate::view::Table;
use crate::view::entry::{Entry, Shape};
use crate::view::walk::heading_level;

const MIN_ITEMS: usize = 4;
const MAX_CARD_NODES: usize = 200;
const MAX_CARD_CHARS: usize = 400;
const MAX_ROW_NODES: usize = 1500;
const MAX_ROW_CHARS: usize = 2000;

pub struct Item<'t> {
    pub node: &'t Node,
    pub entries: Range<usize>,
}

pub type List<'t> = Vec<Item<'t>>;

/// No item holds one of another list. `is_free` says which entries may be taken.
pub fn find<'t>(
    tree: &'t Tree,
    roots: &[&'t Node],
    entries: &[Entry<'t>],
    is_free: &dyn Fn(usize) -> bool,
) -> Vec<List<'t>> {
    let mut lists: Vec<List> = Vec::new();
    let mut list_of_table: FxHashMap<NodeId, usize> = FxHashMap::default();
    let mut places: FxHashMap<NodeId, (usize, usize)> = FxHashMap::default();
    let mut pending: Vec<(&Node, Option<NodeId>)> = roots.iter().rev().map(|root| (*root, None)).collect();
    while let Some((node, table)) = pending.pop() {
        let table = if Table::is_table(node) { Some(node.id) } else { table };
        let items = items_of(tree, node, table.is_some());
        if let Some(first) = items.first() {
            let own = table.filter(|_| first.role == Role::Row).unwrap_or(node.id);
            let number = *list_of_table.entry(own).or_insert(lists.len());
            lists.resize_with(lists.len().max(number + 1), Vec::new);
            for item in items {
                places.extend(tree.subtree(item).map(|inner| (inner.id, (number, lists[number].len()))));
                lists[number].push(Item { node: item, entries: 0..0 });
            }
        }
        let others =
            tree.children(node).rev().filter(|it| it.role != Role::Text && !places.contains_key(&it.id));
        pending.extend(others.map(|child| (child, table)));
    }
    for (index, entry) in entries.iter().enumerate().filter(|(index, _)| is_free(*index)) {
        if let Some(item) =
            places.get(&entry.node.id).and_then(|(list, at)| lists.get_mut(*list)?.get_mut(*at))
        {
            item.entries = if item.entries.is_empty() { index } else { item.entries.start }..index + 1;
        }
    }
    lists.iter_mut().for_each(|list| list.retain(|item| !item.entries.is_empty()));
    lists.retain(|list| list.len() >= MIN_ITEMS && is_of_records(tree, list, entries));
    lists
}

fn items_of<'t>(tree: &'t Tree, parent: &'t Node, is_in_table: bool) -> Vec<&'t Node> {
    let rows: Vec<&Node> = tree.children(parent).filter(|it| it.role == Role::Row).collect();
    if !rows.is_empty() {
        return rows.into_iter().filter(|row| is_small(tree, row, MAX_ROW_NODES, MAX_ROW_CHARS)).collect();
    }
    if parent.children.len() < MIN_ITEMS
        || parent.role == Role::Row
        || (is_in_table && parent.role != Role::Cell)
    {
        return Vec::new();
    }
    let may_be_card = |it: &&Node| {
        (is_row_like(it) && it.role != Role::TreeItem)
            || (matches!(
                it.role,
                Role::Generic | Role::Figure | Role::Group | Role::Region | Role::Form | Role::Link
            ) && it.children.len() + usize::from(it.states.contains(States::BLOCK)) > 1
                && it.tag != "details")
    };
    let cards: Vec<&Node> = tree.children(parent).filter(may_be_card).collect();
    let Some(middle) = cards.get(cards.len() / 2).filter(|_| cards.len() >= MIN_ITEMS) else {
        return Vec::new();
    };
    let usual = Likeness::of(tree, middle);
    let is_like =
        |it: &&&Node| it.tag == middle.tag && (is_row_like(it) || usual.is_like(&Likeness::of(tree, it)));
    let alike: Vec<&Node> = cards.iter().filter(is_like).copied().collect();
    let small: Vec<&Node> =
        alike.iter().copied().filter(|it| is_small(tree, it, MAX_CARD_NODES, MAX_CARD_CHARS)).collect();
    if small.len() >= MIN_ITEMS && 5 * small.len() >= 4 * alike.len() { small } else { Vec::new() }
}

fn is_small(tree: &Tree, item: &Node, max_nodes: usize, max_chars: usize) -> bool {
    let is_structure = |it: &Node| {
        matches!(it.role, Role::Row | Role::Iframe | Role::Main | Role::Menu | Role::Alert)
            || it.role.is_dialog()
            || it.tag == "pre"
            || it.part().is_some()
            || (it.states.contains(States::EDITABLE) && !it.children.is_empty() && it.tag != "textarea")
    };
    let (mut nodes, mut chars) = (0, 0);
    tree.subtree(item).skip(1).filter(|it| it.role != Role::Option).all(|it| {
        let is_choice = it.parent.and_then(|id| tree.get(id)).is_some_and(|outer| outer.role == Role::Option);
        nodes += usize::from(!is_choice);
        chars += if it.role == Role::Text && !is_choice { it.name.trim().chars().count() } else { 0 };
        nodes <= max_nodes && chars <= max_chars && !is_structure(it)
    })
}

/// A form's lines, a menu's groups and an article's sections repeat too.
fn is_of_records(tree: &Tree, list: &List, entries: &[Entry]) -> bool {
    let members = |item: &Item| entries.get(item.entries.clone()).unwrap_or_default().iter();
    let most = |test: &dyn Fn(&Item) -> bool| 2 * list.iter().filter(|item| test(item)).count() > list.len();
    let mut counts: FxHashMap<(Role, &str), usize> = FxHashMap::default();
    for entry in list.iter().flat_map(members).filter(|it| it.shape == Shape::Control) {
        *counts.entry((entry.node.role, &entry.label)).or_default() += 1;
    }
    let is_common = |it: &Entry| {
        counts.get(&(it.node.role, it.label.as_str())).is_some_and(|count| 2 * count > list.len())
    };
    let has_own_field =
        |item: &Item| members(item).any(|it| is_field(it) && it.node.value.is_some() && !is_common(it));
    if list.first().is_some_and(|item| item.node.role == Role::Row) {
        return most(&|item| tree.children(item.node).filter(|it| it.role != Role::Text).count() > 2)
            || !most(&has_own_field);
    }
    let has_control = |item: &Item| members(item).any(|it| it.shape == Shape::Control);
    let has_words = |it: &Entry| {
        matches!(it.shape, Shape::Passage | Shape::Heading | Shape::Record) && !it.label.is_empty()
    };
    let is_section = |item: &Item| {
        !has_control(item)
            && members(item).any(|it| it.shape == Shape::Heading && heading_level(it.node) <= 2)
    };
    most(&|item| item.entries.len() > 1 && members(item).any(|it| has_words(it) || is_common(it)))
        && !most(&has_own_field)
        && !most(&is_section)
}
