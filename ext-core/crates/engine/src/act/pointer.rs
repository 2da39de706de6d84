//! Clicking and hovering.

use std::rc::Rc;

use chrome::input::{keys, mouse};
use chrome::probe::{self, Arrival, Gesture, Reach, Verdict};
use page::records::Anchors;
use page::{Node, Role};
use tab::Tab;
use tab::state::model::Depth;
use wire::choices::{Button, Clicking};
use wire::times::steps::STILLNESS_MS;
use wire::{Code, Locator, NodeId};

use crate::act::delivery;
use crate::act::guard::Guard;
use crate::act::head_start::{self, HeadStart};
use crate::act::lists::native;
use crate::act::settle::{self, Mark};
use crate::act::toggled::Toggle;
use crate::act::{aim, vetting};
use crate::call::attempt;
use crate::call::gate::Call;
use crate::locate::choice::Want;
use crate::locate::element::{self, Located};
use crate::locate::judging::Act;
use crate::miss::{Attempt, Miss, Obstacle};

pub fn check_modifiers(names: &[String]) -> wire::Result<()> {
    keys::held(names, false).map(drop)
}

/// Returns a remark if only the press had an effect.
pub async fn click(call: &Call, target: &Locator, how: &Clicking) -> Attempt<Option<String>> {
    let started = call.clock();
    let attempt = async || try_click(call, target, how, call.clock() - started < STILLNESS_MS).await;
    let Some(Sent { mark, delivery, control, toggle }) = attempt::retry(call, attempt).await? else {
        return Ok(None);
    };
    let tab = &mark.tab;
    let is_native_list = tab.read(|tree| tree.get(control).is_some_and(|node| node.tag == "select"));
    let is_whole = delivery.verdict == Verdict::Reached
        && (delivery.clicked || how.button != Button::Left || is_native_list);
    let doubt = (!is_whole).then(|| (tab.fingerprint(), tab.words_for(control)));
    settle::settle(call, &mark).await?;

    if mark.is_superseded() {
        return Ok(None);
    }
    if is_native_list {
        call.note("A native list does not open in the background. Use select.");
    }
    // A menu that opens on the press covers its button before the release.
    if let Some((before, words)) = doubt {
        if before == tab.fingerprint() && !mark.caused_requests() {
            let message = format!(
                "No click reached {words}: the page took or moved it away, and nothing changed. Try focus and a key."
            );
            return Err(Miss::failed(Code::NoEffect, message).uncertain());
        }
        if toggle.is_none() {
            return Ok(Some(format!(
                "The page changed at the press on {words}, and no whole click followed."
            )));
        }
    }
    match toggle {
        Some(toggle) => toggle.confirm(call, &mark).await.map(|()| None),
        None => Ok(None),
    }
}

struct Sent {
    mark: Mark,
    delivery: Arrival,
    control: NodeId,
    toggle: Option<Toggle>,
}

/// `None` for an option of a native list, which is chosen by script instead.
async fn try_click(call: &Call, target: &Locator, how: &Clicking, still: bool) -> Attempt<Option<Sent>> {
    let tab = call.tab().await?;
    let (button, count, held) = (how.button, how.count, keys::held(&how.modifiers, tab.is_mac())?);
    let clicks = |point| mouse::holding(held, mouse::clicks(point, button, count));
    let guess = head_start::guess(&tab, target);
    // The whole name has had its moment to appear.
    let want = Want { takes_part: !still, ..Want::suiting(Node::is_interactive) };
    let locating = element::locate_to_act(call, target, want);
    let (found, head_start) = futures::join!(locating, HeadStart::take(&tab, guess));
    let plain = found
        .as_ref()
        .ok()
        .map(|(_, located)| *located)
        .filter(|it| it.point.is_none() && !may_hold_controls(&tab, *it));
    let head_start = head_start.zip(plain).and_then(|(head_start, located)| head_start.if_for(located.node));
    let (_, located) = revealing(call, target, found).await?;
    if let Some(list) = native::list_of_option(&tab, located.node) {
        return native::choose_option(call, &tab, list, located.node).await.map(|()| None);
    }
    if may_hold_controls(&tab, located) {
        call.page(Depth::Thorough).await?;
    }
    let (aimed, guard) = match head_start {
        Some((aimed, guard)) => (aimed, Some(guard)),
        None => (
            revealing(call, target, aim::aim(&tab, located, Reach { still, ..Reach::CLICK }).await).await?,
            None,
        ),
    };
    let node = aimed.node;
    // No guard stays armed while someone is asked.
    let guard = guard.filter(|_| vetting::is_harmless(call, &tab, node, aimed.intent.as_ref()));
    vetting::vet_control(call, &tab, node, aimed.intent.as_ref(), Act::Click, Some(aimed.point)).await?;
    let control = NodeId { local: aimed.intent.as_ref().map_or(node.local, |it| it.control), ..node };
    let toggle = aimed.intent.and_then(|it| it.toggle).filter(|_| count == 1 && button == Button::Left);
    let toggle = toggle.map(|state_before| {
        let is_shown = tab.read(|tree| tree.get(control).is_some());
        Toggle { node: control, words: tab.words_for(if is_shown { control } else { node }), state_before }
    });
    let mark = settle::mark(call, &tab, Some(node.document));
    let guard = match guard {
        Some(guard) => guard,
        None => Guard::arm(&tab, node, Gesture::Click).await?,
    };
    let events = clicks(aimed.point);
    let mut delivery = delivery::deliver_past(call, guard, events, || mark.begin_settling()).await?;
    // A field that loses the focus to the press often shows an error, which pushes the target away.
    if delivery.slipped {
        let finishing = async {
            let point = aim::aim(&tab, Located { node, point: None }, Reach::CLICK).await?.point;
            let guard = Guard::arm(&tab, node, Gesture::Release).await?;
            delivery::deliver_past(call, guard, clicks(point), || mark.begin_settling()).await
        };
        delivery = finishing.await.map_err(Miss::uncertain)?;
    }
    Ok(Some(Sent { mark, delivery, control, toggle }))
}

/// Such as a row or a card, in which only a listener may tell a control from a picture.
fn may_hold_controls(tab: &Tab, located: Located) -> bool {
    tab.read(|tree| {
        let is_holder = |it: &&Node| !it.role.is_control() || matches!(it.role, Role::Tab | Role::TreeItem);
        let holder = tree.get(located.node).filter(is_holder).filter(|_| located.point.is_none());
        holder.is_some_and(|it| tree.subtree(it).filter(|inner| inner.role != Role::Text).nth(2).is_some())
    })
}

/// A row often shows its buttons only under the pointer. The miss stands, and the next attempt sees the difference.
async fn revealing<T>(call: &Call, target: &Locator, outcome: Attempt<T>) -> Attempt<T> {
    match outcome.as_ref().err().and_then(Miss::obstacle) {
        Some(Obstacle::Hidden) if hover_around(call, target).await.is_ok_and(|has_hovered| has_hovered) => {}
        Some(Obstacle::Hidden | Obstacle::Absent | Obstacle::Disabled) if target.has_place() => {
            drop(hover_in_place(call, target).await)
        }
        _ => {}
    }
    outcome
}

async fn hover_in_place(call: &Call, target: &Locator) -> Attempt<()> {
    // A section is too wide a guess. Where the page says the words, the pointer is in their row.
    let (tab, mut located) = element::locate_to_act(call, &target.place(), Want::default()).await?;
    if let Some(words) = target.within.as_deref().filter(|_| target.column.is_none() && target.row.is_none())
    {
        located.node =
            tab.read(|tree| Anchors::of(tree, words).nodes().first().copied()).unwrap_or(located.node);
    }
    Ok(settle::settle(call, &hover_on(call, &tab, located).await?).await?)
}

async fn hover_around(call: &Call, target: &Locator) -> Attempt<bool> {
    // What is hidden has no name or role to be checked, until it shows.
    let is_named_only = [&target.node_id, &target.selector, &target.from_step].iter().all(|it| it.is_none());
    let target =
        if is_named_only { target.clone() } else { Locator { name: None, role: None, ..target.clone() } };
    let (tab, Located { node, .. }) =
        element::locate_to_act(call, &target, Want { may_be_hidden: true, ..Want::default() }).await?;
    let Some(local) = tab.probe(probe::holder_of(node)).await? else { return Ok(false) };
    let holder = Located { node: NodeId { local, ..node }, point: None };
    settle::settle(call, &hover_on(call, &tab, holder).await?).await?;
    Ok(true)
}

async fn hover_on(call: &Call, tab: &Rc<Tab>, located: Located) -> Attempt<Mark> {
    let aimed = aim::aim(tab, located, Reach::HOVER).await?;
    let mark = settle::mark(call, tab, Some(aimed.node.document));
    let events = vec![mouse::move_to(aimed.point, None)];
    delivery::require_seen(
        tab,
        aimed.node,
        delivery::deliver(call, tab, aimed.node, Gesture::Hover, events).await?,
    )?;
    Ok(mark)
}

pub async fn hover(call: &Call, target: &Locator) -> Attempt<()> {
    let attempt = async || {
        let (tab, located) = revealing(
            call,
            target,
            element::locate_to_act(call, target, Want::suiting(Node::is_interactive)).await,
        )
        .await?;
        hover_on(call, &tab, located).await
    };
    Ok(settle::settle(call, &attempt::retry(call, attempt).await?).await?)
}

/// A plain click on an element that a step has found.
pub(crate) async fn click_node(call: &Call, tab: &Tab, node: NodeId, given: &Locator) -> Attempt<()> {
    click(call, &tab.locator_of(node).unwrap_or_else(|| given.clone()), &Clicking::PLAIN).await.map(drop)
}
