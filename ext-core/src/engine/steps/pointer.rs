//! click, doubleClick and hover.

use std::rc::Rc;

use page::{Node, NodeId, Role};
use policy::{Tier, risk};
use serde_json::json;
use wire::step::{Arg, Button, Step, Target};
use wire::{Code, Error, Result};

use super::toggled::Toggle;
use super::{Effect, Operation, needs_target, select, target};
use crate::engine::attempt::{Act, Reach};
use crate::engine::input::{Gesture, mouse};
use crate::engine::reply::Output;
use crate::engine::settle::Mark;
use crate::engine::tab::Look;
use crate::engine::target::{Located, Want};
use crate::engine::{Cx, Tab};

/// What moves for longer does so for ever, and a person would click it on the move.
const STILLNESS_MS: f64 = 500.0;

pub const CLICK: Operation = Operation {
    name: "click",
    takes: &[Arg::Target, Arg::Button],
    help: "",
    tier: Tier::Write,
    effect: Effect::MayNavigate,
    prepare: needs_target,
    run: |cx, step| Box::pin(click(cx, step, 1)),
};

pub const DOUBLE_CLICK: Operation =
    Operation { name: "doubleClick", run: |cx, step| Box::pin(click(cx, step, 2)), ..CLICK };

pub const HOVER: Operation = Operation {
    name: "hover",
    takes: &[Arg::Target],
    effect: Effect::None,
    run: |cx, step| Box::pin(hover(cx, step)),
    ..CLICK
};

pub(super) const CLICKING: Act = Act { verb: "a click on", risk: risk::of_activation };

async fn click(cx: &Cx, step: &Step, count: u8) -> Result<Output> {
    if let Some(doubt) = click_on(cx, step, target(step)?, count).await? {
        cx.note(doubt);
    }
    Ok(Output::default())
}

/// Returns a remark if only the press had an effect.
pub(super) async fn click_on(cx: &Cx, step: &Step, target: &Target, count: u8) -> Result<Option<String>> {
    let button = step.button.unwrap_or_default();
    let started = cx.clock();
    let attempt = async || {
        let (tab, located) = match cx.locate_to_act(target, Want::suiting(Node::is_interactive)).await {
            Err(error) if error.code == Code::TargetHidden => {
                // The error stands, whatever comes of this.
                let _ = hover_around(cx, target).await;
                return Err(error);
            }
            outcome => outcome?,
        };
        if let Some(list) = select::list_of_option(&tab, located.node) {
            return select::choose_option(cx, &tab, list, located.node).await.map(|()| None);
        }
        if may_hold_controls(&tab, located) {
            cx.page(Look::Thorough).await?;
        }
        let aimed =
            tab.aim(located, Reach { still: cx.clock() - started < STILLNESS_MS, ..Reach::CLICK }).await?;
        let node = aimed.node;
        cx.ask_about(&tab, node, aimed.intent.as_ref(), CLICKING).await?;
        let control = NodeId { local: aimed.intent.as_ref().map_or(node.local, |it| it.control), ..node };
        let toggle = aimed.intent.and_then(|it| it.toggle).filter(|_| count == 1 && button == Button::Left);
        let toggle = toggle.map(|state_before| {
            let is_shown = tab.read(|tree, _| tree.get(control).is_some());
            Toggle {
                node: control,
                words: tab.words_for(if is_shown { control } else { node }),
                state_before,
            }
        });
        let mark = cx.mark(&tab, Some(node.document));
        let mut delivery =
            cx.deliver(&tab, node, Gesture::Click, mouse::clicks(aimed.point, button, count)).await?;
        // A field that loses the focus to the press often shows an error, which pushes the target away.
        if delivery.slipped {
            let finishing = async {
                let point = tab.aim(Located { node, point: None }, Reach::CLICK).await?.point;
                cx.deliver(&tab, node, Gesture::Release, mouse::clicks(point, button, count)).await
            };
            delivery = finishing.await.map_err(Error::uncertain)?;
        }
        Ok(Some((mark, delivery, control, toggle)))
    };
    let Some((mark, delivery, control, toggle)) = cx.patiently(step, attempt).await? else { return Ok(None) };
    let tab = &mark.tab;
    let is_native_list = tab.read(|tree, _| tree.get(control).is_some_and(|node| node.tag == "select"));
    let is_whole = delivery.was_seen() && (delivery.clicked || button != Button::Left || is_native_list);
    let doubt = (!is_whole).then(|| (tab.fingerprint(), tab.words_for(control)));
    cx.settle(&mark).await?;

    if mark.is_superseded() {
        return Ok(None);
    }
    if is_native_list {
        cx.note("A native list does not open in the background. Use select.");
    }
    // A menu that opens on the press covers its button before the release.
    if let Some((before, words)) = doubt {
        if before == tab.fingerprint() && !mark.caused_requests() {
            let message = format!(
                "No click reached {words}: the page took or moved it away, and nothing changed. Try focus and a key."
            );
            return Err(Code::NoEffect.error(message).uncertain());
        }
        if toggle.is_none() {
            return Ok(Some(format!(
                "The page changed at the press on {words}, and no whole click followed."
            )));
        }
    }
    match toggle {
        Some(toggle) => toggle.confirm(cx, step, &mark).await.map(|()| None),
        None => Ok(None),
    }
}

/// Such as a row or a card, in which only a listener may tell a control from a picture.
fn may_hold_controls(tab: &Tab, located: Located) -> bool {
    tab.read(|tree, _| {
        let is_holder = |it: &&Node| !it.role.is_control() || matches!(it.role, Role::Tab | Role::TreeItem);
        let holder = tree.get(located.node).filter(is_holder).filter(|_| located.point.is_none());
        holder.is_some_and(|it| tree.subtree(it).filter(|inner| inner.role != Role::Text).nth(2).is_some())
    })
}

/// A row often shows its buttons only under the pointer.
async fn hover_around(cx: &Cx, target: &Target) -> Result<()> {
    // What is hidden has no name or role to be checked, until it shows.
    let target = Target { name: None, role: None, ..target.clone() };
    let (tab, Located { node, .. }) =
        cx.locate_to_act(&target, Want { may_be_hidden: true, ..Want::default() }).await?;
    let holder: Option<u32> = tab.probe(node.document, "holderOf", json!([node.local])).await?;
    let Some(local) = holder else { return Ok(()) };
    let writes = cx.progress.writes.get();
    let hovered = hover_on(cx, &tab, Located { node: NodeId { local, ..node }, point: None }).await;
    cx.progress.writes.set(writes);
    cx.settle(&hovered?).await
}

async fn hover_on(cx: &Cx, tab: &Rc<Tab>, located: Located) -> Result<Mark> {
    let aimed = tab.aim(located, Reach::HOVER).await?;
    let mark = cx.mark(tab, Some(aimed.node.document));
    let events = vec![mouse::move_to(aimed.point, None)];
    cx.deliver(tab, aimed.node, Gesture::Hover, events).await?.require_seen(tab, aimed.node).map(|()| mark)
}

async fn hover(cx: &Cx, step: &Step) -> Result<Output> {
    let attempt = async || {
        let (tab, located) = cx.locate_to_act(target(step)?, Want::default()).await?;
        hover_on(cx, &tab, located).await
    };
    cx.settle(&cx.patiently(step, attempt).await?).await.map(|()| Output::default())
}
