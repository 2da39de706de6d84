//! What input would do to the control that it reaches.

use chrome::probe::Intent;
use page::view::line::kind;
use page::view::situation::{self, Setting};
use page::{Node, Role, States, Tree};
use policy::risk::{self, Control, Finding};
use tab::Tab;
use wire::NodeId;
use wire::text::quote;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Act<'a> {
    Click,
    Space,
    /// `is_chord` is with Control or Command.
    Enter {
        is_chord: bool,
    },
    DeleteKey,
    /// One that writes nothing, such as an arrow or Escape.
    OtherKey,
    Typing,
    /// An option, by its label.
    Choosing(&'a str),
    Upload,
    Drop,
}

pub struct Judged {
    pub node: NodeId,
    pub label: String,
    /// By which the control is known again.
    pub words: String,
    /// Such as `a click on button "Delete" in row "Ada"`.
    pub phrase: String,
    pub finding: Option<Finding>,
    pub dialog: Option<NodeId>,
    /// The lists beside it, whose choice it may carry out.
    pub lists: Vec<NodeId>,
    /// It only brings something else into view.
    pub only_shows: bool,
    /// It sets a value, which a later step may save.
    pub is_value: bool,
    pub is_frame: bool,
}

/// With no intent, the node is taken as the control.
pub fn judge(tab: &Tab, node: NodeId, intent: Option<&Intent>, act: Act) -> Judged {
    let id = NodeId { local: intent.map_or(node.local, |it| it.control), ..node };
    tab.read(|tree| {
        let own = tree.get(id).or(tree.get(node));
        let above =
            own.into_iter().flat_map(|own| tree.ancestors(own)).take(3).find(|it| it.is_interactive());
        let found = own.filter(|own| own.is_interactive()).or(above.filter(|_| act != Act::Drop)).or(own);
        let is_entry = matches!(act, Act::Typing | Act::OtherKey | Act::Upload);
        let setting = found.filter(|_| !is_entry).map(|it| situation::setting(tree, it)).unwrap_or_default();
        let name = found.map(|it| tree.label(it)).unwrap_or_default();
        // A page may name a control one thing and show another.
        let shown = intent.filter(|it| !it.takes_text).map(|it| it.text.as_str()).unwrap_or_default();
        let label = if name.is_empty() { shown } else { &name };
        let by = |label| finding(tree, id, control(found, label, intent, &setting), intent, act);
        let findings = [by(label), Some(shown).filter(|it| !it.is_empty() && *it != label).and_then(by)];
        let sure = findings.into_iter().flatten().find(|it| matches!(it, Finding::Sure(_)));
        let is_plain = |it: &Node| {
            it.states.intersects(States::EXPANDED | States::COLLAPSED) && it.role != Role::Combobox
        };
        Judged {
            node: id,
            label: label.to_owned(),
            words: format!("{name}\n{shown}"),
            phrase: phrase(found, label, &setting, act),
            finding: sure.or(findings.into_iter().flatten().next()),
            dialog: found.and_then(|it| situation::dialog_of(tree, it)).map(|it| it.id),
            is_value: matches!(act, Act::Typing | Act::Choosing(_))
                || found.is_some_and(|it| matches!(it.role, Role::Checkbox | Role::Radio | Role::Option)),
            lists: setting.fields.iter().filter(|it| it.role == Role::Combobox).map(|it| it.id).collect(),
            only_shows: match act {
                Act::OtherKey => found.is_none_or(|it| {
                    !it.role.is_control() || matches!(it.role, Role::Link | Role::Button | Role::Tab)
                }),
                Act::Click => {
                    risk::only_shows(&control(found, label, intent, &setting)) || found.is_some_and(is_plain)
                }
                _ => false,
            },
            is_frame: own.is_some_and(|it| it.role == Role::Iframe),
        }
    })
}

fn control<'c>(
    node: Option<&'c Node>,
    label: &'c str,
    intent: Option<&'c Intent>,
    setting: &'c Setting,
) -> Control<'c> {
    let holds = |fact: fn(&Intent) -> bool| intent.is_some_and(fact);
    Control {
        role: node.map(|it| it.role).unwrap_or_default(),
        label,
        icon: node.and_then(|it| it.attribute("icon")).unwrap_or_default(),
        href: node.and_then(|it| it.attribute("href")),
        method: intent.map_or("", |it| &it.method),
        submits: holds(|it| it.submits),
        in_search: holds(|it| it.in_search),
        takes_text: holds(|it| it.takes_text),
        is_line: holds(|it| it.is_line),
        setting,
    }
}

fn finding(tree: &Tree, id: NodeId, own: Control, intent: Option<&Intent>, act: Act) -> Option<Finding> {
    match act {
        Act::Click | Act::Space if own.role == Role::Option => risk::of_option(own.label),
        Act::Click | Act::Space => risk::of_activation(&own),
        Act::Enter { is_chord } => {
            let button = intent.and_then(|it| tree.get(NodeId { local: it.submitter?, ..id }));
            let label = button.map(|it| tree.label(it)).unwrap_or_default();
            let submitter =
                button.map(|_| Control { submits: true, ..control(button, &label, None, own.setting) });
            risk::of_enter(&own, submitter.as_ref(), is_chord)
        }
        Act::DeleteKey => risk::of_delete_key(&own),
        Act::Choosing(option) => risk::of_option(option).or(risk::of_entry(own.label, option)),
        Act::Typing => risk::of_entry(own.label, ""),
        Act::Drop => risk::of_drop(&own),
        Act::OtherKey | Act::Upload => None,
    }
}

fn phrase(node: Option<&Node>, label: &str, setting: &Setting, act: Act) -> String {
    let verb = match act {
        Act::Click => "a click on".to_owned(),
        Act::Space => "Space on".to_owned(),
        Act::Enter { .. } => "Enter in".to_owned(),
        Act::DeleteKey => "the Delete key on".to_owned(),
        Act::OtherKey => "a key in".to_owned(),
        Act::Typing => "typing in".to_owned(),
        Act::Choosing(option) => format!("choosing {} in", quote(option, 80)),
        Act::Upload => "an upload to".to_owned(),
        Act::Drop => "a drop on".to_owned(),
    };
    let icon = node.and_then(|it| it.attribute("icon")).filter(|_| label.is_empty());
    let name = icon.map_or_else(|| quote(label, 80), |icon| format!("with the icon {}", quote(icon, 40)));
    let row = Some(&setting.row)
        .filter(|it| !it.is_empty() && *it != label)
        .map(|it| format!(" in row {}", quote(it, 120)));
    format!("{verb} {} {name}{}", node.map_or("element", kind), row.unwrap_or_default())
}
