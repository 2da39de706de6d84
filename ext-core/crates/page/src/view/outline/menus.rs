//! Finds a page's menus, headers and footers, also where no landmark marks them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::ranks::turns_page;
use crate::model::{Node, NodeId, Role, Tree};
use crate::view::entry::{Entry, Shape};
use crate::view::walk::heading_level;

const MIN_LINKS: usize = 4;
const MAX_LEVELS: usize = 32;
const TELLING_IDS: [&str; 7] = ["menu", "nav", "header", "footer", "sidebar", "topbar", "adminbar"];

pub struct Menu<'t> {
    pub node: &'t Node,
    pub entries: Range<usize>,
    /// Otherwise it is a block of links, which is a menu only if other pages have it too.
    pub is_certain: bool,
}

/// What lies in an element.
#[derive(Default)]
struct Tally {
    entries: Range<usize>,
    links: usize,
    others: usize,
    fields: usize,
    /// It holds what a page is there for.
    has_matter: bool,
    has_title: bool,
    has_rows: bool,
}

fn is_marked(node: &Node) -> bool {
    node.role.is_aside(false) || node.role == Role::Menubar
}

/// The outermost, in document order.
pub fn find<'t>(tree: &'t Tree, entries: &[Entry<'t>]) -> Vec<Menu<'t>> {
    let is_content =
        |node: &Node| node.role.is_dialog() || matches!(node.role, Role::Main | Role::Article | Role::Row);
    let around =
        |entry: &Entry<'t>| std::iter::once(entry.node).chain(tree.ancestors(entry.node)).take(MAX_LEVELS);
    let mut tallies: FxHashMap<NodeId, Tally> = FxHashMap::default();
    let mut in_content: Vec<bool> = Vec::with_capacity(entries.len());
    for (index, entry) in entries.iter().enumerate() {
        let is_inside = entry.container.and_then(|outer| in_content.get(outer)) == Some(&true);
        in_content.push(is_inside || is_content(entry.node));
        if is_inside {
            continue;
        }
        let (role, is_control) = (entry.node.role, entry.shape == Shape::Control);
        let is_field = is_control && entry.node.value.is_some();
        let has_matter = role == Role::Main || role.is_dialog() || turns_page(tree, entry);
        for outer in around(entry) {
            let tally = tallies
                .entry(outer.id)
                .or_insert_with(|| Tally { entries: index..index, ..Tally::default() });
            tally.entries.end = index + 1;
            tally.links += usize::from(is_control && !is_field && role != Role::Option);
            tally.others += usize::from(matches!(entry.shape, Shape::Passage | Shape::Heading));
            tally.fields += usize::from(is_field);
            tally.has_matter |= has_matter;
            tally.has_title |= entry.shape == Shape::Heading && heading_level(entry.node) <= 2;
            tally.has_rows |= matches!(role, Role::Row | Role::Article);
        }
    }
    let has_main = entries.iter().any(|entry| entry.node.role == Role::Main);
    let judge = |node: &'t Node| {
        let tally = tallies.get(&node.id).filter(|it| !it.has_matter && it.entries.len() < entries.len())?;
        let id = node.attribute("id").unwrap_or_default().to_lowercase();
        let is_of_links = tally.links >= MIN_LINKS && tally.links >= 3 * tally.others && tally.fields <= 2;
        let is_called_so = TELLING_IDS.iter().any(|word| id.contains(word))
            && tally.links >= tally.others.max(1)
            && tally.fields <= 2;
        let is_plain = !tally.has_rows
            && !matches!(
                node.role,
                Role::Form | Role::Document | Role::Iframe | Role::Combobox | Role::Listbox
            );
        let is_certain = (is_marked(node) && !tally.has_rows) || (is_plain && is_called_so);
        (is_certain || (is_plain && is_of_links && !tally.has_title)).then(|| Menu {
            node,
            entries: tally.entries.clone(),
            is_certain: is_certain || has_main,
        })
    };
    let mut menus: Vec<Menu> = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        if in_content.get(index) == Some(&false) && menus.last().is_none_or(|last| last.entries.end <= index)
        {
            let found: Vec<Menu> =
                around(entry).filter_map(judge).filter(|it| it.entries.start == index).collect();
            // A wrapper says less of what it holds than a landmark does.
            let best = found.iter().rposition(|it| it.is_certain && is_marked(it.node));
            let best = best.or(found.iter().rposition(|it| it.is_certain)).or(found.len().checked_sub(1));
            menus.extend(best.and_then(|best| found.into_iter().nth(best)));
        }
    }
    menus
}
