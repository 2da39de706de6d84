//! What a page says of a control: its name, its kind, its attributes and its surroundings.

use wire::fingerprint::Marks;
use wire::redact;
use wire::text::{clip, one_line};

use crate::model::{Node, Role, States, Tree};
use crate::records::record_of;
use crate::search::words::{fold, holds_words, unmarked};
use crate::view::situation::{dialog_of, words_before};

const NAME_CHARS: usize = 200;
const CONTEXT_CHARS: usize = 80;
const LEAD_CHARS: usize = 40;
const NEAR_NODES: usize = 3000;
const NEAR_LEVELS: usize = 6;

/// A control is only ever taken for one of its kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Field,
    Toggle,
    Choice,
    Press,
}

impl Kind {
    pub fn of_role(role: Role) -> Self {
        use Role::*;
        match role {
            Textbox | Searchbox | Combobox | Listbox | SpinButton | Slider => Self::Field,
            Checkbox | Switch => Self::Toggle,
            Radio | Option => Self::Choice,
            _ => Self::Press,
        }
    }

    pub fn of(node: &Node) -> Self {
        if node.states.contains(States::EDITABLE) { Self::Field } else { Self::of_role(node.role) }
    }
}

/// In a row, `Delete Ada` is called `Delete`.
pub fn name_of(tree: &Tree, node: &Node, is_in_row: bool) -> String {
    let label = tree.label(node);
    let hints = [
        Some(label.as_str()),
        node.attribute("placeholder"),
        Some(&node.description),
        node.attribute("icon"),
    ];
    let name = hints.into_iter().flatten().find(|it| it.contains(char::is_alphanumeric)).unwrap_or(&label);
    let name = one_line(&clip(Some(unmarked(name)).filter(|it| !it.is_empty()).unwrap_or(name), NAME_CHARS));
    let Some(row) = is_in_row.then(|| record_of(tree, node)).flatten() else { return name };
    let own = Vec::from_iter(tree.subtree(node).take(NEAR_NODES).map(|it| it.id));
    let texts =
        tree.subtree(row).take(NEAR_NODES).filter(|it| it.role == Role::Text && !own.contains(&it.id));
    let said = texts.map(|it| it.name.trim()).filter(|it| holds_words(&fold(&name), &fold(it)));
    let rest = one_line(&said.fold(name.clone(), |rest, text| rest.replacen(text, " ", 1)));
    if rest.contains(char::is_alphabetic) { rest } else { name }
}

/// Those that cost nothing to read.
pub fn own_marks(node: &Node) -> Marks {
    let read = |name| clip(node.attribute(name).unwrap_or_default(), NAME_CHARS).into_owned();
    let address = node.attribute("href").filter(|it| it.starts_with("http") && !it.ends_with('#'));
    let path = address.and_then(|it| it.splitn(4, '/').nth(3)).map(|it| format!("/{it}"));
    Marks {
        tag: node.tag.clone(),
        r#type: read("type"),
        id: read("id"),
        field: read("name"),
        test_id: read("data-testid"),
        href: clip(&redact::url(&path.unwrap_or_default()), NAME_CHARS).into_owned(),
        classes: clip(&one_line(&read("class")), CONTEXT_CHARS).into_owned(),
        ..Marks::default()
    }
}

/// Its form or dialog, or else what holds it and some other controls.
pub fn surround<'t>(tree: &'t Tree, node: &'t Node) -> Option<&'t Node> {
    let has_others = |outer: &&Node| {
        tree.subtree(outer).take(NEAR_NODES).filter(|it| it.is_interactive()).nth(2).is_some()
    };
    let form =
        tree.ancestors(node).find(|it| it.tag == "form" || it.role == Role::Form || it.role.is_dialog());
    form.or_else(|| tree.ancestors(node).take(NEAR_LEVELS).find(has_others))
        .or_else(|| tree.ancestors(node).take(2).last())
}

/// The controls of its surround, the nearest first.
pub fn fellows<'t>(tree: &'t Tree, node: &'t Node) -> Vec<&'t Node> {
    let inside = surround(tree, node).into_iter().flat_map(|it| tree.subtree(it).take(NEAR_NODES));
    let mut all = Vec::from_iter(inside.filter(|it| it.is_interactive() && it.tag != "option").enumerate());
    let own = all.iter().position(|(_, it)| it.id == node.id).unwrap_or(0);
    all.sort_by_key(|(at, _)| at.abs_diff(own));
    all.into_iter().map(|(_, it)| it).filter(|it| it.id != node.id).collect()
}

/// With at most `most` of the controls near it.
pub fn marks(tree: &Tree, node: &Node, most: usize) -> Marks {
    let short = |text: &str| clip(&one_line(text), CONTEXT_CHARS).into_owned();
    let (heading, lead) = words_before(tree, node);
    let is_group = |it: &&Node| {
        matches!(it.role, Role::Group | Role::RadioGroup | Role::TabPanel) && !it.name.is_empty()
    };
    let title = |dialog: &Node| {
        let first = || {
            tree.subtree(dialog)
                .take(NEAR_NODES)
                .find(|it| it.role == Role::Text && !it.name.trim().is_empty())
        };
        short(Some(dialog).filter(|it| !it.name.is_empty()).or_else(first).map_or("", |it| &it.name))
    };
    let (lead, fellows) = (Vec::from_iter(one_line(&lead).chars()), fellows(tree, node));
    let names = fellows.iter().filter(|it| Kind::of(it) != Kind::Press).filter_map(|it| it.attribute("name"));
    let labels = fellows.iter().map(|it| short(&name_of(tree, it, false))).filter(|it| !it.is_empty());
    Marks {
        section: short(
            tree.ancestors(node).take(2 * NEAR_LEVELS).find(is_group).map_or(&heading, |it| &it.name),
        ),
        dialog: dialog_of(tree, node).map(title),
        lead: lead[lead.len().saturating_sub(LEAD_CHARS)..].iter().collect(),
        form: names.take(most).map(short).collect(),
        beside: labels.take(most).collect(),
        ..own_marks(node)
    }
}
