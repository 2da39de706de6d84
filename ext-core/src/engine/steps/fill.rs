//! fill: gives a field of any kind its value, and reads it back.

use std::rc::Rc;

use page::notation::Wanted;
use page::{Node, NodeId, Role, Tree};
use policy::Tier;
use wire::step::{Arg, Step, Target};
use wire::text::quote;
use wire::{Code, Result};

use super::{Effect, Operation, needs_target_and_value, select, target, toggle, value};
use crate::engine::reply::Output;
use crate::engine::target::{Located, Want};
use crate::engine::widgets::edit::Edit;
use crate::engine::widgets::field::{Field, Kind, is_field, not_a_field};
use crate::engine::widgets::focus::Sequel;
use crate::engine::widgets::parts::{self, Share};
use crate::engine::widgets::rich::{self, Formatted};
use crate::engine::widgets::{document, line, picked, slider};
use crate::engine::{Cx, Tab};

/// The reply shows such a value as it was, and correcting one is no loss.
const SHORT_VALUE_CHARS: usize = 60;

pub const FILL: Operation = Operation {
    name: "fill",
    takes: &[Arg::Target, Arg::Value, Arg::Markdown],
    help: "value; replaces it, in any field or editor",
    tier: Tier::Write,
    effect: Effect::Stays,
    prepare: needs_target_and_value,
    run: |cx, step| {
        Box::pin(async { enter(cx, step, target(step)?, value(step)?).await.map(|_| Output::default()) })
    },
};

/// What is left to do once the field is known, and has the focus if it needs it.
enum Rest<'c> {
    Toggle(NodeId, bool),
    Select,
    /// Text that is no option may be free text, or a filter for the next step's click.
    Choice {
        may_be_text: bool,
    },
    Edit(Box<Edit<'c>>, Entry),
}

enum Entry {
    Line(String),
    Picked(String),
    Parts(Share),
    Position(f64),
    Stop,
    Text,
    Formatted(Formatted),
}

pub(super) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// For a list's search box, which must keep the focus.
pub(super) async fn fill(cx: &Cx, step: &Step, target: &Target, value: &str) -> Result<NodeId> {
    let sequel = Sequel::expected(cx);
    Sequel::Keys.announce(cx);
    let outcome = enter(cx, step, target, value).await;
    sequel.announce(cx);
    outcome
}

/// Returns the field.
pub(super) async fn enter(cx: &Cx, step: &Step, target: &Target, value: &str) -> Result<NodeId> {
    let value = &with_line_feeds(value);
    let attempt = async || match locate_field(cx, target).await {
        Err(error) if error.code == Code::AmbiguousTarget => {
            let radio = select::radio_of(&*cx.chosen_tab()?, target, value).await?.ok_or(error)?;
            Ok((radio, Rest::Toggle(radio, true)))
        }
        Err(error) => Err(error),
        Ok((tab, located, field)) => Ok((field.node, begin(cx, step, &tab, located, &field, value).await?)),
    };
    let (node, rest) = cx.patiently(step, attempt).await?;
    match rest {
        Rest::Select => select::select_in(cx, step, target, value).await?,
        Rest::Choice { may_be_text } => match select::select_in(cx, step, target, value).await {
            Err(error) if error.code == Code::OptionNotFound && may_be_text => {
                Box::pin(fill(cx, step, target, value)).await?;
                cx.note(format!("{} was entered as text, as the list has no such option.", quote(value, 40)));
            }
            outcome => outcome?,
        },
        Rest::Toggle(toggle, is_on) => toggle::set(cx, step, toggle, target, is_on).await?,
        Rest::Edit(mut edit, Entry::Line(text)) => match line::fill(&mut edit, &text).await {
            // A list's filter loses its text when it is left.
            Err(error)
                if error.code == Code::ValueMismatch && !error.uncertain && is_filter(&edit.tab, node) =>
            {
                Box::pin(select::select_in(cx, step, target, value))
                    .await
                    .map_err(|other| if other.uncertain { other } else { error })?;
            }
            outcome => outcome?,
        },
        Rest::Edit(mut edit, Entry::Picked(spelling)) => picked::fill(&mut edit, &spelling).await?,
        Rest::Edit(mut edit, Entry::Parts(share)) => parts::fill(&mut edit, &share).await?,
        Rest::Edit(mut edit, Entry::Position(position)) => slider::fill(&mut edit, position).await?,
        Rest::Edit(mut edit, Entry::Stop) => slider::fill_by_text(&mut edit, value).await?,
        Rest::Edit(mut edit, Entry::Formatted(formatted)) => rich::fill(&mut edit, &formatted).await?,
        Rest::Edit(mut edit, Entry::Text) => {
            if edit.before.kind == Kind::Drawn {
                edit.read_by_copying().await?;
            }
            document::replace(&mut edit, None, value).await?;
        }
    }
    Ok(node)
}

/// An editor hides the text area that it was made from, which still has the id and the label.
pub(super) async fn locate_field(cx: &Cx, target: &Target) -> Result<(Rc<Tab>, Located, Field)> {
    let want = Want::suiting(is_field);
    let (hidden, (tab, located)) = match cx.locate_to_act(target, want).await {
        Err(error) if error.code == Code::TargetHidden => {
            let found = cx.locate_to_act(target, Want { may_be_hidden: true, ..want }).await;
            (Some(error.clone()), found.map_err(|_| error)?)
        }
        outcome => (None, outcome?),
    };
    let field = Field::of(&tab, located.node).await?;
    match hidden {
        Some(error) if field.node == located.node || !field.is_editor() => Err(error),
        _ if field.is_editor()
            && !field.is_text_area()
            && located.point.is_none()
            && field.node != located.node =>
        {
            Ok((tab, Located { node: field.node, point: None }, field))
        }
        _ => Ok((tab, located, field)),
    }
}

async fn begin<'c>(
    cx: &'c Cx,
    step: &Step,
    tab: &Rc<Tab>,
    located: Located,
    field: &Field,
    value: &str,
) -> Result<Rest<'c>> {
    let node = field.node;
    let (role, is_list) =
        tab.read(|tree, _| tree.get(node).map(|it| (it.role, is_list(tree, it))).unwrap_or_default());
    // In a form the focus moves on, and the filter of a list then loses its text.
    let picks = field.is_of_list || (step.fields.is_some() && is_filter(tab, node));
    if let Some(share) = parts::share(tab, field, value, false)? {
        return Ok(Rest::Edit(Box::new(parts::begin(cx, tab, field, &share).await?), Entry::Parts(share)));
    }
    let entry = match (field.kind, role) {
        (Kind::Select, _) => return Ok(Rest::Select),
        (Kind::None, _) if is_list || field.is_of_list => return Ok(Rest::Select),
        (Kind::Text, Role::Combobox) if field.readonly && !Wanted::new(value).has_notation() => {
            return Ok(Rest::Select);
        }
        // Text in its filter is no choice, unless keys follow that make one.
        (Kind::Text, _) if picks && !value.is_empty() && Sequel::expected(cx) != Sequel::Keys => {
            return Ok(Rest::Choice {
                may_be_text: !field.is_of_list || Sequel::expected(cx) == Sequel::Pointer,
            });
        }
        (Kind::Toggle, _) | (Kind::None, Role::Checkbox | Role::Switch | Role::Radio) => {
            let is_shown = tab.read(|tree, _| tree.get(node).is_some());
            return Ok(Rest::Toggle(if is_shown { node } else { located.node }, toggle::position(value)?));
        }
        (_, Role::Slider) if slider::has_own_scale(field) => Entry::Stop,
        (Kind::None, Role::Slider | Role::SpinButton) => {
            Entry::Position(slider::wanted_position(tab, field, value)?)
        }
        (Kind::None, _) => return Err(not_a_field(tab, located.node)),
        (Kind::Terminal, _) => {
            let words = tab.words_for(node);
            return Err(
                Code::TargetUnsuitable.error(format!("{words} is a terminal, which has no value. Use type."))
            );
        }
        (Kind::Picked, _) => Entry::Picked(picked::spelling(tab, field, value).await?),
        (Kind::Rich, _) if step.markdown == Some(true) => Entry::Formatted(rich::parse_markdown(value)?),
        _ if field.is_editor() => Entry::Text,
        _ => Entry::Line(line::one_line(&tab.words_for(node), value)?.to_owned()),
    };
    let edit = Edit::begin(cx, tab, located, field, value).await?;
    let old = edit.before.value.trim();
    if (field.is_editor() || old.chars().count() > SHORT_VALUE_CHARS) && !value.contains(old) {
        cx.allow_overwriting(tab, &edit.words).await?;
    }
    Ok(Rest::Edit(Box::new(edit), entry))
}

fn is_list(tree: &Tree, node: &Node) -> bool {
    matches!(node.role, Role::Combobox | Role::Listbox | Role::RadioGroup)
        || node.attribute("aria-haspopup") == Some("listbox")
        || (node.role == Role::Group && tree.subtree(node).any(|inner| inner.role == Role::Radio))
}

fn is_filter(tab: &Tab, field: NodeId) -> bool {
    let is_select = |it: &Node| it.attribute("class").is_some_and(|it| it.to_lowercase().contains("select"));
    tab.read(|tree, _| {
        let field = tree.get(field).filter(|it| it.role == Role::Combobox);
        field.is_some_and(|it| std::iter::once(it).chain(tree.ancestors(it).take(5)).any(is_select))
    })
}
