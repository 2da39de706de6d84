//! What is known of the step behind a tab's requests, and the requests that wait for approval.

use std::collections::{BTreeSet, VecDeque};

use chrome::cdp::network::{Paused, PausedRequest};
use policy::risk::Risk;
use wire::NodeId;

/// The latest input.
#[derive(Debug, Clone, Default)]
pub struct Cause {
    /// Such as `a click on button "Continue"`.
    pub words: String,
    pub control: Option<NodeId>,
    /// What a write would be, going by the control.
    pub suspected: Option<Risk>,
    pub approved: Option<Risk>,
    /// The agent wrote the address that the tab is going to.
    pub is_own_url: bool,
    pub gives_files: bool,
}

pub struct Held {
    pub session: Option<String>,
    pub paused: PausedRequest,
    /// How long after the latest input it came. Within a step, no time counts.
    pub delay_ms: f64,
}

#[derive(Default)]
pub struct Watch {
    pub paused: Paused,
    pub cause: Cause,
    /// What this page would save, going by a value that it was given earlier.
    pub unsaved_risk: Option<Risk>,
    pub held: VecDeque<Held>,
    /// How many requests have been decided on. A wait that one has interrupted begins again.
    pub decided: u32,
    /// How many requests have written.
    pub writes: u32,
    /// The top page's registrable domain, whose hosts are one party.
    pub party: String,
    /// The id and the address of each document that was asked for lately.
    pub documents: VecDeque<(String, String)>,
    /// The sites of which a notice has told on this page.
    pub told: BTreeSet<String>,
}
