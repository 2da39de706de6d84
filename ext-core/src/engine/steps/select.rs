//! select: in a native list by script, and in any other as a person would.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::json;

use super::field::{Field, Kind, is_field, mismatch};
use super::pointer::click_on;
use super::{Effect, Operation, fill, needs_target_and_value, target, value};
use crate::engine::attempt::Reach;
use crate::engine::reply::Output;
use crate::engine::tab::Look;
use crate::engine::target::{Located, Want};
use crate::engine::{Cx, Tab};
use crate::page::{Node, NodeId, Role, States, Tree};
use crate::policy::Tier;
use crate::protocol::step::{Step, Target};
use crate::protocol::{Code, Error, Result};
use crate::view::text::{clip, one_line, quote, same_words};

const MAX_LISTED: usize = 15;
const MAX_SCROLLS: usize = 200;

pub const SELECT: Operation = Operation {
    name: "select",
    help: "value: an option's label or value",
    tier: Tier::Write,
    effect: Effect::Stays,
    prepare: needs_target_and_value,
    run: |cx, step| {
        Box::pin(async { select_in(cx, step, target(step)?, value(step)?).await.map(|()| Output::default()) })
    },
};

/// See `Choice` in `extension/src/probe/act/fields.ts`.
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
            _ => Ok(Some((tab, located.node, field))),
        }
    };
    match cx.patiently(step, attempt).await? {
        Some((tab, list, field)) => Custom { cx, step, tab, list, wanted }.choose(target, &field).await,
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

fn no_option(tab: &Tab, list: NodeId, wanted: &str, mut options: Vec<String>) -> Error {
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

/// A list that the page draws itself.
struct Custom<'c> {
    cx: &'c Cx,
    step: &'c Step,
    tab: Rc<Tab>,
    list: NodeId,
    wanted: &'c str,
}

fn is_option(node: &Node) -> bool {
    use Role::*;
    matches!(node.role, Option | MenuItem | MenuItemRadio | MenuItemCheckbox | TreeItem | Radio)
        && node.tag != "option"
}

impl Custom<'_> {
    async fn choose(&self, target: &Target, field: &Field) -> Result<()> {
        let Self { cx, step, tab, list, wanted } = self;
        let mut others = Vec::new();
        if self.options(&others).is_empty()
            || tab.has_state(*list, States::COLLAPSED)
            || !self.holds_its_options()
        {
            if !tab.has_state(*list, States::EXPANDED) {
                others = tab.read(|tree, _| tree.iter().filter(|it| is_option(it)).map(|it| it.id).collect());
                click_on(cx, step, &tab.target_for(*list, target), 1).await?;
            }
            let opened = async || {
                cx.page(Look::Quick).await?;
                self.options(&others)
                    .first()
                    .map(drop)
                    .ok_or_else(|| no_option(tab, *list, wanted, Vec::new()))
            };
            let filters = field.kind == Kind::Text && !field.readonly;
            if filters && self.matching(&others).is_none() {
                Box::pin(fill::fill(cx, step, &tab.target_for(field.node, target), wanted)).await?;
            }
            cx.patiently(step, opened).await?;
        }
        let (option, label) = self.find(&others).await?;
        if self.holds_its_options()
            && tab.has_state(option, States::SELECTED | States::CHECKED)
            && others.is_empty()
        {
            return Ok(());
        }
        click_on(cx, step, &tab.target_for(option, target), 1).await?;
        if tab.obstruction().is_some() || tab.world(list.document).is_err() {
            return Ok(());
        }
        let took = async || {
            cx.page(Look::Quick).await?;
            let is_chosen = tab.has_state(option, States::SELECTED | States::CHECKED)
                || tab.read(|tree, _| self.shows(tree, &label));
            is_chosen.then_some(()).ok_or_else(|| Code::AssertionFailed.error(""))
        };
        cx.patiently(step, took).await.map_err(|_| {
            let words = tab.words_for(*list);
            Code::ValueMismatch
                .error(format!("The option was clicked, but {words} does not show it. Look at the page."))
                .uncertain()
        })
    }

    fn holds_its_options(&self) -> bool {
        self.tab.read(|tree, _| tree.get(self.list).is_some_and(|list| tree.subtree(list).any(is_option)))
    }

    /// Those inside the list or, if it has none, those elsewhere that are not among `others`.
    fn options(&self, others: &[NodeId]) -> Vec<(NodeId, String)> {
        let is_inside = self.holds_its_options();
        let others: rustc_hash::FxHashSet<_> = others.iter().collect();
        self.tab.read(|tree, _| {
            let scope = if is_inside { tree.get(self.list) } else { tree.root() };
            let options = scope.into_iter().flat_map(|scope| tree.subtree(scope)).filter(|it| is_option(it));
            let options =
                options.filter(|it| is_inside || (!others.contains(&it.id) && it.role != Role::Radio));
            options.map(|it| (it.id, one_line(&it.name))).collect()
        })
    }

    fn matching(&self, others: &[NodeId]) -> Option<(NodeId, String)> {
        let (options, wanted) = (self.options(others), one_line(self.wanted));
        let exact = options.iter().find(|(_, label)| *label == wanted);
        exact
            .or_else(|| options.iter().find(|(_, label)| label.to_lowercase() == wanted.to_lowercase()))
            .cloned()
            .or_else(|| {
                let mut alike = options.iter().filter(|(_, label)| same_words(label, &wanted));
                alike.next().filter(|_| alike.next().is_none()).cloned()
            })
    }

    async fn by_value(&self, options: &[(NodeId, String)]) -> Result<Option<(NodeId, String)>> {
        let Some((first, _)) = options.first() else { return Ok(None) };
        let locals: Vec<u32> = options.iter().map(|(id, _)| id.local).collect();
        let values: Vec<Option<String>> =
            self.tab.probe(first.document, "optionValues", json!([locals])).await?;
        Ok(options
            .iter()
            .zip(values)
            .find(|(_, value)| value.as_deref() == Some(self.wanted))
            .map(|(it, _)| it.clone()))
    }

    /// A long list may draw only the options in view, so it is read from its top down.
    async fn find(&self, others: &[NodeId]) -> Result<(NodeId, String)> {
        let Self { cx, tab, .. } = self;
        let mut seen: Vec<String> = Vec::new();
        for turn in 0..MAX_SCROLLS {
            let options = self.options(others);
            if let Some(found) = self.matching(others).or(self.by_value(&options).await?) {
                return Ok(found);
            }
            let new: Vec<String> =
                options.iter().map(|(_, label)| label.clone()).filter(|it| !seen.contains(it)).collect();
            let is_exhausted = new.is_empty() && turn > 2;
            seen.extend(new);
            let Some((option, _)) = options.first().filter(|_| !is_exhausted && cx.time_left() > 1000.0)
            else {
                break;
            };
            let mark = cx.mark(tab, Some(option.document));
            let pages = if turn == 0 { -1e6 } else { 0.9 };
            tab.probe::<()>(option.document, "scrollBy", json!([option.local, 0, pages, true])).await?;
            cx.settle(&mark).await?;
        }
        Err(no_option(tab, self.list, self.wanted, seen))
    }

    /// Whether the closed list, or the text just around it, says the label.
    fn shows(&self, tree: &Tree, label: &str) -> bool {
        let Some(list) = tree.get(self.list) else { return true };
        let label = label.to_lowercase();
        let says = |text: &str| {
            !text.trim().is_empty()
                && (text.to_lowercase().contains(&label) || label.starts_with(&text.to_lowercase()))
        };
        let is_small =
            |outer: &&Node| tree.subtree(outer).nth(60).is_none() && !tree.subtree(outer).any(is_option);
        let around = std::iter::once(list).chain(tree.ancestors(list).take(3)).take_while(is_small).last();
        let is_open = list.states.contains(States::EXPANDED);
        (!is_open && list.value.as_deref().is_some_and(says))
            || around.is_some_and(|outer| tree.text(outer, 2000).to_lowercase().contains(&label))
    }
}
