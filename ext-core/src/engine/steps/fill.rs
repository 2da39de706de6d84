//! fill and replaceText: give a field of any kind its value, and read it back.

use std::rc::Rc;

use serde_json::{Value, json};

use super::field::{Field, Kind, is_field, mismatch};
use super::keyboard::{Caret, TYPING, give_focus};
use super::{Effect, Operation, needs_target_and_value, pointer, select, stepwise, target, value};
use crate::engine::attempt::Reach;
use crate::engine::input::Gesture;
use crate::engine::input::keys::{self, Chord};
use crate::engine::reply::Output;
use crate::engine::settle::Mark;
use crate::engine::target::{Located, Want};
use crate::engine::{Cx, Tab};
use crate::page::refs::Lookup;
use crate::page::{Node, NodeId, Role, States, Tree};
use crate::policy::Tier;
use crate::protocol::step::{Arg, Step, Target};
use crate::protocol::{Code, Error, Result};
use crate::view::text::{quote, same_words};

/// A field that ignores inserted text gets up to this many keys instead.
const MAX_KEYS: usize = 200;
/// Chromium lays the field out again for each line that is inserted.
const MAX_INSERTED_LINES: usize = 40;
/// An editor draws only the lines in view of a longer text.
const DRAWN_LINES: usize = 3;

pub const FILL: Operation = Operation {
    name: "fill",
    takes: &[Arg::Target, Arg::Value],
    help: "value; replaces it, in any kind of field",
    tier: Tier::Write,
    effect: Effect::Stays,
    prepare: needs_target_and_value,
    run: |cx, step| {
        Box::pin(async { fill(cx, step, target(step)?, value(step)?).await.map(|_| Output::default()) })
    },
};

pub const REPLACE_TEXT: Operation = Operation { name: "replaceText", help: "", ..FILL };

/// What is left to do once the field is known.
enum Rest {
    Nothing,
    Toggle(NodeId),
    Select,
    ReadBack(Box<Entered>),
}

struct Entered {
    mark: Mark,
    /// It holds the value that was entered.
    field: Field,
    at_once: Option<Field>,
}

/// Returns the field.
pub(super) async fn fill(cx: &Cx, step: &Step, target: &Target, value: &str) -> Result<NodeId> {
    let value = &value.replace("\r\n", "\n").replace('\r', "\n");
    let attempt = async || {
        let (tab, located) = match cx.locate_to_act(target, Want::suiting(is_field)).await {
            Err(error) if error.code == Code::AmbiguousTarget => {
                let radio = radio_of(&*cx.chosen_tab()?, target, value).await?.ok_or(error)?;
                return Ok((radio, Rest::Toggle(radio)));
            }
            outcome => outcome?,
        };
        let field = Field::of(&tab, located.node).await?;
        let node = field.node;
        let (role, is_list) =
            tab.read(|tree, _| tree.get(node).map(|it| (it.role, is_list(tree, it))).unwrap_or_default());
        let is_section = field.kind == Kind::Rich && role == Role::SpinButton;
        let parts =
            stepwise::split(&field, value).or_else(|| is_section.then(|| vec![(node, value.clone())]));
        let rest = match (field.kind, role, parts) {
            (.., Some(parts)) => stepwise::type_parts(cx, &tab, &parts).await.map(|()| Rest::Nothing)?,
            (Kind::Select, ..) => Rest::Select,
            (Kind::None, ..) if is_list => Rest::Select,
            (Kind::Toggle, ..) | (Kind::None, Role::Checkbox | Role::Switch | Role::Radio, _) => {
                let is_on = field.value == "true" || tab.has_state(node, States::CHECKED);
                match switch_position(value)? {
                    wanted if wanted == is_on => Rest::Nothing,
                    false if role == Role::Radio || field.input_type == "radio" => {
                        return Err(
                            Code::TargetUnsuitable.error("A radio button is cleared by choosing another.")
                        );
                    }
                    _ if tab.read(|tree, _| tree.get(node).is_some()) => Rest::Toggle(node),
                    _ => Rest::Toggle(located.node),
                }
            }
            (Kind::None, Role::Slider | Role::SpinButton, _) => {
                stepwise::slide(cx, &tab, located, &field, value).await.map(|()| Rest::Nothing)?
            }
            (Kind::None, ..) => return Err(not_a_field(&tab, located.node)),
            _ => Rest::ReadBack(Box::new(enter(cx, &tab, located, field, value).await?)),
        };
        Ok((node, rest))
    };
    let (node, rest) = cx.patiently(step, attempt).await?;
    match rest {
        Rest::Nothing => {}
        Rest::Select => select::select_in(cx, step, target, value).await?,
        Rest::Toggle(toggle) => {
            pointer::click_on(cx, step, &cx.chosen_tab()?.target_for(toggle, target), 1).await?;
        }
        Rest::ReadBack(entered) => read_back(cx, *entered, value).await?,
    }
    Ok(node)
}

fn is_list(tree: &Tree, node: &Node) -> bool {
    matches!(node.role, Role::Combobox | Role::Listbox | Role::RadioGroup)
        || node.attribute("aria-haspopup") == Some("listbox")
        || (node.role == Role::Group && tree.subtree(node).any(|inner| inner.role == Role::Radio))
}

/// Of a selector that matches a group of radio buttons, the one with that label or value.
async fn radio_of(tab: &Tab, target: &Target, value: &str) -> Result<Option<NodeId>> {
    let Some(selector) = &target.selector else { return Ok(None) };
    let radios = tab.by_selector(selector, Some("radio"), false).await?;
    let Some(first) = radios.first() else { return Ok(None) };
    let locals: Vec<u32> =
        radios.iter().filter(|it| it.document == first.document).map(|it| it.local).collect();
    let values: Vec<Option<String>> = tab.probe(first.document, "optionValues", json!([locals])).await?;
    let is_named =
        |id: NodeId| tab.read(|tree, _| tree.get(id).is_some_and(|it| same_words(&it.name, value)));
    let mut found =
        radios.iter().zip(values).filter(|(id, own)| own.as_deref() == Some(value) || is_named(**id));
    Ok(found.next().filter(|_| found.next().is_none()).map(|(id, _)| *id))
}

fn switch_position(value: &str) -> Result<bool> {
    match value.trim().to_lowercase().as_str() {
        "true" | "on" | "yes" | "checked" | "1" => Ok(true),
        "false" | "off" | "no" | "unchecked" | "0" | "" => Ok(false),
        _ => Err(Code::InvalidRequest.error("A checkbox, switch or radio button takes true or false.")),
    }
}

pub(super) fn not_a_field(tab: &Tab, node: NodeId) -> Error {
    let error =
        Code::TargetUnsuitable.error(format!("{} takes no text. Choose a field.", tab.words_for(node)));
    let fields = tab.read(|tree, _| {
        let around = tree.get(node).into_iter().flat_map(|node| tree.ancestors(node)).take(3).last();
        around
            .into_iter()
            .flat_map(|it| tree.subtree(it))
            .filter(|it| is_field(it))
            .map(|it| it.id)
            .take(3)
            .collect::<Vec<_>>()
    });
    tab.with_candidates(error, &fields)
}

async fn enter(cx: &Cx, tab: &Rc<Tab>, located: Located, mut field: Field, value: &str) -> Result<Entered> {
    let node = field.node;
    if field.secret {
        cx.remember_secret(value);
        tab.aim(located, Reach::TYPE).await?;
        cx.ask_about(tab, node, tab.intent(node).await?.as_ref(), TYPING).await?;
    }
    let mark = cx.mark(tab, Some(node.document));
    let read = async || tab.unless_navigating(Field::read(tab, node)).await.ok().flatten();
    if field.kind == Kind::Picked {
        field.refuse_if_readonly(tab)?;
        tab.aim(located, Reach::TYPE).await?;
        field.value = set_picked(cx, tab, &field, value).await?;
        return Ok(Entered { at_once: read().await, mark, field });
    }
    give_focus(cx, tab, located, &field, Caret::All).await?;
    if field.readonly {
        // Sign-in forms keep a field read-only until it has the focus, to fend off autofill.
        read().await.as_ref().unwrap_or(&field).refuse_if_readonly(tab)?;
    }
    // A line break inserted in a one-line field can send its form.
    let value = if field.takes_lines() { value } else { &value.trim_matches('\n').replace('\n', " ") };
    let chord = |key| Chord::parse(key, tab.is_mac()).map(|chord| chord.events());
    // An editor keeps a selection of its own, which only the real key sets.
    if field.kind == Kind::Rich {
        cx.deliver(tab, node, Gesture::Keys, chord("Mod+A")?).await?;
        tab.probe::<()>(node.document, "nextFrame", json!([])).await?;
    }
    let events = match (value.is_empty(), field.value.trim_matches('\n').is_empty()) {
        // In an empty field, Backspace would remove the tag or the block before it.
        (true, true) => return Ok(Entered { at_once: read().await, mark, field }),
        (true, false) => chord("Backspace")?,
        (false, _) if value.lines().count() > MAX_INSERTED_LINES => {
            cx.will_write();
            match tab.probe::<String>(node.document, "pasteLines", json!([node.local, value])).await? {
                rest if rest.is_empty() => Vec::new(),
                rest => keys::pasting(&rest),
            }
        }
        (false, _) => keys::pasting(value),
    };
    let delivery = cx.deliver(tab, node, Gesture::Keys, events).await?;
    let mut at_once = read().await;
    let is_ignored = field.kind == Kind::Text
        && !delivery.edited
        && at_once.as_ref().is_some_and(|it| it.value == field.value && it.value != value);
    if is_ignored && value.chars().count() <= MAX_KEYS && !value.contains(['\n', '\t']) {
        let clearing =
            if field.value.is_empty() { Vec::new() } else { [chord("Mod+A")?, chord("Backspace")?].concat() };
        let events = clearing.into_iter().chain(value.chars().flat_map(keys::typing)).collect();
        cx.deliver(tab, node, Gesture::Keys, events).await?;
        at_once = read().await;
    }
    field.value = value.to_owned();
    Ok(Entered { mark, field, at_once })
}

/// Returns the value as the input spells it.
async fn set_picked(cx: &Cx, tab: &Tab, field: &Field, value: &str) -> Result<String> {
    let Field { node, input_type, .. } = field;
    cx.will_write();
    let answer: Value = tab.probe(node.document, "setValue", json!([node.local, value.trim()])).await?;
    let held = answer["held"].as_str().unwrap_or_default();
    let form = match input_type.as_str() {
        _ if answer["set"] == true => return Ok(held.to_owned()),
        "date" => "Write it like 2031-04-25",
        "time" => "Write it like 14:30",
        "datetime-local" => "Write it like 2031-04-25T14:30",
        "month" => "Write it like 2031-04",
        "week" => "Write it like 2031-W17",
        "color" => "Write it like #3366ff",
        _ => &format!("The nearest that it takes is {held}"),
    };
    Err(Code::ValueMismatch.error(format!(
        "{} cannot hold {}. {form}.",
        tab.words_for(*node),
        quote(value, 40)
    )))
}

/// A field that went away is judged by what it held at once.
async fn read_back(cx: &Cx, Entered { mark, field: wanted, at_once }: Entered, given: &str) -> Result<()> {
    let (tab, node) = (&mark.tab, wanted.node);
    let shown = tab.read(|tree, refs| tree.get(node).map(|it| refs.of(tree, it)));
    cx.settle(&mark).await?;
    let settled = match mark.is_superseded() {
        true if at_once.is_none() => {
            cx.note("The page moved on before the value could be read back.");
            return Ok(());
        }
        true => None,
        false => match Field::read(tab, node).await? {
            // A framework may have replaced the field.
            None => match shown.map(|shown| tab.read(|tree, refs| refs.look_up(tree, shown))) {
                Some(Lookup::Rebound(heir)) => Field::read(tab, heir).await?,
                _ => Some(Field::of(tab, tab.focused().await?).await?).filter(|it| it.holds(given)),
            },
            held => held,
        },
    };
    let held = settled.or(at_once);
    let note = match &held {
        Some(held) if held.holds(&wanted.value) => return Ok(()),
        Some(held) if held.holds_formatted(given) && !held.secret => {
            format!("was formatted as {}", quote(&held.value, 80))
        }
        Some(held) if held.holds_formatted(given) && held.input_type != "password" => {
            "was formatted".to_owned()
        }
        Some(held)
            if held.kind == Kind::Rich && given.lines().count() > DRAWN_LINES && held.is_end_of(given) =>
        {
            "was read back only as far as the editor draws it".to_owned()
        }
        _ => return Err(mismatch(tab, node, held.as_ref())),
    };
    cx.note(format!("The value of {} {note}.", tab.words_for(node)));
    Ok(())
}
