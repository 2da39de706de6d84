//! Keeps a tab's ledger in step with Chromium's events and the hooks' reports.

use std::rc::Rc;

use policy::origin_of;
use policy::secrets::Source;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;
use wire::redact;
use wire::text::clip;

use super::ledger::Request;
use super::outcomes::{Ending, Outcomes};
use super::purpose::{Purpose, has_graphql_errors, is_graphql};
use super::routine::Likeness;
use super::{Command, Saves};
use crate::engine::tab::may_stay_unread;
use crate::engine::{Engine, Tab};

const ADDRESS_CHARS: usize = 100;
const MAX_TIMERS: usize = 20;
const MAX_DELAY_MS: f64 = 60_000.0;
/// A timer that an answer leads to is set soon after it.
const LOOK_BACK_MS: f64 = 1000.0;

/// See `Report` in `extension/src/hooks/messages.ts`. A page that forges one can only use up the wait.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Report {
    Debounces { due_ms: Vec<f64> },
    TimerRuns { is_caused: bool },
    TimerRan,
    Reads { url: String },
    HoldsNavigation,
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn status(response: &Value) -> Option<Ending> {
    response["status"].as_u64().and_then(|status| status.try_into().ok()).map(Ending::Status)
}

impl Engine {
    pub(in crate::engine) fn follow_saves(
        &self,
        tab: &Rc<Tab>,
        cdp_session: Option<&str>,
        method: &str,
        event: &Value,
    ) {
        let Some(session) = self.session(&tab.holding.session) else { return };
        let saves = Saves::of(tab, &session);
        let (id, now) = (text(&event["requestId"]), self.browser.now());
        match method {
            "Network.requestWillBeSent" => saves.on_request(id, event, now),
            "Network.responseReceived" => {
                status(&event["response"])
                    .into_iter()
                    .for_each(|it| saves.ledger(|ledger| ledger.answered(id, it, now)));
                if may_stay_unread(event) {
                    saves.on_finish(id, now);
                }
            }
            "Network.loadingFinished" => {
                saves.look_for_errors(cdp_session, id);
                saves.on_finish(id, now);
            }
            "Network.loadingFailed" => {
                let ending = match event["canceled"] == true {
                    true => Ending::Cancelled,
                    false => Ending::Failed(text(&event["errorText"]).to_owned()),
                };
                saves.ledger(|ledger| ledger.answered(id, ending, now));
                saves.on_finish(id, now);
            }
            "Page.frameNavigated" if !event["frame"]["parentId"].is_string() => {
                saves.ledger(super::Ledger::leave_page)
            }
            "Page.frameNavigated" | "Page.frameDetached" => {
                let frame = text(event.get("frameId").unwrap_or(&event["frame"]["id"]));
                saves.ledger(|ledger| ledger.set_timers(frame, Vec::new()));
            }
            "Runtime.bindingCalled" => {
                let frame =
                    tab.state.borrow().frames.of_page_context(cdp_session, &event["executionContextId"]);
                if let (Some((frame, _)), Ok(report)) = (frame, serde_json::from_str(text(&event["payload"])))
                {
                    saves.on_report(frame, report, now);
                }
            }
            _ => return,
        }
        saves.keep(saves.ledger(super::Ledger::take_ended));
    }
}

impl Saves {
    fn on_request(&self, id: &str, event: &Value, now: f64) {
        if let Some(redirect) = event.get("redirectResponse") {
            // These two send the write on to another address.
            let answer = status(redirect).filter(|it| !matches!(it, Ending::Status(307 | 308)));
            return answer.into_iter().for_each(|it| self.ledger(|ledger| ledger.answered(id, it, now)));
        }
        if let Some(request) = self.read_request(event) {
            self.ledger(|ledger| ledger.began(id, request, now));
        }
    }

    fn read_request(&self, event: &Value) -> Option<Request> {
        let (kind, request) = (text(&event["type"]), &event["request"]);
        let (method, address, body) =
            (text(&request["method"]), text(&request["url"]), text(&request["postData"]));
        let is_posted_form = kind == "Document" && method == "POST";
        if !(is_posted_form || matches!(kind, "XHR" | "Fetch" | "Ping")) || !address.starts_with("http") {
            return None;
        }
        self.tab.origins().check_frame(text(&event["documentURL"])).ok()?;
        let (url, page) = (Url::parse(address).ok()?, self.tab.url());
        let (origin, is_beacon) = (origin_of(&page), kind == "Ping");
        let own_path = address.strip_prefix(&origin).filter(|path| path.starts_with('/'));
        let purpose = if is_posted_form { Purpose::Write } else { Purpose::of(method, &url, body, &page) };
        if purpose == Purpose::Analytics || (is_beacon && own_path.is_none()) {
            return None;
        }
        let redacted = redact::url(own_path.unwrap_or(address));
        let shown = self.tab.secrets().hide_in_url(&redacted, Source::Log);
        // Chromium leaves out a body that holds a file, so no two of those count as the same.
        let body =
            if body.is_empty() && request["hasPostData"] == true { text(&event["requestId"]) } else { body };
        Some(Request {
            label: format!("{method:.12} {}", clip(&shown, ADDRESS_CHARS)),
            frame: text(&event["frameId"]).to_owned(),
            purpose,
            likeness: Likeness::of([method, address, body]),
            is_beacon,
            is_graphql: is_graphql(&url, body),
        })
    }

    fn look_for_errors(&self, cdp_session: Option<&str>, id: &str) {
        let Some(first) = self.ledger(|ledger| ledger.take_unconfirmed(id)) else { return };
        let body = self.tab.command(cdp_session, "Network.getResponseBody", json!({ "requestId": id }));
        let (outcomes, tab) = (self.session.slots.get::<Outcomes>(), self.tab.id);
        self.browser().spawn(async move {
            if body.await.is_ok_and(|answer| has_graphql_errors(text(&answer["body"]))) {
                outcomes.borrow_mut().correct(tab, first, Ending::WithErrors);
            }
        });
    }

    fn on_finish(&self, id: &str, now: f64) {
        if let Some(flight) = self.ledger(|ledger| ledger.finished(id, now)) {
            let ms = (now - flight.began_at).min(LOOK_BACK_MS);
            drop(self.tell(&flight.request.frame, &Command::Follow { ms }));
        }
    }

    fn on_report(&self, frame: String, report: Report, now: f64) {
        match report {
            Report::Debounces { due_ms } => {
                let due = due_ms.into_iter().take(MAX_TIMERS).map(|ms| now + ms.min(MAX_DELAY_MS)).collect();
                self.ledger(|ledger| ledger.set_timers(&frame, due));
            }
            Report::TimerRuns { is_caused: true } => self.ledger(|ledger| ledger.note_cause(now)),
            Report::TimerRuns { is_caused: false } => {
                self.ledger(|ledger| ledger.routine.timer_runs(&frame, now))
            }
            Report::TimerRan => self.ledger(|ledger| ledger.routine.timer_ran(&frame)),
            Report::Reads { url } => self.tab.update(|state| state.loading.await_body(&url, now)),
            Report::HoldsNavigation => self.let_navigation_go(frame),
        }
    }
}
