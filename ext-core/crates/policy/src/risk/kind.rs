//! The kinds of consequential act.

use serde::{Deserialize, Serialize};

/// What a grant covers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Risk {
    Pay,
    Delete,
    Send,
    Access,
    /// The page warns of it, or what it reaches cannot be known.
    Unknown,
    /// Any input, where the person wants to see each.
    Change,
    Upload,
    Clipboard,
    ClosePersonsTab,
    DiscardPersonsText,
    NetworkBodies,
    Script,
}

impl Risk {
    /// To follow the words for an act.
    pub fn effect(self) -> &'static str {
        match self {
            Self::Pay => "may pay, order or move money",
            Self::Delete => "may delete or cancel something",
            Self::Send => "may send or publish to others",
            Self::Access => "may change credentials or access",
            Self::Change => "changes the page",
            _ => "may be hard to take back",
        }
    }
}
