//! select: in a native list by script, and in any other as a person would.

use std::rc::Rc;

use page::{NodeId, Role, States};
use policy::Tier;
use serde::Deserialize;
use serde_json::json;
use wire::step::{Arg, Step, Target};
use wire::text::{one_line, quote};
use wire::{Code, Result};

use super::choices::{Facts, Marking, Offer, choosable, disabled, loosely, no_option, split};
use super::fill::fill;
use super::options::with_facts;
use super::pointer::click_on;
use super::successor::{Whereabouts, lost, removed};
use super::{Effect, Operation, drawn_list, needs_target_and_value, target, value};
use crate::engine::attempt::Reach;
use crate::engine::reply::Output;
use crate::engine::target::{Located, Want};
use crate::engine::widgets::field::{Field, Kind, is_field};
use crate::engine::{Cx, Tab};

const MAX_CHOICES: usize = 200;

pub const SELECT: Operation = Operation {
    name: "select",
    takes: &[Arg::Target, Arg::Value],
    help: "value: an option's label or value",
    tier: Tier::Write,
    effect: Effect::Stays,
    prepare: needs_target_and_value,
    run: |cx, step| {
        Box::pin(async { select_in(cx, step, target(step)?, value(step)?).await.map(|()| Output::default()) })
    },
};

/// See `ListParts` in `extension/src/probe/act/lists.ts`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Parts {
    stand_in: Option<u32>,
    pub backing: Option<u32>,
    pub takes_many: bool,
}

impl Parts {
    pub async fn of(tab: &Tab, node: NodeId) -> Result<Self> {
        tab.peek(node.document, "listParts", json!([node.local])).await
    }
}

enum Rest {
    Nothing,
    Radio(NodeId),
    Drawn(Rc<Tab>, Box<Field>, Parts),
}

pub(super) async fn select_in(cx: &Cx, step: &Step, target: &Target, wanted: &str) -> Result<()> {
    let attempt = async || {
        let (tab, located) = match cx.locate_to_act(target, Want::suiting(is_field)).await {
            Err(error) if error.code == Code::AmbiguousTarget => {
                return radio_of(&*cx.chosen_tab()?, target, wanted).await?.map(Rest::Radio).ok_or(error);
            }
            outcome => outcome?,
        };
        let mut field = Field::of(&tab, located.node).await?;
        let mut parts = Parts::of(&tab, field.node).await?;
        if let Some(local) = parts.stand_in {
            field = Field::of(&tab, NodeId { local, ..field.node }).await?;
            parts = Parts::of(&tab, field.node).await?;
        }
        match field.kind {
            Kind::Select => choose_native(cx, &tab, &field, wanted).await.map(|()| Rest::Nothing),
            _ => Ok(Rest::Drawn(tab, Box::new(field), parts)),
        }
    };
    match cx.patiently(step, attempt).await? {
        Rest::Drawn(_, field, _) if field.suggests => {
            Box::pin(fill(cx, step, target, wanted)).await.map(drop)
        }
        Rest::Drawn(tab, field, parts) => {
            Box::pin(drawn_list::choose(cx, step, tab, *field, parts, wanted)).await
        }
        Rest::Radio(radio) => {
            click_on(cx, step, &cx.chosen_tab()?.target_for(radio, target), 1).await.map(drop)
        }
        Rest::Nothing => Ok(()),
    }
}

/// Of a selector that matches a group of radio buttons, the one that is meant.
pub(super) async fn radio_of(tab: &Tab, target: &Target, wanted: &str) -> Result<Option<NodeId>> {
    let Some(selector) = target.selector.as_deref().filter(|it| !it.trim().is_empty()) else {
        return Ok(None);
    };
    let radios = tab.by_selector(selector, Some("radio"), false).await?;
    let labelled = tab
        .read(|tree, _| radios.iter().filter_map(|id| Some((*id, one_line(&tree.get(*id)?.name)))).collect());
    let offers = with_facts(tab, labelled).await?;
    Ok(choosable(&format!("The group {}", quote(selector, 80)), &offers, wanted)?.map(|it| it.node))
}

/// The list of an `<option>` that has no box to click.
pub(super) fn list_of_option(tab: &Tab, node: NodeId) -> Option<NodeId> {
    tab.read(|tree, _| {
        let option = tree.get(node).filter(|node| node.tag == "option")?;
        tree.ancestors(option).find(|it| it.tag == "select" && it.role == Role::Combobox).map(|it| it.id)
    })
}

pub(super) async fn native_offers(tab: &Tab, list: NodeId) -> Result<Vec<Offer>> {
    #[derive(Deserialize)]
    struct Native {
        local: u32,
        label: String,
        facts: Facts,
    }
    let options: Vec<Native> = tab.peek(list.document, "nativeOptions", json!([list.local])).await?;
    let offer = |Native { local, label, facts }| Offer {
        node: NodeId { local, ..list },
        label: one_line(&label),
        facts,
    };
    Ok(options.into_iter().map(offer).collect())
}

pub(super) async fn choose_option(cx: &Cx, tab: &Rc<Tab>, list: NodeId, option: NodeId) -> Result<()> {
    let offers = native_offers(tab, list).await?;
    match offers.iter().find(|it| it.node == option) {
        Some(offer) if offer.facts.disabled => Err(disabled(offer)),
        Some(offer) => set(cx, tab, list, &[offer]).await,
        None => Err(tab.left_page(option)),
    }
}

async fn choose_native(cx: &Cx, tab: &Rc<Tab>, field: &Field, wanted: &str) -> Result<()> {
    let (offers, words) = (native_offers(tab, field.node).await?, tab.words_for(field.node));
    let takes_many = offers.iter().any(|it| it.facts.takes_many);
    let choices = if takes_many { several(&offers, wanted)? } else { vec![wanted] };
    let labels = || offers.iter().map(|it| it.label.clone()).collect();
    let chosen = choices
        .into_iter()
        .map(|choice| choosable(&words, &offers, choice)?.ok_or_else(|| no_option(&words, choice, labels())));
    set(cx, tab, field.node, &chosen.collect::<Result<Vec<_>>>()?).await
}

pub(super) fn several<'w>(offers: &[Offer], wanted: &'w str) -> Result<Vec<&'w str>> {
    match wanted.matches([',', ';', '\n']).nth(MAX_CHOICES) {
        Some(_) => {
            Err(Code::LimitExceeded.error(format!("select takes at most {MAX_CHOICES} choices at once.")))
        }
        None => Ok(split(offers, wanted)),
    }
}

async fn set(cx: &Cx, tab: &Rc<Tab>, list: NodeId, chosen: &[&Offer]) -> Result<()> {
    futures::try_join!(
        tab.aim(Located { node: list, point: None }, Reach::TYPE),
        Whereabouts::remember(tab, list)
    )?;
    let (words, is_secret) = (tab.words_for(list), tab.has_state(list, States::SECRET));
    let (mark, writes) = (cx.mark(tab, Some(list.document)), cx.progress.writes.get());
    cx.will_write();
    let locals: Vec<u32> = chosen.iter().map(|it| it.node.local).collect();
    match tab.probe(list.document, "chooseOptions", json!([list.local, locals])).await {
        Ok(true) => {}
        Ok(false) => {
            cx.progress.writes.set(writes);
            return Err(tab.left_page(list));
        }
        // The page's handler for the change opened it.
        Err(error) if error.code == Code::DialogOpen => return Ok(()),
        Err(error) => return Err(error),
    }
    cx.settle(&mark).await?;
    if mark.is_superseded() {
        cx.note("The page moved on before the choice could be read back.");
        return Ok(());
    }
    let now = match Whereabouts::of(tab, list).await? {
        Whereabouts::Here(now) => now,
        Whereabouts::Removed => {
            cx.note(removed(&words));
            return Ok(());
        }
        Whereabouts::Lost => return Err(lost(&words)),
    };
    let mut held = native_offers(tab, now).await?;
    held.retain(|it| it.facts.mark == Marking::Checked);
    // A label may gain a count or a tick once it is chosen. A value may be only a position.
    let is_same = |one: &Offer, other: &Offer| {
        let [left, right] = [one, other].map(|it| loosely(it.label.split('(').next().unwrap_or_default()));
        one.facts.value == other.facts.value && (left.starts_with(&right) || right.starts_with(&left))
    };
    if chosen.iter().all(|it| held.iter().any(|other| is_same(it, other)))
        && held.iter().all(|it| chosen.iter().any(|other| is_same(it, other)))
    {
        return Ok(());
    }
    let labels: Vec<&str> = held.iter().map(|it| it.label.as_str()).collect();
    let held = if is_secret { "another option".to_owned() } else { quote(&labels.join(", "), 120) };
    let words = if now == list { words } else { tab.words_for(now) };
    Err(Code::ValueMismatch.error(format!("{words} holds {held}: the page refused or changed the choice.")))
}
