//! Drags from one element to another, or along a path. It serves pointer and HTML5 dragging alike.

use chrome::input::mouse::{self, DragStage};
use chrome::probe::{self, Gesture, Reach};
use tab::Tab;
use tab::read::geometry;
use wire::choices::Button;
use wire::{Code, Error, FreeForm, Locator, NodeId, Point};

use crate::act::aim::{self, Aimed};
use crate::act::dropped::Before;
use crate::act::vetting;
use crate::act::{delivery, settle};
use crate::call::attempt;
use crate::call::gate::Call;
use crate::locate::choice::Want;
use crate::locate::element::{self, Located};
use crate::locate::judging::{self, Act};
use crate::miss::Attempt;
use policy::risk::Finding;

const MOVES: u8 = 8;
/// Past the distance at which libraries take a press for a drag.
const NUDGE: f64 = 12.0;

/// Without `to`, it follows `path` from its second point on.
pub async fn drag(
    call: &Call,
    source: &Locator,
    to: Option<&Locator>,
    path: &[Point],
    button: Button,
) -> Attempt<()> {
    let attempt = async || {
        let goal = match to {
            Some(to) => Some(element::locate_to_act(call, to, Want::default()).await?),
            None => None,
        };
        let end = match &goal {
            Some((tab, goal)) => Some(aim::aim(tab, *goal, Reach::HOVER).await?),
            None => None,
        };
        let (tab, located) = element::locate_to_act(call, source, Want::default()).await?;
        let start = aim::aim(&tab, handle_of(&tab, located).await?, Reach::CLICK).await?;
        let is_grave = |end: &&Aimed| {
            end.node != start.node
                && matches!(
                    judging::judge(&tab, end.node, end.intent.as_ref(), Act::Drop).finding,
                    Some(Finding::Sure(_))
                )
        };
        match end.as_ref().filter(is_grave) {
            Some(end) => {
                vetting::will_carry(
                    call,
                    &tab.read(|tree| tree.get(located.node).map(|it| tree.text(it, 200)).unwrap_or_default()),
                );
                vetting::vet_control(call, &tab, end.node, end.intent.as_ref(), Act::Drop, None).await?
            }
            // A drag that ends where it began is a click.
            None => {
                vetting::vet_control(
                    call,
                    &tab,
                    start.node,
                    start.intent.as_ref(),
                    Act::Click,
                    Some(start.point),
                )
                .await?
            }
        }
        let goal = goal.map(|(_, goal)| goal);
        let before = match goal {
            Some(goal) => Some(Before::read(&tab, located.node, goal).await?),
            None => None,
        };
        tab.update(|state| state.drag = None);
        tab.input(mouse::intercept_drags(true)).await?;
        let mark = settle::mark(call, &tab, Some(start.node.document));
        let events = vec![mouse::move_to(start.point, None), mouse::press(start.point, button, 1)];
        delivery::deliver(call, &tab, start.node, Gesture::Click, events).await?;
        Ok((mark, start, goal, before))
    };
    let (mark, start, goal, mut before) = attempt::retry(call, attempt).await?;
    let tab = &mark.tab;
    let mut held = Held { call, tab, button, at: start.point, data: None, is_down: true };
    let carried = async {
        // Some lists begin a drag only after a long press, whose timer this waits for.
        tab.probe(probe::settle(start.node.document)).await?;
        match goal {
            Some(goal) => held.carry_to(&start, goal).await?,
            None => {
                for point in path.iter().skip(1) {
                    held.move_to(*point).await?;
                }
            }
        }
        if let Some(before) = &mut before {
            before.note_carrying(tab).await?;
        }
        held.let_go().await
    };
    carried
        .await
        .map_err(Error::from)
        .or_else(|error| if error.code == Code::DialogOpen { Ok(()) } else { Err(error) })?;
    let is_html5 = held.data.is_some();
    drop(held);
    settle::settle(call, &mark).await?;
    match before.filter(|_| !mark.is_superseded()) {
        Some(before) => Ok(before.judge(call, &mark, is_html5).await?),
        // A path may draw on a canvas, which leaves no trace in the page.
        None => Ok(()),
    }
}

async fn handle_of(tab: &Tab, located: Located) -> Attempt<Located> {
    let node = located.node;
    let handle: Option<u32> = match located.point {
        Some(_) => None,
        None => tab.peek(probe::handle_of(node)).await?,
    };
    Ok(handle.map_or(located, |local| Located { node: NodeId { local, ..node }, point: None }))
}

/// The pressed button. However the step ends, the page is not left in mid-drag.
struct Held<'c> {
    call: &'c Call,
    tab: &'c Tab,
    button: Button,
    at: Point,
    /// Set once the page has begun an HTML5 drag.
    data: Option<FreeForm>,
    is_down: bool,
}

impl Held<'_> {
    async fn carry_to(&mut self, start: &Aimed, goal: Located) -> Attempt<()> {
        let first_sight =
            geometry::rect_of(&start.tab, goal.node).await?.map_or(self.at, |rect| rect.centre());
        let towards = goal.point.map_or(first_sight, |(point, _)| point);
        let distance = (towards.x - self.at.x).hypot(towards.y - self.at.y).max(1.0);
        for share in [0.5, 1.0] {
            self.move_to(between(start.point, towards, (share * NUDGE / distance).min(1.0))).await?;
        }
        // What is being dragged may lie over the goal by now.
        let end = match aim::aim(&start.tab, goal, Reach::HOVER).await {
            Ok(aimed) => aimed.point,
            Err(error) => geometry::rect_of(&start.tab, goal.node).await?.ok_or(error)?.centre(),
        };
        let from = self.at;
        for turn in 1..=MOVES {
            self.move_to(between(from, end, f64::from(turn) / f64::from(MOVES))).await?;
        }
        // A sortable list wants the pointer past the middle, and its own animation over.
        if goal.point.is_none() {
            self.move_to(between(from, end, 1.0 + 2.0 / (end.x - from.x).hypot(end.y - from.y).max(1.0)))
                .await?;
        }
        self.tab.probe(probe::settle(start.node.document)).await?;
        self.move_to(self.at).await
    }

    async fn move_to(&mut self, point: Point) -> Attempt<()> {
        self.at = point;
        if self.data.is_none() {
            delivery::send_input(self.call, self.tab, vec![mouse::move_to(point, Some(self.button))]).await?;
            self.data = self.tab.update(|state| state.drag.take());
            return if self.data.is_some() { self.send_drag(DragStage::DragEnter).await } else { Ok(()) };
        }
        self.send_drag(DragStage::DragOver).await?;
        Ok(self.tab.probe(probe::next_frame(self.tab.top_document()?)).await?)
    }

    async fn let_go(&mut self) -> Attempt<()> {
        if self.data.is_some() {
            self.send_drag(DragStage::DragOver).await?;
            self.send_drag(DragStage::Drop).await?;
        }
        self.is_down = false;
        Ok(delivery::send_input(self.call, self.tab, vec![mouse::release(self.at, self.button, 1)]).await?)
    }

    async fn send_drag(&self, stage: DragStage) -> Attempt<()> {
        Ok(delivery::send_input(
            self.call,
            self.tab,
            Vec::from_iter(self.data.iter().map(|data| mouse::drag(stage, self.at, data))),
        )
        .await?)
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        if self.is_down {
            drop(self.tab.force_input(mouse::cancel_drag()));
            drop(self.tab.force_input(mouse::release(self.at, self.button, 0)));
        }
        drop(self.tab.force_input(mouse::intercept_drags(false)));
    }
}

fn between(from: Point, to: Point, share: f64) -> Point {
    Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
}
