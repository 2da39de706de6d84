//! click, doubleClick and hover.

use super::{Effect, Operation, needs_target, select, target};
use crate::engine::attempt::{Act, Reach};
use crate::engine::input::{Gesture, mouse};
use crate::engine::reply::Output;
use crate::engine::tab::Look;
use crate::engine::target::Want;
use crate::engine::{Cx, Tab};
use crate::page::{Node, NodeId, Role, States};
use crate::policy::{Tier, risk};
use crate::protocol::step::{Button, Step, Target};
use crate::protocol::{Code, Result};

pub const CLICK: Operation = Operation {
    name: "click",
    help: "",
    tier: Tier::Write,
    effect: Effect::MayNavigate,
    prepare: needs_target,
    run: |cx, step| Box::pin(click(cx, step, 1)),
};

pub const DOUBLE_CLICK: Operation =
    Operation { name: "doubleClick", run: |cx, step| Box::pin(click(cx, step, 2)), ..CLICK };

pub const HOVER: Operation =
    Operation { name: "hover", effect: Effect::None, run: |cx, step| Box::pin(hover(cx, step)), ..CLICK };

pub(super) const CLICKING: Act = Act { verb: "a click on", risk: risk::of_activation };

async fn click(cx: &Cx, step: &Step, count: u8) -> Result<Output> {
    click_on(cx, step, target(step)?, count).await.map(|()| Output::default())
}

pub(super) async fn click_on(cx: &Cx, step: &Step, target: &Target, count: u8) -> Result<()> {
    let button = step.button.unwrap_or_default();
    let want = Want::suiting(Node::is_interactive);
    let attempt = async || {
        let (tab, located) = cx.locate_to_act(target, want).await?;
        if let Some((list, label)) = select::native_option(&tab, located.node) {
            return select::choose_native(cx, &tab, list, &label).await.map(|()| None);
        }
        let aimed = tab.aim(located, Reach::CLICK).await?;
        cx.ask_about(&tab, aimed.node, aimed.intent.as_ref(), CLICKING).await?;
        let control =
            NodeId { local: aimed.intent.as_ref().map_or(aimed.node.local, |it| it.control), ..aimed.node };
        let toggle = toggle_state(&tab, control).filter(|_| count == 1 && button == Button::Left);
        let mark = cx.mark(&tab, Some(aimed.node.document));
        let events = mouse::clicks(aimed.point, button, count);
        let delivery = cx.deliver(&tab, aimed.node, Gesture::Click(aimed.inner_point), events).await?;
        Ok(Some((mark, delivery, control, toggle)))
    };
    let Some((mark, delivery, control, toggle)) = cx.patiently(step, attempt).await? else { return Ok(()) };
    let tab = &mark.tab;
    let is_native_list = tab.read(|tree, _| tree.get(control).is_some_and(|node| node.tag == "select"));
    let is_whole = delivery.was_seen() && (delivery.clicked || button != Button::Left || is_native_list);
    let doubt = (!is_whole).then(|| (tab.fingerprint(), tab.words_for(control)));
    cx.settle(&mark).await?;

    if mark.is_superseded() {
        return Ok(());
    }
    if is_native_list {
        cx.note("A native list does not open in the background. Use select.");
    }
    // A menu that opens on the press covers its button before the release.
    if let Some((_, words)) =
        doubt.filter(|(before, _)| *before == tab.fingerprint() && !mark.caused_requests())
    {
        return Err(Code::NoEffect
            .error(format!("No click reached {words}: the page took or moved it away, and nothing changed. Try focus and a key."))
            .uncertain());
    }
    let Some(before) = toggle else { return Ok(()) };
    let toggled = async || match toggle_state(&*cx.page(Look::Quick).await?, control) == Some(before) {
        true => Err(Code::AssertionFailed.error("")),
        false => Ok(()),
    };
    match toggle_state(tab, control) == Some(before) && cx.patiently(step, toggled).await.is_err() {
        true if !mark.is_superseded() => Err(Code::NoEffect
            .error(format!(
                "{} was clicked, but its state stayed the same. See what the page says.",
                tab.words_for(control)
            ))
            .uncertain()),
        _ => Ok(()),
    }
}

/// The state of a control that a click must change.
fn toggle_state(tab: &Tab, control: NodeId) -> Option<States> {
    tab.read(|tree, _| {
        let node = tree.get(control)?;
        let state = node.states & (States::CHECKED | States::MIXED);
        let toggles = matches!(node.role, Role::Checkbox | Role::Switch)
            || (node.role == Role::Radio && state.is_empty());
        toggles.then_some(state)
    })
}

async fn hover(cx: &Cx, step: &Step) -> Result<Output> {
    let attempt = async || {
        let (tab, located) = cx.locate_to_act(target(step)?, Want::default()).await?;
        let aimed = tab.aim(located, Reach::HOVER).await?;
        let mark = cx.mark(&tab, Some(aimed.node.document));
        let events = vec![mouse::move_to(aimed.point, None)];
        cx.deliver(&tab, aimed.node, Gesture::Hover(aimed.inner_point), events).await.map(|_| mark)
    };
    cx.settle(&cx.patiently(step, attempt).await?).await.map(|()| Output::default())
}
