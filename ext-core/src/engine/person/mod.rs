//! The person's part in a session's tabs: where they look, what they click and type, and what is theirs.

mod leaving;
mod ledger;
mod presence;
mod showing;
mod stepping_in;

use serde::{Deserialize, Serialize};

pub use ledger::Ledger;
pub use presence::Order;

/// See `Place` in `extension/src/presence/messages.ts`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    #[default]
    Behind,
    /// The front tab of a window that lacks the focus.
    Active,
    Watched,
    Free,
}

/// What the person has had to do with a tab. It outlives the worker.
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
    has_shield: bool,
    /// When the person last clicked or typed in it.
    input_at: f64,
    #[serde(skip)]
    pub place: Place,
    /// When it came to the front.
    #[serde(skip)]
    raised_at: f64,
    /// When leaving its page was last allowed, whatever is unsaved.
    #[serde(skip)]
    may_leave_at: f64,
}
