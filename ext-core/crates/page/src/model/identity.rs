//! What tells an element from others like it: its role, its name, and the words around it.

use super::counters::{is_prompt, steps_a_number, without_counts};
use super::{Node, Role, States, Tree};

const MAX_LEVELS: usize = 8;
const MAX_VISITED: usize = 80;
const ITEM_PIECES: usize = 8;
const OTHER_PIECES: usize = 2;
const PIECE_CHARS: usize = 80;

#[derive(Debug, Clone, PartialEq)]
pub struct Identity {
    pub role: Role,
    pub label: String,
    /// The texts of the row, card or dialog that it belongs to or, with none, the nearest texts.
    around: Vec<String>,
    /// Whether `around` says what the element acts on, as it does for a row's "Delete".
    pub(super) of_item: bool,
    /// Whether `around` begins with a heading, in which a number names a record and counts nothing.
    is_headed: bool,
}

impl Identity {
    pub fn of(tree: &Tree, node: &Node) -> Self {
        let label = label(tree, node);
        let (mut around, mut is_headed) = (Vec::new(), false);
        let is_limit = |outer: &Node| outer.role.is_landmark() || outer.role == Role::Document;
        for outer in tree.ancestors(node).take(MAX_LEVELS) {
            let is_item = matches!(outer.role, Role::Row | Role::ListItem) || repeats(tree, outer, node);
            if is_item {
                let mut around = pieces(tree, outer, node, ITEM_PIECES);
                if around.first().is_some_and(|first| is_prompt(first)) {
                    return Self { role: node.role, label, around: Vec::new(), of_item: false, is_headed };
                }
                if around.is_empty() {
                    around.extend(first_name(tree, outer, node));
                }
                if !around.is_empty() {
                    return Self { role: node.role, label, around, of_item: true, is_headed: false };
                }
            } else if around.is_empty() {
                around = pieces(tree, outer, node, OTHER_PIECES);
                let mut first = tree.subtree(outer).take(MAX_VISITED).take_while(|it| it.role != Role::Text);
                is_headed = first.any(|it| it.role == Role::Heading);
            }
            if is_limit(outer) || outer.role.is_dialog() {
                break;
            }
        }
        let dialog = tree.ancestors(node).find(|outer| outer.role.is_dialog());
        let dialog = dialog.filter(|_| !node.states.contains(States::EDITABLE));
        let around = dialog.map_or(around, |dialog| pieces(tree, dialog, node, OTHER_PIECES));
        Self { role: node.role, label, around, of_item: dialog.is_some(), is_headed }
    }

    /// Whether the node that had this identity is still the same thing to a reader.
    pub fn holds(&self, now: &Self) -> bool {
        (self.role, &self.label) == (now.role, &now.label) && (!self.of_item || self.keeps_words(now))
    }

    /// Whether another node is this element, rendered again.
    pub fn passes_to(&self, other: &Self) -> bool {
        self.holds(other) && self.stands_as(other)
    }

    /// Whether the nearest text is the same. That of an item is compared with its name.
    pub fn stands_as(&self, other: &Self) -> bool {
        let plain = |piece: &String| match piece {
            _ if self.is_headed || piece.contains('#') => piece.clone(),
            _ if steps_a_number(&self.label) || is_reading(piece) || is_prompt(piece) => {
                without_numbers(piece)
            }
            _ => without_counts(piece),
        };
        let near = |it: &Self| it.around.first().map(plain);
        self.of_item || (!other.of_item && near(self) == near(other))
    }

    pub fn has_numbers(&self) -> bool {
        let around = self.around.iter().filter(|_| self.of_item);
        std::iter::once(&self.label).chain(around).any(|text| text.contains(char::is_numeric))
    }

    /// As a counter differs from what it was. A number that may name a record must be the same.
    pub fn is_same_but_for_counts(&self, other: &Self) -> bool {
        // Beside a `+` stand the quantity and the sum that it changes, after the item's name.
        let steps = steps_a_number(&self.label);
        let plain = |it: &Self| -> Vec<String> {
            let around = it.around.iter().filter(|_| it.of_item);
            let texts = std::iter::once(&it.label).chain(around).enumerate();
            let may_step = |at: usize, text: &str| steps && at != 1 && !text.contains('#');
            texts
                .map(
                    |(at, text)| {
                        if may_step(at, text) { without_numbers(text) } else { without_counts(text) }
                    },
                )
                .collect()
        };
        self.role == other.role && plain(self) == plain(other)
    }

    /// As a row is whose price has moved. The words that are left must then tell it from its peers.
    pub fn is_same_but_for_readings(&self, other: &Self) -> bool {
        let names =
            |it: &Self| -> Vec<String> { it.around.iter().filter(|it| !is_reading(it)).cloned().collect() };
        (self.role, &self.label) == (other.role, &other.label)
            && !self.around.first().is_none_or(|first| is_reading(first))
            && names(self) == names(other)
    }

    /// A row may gain words, as when it shows its tools under the pointer.
    fn keeps_words(&self, now: &Self) -> bool {
        let mut pieces = now.around.iter();
        self.around.iter().all(|old| pieces.any(|new| new == old))
    }
}

/// A region is not renamed by its content, but a bare piece of text is.
pub fn label(tree: &Tree, node: &Node) -> String {
    let is_leaf = || node.children.len() <= 4 && tree.subtree(node).nth(12).is_none();
    let is_field = node.value.is_some() || node.states.contains(States::EDITABLE);
    let is_bare =
        matches!(node.role, Role::Generic | Role::ListItem | Role::Row | Role::Cell | Role::GridCell);
    match tree.label(node) {
        _ if node.role == Role::Document => String::new(),
        label if label.is_empty() && is_bare && !is_field && is_leaf() => tree.text(node, PIECE_CHARS),
        label => label,
    }
}

pub fn without_numbers(text: &str) -> String {
    text.chars().filter(|letter| !letter.is_numeric()).collect()
}

/// Whether a sibling of `outer` holds a control like `node`. A few siblings stand for all.
fn repeats(tree: &Tree, outer: &Node, node: &Node) -> bool {
    let Some(parent) = outer.parent.and_then(|id| tree.get(id)).filter(|_| node.is_interactive()) else {
        return false;
    };
    let siblings = tree.children(parent).take(6).chain(tree.children(parent).rev().take(3));
    siblings.filter(|other| other.id != outer.id && other.tag == outer.tag).any(|other| {
        let is_twin = |twin: &Node| (twin.role, &twin.tag, &twin.name) == (node.role, &node.tag, &node.name);
        tree.subtree(other).take(MAX_VISITED / 2).any(is_twin)
    })
}

/// For an item with no text of its own, such as a row of buttons or a picture's card.
fn first_name(tree: &Tree, outer: &Node, skipped: &Node) -> Option<String> {
    let before = tree.subtree(outer).take(MAX_VISITED).take_while(|it| it.id != skipped.id);
    let mut named = before.filter(|it| it.role != Role::Text && !it.name.trim().is_empty());
    let first = named.find(|it| !tree.ancestors(skipped).take(MAX_LEVELS).any(|above| above.id == it.id))?;
    Some(first.name.trim().chars().take(PIECE_CHARS).collect())
}

/// Such as `$18.20`, `-0.4%` or `00:12`.
fn is_reading(text: &str) -> bool {
    let has_sign = text.contains(['$', '€', '£', '¥', '%']) || text.matches(['.', ':']).count() == 1;
    has_sign && text.contains(char::is_numeric) && !text.contains(|it: char| it.is_alphabetic() || it == '#')
}

fn pieces(tree: &Tree, outer: &Node, skipped: &Node, count: usize) -> Vec<String> {
    let mut found = Vec::new();
    let mut stack = vec![outer];
    for _ in 0..MAX_VISITED {
        let Some(next) = stack.pop().filter(|_| found.len() < count) else { break };
        let text = next.name.trim();
        if next.role == Role::Text && !text.is_empty() && !tells_time(text) {
            found.push(text.chars().take(PIECE_CHARS).collect());
        }
        // What a control says of itself changes with use; a link's text names the item.
        let is_own = next.id == skipped.id || (next.role.is_control() && next.role != Role::Link);
        if next.id == outer.id || !(is_own || next.states.contains(States::EDITABLE)) {
            let first = next.children.iter().take(MAX_VISITED).rev();
            stack.extend(first.filter_map(|id| tree.get(*id)));
        }
    }
    found
}

/// Such as `3 min ago` or `12:04:59`, which change while the item stays.
fn tells_time(text: &str) -> bool {
    let is_clock = text.matches(':').count() == 2 && text.chars().all(|it| it == ':' || it.is_ascii_digit());
    is_clock || (text.len() < 24 && text.ends_with(" ago")) || text.eq_ignore_ascii_case("just now")
}
