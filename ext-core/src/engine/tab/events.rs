//! Keeps a tab's state in step with its CDP events.

use std::borrow::Cow;
use std::rc::Rc;

use serde_json::Value;
use wire::text::quote;

use super::{Dialog, Link, Readiness, Tab};

impl Tab {
    pub(in crate::engine) fn on_event(self: &Rc<Self>, session: Option<&str>, method: &str, event: &Value) {
        let (now, event) = (self.browser.now(), &*self.without_secrets(method, event));
        self.record_event(session, method, event, now);
        self.watch_egress(session, method, event);
        match method {
            "Target.attachedToTarget" => return self.adopt_child(event),
            "Fetch.requestPaused"
                if event["responseStatusCode"].is_number() || event["responseErrorReason"].is_string() =>
            {
                return self.judge_response(session, event);
            }
            "Page.fileChooserOpened" => self.on_file_picker(),
            "Page.downloadWillBegin" => self.state.borrow_mut().downloads.note_beginning(),
            "Fetch.requestPaused" => return self.judge_request(session, event),
            "Runtime.exceptionThrown" => return self.note_page_error(&event["exceptionDetails"]),
            _ => {}
        }
        self.update(|state| match method {
            "Runtime.executionContextCreated" => {
                state.frames.add_context(session, &event["context"], &self.installation.extension_id);
            }
            "Runtime.bindingCalled" => state.frames.on_binding_call(session, &event["executionContextId"]),
            "Runtime.executionContextDestroyed" => {
                state.frames.drop_worlds(|world| event["executionContextUniqueId"] == world.unique_context);
            }
            "Runtime.executionContextsCleared" => {
                state.frames.drop_worlds(|world| world.session.as_deref() == session);
            }
            "Target.detachedFromTarget" => {
                state.children.retain(|(child, _)| event["sessionId"] != *child);
                state.workers.retain(|worker| event["sessionId"] != *worker);
                state.frames.drop_worlds(|world| world.session.as_deref() == event["sessionId"].as_str());
            }
            "Page.frameAttached" => {
                state.frames.entry(&event["frameId"]).parent =
                    event["parentFrameId"].as_str().map(str::to_owned);
            }
            "Page.frameDetached" if event["reason"] != "swap" => {
                state.frames.remove(event["frameId"].as_str().unwrap_or_default(), true);
            }
            // It has committed in another process.
            "Page.frameDetached" => state.frames.entry(&event["frameId"]).navigation = None,
            "Page.frameNavigated" => state.on_commit(event),
            "Page.domContentEventFired" if session.is_none() => state.loading.readiness = Readiness::Parsed,
            "Page.loadEventFired" if session.is_none() => state.loading.readiness = Readiness::Loaded,
            "Page.javascriptDialogOpening" => state.dialog = Some(Dialog::opened(session, event)),
            "Page.javascriptDialogClosed" => state.dialog = None,
            "Page.fileChooserOpened" => {
                let frame = event["frameId"].as_str().unwrap_or_default().to_owned();
                state.chooser = Some((frame, event["backendNodeId"].clone()));
            }
            "Page.windowOpen" => state.opened.expect(),
            "Input.dragIntercepted" => state.drag = Some(event["data"].clone()),
            "Inspector.targetCrashed" if session.is_none() => state.has_crashed = true,
            _ if method.starts_with("Network.") => state.on_network_event(method, event, now),
            _ => state.on_navigation_event(method, event, now),
        });
        if method == "Runtime.bindingCalled" {
            self.hear_announcement(session, event);
        }
        if method == "Page.frameNavigated" && !event["frame"]["parentId"].is_string() {
            if self.url().starts_with("http") {
                self.catch_up_on_focus();
            }
            self.fence_new_page();
            self.inject_early();
        }
    }

    /// An event that may be recorded, cut short and shown, loses what was typed into secret fields.
    fn without_secrets<'e>(&self, method: &str, event: &'e Value) -> Cow<'e, Value> {
        let mut event = Cow::Borrowed(event);
        let told = ["Network.", "Log.", "Runtime.console", "Runtime.exception", "Page.javascriptDialog"];
        if told.iter().any(|kind| method.starts_with(kind)) && !self.secrets().is_empty() {
            self.secrets().hide_in_event(event.to_mut());
        }
        event
    }

    fn note_page_error(&self, details: &Value) {
        // Attaching replays the errors of the past.
        if self.state.borrow().link == Link::Attached && self.may_hear() {
            let text = details["exception"]["description"].as_str().or(details["text"].as_str());
            let first_line = text.unwrap_or_default().lines().next().unwrap_or_default();
            self.notices.add_page_error(quote(&policy::scrub::text(first_line), 160));
        }
    }
}
