//! A control that the page may have rendered again since a step acted on it.

use chrome::probe::{self, Successor};
use tab::Tab;
use wire::{Code, Error, NodeId, Result};

pub enum Whereabouts {
    Here(NodeId),
    /// The page took its row out of a list that is still there.
    Removed,
    Lost,
}

impl Whereabouts {
    /// To be called before the step acts. Aiming at a toggle does it too.
    pub async fn remember(tab: &Tab, node: NodeId) -> Result<()> {
        tab.peek(probe::remember(node)).await
    }

    pub async fn of(tab: &Tab, node: NodeId) -> Result<Self> {
        Ok(match tab.peek(probe::find_again(node)).await? {
            Successor::Here { local } => Self::Here(NodeId { local, ..node }),
            Successor::Removed => Self::Removed,
            Successor::Lost => Self::Lost,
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
