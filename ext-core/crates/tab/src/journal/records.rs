//! What a tab's events have told since a session took it.

use std::collections::VecDeque;

use chrome::cdp::page::DialogOpening;
use chrome::cdp::tracing::EndedTrace;
use policy::scrub;
use serde::Serialize;
use wire::diagnostics::TracedTab;
use wire::text::clip;

use crate::journal::console::Console;
use crate::journal::requests::Requests;
use crate::journal::script::Sought;
use crate::journal::time::iso;

const MAX_DIALOGS: usize = 100;
const MAX_GAPS: usize = 3;

#[derive(Default)]
pub struct Journal {
    pub console: Console,
    pub requests: Requests,
    pub dialogs: VecDeque<RecordedDialog>,
    pub dialog_count: u64,
    pub(crate) tracing: Tracing,
    pub(crate) traced: TracedTab,
    pub(crate) sought: Sought,
    was_attached: bool,
    /// When the recording began, if the present page is older than that.
    pub(crate) joined_at: Option<f64>,
    detached_at: Option<f64>,
    gaps: VecDeque<String>,
}

#[derive(Clone, Serialize)]
pub struct RecordedDialog {
    #[serde(skip)]
    pub frame_url: String,
    r#type: String,
    pub message: String,
    at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) accepted: Option<bool>,
}

#[derive(Default)]
pub(crate) enum Tracing {
    #[default]
    Off,
    Recording,
    Ending,
    Ended(EndedTrace),
}

impl Tracing {
    pub fn is_recording(&self) -> bool {
        matches!(self, Self::Recording)
    }
}

impl Journal {
    pub fn clear(&mut self) {
        self.console.clear();
        (self.requests, self.dialogs, self.dialog_count, self.gaps, self.joined_at) = Default::default();
    }

    pub(crate) fn add_dialog(&mut self, opening: &DialogOpening, now: f64) {
        let (frame_url, message) = (opening.url.clone(), scrub::text(&clip(&opening.message, 500)));
        self.dialogs.push_back(RecordedDialog {
            frame_url,
            r#type: opening.r#type.clone(),
            message,
            at: iso(now),
            accepted: None,
        });
        self.dialogs.drain(..self.dialogs.len().saturating_sub(MAX_DIALOGS));
        self.dialog_count += 1;
    }

    pub fn note_attaching(&mut self, url: &str, now: f64) {
        self.console.expect_replay();
        let since = self.detached_at.take();
        if !std::mem::replace(&mut self.was_attached, true) {
            self.joined_at = url.starts_with("http").then_some(now);
        } else if let Some(since) = since {
            self.gaps.push_back(format!("{} to {}", iso(since), iso(now)));
            self.gaps.drain(..self.gaps.len().saturating_sub(MAX_GAPS));
        }
    }

    pub(crate) fn note_detached(&mut self, now: f64) {
        self.detached_at.get_or_insert(now);
        self.requests.lose_track();
        self.tracing = Tracing::Off;
    }

    /// Says what the record lacks.
    pub fn lacks(&self) -> impl Iterator<Item = String> + use<> {
        let start = self.joined_at.map(|at| {
            format!("The page loaded before recording began at {}. Reload it to see its requests.", iso(at))
        });
        let gaps = Some(Vec::from(self.gaps.clone()).join(", ")).filter(|gaps| !gaps.is_empty());
        start.into_iter().chain(gaps.map(|gaps| {
            format!("Requests and dialogs were not recorded while the tab was detached: {gaps}.")
        }))
    }
}
