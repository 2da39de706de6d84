//! Words a list: a line for each row or card, and one for the controls that they share.

use rustc_hash::{FxHashMap, FxHashSet};
use wire::text::{clip, quote, same_words, shared_ends};

use super::lists::{Item, List};
use crate::model::{Node, NodeId, Refs, Role, States, Tree};
use crate::view::entry::{Entry, Shape};
use crate::view::line::{body, details, kind, state_words, with_ref};
use crate::view::links::address;
use crate::view::walk::{Step, Walk, breaks_line};
use crate::view::wording::Wording;

const NAME_CHARS: usize = 60;
const CELL_CHARS: usize = 200;
const MIN_CELL_CHARS: usize = 10;
const MIN_TITLE_CHARS: usize = 40;
/// What a line costs beside its cells.
const LINE_CHARS: usize = 30;

/// A control or a picture in a row.
struct Part<'e, 't> {
    entry: &'e Entry<'t>,
    /// What it shows, which is then among the row's text.
    text: String,
    /// Equal for the like parts of other rows.
    key: String,
}

pub struct Row<'e, 't> {
    pub item: &'e Item<'t>,
    pub is_header: bool,
    cells: Vec<String>,
    /// Those that need their refs.
    own: Vec<&'e Entry<'t>>,
    /// The link that names it.
    title: Option<&'e Entry<'t>>,
    lacks: Vec<String>,
}

pub struct Rows<'e, 't> {
    /// What each row has.
    pub legend: Option<String>,
    pub rows: Vec<Row<'e, 't>>,
}

impl<'e, 't> Rows<'e, 't> {
    pub fn of(tree: &'t Tree, list: &'e List<'t>, entries: &'e [Entry<'t>]) -> Self {
        let is_header = |item: &Item| {
            tree.children(item.node).any(|cell| cell.role == Role::ColumnHeader)
                && !tree.children(item.node).any(|cell| {
                    matches!(cell.role, Role::Cell | Role::GridCell)
                        && !tree.text(cell, 1).is_empty()
                        && !tree.subtree(cell).any(|it| it.role.is_control())
                })
        };
        let mut parts: Vec<(bool, Vec<Part>)> =
            list.iter().map(|item| (is_header(item), parts_of(tree, item, entries))).collect();
        let mut body: Vec<&mut Vec<Part>> =
            parts.iter_mut().filter(|(is_header, _)| !is_header).map(|(_, parts)| parts).collect();
        unify_names(&mut body);
        let shared = shared_keys(&body);
        let row = |(item, (is_header, parts)): (&'e Item<'t>, &(bool, Vec<Part<'e, 't>>))| {
            Row::of(tree, item, parts, if *is_header { &[] } else { &shared }, *is_header)
        };
        let rows = list.iter().zip(&parts).map(row).collect();
        Self { legend: (!shared.is_empty()).then(|| format!("each has: {}", shared.join(", "))), rows }
    }

    /// Shortens the longest cells, and the titles last, until these rows take about `room` characters.
    pub fn fit(&mut self, chosen: &[usize], room: usize) {
        let rows = || chosen.iter().filter_map(|at| self.rows.get(*at));
        let title = self.title_column();
        let limit = |column: usize, cap: usize| if column == title { cap.max(MIN_TITLE_CHARS) } else { cap };
        let cost = |cap: usize| -> usize {
            let cells = rows().flat_map(|row| row.cells.iter().enumerate());
            cells.map(|(column, cell)| cell.chars().count().min(limit(column, cap)) + 3).sum::<usize>()
                + LINE_CHARS * chosen.len()
        };
        let cap = [CELL_CHARS, 120, 80, 60, 40, 30, 24, 20, 16, 13]
            .into_iter()
            .find(|cap| cost(*cap) <= room)
            .unwrap_or(MIN_CELL_CHARS);
        for (column, cell) in self.rows.iter_mut().flat_map(|row| row.cells.iter_mut().enumerate()) {
            *cell = clip(cell, limit(column, cap)).into_owned();
        }
    }

    /// The one whose cells differ most, by their letters.
    fn title_column(&self) -> usize {
        let mut distinct: FxHashMap<usize, FxHashSet<String>> = FxHashMap::default();
        for (column, cell) in self.rows.iter().take(40).flat_map(|row| row.cells.iter().enumerate()) {
            distinct.entry(column).or_default().insert(cell.replace(|it: char| !it.is_alphabetic(), ""));
        }
        distinct
            .into_iter()
            .max_by_key(|(column, texts)| (texts.len(), std::cmp::Reverse(*column)))
            .map_or(0, |(column, _)| column)
    }
}

fn parts_of<'e, 't>(tree: &Tree, item: &Item, entries: &'e [Entry<'t>]) -> Vec<Part<'e, 't>> {
    let is_part = |entry: &&Entry| {
        let role = entry.node.role;
        let is_in_control = entry.container.and_then(|outer| entries.get(outer)).is_some_and(|outer| {
            outer.shape == Shape::Control && outer.node.role.is_control() && outer.node.id != item.node.id
        });
        matches!(entry.shape, Shape::Control | Shape::Figure)
            && entry.node.id != item.node.id
            && !is_in_control
            && !matches!(role, Role::Cell | Role::GridCell | Role::ColumnHeader | Role::RowHeader)
            && entry.node.tag != "label"
            && !entry.is_nameless_handle()
    };
    let part = |entry: &'e Entry<'t>| {
        let text = if entry.node.value.is_some() { String::new() } else { tree.text(entry.node, CELL_CHARS) };
        let hint = || entry.node.attribute("icon").unwrap_or(&entry.node.description);
        let name = [text.as_str(), &entry.label].into_iter().find(|it| it.contains(char::is_alphanumeric));
        Part {
            entry,
            key: called(
                entry.node,
                name.unwrap_or(if entry.label.is_empty() { hint() } else { &entry.label }),
            ),
            text,
        }
    };
    entries.get(item.entries.clone()).unwrap_or_default().iter().filter(is_part).map(part).collect()
}

fn called(node: &Node, name: &str) -> String {
    if name.is_empty() {
        kind(node).to_owned()
    } else {
        format!("{} {}", kind(node), quote(name, NAME_CHARS))
    }
}

/// `Select Ada` and `Select Bo`, which show no text, are both `Select`.
fn unify_names(rows: &mut [&mut Vec<Part>]) {
    let start = |part: &Part| {
        (
            part.entry.node.role,
            part.entry
                .label
                .split(' ')
                .next()
                .filter(|_| part.entry.node.role != Role::Checkbox)
                .map(str::to_owned),
        )
    };
    let is_unworded = |part: &Part| part.text.is_empty() && part.entry.shape == Shape::Control;
    let mut common: FxHashMap<_, (String, usize)> = FxHashMap::default();
    for part in rows.iter().flat_map(|parts| parts.iter()).filter(|it| is_unworded(it)) {
        let (name, count) = common.entry(start(part)).or_insert((part.entry.label.clone(), 0));
        if *name != part.entry.label {
            let shared = shared_ends(name, &part.entry.label).0;
            let is_word_end = |text: &str| text[shared..].starts_with(' ') || text.len() == shared;
            let is_whole = is_word_end(name) && is_word_end(&part.entry.label);
            name.truncate(if is_whole { shared } else { name[..shared].rfind(' ').unwrap_or(0) });
        }
        *count += 1;
    }
    let count = rows.len();
    for part in rows
        .iter_mut()
        .flat_map(|parts| parts.iter_mut())
        .filter(|it| is_unworded(it) && !it.entry.label.is_empty())
    {
        if let Some((name, _)) =
            common.get(&start(part)).filter(|(_, uses)| *uses <= count && is_most(*uses, count))
        {
            part.key = called(part.entry.node, name);
        }
    }
}

fn is_most(some: usize, all: usize) -> bool {
    some > 2 && 5 * some >= 4 * all
}

/// In their order. A link to one address, such as an author's, is data even if each row has it.
fn shared_keys(rows: &[&mut Vec<Part>]) -> Vec<String> {
    let mut uses: FxHashMap<&str, (usize, FxHashSet<&str>)> = FxHashMap::default();
    let mut order = Vec::new();
    for parts in rows {
        let mut met = FxHashSet::default();
        for part in parts.iter().filter(|it| !takes_text(it.entry.node) && met.insert(&it.key)) {
            order.extend((!uses.contains_key(part.key.as_str())).then_some(part.key.as_str()));
            let (count, addresses) = uses.entry(&part.key).or_default();
            *count += 1;
            addresses.extend(
                address(part.entry.node)
                    .filter(|it| !part.text.is_empty() && !it.contains('#') && it.starts_with("http"))
                    .into_iter()
                    .take(2 - addresses.len().min(2)),
            );
        }
    }
    order.retain(|key| {
        uses.get(key).is_some_and(|(count, addresses)| is_most(*count, rows.len()) && addresses.len() != 1)
    });
    order.into_iter().map(str::to_owned).collect()
}

fn takes_text(node: &Node) -> bool {
    node.states.contains(States::EDITABLE) || node.role == Role::SpinButton
}

impl<'e, 't> Row<'e, 't> {
    fn of(
        tree: &'t Tree,
        item: &'e Item<'t>,
        parts: &[Part<'e, 't>],
        shared: &[String],
        is_header: bool,
    ) -> Self {
        let says_more = |node: &Node| {
            node.value.as_deref().is_some_and(|it| !it.is_empty())
                || state_words(node).any(|word| word != "collapsed")
        };
        let is_text = |part: &Part| {
            !part.text.is_empty()
                && (part.entry.node.role == Role::Link || !part.entry.node.role.is_control() || is_header)
        };
        let is_own =
            |part: &&Part| says_more(part.entry.node) || !(shared.contains(&part.key) || is_text(part));
        let mut own: Vec<&Entry> = parts.iter().filter(is_own).map(|part| part.entry).collect();
        let apart = parts.iter().filter(|part| shared.contains(&part.key) || !is_text(part));
        let cells = cells_of(tree, item.node, &apart.map(|part| part.entry.node.id).collect());
        own.retain(|it| {
            it.shape != Shape::Figure
                || it.node.value.is_some()
                || !(it.label.is_empty() || cells.iter().any(|cell| same_words(cell, &it.label)))
        });
        let links = parts.iter().filter(|it| {
            !is_header && it.entry.node.role == Role::Link && is_text(it) && !shared.contains(&it.key)
        });
        let title = links
            .rev()
            .max_by_key(|it| it.text.len())
            .map(|it| it.entry)
            .filter(|it| own.iter().all(|own| own.node.id != it.node.id));
        let lacks = shared.iter().filter(|key| parts.iter().all(|part| part.key != **key)).cloned().collect();
        Self { item, is_header, cells, own, title, lacks }
    }

    pub fn text(&self) -> String {
        self.cells.join(" | ").replace("|  ", "| ").trim_matches([' ', '|']).to_owned()
    }

    pub fn line(&self, tree: &Tree, refs: &mut Refs) -> String {
        let (node, text) = (self.item.node, self.text());
        let kind = if kind(node) == "generic" { "item" } else { kind(node) };
        let label = if text.is_empty() { String::new() } else { format!(" {}", quote(&text, usize::MAX)) };
        let details = if text.is_empty() { String::new() } else { details(node, &text) };
        let mut line = format!("{} {kind}{label}{}", refs.of(tree, node), details.replace(" clickable", ""));
        line.extend(node.states.contains(States::UNSEEN).then_some(" unseen"));
        line.extend(self.title.map(|title| format!(" link={}", refs.of(tree, title.node))));
        for entry in &self.own {
            line += ", ";
            line += &if entry.shape == Shape::Figure && !entry.node.is_interactive() {
                body(entry)
            } else {
                with_ref(tree, entry, refs)
            };
        }
        line.extend((!self.lacks.is_empty()).then(|| format!(", without {}", self.lacks.join(", "))));
        line
    }
}

/// A row's cells, or a card's blocks, without the parts that are said apart.
fn cells_of(tree: &Tree, item: &Node, apart: &FxHashSet<NodeId>) -> Vec<String> {
    let is_row = item.role == Role::Row;
    let (mut cells, mut wording) = (Vec::new(), Wording::default());
    let mut has_left_out = false;
    let mut end_cell = |wording: &mut Wording, has_left_out: &mut bool| {
        let text = std::mem::take(wording).finish();
        // What stood between the parts that were taken out.
        let words = text.split(' ').filter(|word| !(*has_left_out && matches!(*word, "|" | "·" | "•")));
        let text = Vec::from_iter(words).join(" ");
        *has_left_out = false;
        cells.extend((is_row || !text.is_empty()).then_some(text));
    };
    let mut walk = Walk::new(tree, &Vec::from_iter(tree.children(item)));
    while let Some(step) = walk.next() {
        let (Step::Enter(node) | Step::Exit(node)) = step;
        let is_faded = (node.states - item.states).contains(States::UNSEEN)
            && !tree.subtree(node).take(12).any(Node::is_interactive);
        let is_cell = matches!(node.role, Role::Cell | Role::GridCell | Role::ColumnHeader | Role::RowHeader);
        match step {
            Step::Exit(_) if is_cell => end_cell(&mut wording, &mut has_left_out),
            Step::Enter(_) if !is_cell && (apart.contains(&node.id) || is_faded || node.value.is_some()) => {
                has_left_out = true;
                wording.gap();
                walk.pass_over();
            }
            Step::Enter(_) if node.role == Role::Text => wording.add(node, false),
            _ if breaks_line(node) && !is_row => end_cell(&mut wording, &mut has_left_out),
            _ if breaks_line(node) || node.role == Role::Button => wording.gap(),
            _ => {}
        }
    }
    if !wording.is_empty() {
        end_cell(&mut wording, &mut has_left_out);
    }
    cells
}
