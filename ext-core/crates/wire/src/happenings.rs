//! What happened beside a call's steps, as its reply tells it.

use serde::{Deserialize, Serialize};

use crate::ids::TabId;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Happenings {
    /// How the writes that the steps caused have ended.
    pub requests: Vec<String>,
    /// How many of them, from the first on.
    #[serde(skip)]
    pub failed_requests: usize,
    pub new_tabs: Vec<NewTab>,
    pub downloads: Vec<Download>,
    pub page_errors: Vec<String>,
    pub notices: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NewTab {
    pub tab_id: TabId,
    pub url: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Download {
    pub url: String,
    pub name: String,
    /// In Chromium's words.
    pub state: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<u64>,
    /// By which `extract` reads it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uri: Option<String>,
    /// Once it is complete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Download {
    pub const UNDER_WAY: &str = "in_progress";

    pub fn is_under_way(&self) -> bool {
        self.state == Self::UNDER_WAY
    }
}
