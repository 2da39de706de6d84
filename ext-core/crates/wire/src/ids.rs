//! What names a tab, and a node in it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub type TabId = i64;

/// Names a DOM node for its whole life.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct NodeId {
    /// The engine's number for one document in one frame. It is never reused.
    pub document: u32,
    /// The probe's number for the node within that document.
    pub local: u32,
}
