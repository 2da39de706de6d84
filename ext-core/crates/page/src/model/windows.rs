//! Lists and grids that hold only some of their rows, and say so by ARIA.

use std::collections::{BTreeMap, BTreeSet};

use super::Role;
use super::dom::{Dom, DomNode};
use super::html_roles::role_of;

/// A list whose items are counted shows it on one of its first nodes.
const FIRST_NODES: usize = 60;

/// Whether its window depends on what it holds.
pub(super) fn may_be_window(node: &DomNode, role: Role) -> bool {
    use Role::*;
    is_counted(node)
        || matches!(role, List | Listbox | Menu | Tree | TreeGrid | Grid)
        || node.says("role", "feed")
}

fn is_counted(node: &DomNode) -> bool {
    node.has("aria-rowcount") || node.has("aria-colcount")
}

/// Such as `rows 1-24 of 10,000`, if the element holds only a part of what it stands for.
pub(super) fn window_of(dom: &Dom, node: &DomNode, role: Role) -> Option<String> {
    if let Some(part) = node.attribute(":part") {
        return Some(part.to_owned());
    }
    if is_counted(node) {
        let rows = outermost(dom, node, |inner| role_of(dom, inner) == Role::Row);
        let parts: Vec<String> =
            rows_of(dom, node, &rows).into_iter().chain(columns_of(dom, node, &rows)).collect();
        return (!parts.is_empty()).then(|| parts.join(", "));
    }
    let has_sets = || dom.descendants(node).take(FIRST_NODES).any(|inner| inner.has("aria-setsize"));
    (may_be_window(node, role) && has_sets()).then(|| items_of(dom, node)).flatten()
}

fn number(node: &DomNode, name: &str) -> Option<i64> {
    node.attribute(name)?.trim().parse::<i32>().ok().map(i64::from)
}

/// The drawn elements below `root` that are wanted, and are in no other such.
fn outermost<'d>(dom: &'d Dom, root: &'d DomNode, is_wanted: impl Fn(&DomNode) -> bool) -> Vec<&'d DomNode> {
    let (mut found, mut stack) = (Vec::new(), Vec::from_iter(dom.children(root).rev()));
    while let Some(node) = stack.pop() {
        match node {
            _ if node.is_text() || node.is_absent() => {}
            _ if is_wanted(node) => found.push(node),
            _ => stack.extend(dom.children(node).rev()),
        }
    }
    found
}

fn cells<'d>(dom: &'d Dom, row: &'d DomNode) -> Vec<&'d DomNode> {
    use Role::*;
    outermost(dom, row, |node| matches!(role_of(dom, node), Cell | GridCell | ColumnHeader | RowHeader))
}

/// ARIA counts the rows of headers too, and a reader does not.
fn rows_of(dom: &Dom, grid: &DomNode, rows: &[&DomNode]) -> Option<String> {
    let total = number(grid, "aria-rowcount")?;
    let (mut headers, mut body) = (BTreeSet::new(), BTreeSet::new());
    let is_indexed = rows.iter().any(|row| row.has("aria-rowindex"));
    for (row, position) in rows.iter().zip(1..) {
        let heads = cells(dom, row).iter().any(|cell| role_of(dom, cell) == Role::ColumnHeader);
        match number(row, "aria-rowindex").or((!is_indexed).then_some(position)) {
            index if heads => drop(headers.insert(index.unwrap_or(position))),
            index => body.extend(index),
        }
    }
    body.retain(|index| !headers.contains(index));
    let above = headers.len() as i64;
    // Some grids leave their headers out of the count, and then a whole grid has one row too many.
    let is_short = total < 0 || (body.len() as i64) < total - above;
    let first_is_one = body.first().is_some_and(|first| *first <= above);
    let drawn = body.iter().map(|index| if first_is_one { *index } else { index - above }).collect();
    let total = if total < 0 || first_is_one { total } else { total - above };
    is_short.then(|| describe("rows", &drawn, total))
}

fn columns_of(dom: &Dom, grid: &DomNode, rows: &[&DomNode]) -> Option<String> {
    let total = number(grid, "aria-colcount")?;
    let span = |cell: &DomNode| {
        let width = number(cell, "aria-colspan").or(number(cell, "colspan")).unwrap_or(1).clamp(1, 1000);
        number(cell, "aria-colindex").map(|first| first..first + width)
    };
    let drawn: BTreeSet<i64> =
        rows.iter().flat_map(|row| cells(dom, row)).filter_map(span).flatten().collect();
    (!drawn.is_empty() && (drawn.len() as i64) < total).then(|| describe("columns", &drawn, total))
}

/// Of the sets in a list or a tree, the outermost that lacks items.
fn items_of(dom: &Dom, list: &DomNode) -> Option<String> {
    let is_inner_list = |node: &DomNode| may_be_window(node, role_of(dom, node));
    let mut sets: BTreeMap<(i64, i64), (BTreeSet<i64>, i64)> = BTreeMap::new();
    for item in outermost(dom, list, |node| node.has("aria-setsize") || is_inner_list(node)) {
        let Some(size) = number(item, "aria-setsize") else { continue };
        let (positions, count) = sets.entry((number(item, "aria-level").unwrap_or(1), size)).or_default();
        *count += 1;
        positions.insert(number(item, "aria-posinset").unwrap_or(*count));
    }
    let mut short = sets.iter().filter(|((_, size), (_, count))| *size < 0 || count < size);
    short.next().map(|((_, size), (positions, _))| describe("items", positions, *size))
}

/// A negative total is not known.
fn describe(noun: &str, drawn: &BTreeSet<i64>, total: i64) -> String {
    let total = usize::try_from(total).map_or("more".to_owned(), grouped);
    let mut runs: Vec<(usize, usize)> = Vec::new();
    for index in drawn.iter().filter_map(|index| usize::try_from(*index).ok()) {
        match runs.last_mut() {
            Some((_, last)) if *last + 1 == index => *last = index,
            _ => runs.push((index, index)),
        }
    }
    if runs.is_empty() || runs.len() > 3 {
        return format!("{} {noun} of {total}", drawn.len());
    }
    let write = |(first, last): (usize, usize)| match first == last {
        true => grouped(first),
        false => format!("{}-{}", grouped(first), grouped(last)),
    };
    format!("{noun} {} of {total}", runs.into_iter().map(write).collect::<Vec<_>>().join(" and "))
}

/// Such as `10,000`.
pub fn grouped(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}
