//! What changed on a page, in the outline's words: `+` added, `~` changed or moved, `-` removed.

mod excerpt;
mod pairing;

use rustc_hash::FxHashMap;
use wire::text::{counted, quote};

use self::excerpt::Versions;
use self::pairing::{Side, out_of_order, pair};
use super::budget::Line;
use super::describe::context;
use super::entry::{Entry, Shape, is_marked_busy};
use super::line::{PASSAGE_CHARS, STATE_WORDS, body, edited, indentation, with_ref};
use super::outline::ranks::{Rank, ranks};
use super::value;
use crate::model::{Diff, Node, NodeId, Refs, Role, Tree};
use crate::tools::PageTool;

/// Removed things beyond these are only counted, since nothing can be done with them.
const REMOVED_LINES: usize = 12;
const FORMER_CHARS: usize = 60;

/// Alerts and dialogs come first. With no lines, nothing that a reader would notice has changed.
pub fn changes(diff: &Diff, tree: &Tree, refs: &mut Refs) -> Vec<Line> {
    let versions = Versions { diff, tree };
    let (old_tree, new_tree) = versions.excerpts();
    let (mut old, mut new) = (Side::new(&old_tree), Side::new(&new_tree));
    pair(&mut old, &mut new, &versions);
    let report = Report { versions, old, new };
    let removed = report.removed(refs);
    let mut lines = report.present(refs);
    let new_tools = |(before, id): &(Node, NodeId)| {
        let (known, mut now) =
            (PageTool::all_of(before), tree.get(*id).map(PageTool::all_of).unwrap_or_default());
        now.retain(|tool| !known.contains(tool));
        now
    };
    let offer = |tool: PageTool| Line {
        text: format!("+ {}", tool.line()),
        priority: Rank::Way as u8,
        ..Line::default()
    };
    lines.extend(diff.changed.iter().flat_map(new_tools).map(offer));
    lines.extend(removed);
    lines
}

struct Report<'t> {
    versions: Versions<'t>,
    old: Side<'t>,
    new: Side<'t>,
}

impl Report<'_> {
    /// A wrapper gets or loses its entry as its content changes, which is no news about the wrapper.
    fn is_lasting_wrapper(&self, entry: &Entry) -> bool {
        entry.shape == Shape::Container
            && !entry.node.role.is_dialog()
            && self.versions.in_both(entry.node.id)
            && !(is_marked_busy(entry.node)
                && self.versions.was(entry.node.id).is_some_and(|was| !is_marked_busy(was)))
    }

    fn present(&self, refs: &mut Refs) -> Vec<Line> {
        let entries = &self.new.entries;
        let ranks = ranks(self.new.tree, entries, &|_| true, &|_| false);
        let moves = self.moves();
        // Whatever is in an alert or a dialog stays with it.
        let mut is_urgent: Vec<bool> = Vec::new();
        for (entry, rank) in entries.iter().zip(&ranks) {
            let inherited = entry.container.and_then(|outer| is_urgent.get(outer)) == Some(&true);
            is_urgent.push(inherited || *rank == Rank::Urgent);
        }
        let mut order: Vec<_> = entries.iter().zip(ranks).zip(moves).enumerate().collect();
        order.sort_by_key(|(index, _)| is_urgent.get(*index) != Some(&true));

        let mut lines = Vec::new();
        // For each added entry, its line and how many added entries are around it.
        let mut added: FxHashMap<usize, (usize, usize)> = FxHashMap::default();
        for (index, ((entry, rank), moved)) in order {
            let outer = entry.container.and_then(|outer| added.get(&outer)).copied();
            let text = match self.new.partner(index).and_then(|partner| self.old.entries.get(partner)) {
                Some(before) => self.updated(before, entry, moved, refs),
                None if self.is_lasting_wrapper(entry) || entry.is_nameless_handle() => None,
                None => {
                    let indent = outer.map_or(0, |(_, indent)| indent + 1);
                    added.insert(index, (lines.len(), indent));
                    Some(format!("+ {}{}", indentation(indent), self.line(entry, refs)))
                }
            };
            lines.extend(text.map(|text| Line {
                text,
                priority: rank as u8,
                parent: outer.map(|(line, _)| line),
                folds: (entry.shape != Shape::Passage).then_some(""),
            }));
        }
        lines
    }

    fn line(&self, entry: &Entry, refs: &mut Refs) -> String {
        with_ref(self.versions.tree, entry, refs)
    }

    /// For each new entry that moved on its own, where to.
    fn moves(&self) -> Vec<Option<String>> {
        let tree = self.versions.tree;
        let relocated = |entry: &Entry| {
            let mut around = std::iter::once(entry.node).chain(self.new.tree.ancestors(entry.node));
            around.any(|node| self.versions.changed_parent(node.id))
        };
        let any_relocated = self.versions.diff.before.keys().any(|id| self.versions.changed_parent(*id));
        let stayed: Vec<Option<usize>> = (self.new.entries.iter().zip(&self.new.partners))
            .map(|(entry, partner)| partner.filter(|_| !(any_relocated && relocated(entry))))
            .collect();
        let reordered = out_of_order(&stayed);
        let mut positions: FxHashMap<(Option<usize>, Role, usize), usize> = FxHashMap::default();
        let mut moved: Vec<bool> = Vec::new();
        let mut describe = |(index, entry): (usize, &Entry)| {
            let position = positions.entry((entry.container, entry.node.role, entry.depth)).or_default();
            *position += 1;
            let relocated = self.new.partner(index).is_some() && stayed.get(index) == Some(&None);
            let reordered = reordered.get(index) == Some(&true);
            let carried = entry.container.and_then(|outer| moved.get(outer)) == Some(&true);
            moved.push(relocated || reordered || carried);
            match (carried, relocated, reordered) {
                (false, true, _) => {
                    Some(format!(" moved, now{}", context(tree, tree.get(entry.node.id)?, &entry.label)))
                }
                (false, _, true) => Some(format!(" moved to position {position}")),
                _ => None,
            }
        };
        self.new.entries.iter().enumerate().map(&mut describe).collect()
    }

    fn updated(
        &self,
        before: &Entry,
        entry: &Entry,
        moved: Option<String>,
        refs: &mut Refs,
    ) -> Option<String> {
        let (old, new) = (before.node, entry.node);
        let relabelled = before.label != entry.label;
        if before.is_unseen() != entry.is_unseen() {
            let is_told = !entry.label.is_empty() || new.role.is_dialog();
            return is_told.then(|| match entry.is_unseen() {
                true => format!("- {}", body(before)),
                false => format!("+ {}", self.line(entry, refs)),
            });
        }
        if entry.shape == Shape::Passage {
            let (was, is) = differing_parts(&before.label, &entry.label);
            let former = if relabelled && !was.is_empty() {
                format!(" was {}", quote(&was, FORMER_CHARS))
            } else {
                String::new()
            };
            return (relabelled || moved.is_some())
                .then(|| format!("~ {}{former}{}", quote(&is, PASSAGE_CHARS), moved.unwrap_or_default()));
        }
        // The same button in a row that now holds something else has a new ref, which the caller needs.
        let needs_new_ref = self.old.company(before) != self.new.company(entry)
            && (old.id != new.id
                || refs.last_given(new.id).is_some_and(|given| given != refs.of(self.versions.tree, new)));
        if !(relabelled
            || old.value != new.value
            || without_class(before) != without_class(entry)
            || needs_new_ref
            || moved.is_some())
        {
            return None;
        }
        let mut line = match value::changed(old, new) {
            Some(edits) => format!("~ {} {}", refs.of(self.versions.tree, new), edited(entry, &edits)),
            None => format!("~ {}", self.line(entry, refs)),
        };
        let is_blank = |value: &Option<String>| value.as_deref().is_none_or(str::is_empty);
        if is_blank(&new.value) && !is_blank(&old.value) {
            line += " value=\"\"";
        }
        let lost = STATE_WORDS
            .iter()
            .filter(|(state, _, word)| (old.states - new.states).contains(*state) && !word.is_empty());
        line.extend(lost.map(|(_, _, word)| format!(" {word}")));
        if relabelled && !before.label.is_empty() {
            line += &format!(" was {}", quote(&before.label, FORMER_CHARS));
        }
        Some(line + &moved.unwrap_or_default())
    }

    /// The outermost removed entries.
    fn removed(&self, refs: &Refs) -> Vec<Line> {
        let mut gone: Vec<bool> = Vec::new();
        let mut outermost = Vec::new();
        for (index, entry) in self.old.entries.iter().enumerate() {
            let is_gone = self.old.partner(index).is_none() && !self.is_lasting_wrapper(entry);
            // An unnamed wrapper does not say what went with it.
            let covered = entry.container.and_then(|outer| gone.get(outer)) == Some(&true);
            gone.push(is_gone && (covered || !entry.label.is_empty() || entry.node.role.is_dialog()));
            outermost.extend((is_gone && !covered && !entry.is_nameless_handle()).then_some(entry));
        }
        let line = |text, rank: Rank| Line { text, priority: rank as u8, ..Line::default() };
        outermost.sort_by_key(|entry| !entry.node.role.is_dialog());
        let mut lines: Vec<Line> = (outermost.iter().take(REMOVED_LINES))
            .map(|entry| {
                let given = refs.last_given(entry.node.id).filter(|_| entry.shape != Shape::Passage);
                let text = format!(
                    "- {}{}",
                    given.map(|given| format!("{given} ")).unwrap_or_default(),
                    body(entry)
                );
                line(text, if entry.node.role.is_dialog() { Rank::Urgent } else { Rank::Content })
            })
            .collect();
        if let Some(others) = outermost.len().checked_sub(REMOVED_LINES).filter(|others| *others > 0) {
            lines.push(line(format!("- {}", counted(others, "more line")), Rank::Content));
        }
        lines
    }
}

/// A class comes and goes with the pointer and the focus.
fn without_class(entry: &Entry) -> String {
    let mut node = Node { children: Vec::new(), ..entry.node.clone() };
    node.attributes.retain(|(key, _)| key != "class");
    body(&Entry { node: &node, ..entry.clone() })
}

/// Two versions of a text, each from shortly before they differ if that would otherwise be clipped away.
fn differing_parts(old: &str, new: &str) -> (String, String) {
    let common = old.chars().zip(new.chars()).take_while(|(old, new)| old == new).count();
    if old == new || common < FORMER_CHARS - 20 {
        return (old.to_owned(), new.to_owned());
    }
    let tail = |text: &str| std::iter::once('…').chain(text.chars().skip(common - 20)).collect::<String>();
    let only_grew = new.starts_with(old);
    let is_short = new.chars().count() <= PASSAGE_CHARS;
    (if only_grew { String::new() } else { tail(old) }, if is_short { new.to_owned() } else { tail(new) })
}
