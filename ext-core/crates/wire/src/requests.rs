//! The arguments of the four tools. Their doc comments become the descriptions that a model reads.

use schemars::JsonSchema;
use serde::Deserialize;

use super::diagnostics::{Diagnostic, ENVIRONMENT_HELP, Environment};
use super::step::{Delivery, ImageFormat, Step, Target};

pub use crate::TabId;
pub use crate::choices::{Detail, KeepStatus, SearchStrategy};

pub const DEFAULT_MAX_CHARS: usize = 4096;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    #[serde(default)]
    #[schemars(length(min = 1, max = 20))]
    pub steps: Vec<Step>,
    /// Where to run. Default: the session's current tab, or a new one.
    pub tab: Option<TabChoice>,
    /// From an approval_required reply. Send it alone to continue that run.
    pub approval_token: Option<String>,
    /// browser_observe's arguments, run after the steps.
    pub post_observe: Option<View>,
    /// Which step results to return (default last).
    pub return_mode: Option<ReturnMode>,
    /// Reply size (default 4096).
    #[schemars(range(min = 512, max = 20000))]
    pub max_chars: Option<usize>,
    /// Not available; ignored.
    pub memory_mode: Option<String>,
    pub memory_intent: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TabChoice {
    pub mode: Option<TabMode>,
    pub tab_id: Option<TabId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TabMode {
    Current,
    New,
    Claim,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ReturnMode {
    #[default]
    Last,
    All,
    Summary,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Observe {
    #[serde(flatten)]
    pub view: View,
    pub tab_id: Option<TabId>,
    /// From a truncated reply: returns its next part.
    pub cursor: Option<String>,
    #[schemars(range(min = 512, max = 20000))]
    pub max_chars: Option<usize>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub mode: Mode,
    /// Limits the view to one element. As a step's target in browser_run.
    pub target: Option<Target>,
    /// search: what to look for, such as "email field".
    pub query: Option<String>,
    /// extract: only these, such as 180-200.
    pub lines: Option<String>,
    /// lean by default; compact adds selectors and scores, full adds boxes.
    pub detail: Option<Detail>,
    #[schemars(range(min = 1, max = 200))]
    pub limit: Option<usize>,
    pub full_page: Option<bool>,
    pub format: Option<ImageFormat>,
    #[schemars(range(min = 0, max = 100))]
    pub quality: Option<u8>,
    pub delivery: Option<Delivery>,
    /// By default words and meaning. lexical: words only. deep: slow, for a hard query.
    pub search_strategy: Option<SearchStrategy>,
    pub pack: Option<String>,
    /// artifact: its browser:// URI.
    pub uri: Option<String>,
    /// action: record (reloads), start, stop or inspect (artifact).
    pub diagnostic: Option<Diagnostic>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Mode {
    Outline,
    Search,
    Extract,
    Inspect,
    Visual,
    Screenshot,
    RawSnapshot,
    Events,
    Diagnostic,
    Capabilities,
    Downloads,
    Artifact,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ManageSession {
    pub action: SessionAction,
    pub tab_id: Option<TabId>,
    /// The title of the session's tab group.
    #[schemars(length(max = 120))]
    pub name: Option<String>,
    /// user lists every tab of the browser.
    pub scope: Option<Scope>,
    #[schemars(description = ENVIRONMENT_HELP)]
    pub environment: Option<Environment>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum SessionAction {
    Open,
    NewTab,
    ClaimTab,
    ReleaseTab,
    Name,
    Configure,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Session,
    User,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finalize {
    /// Tabs to leave open for the person.
    #[serde(default)]
    #[schemars(length(max = 50))]
    pub keep: Vec<Keep>,
    pub keep_environment: Option<bool>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Keep {
    pub tab_id: TabId,
    pub status: Option<KeepStatus>,
}

/// Arguments that each of the four tools takes beside its own.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Addressed<T> {
    #[serde(flatten)]
    pub request: T,
    /// Omit to use this connection's own session.
    #[schemars(length(min = 1, max = 160))]
    pub session_id: Option<String>,
    /// A browser profile's id or label, when several are connected.
    #[schemars(length(min = 1, max = 160))]
    pub profile: Option<String>,
}
