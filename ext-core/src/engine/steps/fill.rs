//! fill, replaceText and fillForm: give a field of any kind its value, and read it back.

use std::rc::Rc;

use serde_json::{Value, json};

use super::field::{Field, Kind, is_field, mismatch};
use super::keyboard::{TYPING, give_focus};
use super::{Effect, Operation, needs_target_and_value, pointer, required, select, target, value};
use crate::engine::attempt::Reach;
use crate::engine::input::Gesture;
use crate::engine::input::keys::{self, Chord};
use crate::engine::reply::Output;
use crate::engine::settle::Mark;
use crate::engine::target::{Located, Want};
use crate::engine::{Cx, Tab};
use crate::page::{NodeId, Ref, Role, States};
use crate::policy::Tier;
use crate::protocol::step::{Step, Target};
use crate::protocol::{Code, Error, Result};
use crate::view::text::quote;

const MAX_FIELDS: usize = 100;
/// An editor draws only the lines in view of a longer text.
const DRAWN_CHARS: usize = 300;

pub const FILL: Operation = Operation {
    name: "fill",
    help: "value; replaces it, in any kind of field",
    tier: Tier::Write,
    effect: Effect::Stays,
    prepare: needs_target_and_value,
    run: |cx, step| {
        Box::pin(async { fill(cx, step, target(step)?, value(step)?).await.map(|()| Output::default()) })
    },
};

pub const REPLACE_TEXT: Operation = Operation { name: "replaceText", help: "", ..FILL };

pub const FILL_FORM: Operation = Operation {
    name: "fillForm",
    help: "fields",
    prepare: |step| form_fields(step).map(|_| None),
    run: |cx, step| Box::pin(fill_form(cx, step)),
    ..FILL
};

/// What is left to do once the field is known.
enum Rest {
    Nothing,
    Toggle(NodeId),
    Select,
    ReadBack { mark: Mark, field: Field, at_once: Option<Box<Field>> },
}

fn form_fields(step: &Step) -> Result<Vec<(&str, String)>> {
    let fields = required(step, &step.fields, "fields")?;
    if !(1..=MAX_FIELDS).contains(&fields.len()) {
        return Err(Code::InvalidRequest.error(format!("fillForm takes from 1 to {MAX_FIELDS} fields.")));
    }
    let text = |key: &str, value: &Value| match value {
        Value::String(text) => Ok(text.clone()),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err(Code::InvalidRequest.error(format!("The value for {} must be text.", quote(key, 60)))),
    };
    fields.iter().map(|(key, value)| Ok((key.as_str(), text(key, value)?))).collect()
}

async fn fill_form(cx: &Cx, step: &Step) -> Result<Output> {
    for (done, (key, value)) in form_fields(step)?.into_iter().enumerate() {
        let tab = cx.page(crate::engine::tab::Look::Quick).await?;
        let is_field_here = |id: &NodeId| tab.read(|tree, _| tree.get(*id).is_some_and(is_field));
        let matches = tab.by_selector(key, None, true).await;
        let has_syntax = key.starts_with(['#', '.']) || key.contains(['[', '>']);
        let (text, mut target) = (Some(key.to_owned()), Target::default());
        match matches {
            _ if Ref::parse(key).is_some() => target.node_id = text,
            Ok(matches) if has_syntax || matches.iter().any(is_field_here) => target.selector = text,
            _ => target.name = text,
        }
        let filled = fill(cx, step, &target, &value).await;
        filled.map_err(|error| error.with("field", key).with("fieldsFilled", done))?;
    }
    Ok(Output::default())
}

pub(super) async fn fill(cx: &Cx, step: &Step, target: &Target, value: &str) -> Result<()> {
    let value = &value.replace("\r\n", "\n");
    let attempt = async || {
        let (tab, located) = cx.locate_to_act(target, Want::suiting(is_field)).await?;
        let field = Field::of(&tab, located.node).await?;
        let role = tab.read(|tree, _| tree.get(field.node).map(|node| node.role)).unwrap_or_default();
        match (field.kind, role) {
            (Kind::Select, _) | (Kind::None, Role::Combobox | Role::Listbox | Role::RadioGroup) => {
                Ok(Rest::Select)
            }
            (Kind::Toggle, _) | (Kind::None, Role::Checkbox | Role::Switch | Role::Radio) => {
                let is_on = field.value == "true" || tab.has_state(field.node, States::CHECKED);
                Ok(if is_on == switch_position(value)? { Rest::Nothing } else { Rest::Toggle(located.node) })
            }
            (Kind::None, _) => Err(not_a_field(&tab, located.node)),
            _ => enter(cx, &tab, located, field, value).await,
        }
    };
    match cx.patiently(step, attempt).await? {
        Rest::Nothing => Ok(()),
        Rest::Select => select::select_in(cx, step, target, value).await,
        Rest::Toggle(node) => {
            pointer::click_on(cx, step, &cx.chosen_tab()?.target_for(node, target), 1).await
        }
        Rest::ReadBack { mark, field, at_once } => {
            cx.settle(&mark).await?;
            read_back(cx, &mark, &field, at_once.map(|it| *it), value).await
        }
    }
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

async fn enter(cx: &Cx, tab: &Rc<Tab>, located: Located, mut field: Field, value: &str) -> Result<Rest> {
    let node = field.node;
    field.refuse_if_readonly(tab)?;
    if field.secret {
        tab.aim(located, Reach::TYPE).await?;
        cx.ask_about(tab, node, tab.intent(node).await?.as_ref(), TYPING).await?;
    }
    let mark = cx.mark(tab, Some(node.document));
    if field.kind == Kind::Picked {
        tab.aim(located, Reach::TYPE).await?;
        field.value = set_picked(cx, tab, &field, value).await?;
    } else {
        give_focus(tab, located, &field, Some("all")).await?;
        let chord = |key| Chord::parse(key, tab.is_mac()).map(|chord| chord.events());
        // An editor keeps a selection of its own, which only the real key sets.
        let mut events = if field.kind == Kind::Rich { chord("Mod+A")? } else { Vec::new() };
        events.extend(if value.is_empty() { chord("Backspace")? } else { vec![keys::insert(value)] });
        cx.deliver(tab, node, Gesture::Keys, events).await?;
        field.value = value.to_owned();
    }
    let at_once = tab.unless_navigating(Field::read(tab, node)).await.ok().flatten().map(Box::new);
    Ok(Rest::ReadBack { mark, field, at_once })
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

/// `wanted` holds the value that was entered. A field that went away is judged by what it held at once.
async fn read_back(cx: &Cx, mark: &Mark, wanted: &Field, at_once: Option<Field>, given: &str) -> Result<()> {
    let (tab, node) = (&mark.tab, wanted.node);
    let settled = match mark.is_superseded() {
        true if at_once.is_none() => {
            cx.note("The page moved on before the value could be read back.");
            return Ok(());
        }
        true => None,
        false => match Field::read(tab, node).await? {
            // A framework may have replaced the field, and kept the focus in it.
            None => Some(Field::of(tab, tab.focused().await?).await?).filter(|it| it.holds(given)),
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
        Some(held) if held.kind == Kind::Rich && held.value.len() > DRAWN_CHARS && held.is_part_of(given) => {
            "was read back only as far as the editor draws it".to_owned()
        }
        _ => return Err(mismatch(tab, node, held.as_ref())),
    };
    cx.note(format!("The value of {} {note}.", tab.words_for(node)));
    Ok(())
}
