//! The arguments of network inspection, traces and emulation, and what the host works out for them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::choices::{Delivery, WaitUntil};
use crate::content::Content;

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NetworkQuery {
    /// The newest this many (default 50).
    #[schemars(range(min = 1, max = 200))]
    pub limit: Option<usize>,
    pub url_includes: Option<String>,
    #[serde(default)]
    #[schemars(length(max = 12))]
    pub methods: Vec<String>,
    #[serde(default)]
    pub resource_types: Vec<ResourceType>,
    #[schemars(range(min = 0, max = 999))]
    pub status_min: Option<u64>,
    #[schemars(range(min = 0, max = 999))]
    pub status_max: Option<u64>,
    /// Only requests that failed, or had a status of 400 or more.
    pub failed: Option<bool>,
    pub request_id: Option<String>,
    pub include_headers: Option<bool>,
    pub include_body: Option<Bodies>,
    pub body_delivery: Option<Delivery>,
    #[schemars(range(min = 1, max = 12000))]
    pub body_max_chars: Option<usize>,
    pub include_timing: Option<bool>,
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum ResourceType {
    Document,
    Stylesheet,
    Image,
    Media,
    Font,
    Script,
    TextTrack,
    Xhr,
    Fetch,
    EventSource,
    WebSocket,
    Manifest,
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Bodies {
    None,
    Request,
    Response,
    Both,
}

impl NetworkQuery {
    pub fn wants_request_body(&self) -> bool {
        matches!(self.include_body, Some(Bodies::Request | Bodies::Both))
    }

    pub fn wants_response_body(&self) -> bool {
        matches!(self.include_body, Some(Bodies::Response | Bodies::Both))
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Diagnostic {
    #[serde(rename = "type")]
    pub kind: Option<DiagnosticKind>,
    pub action: Option<TraceAction>,
    pub reload: Option<bool>,
    pub bypass_cache: Option<bool>,
    #[schemars(range(min = 0, max = 30000))]
    pub duration_ms: Option<u32>,
    pub wait_until: Option<WaitUntil>,
    #[schemars(range(min = 250, max = 120000))]
    pub timeout_ms: Option<u32>,
    pub artifact: Option<String>,
    pub insight: Option<String>,
    pub url: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DiagnosticKind {
    Performance,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TraceAction {
    Record,
    Start,
    Stop,
    Inspect,
}

pub const INSIGHTS: [&str; 9] = [
    "lcp",
    "inp",
    "render-blocking-resources",
    "long-tasks",
    "layout-shifts",
    "large-javascript",
    "slow-document-request",
    "image-loading",
    "third-party-cost",
];

pub const ENVIRONMENT_HELP: &str = "viewport {width,height,mobile}, network (offline, slow-4g…), cpuThrottling, \
    colorScheme, geolocation, userAgent, headers, headerOrigins, initScripts, reset.";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Environment {
    pub reset: Option<bool>,
    pub viewport: Option<Viewport>,
    /// The name of a preset, or conditions.
    pub network: Option<Value>,
    #[schemars(range(min = 1, max = 100))]
    pub cpu_throttling: Option<f64>,
    pub color_scheme: Option<ColorScheme>,
    pub geolocation: Option<Geolocation>,
    #[schemars(length(max = 500))]
    pub user_agent: Option<String>,
    pub headers: Option<Map<String, Value>>,
    #[schemars(length(max = 50))]
    pub header_origins: Option<Vec<String>>,
    #[schemars(length(max = 50), inner(length(max = 20000)))]
    pub init_scripts: Option<Vec<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Viewport {
    #[schemars(range(min = 1, max = 10000))]
    pub width: u32,
    #[schemars(range(min = 1, max = 10000))]
    pub height: u32,
    #[schemars(range(min = 0, max = 10))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device_scale_factor: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mobile: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub touch: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ColorScheme {
    Light,
    Dark,
    NoPreference,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Geolocation {
    #[schemars(range(min = -90, max = 90))]
    pub latitude: f64,
    #[schemars(range(min = -180, max = 180))]
    pub longitude: f64,
    #[schemars(range(min = 0))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accuracy: Option<f64>,
}

/// A trace covers whole processes, and does not say which of their frames are the tab's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TracedTab {
    pub top_frame: String,
    /// When the recording began.
    pub url: String,
    pub frames: Vec<String>,
}

/// Work that is too heavy for the extension's worker.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Analysis {
    AppendTrace {
        session: String,
        id: String,
        piece: Content,
    },
    /// Makes an artifact of the pieces. Answered as `ReadTrace` is.
    StoreTrace {
        session: String,
        id: String,
        tab: TracedTab,
        /// What was typed into secret fields.
        #[serde(default)]
        secrets: Vec<String>,
    },
    /// Answered with `{traceArtifact, traceEventCount, summary, insights}`. `url` picks a navigation.
    ReadTrace {
        session: String,
        uri: String,
        url: Option<String>,
    },
    /// Lines and columns count from 0. Answered with `[source, line, column]` or `null` for each.
    MapPositions {
        map: Content,
        positions: Vec<(u32, u32)>,
    },
}
