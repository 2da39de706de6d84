//! What stands around a control: the evidence for what it does, and what a person must see to judge that.

use wire::text::{clip, one_line};

use super::entries::record_text;
use super::walk::{Step, Walk};
use crate::model::{Node, NodeId, Role, States, Tree};
use crate::words::consequences::{CURRENCY_CODES, TIME_UNITS};

const HEADING_SEARCH_NODES: usize = 400;
const NEAR_NODES: usize = 5000;
const NEAR_LEVELS: usize = 4;
const TEXT_CHARS: usize = 600;
const LINES_BEFORE: usize = 40;
const LINES_AFTER: usize = 10;
const MAX_AMOUNTS: usize = 12;
const MAX_BUTTONS: usize = 50;
const LEAD_BYTES: usize = 250;
const ROW_CHARS: usize = 120;

/// A field that holds something.
#[derive(Debug, Clone, PartialEq)]
pub struct Filled {
    pub id: NodeId,
    pub role: Role,
    pub label: String,
    pub value: String,
    pub is_password: bool,
    pub autocomplete: String,
    pub is_secret: bool,
}

/// What is close by. Reading it takes the same time on a page of any size.
#[derive(Debug, Default)]
pub struct Setting {
    pub heading: String,
    pub row: String,
    pub dialog: Option<Dialog>,
    /// Of its form or its dialog, or else beside it.
    pub fields: Vec<Filled>,
    /// The names of the buttons there.
    pub buttons: Vec<String>,
    /// The last words between the heading and the control.
    pub lead: String,
    pub is_in_header: bool,
}

#[derive(Debug)]
pub struct Dialog {
    pub id: NodeId,
    pub is_alert: bool,
    pub title: String,
    /// Without its controls.
    pub text: String,
    pub buttons: usize,
}

/// What else the control's dialog, row or page says.
#[derive(Debug, Default)]
pub struct Wording {
    pub before: Vec<String>,
    pub after: Vec<String>,
    /// The lines that name money, the nearest first.
    pub amounts: Vec<String>,
}

/// Many pages draw one with no role.
pub fn is_dialog(node: &Node) -> bool {
    node.role.is_dialog()
        || (node.role == Role::Generic && node.tag != "body" && node.attribute(":modal").is_some())
}

/// One with a role comes before a part of it that is only named so.
pub fn dialog_of<'t>(tree: &'t Tree, node: &'t Node) -> Option<&'t Node> {
    around(tree, node).find(|it| it.role.is_dialog()).or_else(|| around(tree, node).find(|it| is_dialog(it)))
}

pub fn setting(tree: &Tree, node: &Node) -> Setting {
    let dialog = dialog_of(tree, node).map(|dialog| {
        let inside = || tree.subtree(dialog).take(NEAR_NODES);
        let heading = || inside().find(|it| it.role == Role::Heading).map(|it| tree.text(it, TEXT_CHARS));
        Dialog {
            id: dialog.id,
            is_alert: dialog.role == Role::AlertDialog,
            title: Some(dialog.name.clone()).filter(|it| !it.is_empty()).or_else(heading).unwrap_or_default(),
            text: clip(&lines(tree, dialog, node.id, NEAR_NODES).0.join(" "), TEXT_CHARS).into_owned(),
            buttons: inside().filter(|it| it.role == Role::Button).count(),
        }
    });
    let filled_in =
        |outer| Vec::from_iter(tree.subtree(outer).take(NEAR_NODES).filter_map(|it| filled(tree, it)));
    let is_page = |it: &Node| matches!(it.role, Role::Main | Role::Document) || it.tag == "body";
    let beside = || {
        around(tree, node)
            .take(NEAR_LEVELS)
            .take_while(|it| !is_page(it))
            .find(|it| !filled_in(it).is_empty())
    };
    let form = around(tree, node).find(|it| it.tag == "form" || it.role == Role::Form || is_dialog(it));
    let row =
        row_of(tree, node).map(|row| record_text(tree, row).unwrap_or_else(|| tree.text(row, TEXT_CHARS)));
    let (near, (heading, lead)) = (form.or_else(beside), words_before(tree, node));
    let buttons = near
        .into_iter()
        .flat_map(|near| tree.subtree(near).take(NEAR_NODES))
        .filter(|it| it.role == Role::Button);
    Setting {
        heading,
        lead,
        row: row.unwrap_or_default(),
        fields: near.map(filled_in).unwrap_or_default(),
        buttons: buttons.take(MAX_BUTTONS).map(|it| tree.label(it)).collect(),
        is_in_header: around(tree, node).take(NEAR_LEVELS).any(|it| it.role == Role::ColumnHeader),
        dialog,
    }
}

pub fn wording(tree: &Tree, node: &Node) -> Wording {
    let scope = row_of(tree, node).unwrap_or_else(|| page_of(tree, node));
    let (all, at) = lines(tree, scope, node.id, usize::MAX);
    let (before, after) = all.split_at(at.min(all.len()));
    let mut amounts = Vec::from_iter(all.iter().enumerate().filter(|(_, line)| !amounts_in(line).is_empty()));
    amounts.sort_by_key(|(index, _)| index.abs_diff(at));
    // A figure often stands in a cell of its own, after its caption.
    let captioned = |(index, line): &(usize, &String)| match index.checked_sub(1).and_then(|it| all.get(it)) {
        Some(caption) if line.split(' ').count() <= 2 && amounts_in(caption).is_empty() => {
            format!("{} {line}", clip(caption, 60))
        }
        _ => (*line).clone(),
    };
    Wording {
        before: before.iter().skip(before.len().saturating_sub(LINES_BEFORE)).cloned().collect(),
        after: after.iter().take(LINES_AFTER).cloned().collect(),
        // A payment frame leaves the total to the page around it.
        amounts: match tree.ancestors(node).find(|it| it.role == Role::Iframe).filter(|_| amounts.is_empty())
        {
            Some(frame) => wording(tree, frame).amounts,
            None => amounts.iter().take(MAX_AMOUNTS).map(captioned).collect(),
        },
    }
}

/// Of the control's dialog or document.
pub fn all_fields(tree: &Tree, node: &Node) -> Vec<Filled> {
    let with_row = |field: &Node| {
        let mut found = filled(tree, field)?;
        let row = row_of(tree, field).filter(|_| field.role == Role::Checkbox);
        found.value.extend(row.map(|row| format!(", in the row {}", tree.text(row, ROW_CHARS))));
        Some(found)
    };
    tree.subtree(page_of(tree, node)).filter_map(with_row).collect()
}

/// The digits of each sum of money.
pub fn amounts_in(text: &str) -> Vec<String> {
    let is_sign =
        |letter: char| matches!(letter, '$' | '£' | '¥' | '円' | '元' | '원' | '\u{20a0}'..='\u{20c0}');
    let is_currency = |word: &str| {
        word.contains(is_sign) || CURRENCY_CODES.contains(&word.trim_matches(|it: char| !it.is_alphabetic()))
    };
    let words = Vec::from_iter(text.split_whitespace());
    let is_sum = |index: usize| {
        words.iter().skip(index.saturating_sub(1)).take(2 + index.min(1)).any(|it| is_currency(it))
    };
    let digits = |word: &str| word.chars().filter(char::is_ascii_digit).collect::<String>();
    words
        .iter()
        .enumerate()
        .filter(|(index, _)| is_sum(*index))
        .map(|(_, word)| digits(word))
        .filter(|it| !it.is_empty())
        .collect()
}

/// Without its clocks and countdowns, which change while a person thinks.
pub fn timeless(text: &str) -> String {
    let words = Vec::from_iter(text.split(' '));
    let is_time = |(index, word): &(usize, &&str)| {
        let has_unit =
            words.get(index + 1).is_some_and(|next| TIME_UNITS.iter().any(|unit| next.starts_with(unit)));
        let is_figure = word.trim_start_matches('(').starts_with(|it: char| it.is_ascii_digit());
        is_figure && (has_unit || word.contains(':') || word.trim_end_matches([')', '.']).ends_with('s'))
    };
    Vec::from_iter(words.iter().enumerate().filter(|it| !is_time(it)).map(|(_, word)| *word)).join(" ")
}

/// Within its own frame.
fn around<'t>(tree: &'t Tree, node: &'t Node) -> impl Iterator<Item = &'t Node> {
    tree.ancestors(node).take_while(|it| it.role != Role::Iframe)
}

fn page_of<'t>(tree: &'t Tree, node: &'t Node) -> &'t Node {
    dialog_of(tree, node).or_else(|| around(tree, node).find(|it| it.role == Role::Document)).unwrap_or(node)
}

/// A row that holds nothing but controls is a menu, or a form's layout.
fn row_of<'t>(tree: &'t Tree, node: &'t Node) -> Option<&'t Node> {
    let own = tree.text(node, TEXT_CHARS).len();
    let is_row = |it: &&Node| matches!(it.role, Role::Row | Role::ListItem | Role::Article) || it.tag == "tr";
    let is_record = |it: &&Node| {
        let links = tree.subtree(it).take(NEAR_NODES).filter(|inner| inner.role == Role::Link).count();
        !lines(tree, it, node.id, NEAR_NODES).0.is_empty()
            || (links > 1 && tree.text(it, TEXT_CHARS).len() > own)
    };
    std::iter::once(node)
        .chain(around(tree, node))
        .take_while(|it| !is_dialog(it))
        .filter(is_row)
        .find(is_record)
}

/// The nearest heading above, and the last words after it.
pub(crate) fn words_before(tree: &Tree, node: &Node) -> (String, String) {
    let lineage = std::iter::once(node).chain(around(tree, node));
    let earlier = lineage.zip(around(tree, node)).flat_map(|(inner, outer)| {
        let siblings = outer.children.iter().rev().skip_while(move |id| **id != inner.id).skip(1);
        siblings.filter_map(|id| tree.get(*id))
    });
    let (mut stack, mut lead) = (Vec::<&Node>::new(), String::new());
    let mut earlier = earlier.fuse();
    for _ in 0..HEADING_SEARCH_NODES {
        let Some(next) = stack.pop().or_else(|| earlier.next()) else { break };
        if next.role == Role::Heading {
            return (tree.text(next, TEXT_CHARS), lead);
        }
        if next.role == Role::Text && lead.len() < LEAD_BYTES {
            lead = format!("{} {lead}", clip(&next.name, LEAD_BYTES));
        }
        if !is_dialog(next) && !next.role.is_aside(false) && next.role != Role::Iframe {
            stack.extend(
                tree.children(next).rev().take(HEADING_SEARCH_NODES).collect::<Vec<_>>().into_iter().rev(),
            );
        }
    }
    (String::new(), lead)
}

/// The text that is no control's, and how many lines of it come before `mark`.
fn lines(tree: &Tree, scope: &Node, mark: NodeId, max_nodes: usize) -> (Vec<String>, usize) {
    use Role::*;
    let (mut all, mut line, mut at) = (Vec::new(), String::new(), None);
    let holds_mark =
        |outer: &Node| tree.get(mark).is_some_and(|it| tree.ancestors(it).any(|up| up.id == outer.id));
    let mut end_line = |line: &mut String| {
        all.extend(Some(one_line(&std::mem::take(line))).filter(|it| !it.is_empty()));
        all.len()
    };
    let mut walk = Walk::new(tree, &[scope]);
    for _ in 0..max_nodes {
        let Some(step) = walk.next() else { break };
        let (Step::Enter(node) | Step::Exit(node)) = step;
        if node.id == mark {
            let count = end_line(&mut line);
            at.get_or_insert(count);
        } else if node.states.contains(States::BLOCK) {
            end_line(&mut line);
        }
        let is_apart = node.role.is_aside(false)
            || is_dialog(node)
            || matches!(node.role, Timer | Marquee | Log | Status | Iframe);
        match step {
            Step::Enter(_) if node.role == Text => line += &node.name,
            Step::Enter(_) if node.id == scope.id => {}
            Step::Enter(_) if (node.role.is_control() && node.role != Link) || node.id == mark => {
                walk.pass_over()
            }
            Step::Enter(_) if is_apart && !holds_mark(node) => walk.pass_over(),
            _ => {}
        }
    }
    let count = end_line(&mut line);
    (all, at.unwrap_or(count))
}

fn filled(tree: &Tree, node: &Node) -> Option<Filled> {
    let value = match &node.value {
        _ if node.states.contains(States::CHECKED) => "ticked".to_owned(),
        Some(value) if node.is_interactive() => value.clone(),
        None if node.states.contains(States::EDITABLE) => tree.text(node, usize::MAX - 1),
        _ => return None,
    };
    let named = |name| node.attribute(name).unwrap_or_default();
    let label =
        [node.name.as_str(), named("placeholder"), named("name")].into_iter().find(|it| !it.is_empty());
    (!value.trim().is_empty()).then(|| Filled {
        id: node.id,
        role: node.role,
        label: one_line(label.unwrap_or_default()),
        value,
        is_password: named("type") == "password",
        autocomplete: named("autocomplete").to_lowercase(),
        is_secret: node.states.contains(States::SECRET),
    })
}

#[cfg(test)]
mod tests {
    use super::{amounts_in, timeless};

    #[test]
    fn finds_sums_of_money_and_no_other_number() {
        assert_eq!(amounts_in("Pay $4,491.00 for 3 desks, or 12,50 € or EUR 7"), ["449100", "1250", "7"]);
        assert!(amounts_in("Order 1041 of 3 March").is_empty());
    }

    #[test]
    fn a_countdown_is_no_change() {
        assert_eq!(
            timeless("Held for 09:59, saved 3 seconds ago"),
            timeless("Held for 09:12, saved 50 seconds ago")
        );
        assert_ne!(timeless("Total $12"), timeless("Total $13"));
    }
}
