//! One operation as every front end states it. Doc comments become the descriptions that a model reads.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use super::choices::{Button, Delivery, ImageFormat, WaitUntil};
pub use super::geometry::{Point, Rect};
pub use super::locator::Locator as Target;
pub use super::step_arguments::Arg;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub action: String,
    /// Lets a later target use fromStep.
    #[schemars(length(min = 1, max = 64))]
    pub id: Option<String>,
    /// One of: nodeId; name (and role); selector; query; fromStep; x and y.
    pub target: Option<Target>,
    /// drag: the target to drop on.
    pub to: Option<Target>,
    pub value: Option<String>,
    /// A passage of the target's text.
    pub find: Option<String>,
    /// fill: format a rich editor from Markdown.
    pub markdown: Option<bool>,
    pub url: Option<String>,
    pub wait_until: Option<WaitUntil>,
    pub bypass_cache: Option<bool>,
    /// Such as Enter, Tab or Control+A.
    pub key: Option<String>,
    pub button: Option<Button>,
    /// CSS selector, ref or field name → value.
    pub fields: Option<Map<String, Value>>,
    pub scroll_x: Option<f64>,
    pub scroll_y: Option<f64>,
    /// scroll: a distance in screens, which only the shell gives.
    #[serde(skip)]
    pub screens: Option<Point>,
    #[schemars(length(min = 2, max = 100))]
    pub path: Option<Vec<Point>>,
    pub condition: Option<Condition>,
    /// Absolute paths.
    #[schemars(length(min = 1, max = 20))]
    pub files: Option<Vec<String>>,
    #[schemars(length(max = 2000))]
    pub prompt_text: Option<String>,
    pub full_page: Option<bool>,
    /// screenshot: a part of the viewport, which only the granular operation gives.
    #[schemars(skip)]
    pub clip: Option<Rect>,
    pub format: Option<ImageFormat>,
    #[schemars(range(min = 0, max = 100))]
    pub quality: Option<u8>,
    pub delivery: Option<Delivery>,
    pub capability: Option<String>,
    pub input: Option<Map<String, Value>>,
    /// How long to wait for the target or the page.
    #[schemars(range(min = 250, max = 60000))]
    pub timeout_ms: Option<u32>,
    /// Also wait for this after the step.
    pub settle: Option<Settle>,
    pub on_error: Option<OnError>,
    /// Only for steps that change nothing.
    #[schemars(range(min = 0, max = 3))]
    pub retry: Option<u8>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Settle {
    pub condition: SettleCondition,
    /// As a step's target.
    pub target: Option<Target>,
    pub value: Option<String>,
    #[schemars(range(min = 100, max = 15000))]
    pub timeout_ms: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SettleCondition {
    DomQuiet,
    Exists,
    NotExists,
    Contains,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Condition {
    Exists,
    NotExists,
    Contains,
    Equals,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OnError {
    Stop,
    Continue,
}
