//! What the person has had to do with a tab. It outlives the worker.

use chrome::presence::Place;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Share {
    pub was_shown: bool,
    pub was_touched: bool,
    pub was_typed_in: bool,
    /// The session's group, once the tab has joined it.
    pub group: Option<i64>,
    /// Memory Saver was kept from it before the session was.
    pub was_kept_loaded: bool,
    /// It ignores keys that are not the agent's.
    pub has_shield: bool,
    /// A request of its page waits for approval.
    pub holds_request: bool,
    /// When the person last clicked or typed in it.
    pub input_at: f64,
    #[serde(skip)]
    pub place: Place,
    /// When it came to the front.
    #[serde(skip)]
    pub raised_at: f64,
    /// When leaving its page was last allowed, whatever is unsaved.
    #[serde(skip)]
    pub may_leave_at: f64,
}
