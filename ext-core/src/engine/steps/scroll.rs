//! scroll: the page, the region around an element, or by wheel at a point.

use page::{NodeId, States};
use policy::Tier;
use serde::Deserialize;
use serde_json::json;
use wire::Result;
use wire::step::{Arg, Point, Step};

use super::{Effect, Operation, needs_nothing};
use crate::engine::input::mouse;
use crate::engine::reply::Output;
use crate::engine::tab::Look;
use crate::engine::target::Want;
use crate::engine::{Cx, Tab};

const PAGE_SHARE: f64 = 0.85;

pub const SCROLL: Operation = Operation {
    name: "scroll",
    takes: &[Arg::Target, Arg::ScrollX, Arg::ScrollY],
    help: "by scrollX and scrollY pixels, or to target",
    tier: Tier::Write,
    effect: Effect::Stays,
    prepare: needs_nothing,
    run: |cx, step| Box::pin(scroll(cx, step)),
};

/// See `Position` in `extension/src/probe/act/scroll.ts`.
#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Position {
    x: i64,
    y: i64,
    max_x: i64,
    max_y: i64,
}

/// See `Wheel` in `extension/src/probe/act/scroll.ts`.
#[derive(Deserialize)]
struct Wheel {
    point: Point,
    across: f64,
    down: f64,
}

impl Wheel {
    /// Only the page's scripts get it, so it scrolls nothing by itself. Says whether one of them used it.
    async fn turn(self, cx: &Cx, tab: &Tab, document: u32) -> Result<bool> {
        let Some(point) = tab.in_top_frame(document, self.point).await? else { return Ok(false) };
        tab.probe::<()>(document, "holdWheel", json!([])).await?;
        cx.send_input(tab, vec![mouse::wheel(point, self.across, self.down)]).await?;
        tab.probe(document, "releaseWheel", json!([])).await
    }
}

/// With no distance and no target, or a region as its target, it goes one screen down.
async fn scroll(cx: &Cx, step: &Step) -> Result<Output> {
    let located = match &step.target {
        Some(target) => {
            Some(cx.patiently(step, async || cx.locate_to_act(target, Want::default()).await).await?.1)
        }
        None => None,
    };
    let tab = cx.page(Look::Quick).await?;
    // Of a frame, what scrolls is the page inside it.
    let region = match located {
        Some(located) => Some(located.node),
        None => {
            let document = tab.top_document()?;
            let local: Option<u32> = tab.probe(document, "mainFrame", json!([])).await?;
            local.map(|local| NodeId { document, local })
        }
    };
    let inner = region.and_then(|region| tab.model().document_in(region));
    let located = located.filter(|_| inner.is_none());
    let document = inner.or(located.map(|it| it.node.document)).map_or_else(|| tab.top_document(), Ok)?;
    let local = located.map(|it| it.node.local);
    let in_pages = step.scroll_x.is_none() && step.scroll_y.is_none();
    let (across, down) =
        (step.scroll_x.unwrap_or(0.0), if in_pages { PAGE_SHARE } else { step.scroll_y.unwrap_or(0.0) });
    let (across, down) = step.screens.map_or((across, down), |screens| (screens.x, screens.y));
    let is_vertical = down.abs() >= across.abs();
    let position = || tab.probe::<Position>(document, "scrollPosition", json!([local, is_vertical]));
    let reveals = in_pages
        && step.screens.is_none()
        && located.is_some_and(|it| it.point.is_none() && !tab.has_state(it.node, States::SCROLLABLE));

    let before = position().await?;
    let mark = cx.mark(&tab, Some(document));
    let wheel = located.and_then(|it| it.point).filter(|_| !in_pages);
    let distance = json!([local, across, down, in_pages]);
    // The page as it was before a turn of the wheel, which may load more and leave the position alone.
    let mut unturned = None;
    match wheel {
        // A map or a canvas scrolls by wheel events alone.
        Some((point, _)) => {
            cx.send_input(&tab, vec![mouse::move_to(point, None), mouse::wheel(point, across, down)]).await?;
            tab.probe(document, "scrollEnd", json!([local, is_vertical])).await?
        }
        None if reveals => tab.probe(document, "reveal", json!([local])).await?,
        None => {
            let mut turn = async |function: &str| {
                let Some(wheel) = tab.probe::<Option<Wheel>>(document, function, distance.clone()).await?
                else {
                    return Ok(false);
                };
                unturned.get_or_insert_with(|| tab.fingerprint());
                wheel.turn(cx, &tab, document).await
            };
            if local.is_none() || !turn("wheelIfFixed").await? {
                turn("scrollBy").await?;
            }
        }
    }
    tab.probe::<()>(document, "nextFrame", json!([])).await?;
    cx.settle(&mark).await?;
    if mark.is_superseded() {
        return Ok(Output::default());
    }
    let after = position().await?;
    let mut output = Output::default().with("scrollY", after.y).with("maxScrollY", after.max_y);
    if after.max_x > 0 {
        output = output.with("scrollX", after.x).with("maxScrollX", after.max_x);
    }
    if !reveals && before == after && unturned.is_none_or(|it| it == tab.fingerprint()) {
        let cause = if wheel.is_some() {
            "the page may have used the wheel itself"
        } else {
            "there is no more in that direction"
        };
        cx.note(format!("The scroll position stayed the same: {cause}."));
    }
    Ok(output)
}
