//! Chooses the lines of a page by priority, and says under each what was left out.

use rustc_hash::FxHashSet;

use super::measure::{escaped_len, split};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Line {
    pub text: String,
    /// Lower goes first. Lines are shown in their own order, whatever their priority.
    pub priority: u8,
    /// An earlier line without which this one is not shown.
    pub parent: Option<usize>,
    /// If set, this line says how many of its children were left out, and calls them this.
    pub folds: Option<&'static str>,
}

impl Line {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// With its quotes and its comma.
    pub(super) fn cost(&self) -> usize {
        self.text.chars().map(escaped_len).sum::<usize>() + 3
    }

    fn fold_note(&self, hidden: usize) -> String {
        match self.folds {
            Some(noun) if hidden > 1 && !noun.is_empty() => format!(" …{hidden} more {noun}"),
            Some(_) if hidden > 0 => format!(" …{hidden} more"),
            _ => String::new(),
        }
    }
}

struct Slot<'l> {
    line: &'l Line,
    shown: bool,
    hidden_children: usize,
}

impl Slot<'_> {
    fn note_cost(&self, newly_shown: usize) -> usize {
        self.line.fold_note(self.hidden_children.saturating_sub(newly_shown)).chars().count()
    }
}

/// The page, and the other lines, which later pages give in their own order.
pub(super) fn take(lines: &[Line], room: usize, must_progress: bool) -> (Vec<String>, Vec<Line>) {
    let mut slots: Vec<Slot> =
        lines.iter().map(|line| Slot { line, shown: false, hidden_children: 0 }).collect();
    for index in 0..lines.len() {
        if let Some(parent) = parent(lines, index).and_then(|parent| slots.get_mut(parent)) {
            parent.hidden_children += 1;
        }
    }
    let mut order: Vec<(u8, usize)> =
        lines.iter().enumerate().map(|(index, line)| (line.priority, index)).collect();
    order.sort_unstable();
    // The last line has no comma.
    let mut room_left = room + 1;
    for (_, index) in order {
        if !show(lines, &mut slots, index, &mut room_left) {
            break;
        }
    }
    let (shown, left): (Vec<Slot>, Vec<Slot>) = slots.into_iter().partition(|slot| slot.shown);
    let mut page: Vec<String> = shown
        .iter()
        .map(|slot| slot.line.text.clone() + &slot.line.fold_note(slot.hidden_children))
        .collect();
    let mut left: Vec<Line> = left.iter().map(|slot| Line::plain(&slot.line.text)).collect();
    if page.is_empty() && must_progress && !left.is_empty() {
        let first = left.remove(0).text;
        let (head, tail) = split(&first, room.saturating_sub("\"…\"".chars().count()), escaped_len);
        page.push(if tail.is_empty() { head.to_owned() } else { format!("{head}…") });
        left.splice(..0, (!tail.is_empty()).then(|| Line::plain(format!("…{tail}"))));
    }
    (page, left)
}

fn parent(lines: &[Line], index: usize) -> Option<usize> {
    lines.get(index)?.parent.filter(|parent| *parent < index)
}

/// Shows a line with its ancestors if they all fit.
fn show(lines: &[Line], slots: &mut [Slot], index: usize, room: &mut usize) -> bool {
    let lineage = || std::iter::successors(Some(index), |inner| parent(lines, *inner));
    let (mut cost, mut refund) = (0, 0);
    let mut reached = 0;
    for slot in lineage().filter_map(|at| slots.get(at)) {
        cost += slot.note_cost(reached.min(1));
        reached += 1;
        if slot.shown {
            refund = slot.note_cost(0);
            break;
        }
        cost += slot.line.cost();
    }
    let Some(left) = (*room + refund).checked_sub(cost) else { return false };
    *room = left;
    for (distance, at) in lineage().take(reached).enumerate() {
        if let Some(slot) = slots.get_mut(at) {
            slot.shown = true;
            slot.hidden_children = slot.hidden_children.saturating_sub(distance.min(1));
        }
    }
    true
}

/// Of the lines of the first priority, with those above them and their notes.
pub(super) fn urgent_cost(lines: &[Line]) -> usize {
    let urgent = lines.iter().enumerate().filter(|(_, line)| line.priority == 0);
    let needed: FxHashSet<usize> = urgent
        .flat_map(|(index, _)| std::iter::successors(Some(index), |inner| parent(lines, *inner)))
        .collect();
    needed
        .into_iter()
        .filter_map(|index| lines.get(index))
        .map(|line| line.cost() + line.fold_note(lines.len()).chars().count())
        .sum()
}
