//! Mouse events.

use serde_json::json;
use wire::step::{Button, Point};

use super::Event;

const METHOD: &str = "Input.dispatchMouseEvent";

fn mask(button: Button) -> u8 {
    match button {
        Button::Left => 1,
        Button::Right => 2,
        Button::Middle => 4,
    }
}

pub fn move_to(Point { x, y }: Point, held: Option<Button>) -> Event {
    let button = held.map_or(json!("none"), |button| json!(button));
    (METHOD, json!({"type": "mouseMoved", "x": x, "y": y, "button": button, "buttons": held.map_or(0, mask)}))
}

pub fn press(Point { x, y }: Point, button: Button, count: u8) -> Event {
    let buttons = mask(button);
    let event = json!({"type": "mousePressed", "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": count, "force": 0.5});
    (METHOD, event)
}

pub fn release(Point { x, y }: Point, button: Button, count: u8) -> Event {
    (
        METHOD,
        json!({"type": "mouseReleased", "x": x, "y": y, "button": button, "buttons": 0, "clickCount": count}),
    )
}

pub fn clicks(point: Point, button: Button, count: u8) -> Vec<Event> {
    let each = (1..=count).flat_map(|count| [press(point, button, count), release(point, button, count)]);
    std::iter::once(move_to(point, None)).chain(each).collect()
}

pub fn wheel(Point { x, y }: Point, across: f64, down: f64) -> Event {
    (METHOD, json!({"type": "mouseWheel", "x": x, "y": y, "deltaX": across, "deltaY": down}))
}
