//! The cell of a row under a column's title.

use wire::text::one_line;

use crate::model::{Node, NodeId, Role, Tree};
use crate::search::words::fold;
use crate::view::Table;

/// How far above a table its header may lie, in a table of its own.
const MAX_LEVELS: usize = 4;

pub enum Column {
    Cell(NodeId),
    /// With the titles that are drawn.
    Unknown(Vec<String>),
    Ambiguous(Vec<String>),
    /// The row is in no table.
    Untitled,
}

pub fn is_cell(node: &Node) -> bool {
    matches!(node.role, Role::Cell | Role::GridCell | Role::RowHeader)
}

pub fn cell_in(tree: &Tree, row: &Node, title: &str) -> Column {
    let Some(grid) = tree.ancestors(row).find(|it| Table::is_table(it)) else { return Column::Untitled };
    let (table, apart) = (Table::read(tree, grid), header_apart(tree, grid));
    let header = apart.as_ref().unwrap_or(&table);
    let titles = header.titles(|tree, cell| {
        Some(tree.text(cell, 120)).filter(|it| !it.is_empty()).unwrap_or_else(|| cell.name.clone())
    });
    let wanted = one_line(&fold(title));
    let by = |test: &dyn Fn(&str) -> bool| {
        let found =
            titles.iter().enumerate().filter(|(_, title)| test(&fold(title))).map(|(column, _)| column);
        Some(Vec::from_iter(found)).filter(|found| !found.is_empty())
    };
    let is_bare = |title: &str| title.trim_matches(|it: char| !it.is_alphanumeric()) == wanted;
    // As `Qty (kg)`, `Stock / Qty` and `Qty, sort ascending` are, and `Min Qty` is not.
    let is_qualified = |title: &str| {
        let rest = title.rsplit(" / ").next().and_then(|own| own.strip_prefix(&wanted));
        rest.is_some_and(|rest| {
            !rest.trim_start().starts_with(char::is_alphanumeric) || rest.starts_with(" sort")
        })
    };
    let columns = by(&|title| title == wanted || is_bare(title)).or_else(|| by(&is_qualified));
    let cell = |column: &usize| {
        let cells = table.cells_of(row)?;
        match header.head(*column).and_then(|head| head.attribute("aria-colindex")) {
            Some(index) if cells.iter().flatten().any(|it| it.attribute("aria-colindex").is_some()) => {
                cells.iter().flatten().find(|it| it.attribute("aria-colindex") == Some(index)).copied()
            }
            _ => *cells.get(*column)?,
        }
    };
    let mut cells: Vec<NodeId> = columns.iter().flatten().filter_map(cell).map(|it| it.id).collect();
    cells.dedup();
    let named = |columns: &mut dyn Iterator<Item = usize>| {
        columns.filter_map(|it| titles.get(it)).filter(|it| !it.is_empty()).cloned().collect()
    };
    match cells.as_slice() {
        [only] => Column::Cell(*only),
        [] => Column::Unknown(named(&mut (0..titles.len()))),
        _ => Column::Ambiguous(named(&mut columns.into_iter().flatten())),
    }
}

/// A header that stays in place as the rows scroll is often a table of its own.
pub(super) fn header_apart<'t>(tree: &'t Tree, grid: &'t Node) -> Option<Table<'t>> {
    let heads = |table: &Node| tree.subtree(table).take(200).any(|it| it.role == Role::ColumnHeader);
    let has_cells = |table: &Node| tree.subtree(table).any(is_cell);
    let mut around = tree.ancestors(grid).take(if heads(grid) { 0 } else { MAX_LEVELS });
    let header = around.find_map(|outer| {
        let before = tree.subtree(outer).take_while(|it| it.id != grid.id);
        before.filter(|it| Table::is_table(it)).last().filter(|it| heads(it) && !has_cells(it))
    });
    header.map(|header| Table::read(tree, header))
}
