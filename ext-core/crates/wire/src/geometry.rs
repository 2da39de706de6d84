//! Points and boxes, in CSS pixels.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// A box as replies give it.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct PixelBox {
    x: i64,
    y: i64,
    width: i64,
    height: i64,
}

impl Rect {
    pub fn centre(&self) -> Point {
        Point { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.x < other.x + other.width
            && other.x < self.x + self.width
            && self.y < other.y + other.height
            && other.y < self.y + self.height
    }

    pub fn rounded(&self) -> PixelBox {
        let [x, y, width, height] = [self.x, self.y, self.width, self.height].map(|it| it.round() as i64);
        PixelBox { x, y, width, height }
    }
}
