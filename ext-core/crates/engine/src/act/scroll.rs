//! Scrolls the page or the region around an element, or turns the wheel at a point.

use chrome::input::mouse;
use chrome::probe::{self, Function, Position, Wheel};
use page::States;
use tab::Tab;
use tab::read::geometry;
use tab::state::model::Depth;
use wire::{Locator, NodeId, Point, Result};

use crate::act::{delivery, settle};
use crate::call::attempt;
use crate::call::gate::Call;
use crate::locate::choice::Want;
use crate::locate::element;

const PAGE_SHARE: f64 = 0.85;

#[derive(Clone, Copy)]
pub enum Distance {
    /// To its target or, with none or a region, one screen down.
    Usual,
    Pixels(Point),
    Screens(Point),
}

/// Returns the new position, unless the page has gone.
pub async fn scroll(call: &Call, target: Option<&Locator>, distance: Distance) -> Result<Option<Position>> {
    let located = match target {
        Some(target) => Some(
            attempt::retry(call, async || element::locate_to_act(call, target, Want::default()).await)
                .await?
                .1,
        ),
        None => None,
    };
    let tab = call.page(Depth::Quick).await?;
    // Of a frame, what scrolls is the page inside it.
    let region = match located {
        Some(located) => Some(located.node),
        None => {
            let document = tab.top_document()?;
            let local: Option<u32> = tab.probe(probe::main_frame(document)).await?;
            local.map(|local| NodeId { document, local })
        }
    };
    let inner = region.and_then(|region| tab.model().document_in(region));
    let located = located.filter(|_| inner.is_none());
    let document = inner.or(located.map(|it| it.node.document)).map_or_else(|| tab.top_document(), Ok)?;
    let local = located.map(|it| it.node.local);
    let (in_pages, Point { x: across, y: down }) = match distance {
        Distance::Usual => (true, Point { x: 0.0, y: PAGE_SHARE }),
        Distance::Pixels(by) => (false, by),
        Distance::Screens(by) => (true, by),
    };
    let is_vertical = down.abs() >= across.abs();
    let position = || tab.probe(probe::scroll_position(document, local, is_vertical));
    let reveals = matches!(distance, Distance::Usual)
        && located.is_some_and(|it| it.point.is_none() && !tab.has_state(it.node, States::SCROLLABLE));

    let before = position().await?;
    let mark = settle::mark(call, &tab, Some(document));
    let wheel = located.and_then(|it| it.point).filter(|_| !in_pages);

    // The page as it was before a turn of the wheel, which may load more and leave the position alone.
    let mut unturned = None;
    match (wheel, located) {
        // A map or a canvas scrolls by wheel events alone.
        (Some((point, _)), _) => {
            delivery::send_input(
                call,
                &tab,
                vec![mouse::move_to(point, None), mouse::wheel(point, across, down)],
            )
            .await?;
            tab.probe(probe::scroll_end(document, local, is_vertical)).await?
        }
        (None, Some(located)) if reveals => tab.probe(probe::reveal(located.node)).await?,
        (None, _) => {
            let mut turn = async |function: Function<Option<Wheel>>| {
                let Some(wheel) = tab.probe(function).await? else {
                    return Ok(false);
                };
                unturned.get_or_insert_with(|| tab.fingerprint());
                turn_wheel(call, &tab, document, wheel).await
            };
            let is_used = match located {
                Some(it) => turn(probe::wheel_if_fixed(it.node, across, down, in_pages)).await?,
                None => false,
            };
            if !is_used {
                turn(probe::scroll_by(document, local, across, down, in_pages)).await?;
            }
        }
    }
    tab.probe(probe::next_frame(document)).await?;
    settle::settle(call, &mark).await?;
    if mark.is_superseded() {
        return Ok(None);
    }
    let after = position().await?;

    if !reveals && before == after && unturned.is_none_or(|it| it == tab.fingerprint()) {
        let cause = if wheel.is_some() {
            "the page may have used the wheel itself"
        } else {
            "there is no more in that direction"
        };
        call.note(format!("The scroll position stayed the same: {cause}."));
    }
    Ok(Some(after))
}

/// Only the page's scripts get it, so it scrolls nothing by itwheel. Says whether one of them used it.
async fn turn_wheel(call: &Call, tab: &Tab, document: u32, wheel: Wheel) -> Result<bool> {
    let Some(point) = geometry::in_top_frame(tab, document, wheel.point).await? else { return Ok(false) };
    tab.probe(probe::hold_wheel(document)).await?;
    delivery::send_input(call, tab, vec![mouse::wheel(point, wheel.across, wheel.down)]).await?;
    tab.probe(probe::release_wheel(document)).await
}
