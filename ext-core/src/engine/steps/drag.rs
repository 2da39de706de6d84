//! drag: from one element to another, or along a path. It serves pointer and HTML5 dragging alike.

use page::NodeId;
use policy::Tier;
use serde_json::{Value, json};
use wire::step::{Arg, Button, Point, Step, Target};
use wire::{Code, Result};

use super::dropped::Before;
use super::pointer::CLICKING;
use super::{Effect, Operation};
use crate::engine::attempt::{Aimed, Reach};
use crate::engine::input::{Gesture, mouse};
use crate::engine::reply::Output;
use crate::engine::target::{Located, Want};
use crate::engine::{Cx, Tab};

const MOVES: u8 = 8;
/// Past the distance at which libraries take a press for a drag.
const NUDGE: f64 = 12.0;

pub const DRAG: Operation = Operation {
    name: "drag",
    takes: &[Arg::Target, Arg::To, Arg::Path, Arg::Button],
    help: "target and to, or path",
    tier: Tier::Write,
    effect: Effect::MayNavigate,
    prepare: |step| ends(step).map(|_| None),
    run: |cx, step| Box::pin(drag(cx, step)),
};

fn ends(step: &Step) -> Result<(Target, Option<&Target>)> {
    match (&step.target, &step.to, step.path.as_deref()) {
        (Some(target), Some(to), None) => Ok((target.clone(), Some(to))),
        (None, None, Some([start, _, ..])) => {
            Ok((Target { x: Some(start.x), y: Some(start.y), ..Target::default() }, None))
        }
        _ => Err(Code::InvalidRequest.error("drag needs either target and to, or a path of points.")),
    }
}

async fn drag(cx: &Cx, step: &Step) -> Result<Output> {
    let (source, to) = ends(step)?;
    let button = step.button.unwrap_or_default();
    let attempt = async || {
        let goal = match to {
            Some(to) => Some(cx.locate_to_act(to, Want::default()).await?),
            None => None,
        };
        if let Some((tab, goal)) = &goal {
            tab.aim(*goal, Reach::HOVER).await?;
        }
        let (tab, located) = cx.locate_to_act(&source, Want::default()).await?;
        let start = tab.aim(handle_of(&tab, located).await?, Reach::CLICK).await?;
        // A drag that ends where it began is a click.
        cx.ask_about(&tab, start.node, start.intent.as_ref(), CLICKING).await?;
        let goal = goal.map(|(_, goal)| goal);
        let before = match goal {
            Some(goal) => Some(Before::read(&tab, located.node, goal).await?),
            None => None,
        };
        tab.update(|state| state.drag = None);
        tab.send(None, "Input.setInterceptDrags", json!({"enabled": true})).await?;
        let mark = cx.mark(&tab, Some(start.node.document));
        let events = vec![mouse::move_to(start.point, None), mouse::press(start.point, button, 1)];
        cx.deliver(&tab, start.node, Gesture::Click, events).await?;
        Ok((mark, start, goal, before))
    };
    let (mark, start, goal, mut before) = cx.patiently(step, attempt).await?;
    let tab = &mark.tab;
    let mut held = Held { cx, tab, button, at: start.point, data: None, is_down: true };
    let carried = async {
        // Some lists begin a drag only after a long press, whose timer this waits for.
        tab.probe::<bool>(start.node.document, "settle", json!([])).await?;
        match goal {
            Some(goal) => held.carry_to(&start, goal).await?,
            None => {
                for point in step.path.iter().flatten().skip(1) {
                    held.move_to(*point).await?;
                }
            }
        }
        if let Some(before) = &mut before {
            before.note_carrying(tab).await?;
        }
        held.let_go().await
    };
    carried.await.or_else(|error| if error.code == Code::DialogOpen { Ok(()) } else { Err(error) })?;
    let is_html5 = held.data.is_some();
    drop(held);
    cx.settle(&mark).await?;
    match before.filter(|_| !mark.is_superseded()) {
        Some(before) => before.judge(cx, &mark, is_html5).await.map(|()| Output::default()),
        // A path may draw on a canvas, which leaves no trace in the page.
        None => Ok(Output::default()),
    }
}

async fn handle_of(tab: &Tab, located: Located) -> Result<Located> {
    let node = located.node;
    let handle: Option<u32> = match located.point {
        Some(_) => None,
        None => tab.peek(node.document, "handleOf", json!([node.local])).await?,
    };
    Ok(handle.map_or(located, |local| Located { node: NodeId { local, ..node }, point: None }))
}

/// The pressed button. However the step ends, the page is not left in mid-drag.
struct Held<'c> {
    cx: &'c Cx,
    tab: &'c Tab,
    button: Button,
    at: Point,
    /// Set once the page has begun an HTML5 drag.
    data: Option<Value>,
    is_down: bool,
}

impl Held<'_> {
    async fn carry_to(&mut self, start: &Aimed, goal: Located) -> Result<()> {
        let first_sight = start.tab.rect_of(goal.node).await?.map_or(self.at, |rect| rect.centre());
        let towards = goal.point.map_or(first_sight, |(point, _)| point);
        let distance = (towards.x - self.at.x).hypot(towards.y - self.at.y).max(1.0);
        for share in [0.5, 1.0] {
            self.move_to(between(start.point, towards, (share * NUDGE / distance).min(1.0))).await?;
        }
        // What is being dragged may lie over the goal by now.
        let end = match start.tab.aim(goal, Reach::HOVER).await {
            Ok(aimed) => aimed.point,
            Err(error) => start.tab.rect_of(goal.node).await?.ok_or(error)?.centre(),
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
        self.tab.probe::<bool>(start.node.document, "settle", json!([])).await?;
        self.move_to(self.at).await
    }

    async fn move_to(&mut self, point: Point) -> Result<()> {
        self.at = point;
        if self.data.is_none() {
            self.cx.send_input(self.tab, vec![mouse::move_to(point, Some(self.button))]).await?;
            self.data = self.tab.update(|state| state.drag.take());
            return if self.data.is_some() { self.send_drag("dragEnter").await } else { Ok(()) };
        }
        self.send_drag("dragOver").await?;
        self.tab.probe(self.tab.top_document()?, "nextFrame", json!([])).await
    }

    async fn let_go(&mut self) -> Result<()> {
        if self.data.is_some() {
            self.send_drag("dragOver").await?;
            self.send_drag("drop").await?;
        }
        self.is_down = false;
        self.cx.send_input(self.tab, vec![mouse::release(self.at, self.button, 1)]).await
    }

    async fn send_drag(&self, kind: &str) -> Result<()> {
        let event = json!({"type": kind, "x": self.at.x, "y": self.at.y, "data": self.data});
        self.cx.send_input(self.tab, vec![("Input.dispatchDragEvent", event)]).await
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        if self.is_down {
            drop(self.tab.command(None, "Input.cancelDragging", json!({})));
            let (method, event) = mouse::release(self.at, self.button, 0);
            drop(self.tab.command(None, method, event));
        }
        drop(self.tab.command(None, "Input.setInterceptDrags", json!({"enabled": false})));
    }
}

fn between(from: Point, to: Point, share: f64) -> Point {
    Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
}
