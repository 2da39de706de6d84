//! A control that the page may have rendered again since a step acted on it.

use page::NodeId;
use serde::Deserialize;
use serde_json::json;
use wire::{Code, Error, Result};

use crate::engine::Tab;

pub enum Whereabouts {
    Here(NodeId),
    /// The page took its row out of a list that is still there.
    Removed,
    Lost,
}

/// See `Whereabouts` in `extension/src/probe/act/successors.ts`.
#[derive(Deserialize)]
#[serde(tag = "state", rename_all = "lowercase")]
enum Answer {
    Here { local: u32 },
    Removed,
    Lost,
}

impl Whereabouts {
    /// To be called before the step acts. Aiming at a toggle does it too.
    pub async fn remember(tab: &Tab, node: NodeId) -> Result<()> {
        tab.peek(node.document, "remember", json!([node.local])).await
    }

    pub async fn of(tab: &Tab, node: NodeId) -> Result<Self> {
        Ok(match tab.peek(node.document, "findAgain", json!([node.local])).await? {
            Answer::Here { local } => Self::Here(NodeId { local, ..node }),
            Answer::Removed => Self::Removed,
            Answer::Lost => Self::Lost,
        })
    }

    pub fn node(&self) -> Option<NodeId> {
        match self {
            Self::Here(node) => Some(*node),
            _ => None,
        }
    }
}

pub fn lost(words: &str) -> Error {
    let message =
        format!("{words} left the page before it could be read back. Look at what the page shows now.");
    Code::StaleTarget.error(message).uncertain()
}

pub fn removed(words: &str) -> String {
    format!("The page then took {words} out of its list.")
}
