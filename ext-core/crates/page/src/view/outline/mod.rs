//! The overview of a page: lines for its entries, ranked for the budget.

mod lists;
mod menu_lines;
mod menus;
mod page;
pub(super) mod ranks;
mod rows;
mod seen;

use rustc_hash::FxHashMap;

use self::page::Page;
use self::ranks::{Rank, ranks, scoped_ranks};
use self::rows::Rows;
use super::budget::Line;
use super::entries::entries;
use super::entry::Entry;
use super::walk::section;
use crate::model::{Node, NodeId, Refs, Role, Tree};
use crate::tools::PageTool;

pub use self::ranks::is_message;
pub use self::seen::SeenMenus;

/// A page of a list, with its header.
const FIRST_ROWS: usize = 26;
/// Of a reply, in hundredths.
const SHARE_OF_ROWS: usize = 70;
const TOOLS_AHEAD: usize = 8;

/// One who pays for each character. A pipe is none, and gets a line for each entry.
pub struct Reader<'r> {
    /// The size of a reply.
    pub room: usize,
    pub menus: &'r mut SeenMenus,
}

/// `in_viewport` is asked about elements only.
pub fn outline(
    tree: &Tree,
    scope: &Node,
    in_viewport: &dyn Fn(NodeId) -> bool,
    refs: &mut Refs,
    mut reader: Option<Reader>,
) -> Vec<Line> {
    let roots = section(tree, scope);
    let entries = entries(tree, &roots);
    // A caller who names a scope asks for what was folded there, wherever the page is scrolled to.
    let is_whole = scope.parent.is_none();
    let menus = if is_whole { menus::find(tree, &entries) } else { Vec::new() };
    let menu_at = |index: usize| {
        menus
            .get(menus.partition_point(|it| it.entries.end <= index))
            .filter(|it| it.entries.contains(&index))
    };
    let in_menu = |index: usize| menu_at(index).is_some_and(|menu| menu.is_certain);
    let ranks = if is_whole { ranks(tree, &entries, in_viewport, &in_menu) } else { scoped_ranks(&entries) };
    let lists = if reader.is_some() {
        lists::find(tree, &roots, &entries, &|index| !in_menu(index))
    } else {
        Vec::new()
    };
    let mut page = Page::new(tree, &entries, ranks, refs);
    let room = reader.as_ref().map_or(0, |reader| reader.room * SHARE_OF_ROWS / 100);
    let lists = plan(&page, &lists, &entries, (is_whole, in_viewport), room);
    let starts = lists.iter().flat_map(|(list, ranks)| {
        list.rows
            .iter()
            .zip(ranks)
            .enumerate()
            .map(move |(at, (row, rank))| (row.item.entries.start, (list, at, *rank)))
    });
    let starts: FxHashMap<usize, _> = starts.collect();
    let has_rows = |menu: &menus::Menu| menu.entries.clone().any(|index| starts.contains_key(&index));

    if is_whole {
        reader.iter_mut().for_each(|reader| reader.menus.begin_outline());
        for (at, (_, tool)) in PageTool::all_in(tree).iter().enumerate() {
            page.push(
                &tool.line(),
                if at < TOOLS_AHEAD { Rank::Way } else { Rank::Content },
                (None, 0),
                None,
            );
        }
    }
    while page.next() < entries.len() {
        let index = page.next();
        match (
            starts.get(&index),
            menu_at(index).filter(|it| it.entries.start == index && !has_rows(it)).zip(reader.as_mut()),
        ) {
            (Some((list, at, rank)), _) => push_row(&mut page, list, *at, *rank),
            (_, Some((menu, reader))) => menu_lines::push_menu(&mut page, menu, reader.menus),
            _ => page
                .push_next(reader.is_some() && entries.get(index).is_some_and(|it| it.node.id != scope.id)),
        }
    }
    page.into_lines()
}

/// Words each list and ranks its rows. The longest list in view is the main one, whose first page must fit.
fn plan<'e, 't>(
    page: &Page<'_, 't>,
    lists: &'e [lists::List<'t>],
    entries: &'e [Entry<'t>],
    (is_whole, in_viewport): (bool, &dyn Fn(NodeId) -> bool),
    room: usize,
) -> Vec<(Rows<'e, 't>, Vec<Rank>)> {
    let is_in_view = |list: &&lists::List| is_whole && list.iter().any(|item| in_viewport(item.node.id));
    let main = lists.iter().filter(is_in_view).max_by_key(|list| list.len());
    let plan = |list: &'e lists::List<'t>| {
        let mut rows = Rows::of(page.tree, list, entries);
        let mut ranks: Vec<Rank> = list
            .iter()
            .map(|item| item.entries.clone().map(|it| page.rank(it)).min().unwrap_or(Rank::Content))
            .collect();
        if is_whole {
            // A row's own buttons do not make it a part of a form.
            let own = |item: &lists::Item| {
                page.rank(item.entries.start).max(if in_viewport(item.node.id) {
                    Rank::InView
                } else {
                    Rank::Content
                })
            };
            ranks
                .iter_mut()
                .zip(list)
                .filter(|(rank, _)| **rank != Rank::Urgent)
                .for_each(|(rank, item)| *rank = own(item));
        }
        let mut first = Vec::new();
        if main.is_some_and(|main| std::ptr::eq(main, list)) {
            let top = list
                .iter()
                .position(|item| in_viewport(item.node.id))
                .unwrap_or(0)
                .min(list.len().saturating_sub(FIRST_ROWS));
            first.extend(
                (top > 0).then_some(0).filter(|_| rows.rows.first().is_some_and(|row| row.is_header)),
            );
            first.extend(top..list.len().min(top + FIRST_ROWS));
        }
        rows.fit(&first, room);
        let mut left = room;
        for at in first {
            let (Some(rank), Some(row)) = (ranks.get_mut(at), rows.rows.get(at)) else { continue };
            left = left.saturating_sub(row.text().chars().count() + 20);
            *rank = (*rank).min(if left > 0 { Rank::Rows } else { Rank::InViewAside });
        }
        (rows, ranks)
    };
    lists.iter().map(plan).collect()
}

fn push_row(page: &mut Page, list: &Rows, at: usize, rank: Rank) {
    let Some(row) = list.rows.get(at) else { return };
    let place = page.place();
    if let Some(legend) = list.legend.as_ref().filter(|_| at == 0) {
        page.push(legend, rank.min(Rank::InView), place, None);
    }
    // Many tables repeat their header at the foot.
    if !(at > 0 && row.is_header && list.rows.first().is_some_and(|first| first.text() == row.text())) {
        let line = row.line(page.tree, page.refs);
        page.push(&line, rank, place, Some(if row.item.node.role == Role::Row { "rows" } else { "items" }));
    }
    page.pass(row.item.entries.clone(), place.0);
}
