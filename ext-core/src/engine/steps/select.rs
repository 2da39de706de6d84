//! select: in a native list by script, and in any other as a person would.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::json;

use super::field::{Field, Kind, is_field, mismatch};
use super::fill::fill;
use super::{Effect, Operation, drawn_list, needs_target_and_value, target, value};
use crate::engine::attempt::Reach;
use crate::engine::reply::Output;
use crate::engine::target::{Located, Want};
use crate::engine::{Cx, Tab};
use crate::page::{NodeId, Role};
use crate::policy::Tier;
use crate::protocol::step::{Arg, Step, Target};
use crate::protocol::{Code, Error, Result};
use crate::view::text::{clip, quote};

const MAX_LISTED: usize = 15;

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

/// See `Choice` in `extension/src/probe/act/lists.ts`.
#[derive(Deserialize)]
#[serde(untagged)]
enum Choice {
    Chosen { chosen: Vec<String> },
    Missing { missing: String, options: Vec<String> },
    Disabled { disabled: String },
}

pub(super) async fn select_in(cx: &Cx, step: &Step, target: &Target, wanted: &str) -> Result<()> {
    let attempt = async || {
        let (tab, located) = cx.locate_to_act(target, Want::suiting(is_field)).await?;
        let field = Field::of(&tab, located.node).await?;
        match field.kind {
            Kind::Select => choose_native(cx, &tab, field.node, wanted).await.map(|()| None),
            _ => Ok(Some((tab, field))),
        }
    };
    match cx.patiently(step, attempt).await? {
        Some((_, field)) if field.suggests => Box::pin(fill(cx, step, target, wanted)).await.map(drop),
        Some((tab, field)) => drawn_list::choose(cx, step, tab, field, target, wanted).await,
        None => Ok(()),
    }
}

/// The list and the label of an `<option>`, which has no box to click.
pub(super) fn native_option(tab: &Tab, node: NodeId) -> Option<(NodeId, String)> {
    tab.read(|tree, _| {
        let option = tree.get(node).filter(|node| node.tag == "option")?;
        let list = tree.ancestors(option).find(|it| it.tag == "select" && it.role == Role::Combobox)?;
        Some((list.id, option.name.clone()))
    })
}

pub(super) async fn choose_native(cx: &Cx, tab: &Rc<Tab>, list: NodeId, wanted: &str) -> Result<()> {
    tab.aim(Located { node: list, point: None }, Reach::TYPE).await?;
    let (mark, writes) = (cx.mark(tab, Some(list.document)), cx.progress.writes.get());
    cx.will_write();
    let chosen = match tab.probe(list.document, "chooseOptions", json!([list.local, wanted])).await {
        Ok(Choice::Chosen { chosen }) => chosen.join(", "),
        Ok(Choice::Missing { missing, options }) => {
            cx.progress.writes.set(writes);
            return Err(no_option(tab, list, &missing, options));
        }
        Ok(Choice::Disabled { disabled }) => {
            cx.progress.writes.set(writes);
            return Err(Code::TargetDisabled
                .error(format!("The option {} is disabled. Choose another.", quote(&disabled, 80))));
        }
        // The page's handler for the change opened it.
        Err(error) if error.code == Code::DialogOpen => return Ok(()),
        Err(error) => return Err(error),
    };
    cx.settle(&mark).await?;
    match mark.is_superseded() {
        true => Ok(()),
        false => match Field::read(tab, list).await? {
            Some(held) if held.value != chosen => Err(mismatch(tab, list, Some(&held))),
            _ => Ok(()),
        },
    }
}

pub(super) fn no_option(tab: &Tab, list: NodeId, wanted: &str, mut options: Vec<String>) -> Error {
    let (count, lower) = (options.len(), wanted.to_lowercase());
    if count > MAX_LISTED {
        let likeness = |option: &String| {
            (strsim::jaro_winkler(&clip(&lower, 80), &clip(option, 80).to_lowercase()) * 1000.0) as u32
        };
        options.sort_by_cached_key(|option| std::cmp::Reverse(likeness(option)));
    }
    let listed: Vec<String> =
        options.iter().take(MAX_LISTED).map(|option| clip(option, 60).into_owned()).collect();
    let message = format!(
        "{} has no option {} among its {count}. Choose one that it has.",
        tab.words_for(list),
        quote(wanted, 80)
    );
    Code::OptionNotFound.error(message).with("options", listed)
}
