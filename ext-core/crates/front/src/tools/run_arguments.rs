//! What browser_run takes.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use wire::TabId;

use crate::tools::step::OnError;

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    #[serde(default)]
    #[schemars(length(max = 20))]
    pub steps: Vec<Map<String, Value>>,

    pub tab: Option<TabChoice>,

    pub approval_token: Option<String>,
    /// browser_observe's arguments, run after the steps.
    pub post_observe: Option<Value>,

    pub return_mode: Option<ReturnMode>,

    #[schemars(range(min = 512, max = 20000))]
    pub max_chars: Option<usize>,
    /// false leaves `page` out.
    pub outline: Option<bool>,
    /// Values for {{name}} in steps.
    pub inputs: Option<Map<String, Value>>,
    /// Run once for each row: a CSV, xlsx or JSONL path, or a JSON list of objects.
    pub each: Option<String>,
    pub on_error: Option<OnError>,
    pub resume: Option<String>,
    pub again: Option<bool>,
    /// A name to keep this run under.
    pub save_flow: Option<String>,
    /// A saved one, in place of steps.
    pub flow: Option<String>,
    #[schemars(range(min = 0))]
    pub start_at: Option<usize>,
    pub update_flow: Option<bool>,
    /// off hides saved flows.
    pub memory_mode: Option<String>,
    /// Ranks them.
    #[schemars(length(max = 512))]
    pub memory_intent: Option<String>,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TabChoice {
    pub mode: Option<TabMode>,
    pub tab_id: Option<TabId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TabMode {
    Current,
    New,
    Claim,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ReturnMode {
    #[default]
    Last,
    All,
    Summary,
}
