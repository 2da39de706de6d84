//! Native tables and ARIA grids as a rectangle of cells.

use super::walk::{Step, Walk};
use crate::model::{Node, Role, Tree};

/// Past this column no cell spans and no row is padded, so that a small page cannot ask for a huge rectangle.
const MAX_SPANNED_COLUMNS: usize = 200;

/// A cell that spans rows or columns appears in each place that it covers.
pub struct Table<'t> {
    tree: &'t Tree,
    header: Vec<Vec<Option<&'t Node>>>,
    body: Vec<Vec<Option<&'t Node>>>,
}

impl<'t> Table<'t> {
    pub fn is_table(node: &Node) -> bool {
        matches!(node.role, Role::Table | Role::Grid | Role::TreeGrid)
    }

    /// The leading rows of column headers are the header. Without any, the first row is.
    pub fn read(tree: &'t Tree, table: &'t Node) -> Self {
        let rows = outermost(tree, table, |node| node.role == Role::Row);
        let mut header = lay_out(&in_order(tree, rows));
        let is_header = |row: &&Vec<Option<&Node>>| {
            let heads = |cell: &&Node| cell.role == Role::ColumnHeader;
            row.iter().flatten().any(heads)
                && row.iter().flatten().all(|cell| heads(cell) || tree.text(cell, 1).is_empty())
        };
        let header_rows = header.iter().take_while(is_header).count();
        let header_rows = if header_rows == header.len() { 1 } else { header_rows.max(1) };
        let body = header.split_off(header_rows.min(header.len()));
        Self { tree, header, body }
    }

    /// Rows below the header.
    pub fn row_count(&self) -> usize {
        self.body.len()
    }

    pub fn truncate(&mut self, rows: usize) {
        self.body.truncate(rows);
    }

    pub fn column_count(&self) -> usize {
        self.header.iter().chain(&self.body).map(Vec::len).max().unwrap_or(0)
    }

    /// One for each column. Those of several header rows are joined.
    pub fn titles(&self, write: impl Fn(&Tree, &Node) -> String) -> Vec<String> {
        let title = |column: usize| {
            let cells = self.header.iter().filter_map(|row| *row.get(column)?);
            let mut parts: Vec<String> = cells.map(|cell| write(self.tree, cell)).collect();
            parts.retain(|part| !part.is_empty());
            parts.dedup();
            parts.join(" / ")
        };
        (0..self.column_count()).map(title).collect()
    }

    /// The lowest header cell of a column.
    pub fn head(&self, column: usize) -> Option<&'t Node> {
        self.header.iter().rev().find_map(|row| *row.get(column)?)
    }

    /// By column, with those that reach down into the row.
    pub fn cells_of(&self, row: &Node) -> Option<&[Option<&'t Node>]> {
        let is_own = |cell: &&Node| self.tree.ancestors(cell).take(4).any(|outer| outer.id == row.id);
        self.header
            .iter()
            .chain(&self.body)
            .find(|cells| cells.iter().flatten().any(is_own))
            .map(Vec::as_slice)
    }

    /// `inline` words a cell.
    pub fn piped(&self, inline: fn(&Tree, &Node) -> String) -> String {
        let write = |cell: &Node| inline(self.tree, cell).replace('|', "\\|").replace('\n', "<br>");
        let mut rows = self.texts(write, false);
        if !rows.is_empty() {
            rows.insert(1, vec!["---".to_owned(); self.column_count()]);
        }
        rows.iter().map(|row| format!("| {} |", row.join(" | "))).collect::<Vec<_>>().join("\n")
    }

    pub fn csv(&self, inline: fn(&Tree, &Node) -> String) -> String {
        let rows = self.texts(|cell| inline(self.tree, cell), true);
        let record = |row: &Vec<String>| row.iter().map(|text| csv_field(text)).collect::<Vec<_>>().join(",");
        rows.iter().map(record).collect::<Vec<_>>().join("\n")
    }

    /// One row of headers, then the body. For reading, a wide cell is written once and not in each column.
    fn texts(&self, write: impl Fn(&Node) -> String, repeat_across: bool) -> Vec<Vec<String>> {
        if self.header.is_empty() {
            return Vec::new();
        }
        let columns = 0..self.column_count();
        let cell = |row: &[Option<&'t Node>], column: usize| row.get(column).copied().flatten();

        let text = |row: &[Option<&'t Node>], column: usize| {
            let left = column.checked_sub(1).and_then(|left| cell(row, left)).map(|left| left.id);
            cell(row, column)
                .filter(|own| repeat_across || Some(own.id) != left)
                .map(&write)
                .unwrap_or_default()
        };
        let padded = columns.end.min(MAX_SPANNED_COLUMNS);
        let body =
            self.body.iter().map(|row| (0..row.len().max(padded)).map(|column| text(row, column)).collect());
        std::iter::once(self.titles(|_, cell| write(cell))).chain(body).collect()
    }
}

/// The wanted nodes under `root` that are in no other wanted node and in no inner table.
fn outermost<'t>(tree: &'t Tree, root: &'t Node, wanted: impl Fn(&Node) -> bool) -> Vec<&'t Node> {
    let mut found = Vec::new();
    let mut walk = Walk::new(tree, &tree.children(root).collect::<Vec<_>>());
    while let Some(step) = walk.next() {
        if let Step::Enter(node) = step
            && (wanted(node) || Table::is_table(node))
        {
            found.extend(wanted(node).then_some(node));
            walk.pass_over();
        }
    }
    found
}

/// A row, with its cells.
type Row<'t> = (&'t Node, Vec<&'t Node>);

/// A virtual grid keeps its rows and cells in any order, and a row in pieces if some columns are pinned.
fn in_order<'t>(tree: &'t Tree, rows: Vec<&'t Node>) -> Vec<Row<'t>> {
    let is_cell =
        |node: &Node| matches!(node.role, Role::Cell | Role::GridCell | Role::ColumnHeader | Role::RowHeader);
    let index = |node: &Node, name: &str| node.attribute(name)?.trim().parse::<u32>().ok();
    let mut rows: Vec<Row> = rows.into_iter().map(|row| (row, outermost(tree, row, is_cell))).collect();
    rows.retain(|(row, cells)| !cells.is_empty() || row.tag == "tr");
    if rows.iter().all(|(row, _)| index(row, "aria-rowindex").is_some()) {
        let heads = |cells: &[&Node]| cells.iter().any(|cell| cell.role == Role::ColumnHeader);
        let place = |(row, cells): &Row| (index(row, "aria-rowindex"), !heads(cells));
        rows.sort_by_cached_key(place);
        rows.dedup_by(|piece, row| {
            let is_same = place(piece) == place(row) && piece.0.parent != row.0.parent;
            row.1.extend(piece.1.iter().filter(|_| is_same));
            is_same
        });
    }
    for (_, cells) in &mut rows {
        if cells.iter().all(|cell| index(cell, "aria-colindex").is_some()) {
            cells.sort_by_cached_key(|cell| index(cell, "aria-colindex"));
        }
    }
    rows
}

fn lay_out<'t>(rows: &[Row<'t>]) -> Vec<Vec<Option<&'t Node>>> {
    let span = |cell: &Node, native: &str, aria: &str| {
        cell.attribute(native)
            .or(cell.attribute(aria))
            .and_then(|span| span.trim().parse().ok())
            .unwrap_or(1_usize)
    };
    // For each column, the cell that reaches down into it and for how many rows.
    let mut reaching: Vec<Option<(&Node, usize)>> = Vec::new();
    let mut group = None;
    let mut grid = Vec::new();
    for (row, cells) in rows {
        // A span ends with its row group.
        if std::mem::replace(&mut group, row.parent) != row.parent && row.tag == "tr" {
            reaching.clear();
        }
        let mut column = 0;
        for &cell in cells {
            while reaching.get(column).is_some_and(Option::is_some) {
                column += 1;
            }
            let width =
                span(cell, "colspan", "aria-colspan").min(MAX_SPANNED_COLUMNS.saturating_sub(column)).max(1);
            let height =
                Some(span(cell, "rowspan", "aria-rowspan")).filter(|rows| *rows > 0).unwrap_or(usize::MAX);

            reaching.resize(reaching.len().max(column + width), None);
            reaching.iter_mut().skip(column).take(width).for_each(|slot| *slot = Some((cell, height)));
            column += width;
        }
        if reaching.iter().any(Option::is_some) {
            grid.push(reaching.iter().map(|slot| slot.map(|(cell, _)| cell)).collect());
        }
        reaching.truncate(MAX_SPANNED_COLUMNS);
        for slot in &mut reaching {
            *slot = slot.filter(|(_, rows)| *rows > 1).map(|(cell, rows)| (cell, rows - 1));
        }
    }
    grid
}

/// Spreadsheets run a cell that starts like a formula, and show one that starts with `'` as text.
pub fn as_cell(text: &str) -> String {
    let is_of_amount = |it: char| it.is_ascii_digit() || it.is_whitespace() || ".,'’%$€£¥₹".contains(it);
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite)
        || text.strip_prefix('-').is_some_and(|rest| rest.chars().all(is_of_amount))
        || text.trim_end_matches('%').replace(',', "").parse::<f64>().is_ok_and(f64::is_finite);
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && !is_number;
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

fn csv_field(text: &str) -> String {
    let text = as_cell(text);
    if text.contains([',', ';', '"', '\n', '\r', '\t']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}
