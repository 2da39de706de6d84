//! What a tab's events have told since a session took it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use policy::scrub;
use serde_json::{Value, json};
use wire::text::clip;

use super::console::{Console, Source};
use super::requests::Requests;
use super::{iso, text};
use crate::engine::{Cx, Tab};

const MAX_DIALOGS: usize = 100;
const MAX_GAPS: usize = 3;
/// The page keeps each logged object alive for the debugger, until it is released.
const RELEASE_EVERY: u64 = 500;

#[derive(Default)]
pub struct Journal {
    pub console: Console,
    pub requests: Requests,
    /// Each with the URL of its frame.
    pub dialogs: VecDeque<(String, Value)>,
    pub dialog_count: u64,
    was_attached: bool,
    /// When the recording began, if the present page is older than that.
    joined_at: Option<f64>,
    detached_at: Option<f64>,
    gaps: VecDeque<String>,
}

impl Journal {
    pub fn clear(&mut self) {
        self.console.clear();
        (self.requests, self.dialogs, self.dialog_count, self.gaps, self.joined_at) = Default::default();
    }
}

impl Tab {
    pub(super) fn journal(&self) -> Rc<RefCell<Journal>> {
        self.slots.get()
    }

    pub(in crate::engine) fn record_event(
        &self,
        session: Option<&str>,
        method: &str,
        event: &Value,
        now: f64,
    ) {
        let journal = self.journal();
        let journal = &mut *journal.borrow_mut();
        let source = |context: &Value| {
            let frame = self.state.borrow().frames.of_page_context(session, context);
            Source { frame_url: frame.map_or_else(|| self.url(), |(_, url)| url), page: self.commits() }
        };
        match method {
            "Runtime.consoleAPICalled" | "Runtime.exceptionThrown" | "Log.entryAdded"
                if self.shows_barred_content() => {}
            "Runtime.consoleAPICalled" => {
                journal.console.add_call(event, source(&event["executionContextId"]));
                if journal.console.total.is_multiple_of(RELEASE_EVERY) {
                    drop(self.command(
                        session,
                        "Runtime.releaseObjectGroup",
                        json!({"objectGroup": "console"}),
                    ));
                }
            }
            "Runtime.exceptionThrown" => {
                journal
                    .console
                    .add_exception(event, source(&event["exceptionDetails"]["executionContextId"]));
            }
            "Log.entryAdded" => {
                let entry = &event["entry"];
                // The request's own record, or the worker's own session, says the same and more.
                let is_told = entry["source"] == "worker"
                    || (text(&entry["text"]).starts_with("Failed to load resource")
                        && journal.requests.knows(text(&entry["networkRequestId"])));
                if !is_told {
                    journal.console.add_report(entry, source(&Value::Null));
                }
            }
            "Page.frameNavigated" if !event["frame"]["parentId"].is_string() => {
                journal.requests.begin_page(text(&event["frame"]["loaderId"]));
                journal.joined_at = None;
            }
            "Page.javascriptDialogOpening" => {
                let message = scrub::text(&clip(text(&event["message"]), 500));
                let dialog = json!({"type": event["type"], "message": message, "at": iso(now)});
                journal.dialogs.push_back((text(&event["url"]).to_owned(), dialog));
                journal.dialogs.drain(..journal.dialogs.len().saturating_sub(MAX_DIALOGS));
                journal.dialog_count += 1;
            }
            "Page.javascriptDialogClosed" => {
                if let Some((_, dialog)) = journal.dialogs.back_mut() {
                    dialog["accepted"] = event["result"].clone();
                }
            }
            "Page.frameAttached" => self.on_new_frame(text(&event["frameId"])),
            "Debugger.scriptParsed" => self.on_script(event),
            "Tracing.tracingComplete" => self.on_trace_complete(event),
            _ => {
                if let Some(name) = method.strip_prefix("Network.") {
                    journal.requests.record(session, name, event, now, || self.url());
                }
            }
        }
    }

    pub(in crate::engine) fn note_attaching(&self, url: &str, now: f64) {
        let journal = self.journal();
        let journal = &mut *journal.borrow_mut();
        journal.console.expect_replay();
        let since = journal.detached_at.take();
        if !std::mem::replace(&mut journal.was_attached, true) {
            journal.joined_at = url.starts_with("http").then_some(now);
        } else if let Some(since) = since {
            journal.gaps.push_back(format!("{} to {}", iso(since), iso(now)));
            journal.gaps.drain(..journal.gaps.len().saturating_sub(MAX_GAPS));
        }
    }

    /// Chromium replays the console before it says which frames there are.
    pub(in crate::engine) fn note_attached(&self) {
        let journal = self.journal();
        match self.shows_barred_content() {
            true => journal.borrow_mut().console.clear(),
            false => journal.borrow_mut().console.place_replayed(&self.url()),
        }
    }

    pub(in crate::engine) fn note_detached(&self, now: f64) {
        let journal = self.journal();
        journal.borrow_mut().detached_at.get_or_insert(now);
        journal.borrow_mut().requests.lose_track();
        self.forget_trace();
    }
}

impl Cx {
    /// Says what the record lacks.
    pub(super) fn note_gaps(&self, tab: &Tab) {
        let journal = tab.journal();
        let Journal { gaps, joined_at, .. } = &*journal.borrow();
        if let Some(joined_at) = joined_at {
            self.note(format!(
                "The page loaded before recording began at {}. Reload it to see its requests.",
                iso(*joined_at)
            ));
        }
        if !gaps.is_empty() {
            self.note(format!(
                "Requests and dialogs were not recorded while the tab was detached: {}.",
                Vec::from(gaps.clone()).join(", ")
            ));
        }
    }
}
