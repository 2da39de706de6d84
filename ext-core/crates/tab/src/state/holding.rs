//! How a session came by a tab.

use serde::{Deserialize, Serialize};
use wire::TabId;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Holding {
    pub session: String,
    /// Opened for the session, and not claimed from the person.
    pub created: bool,
    pub opener: Option<TabId>,
    pub stand_in: Option<StandIn>,
}

/// What a frame of the opener got in place of this tab's window.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StandIn {
    pub frame: String,
    pub handle: i64,
}

impl Holding {
    pub fn created_in(session: &str) -> Self {
        Self { session: session.to_owned(), created: true, opener: None, stand_in: None }
    }
}
