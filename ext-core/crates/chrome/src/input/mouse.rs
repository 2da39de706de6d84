//! Mouse events, and those of an HTML5 drag.

use serde::Serialize;
use serde_json::json;
use wire::choices::Button;
use wire::{FreeForm, Point};

use super::event::Input;

const METHOD: &str = "Input.dispatchMouseEvent";

fn mask(button: Button) -> u8 {
    match button {
        Button::Left => 1,
        Button::Right => 2,
        Button::Middle => 4,
    }
}

pub fn move_to(Point { x, y }: Point, held: Option<Button>) -> Input {
    let button = held.map_or(json!("none"), |button| json!(button));
    Input::new(
        METHOD,
        json!({"type": "mouseMoved", "x": x, "y": y, "button": button, "buttons": held.map_or(0, mask)}),
    )
}

pub fn press(Point { x, y }: Point, button: Button, count: u8) -> Input {
    let buttons = mask(button);
    let event = json!({"type": "mousePressed", "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": count, "force": 0.5});
    Input::new(METHOD, event)
}

pub fn release(Point { x, y }: Point, button: Button, count: u8) -> Input {
    Input::new(
        METHOD,
        json!({"type": "mouseReleased", "x": x, "y": y, "button": button, "buttons": 0, "clickCount": count}),
    )
}

pub fn clicks(point: Point, button: Button, count: u8) -> Vec<Input> {
    let each = (1..=count).flat_map(|count| [press(point, button, count), release(point, button, count)]);
    std::iter::once(move_to(point, None)).chain(each).collect()
}

/// `modifiers` is as `keys::held` gives it.
pub fn holding(modifiers: u8, mut events: Vec<Input>) -> Vec<Input> {
    events.iter_mut().filter(|_| modifiers != 0).for_each(|it| it.event["modifiers"] = modifiers.into());
    events
}

pub fn wheel(Point { x, y }: Point, across: f64, down: f64) -> Input {
    Input::new(METHOD, json!({"type": "mouseWheel", "x": x, "y": y, "deltaX": across, "deltaY": down}))
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum DragStage {
    DragEnter,
    DragOver,
    Drop,
}

/// `data` is what the page gave as the drag began.
pub fn drag(stage: DragStage, Point { x, y }: Point, data: &FreeForm) -> Input {
    Input::new("Input.dispatchDragEvent", json!({"type": stage, "x": x, "y": y, "data": data}))
}

pub fn intercept_drags(enabled: bool) -> Input {
    Input::new("Input.setInterceptDrags", json!({ "enabled": enabled }))
}

pub fn cancel_drag() -> Input {
    Input::new("Input.cancelDragging", json!({}))
}
