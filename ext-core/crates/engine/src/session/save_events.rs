//! Keeps a tab's ledger in step with Chromium's events and the hooks' reports.

use chrome::cdp::network::{Response, Stage, Traffic};
use chrome::cdp::{self, Event};
use chrome::hooks::{HookCommand, HookReport};
use policy::origin_of;
use policy::secrets::Source;
use tab::saves::ledger::{Save, SaveLedger};
use tab::saves::outcomes::{Ending, SaveOutcome};
use tab::saves::purpose::{Purpose, has_graphql_errors, is_graphql};
use tab::saves::routine::Likeness;
use url::Url;
use wire::redact;
use wire::text::clip;
use wire::times::saves::{LOOK_BACK_MS, MAX_TIMER_DELAY_MS};

use crate::session::saves::{Saves, WriteLog};

const ADDRESS_CHARS: usize = 100;
const MAX_TIMERS: usize = 20;

fn status(response: &Response) -> Option<Ending> {
    response.status?.try_into().ok().map(Ending::Status)
}

impl Saves {
    pub fn follow(&self, cdp_session: Option<&str>, event: &Event) {
        match event {
            Event::Network(traffic) => self.on_traffic(cdp_session, traffic),
            Event::Committed(commit) if commit.is_top() => self.ledger(SaveLedger::leave_page),
            Event::Committed(commit) => self.ledger(|ledger| ledger.set_timers(&commit.frame.id, Vec::new())),
            Event::FrameDetached(news) => self.ledger(|ledger| ledger.set_timers(&news.frame_id, Vec::new())),
            _ => return,
        }
        self.keep(self.ledger(SaveLedger::take_ended));
    }

    fn on_traffic(&self, cdp_session: Option<&str>, event: &Traffic) {
        let (id, now) = (event.request_id.as_str(), self.browser().now());
        let answer = |ending: Option<Ending>| {
            ending.into_iter().for_each(|it| self.ledger(|ledger| ledger.answered(id, it, now)))
        };
        match (event.stage, &event.redirect_response) {
            // These two send the write on to another address.
            (Stage::RequestWillBeSent, Some(redirect)) => {
                answer(status(redirect).filter(|it| !matches!(it, Ending::Status(307 | 308))))
            }
            (Stage::RequestWillBeSent, None) => self
                .read_request(event)
                .into_iter()
                .for_each(|save| self.ledger(|ledger| ledger.began(id, save, now))),
            (Stage::ResponseReceived, _) => {
                answer(status(&event.response));
                if event.may_stay_unread() {
                    self.on_finish(id, now);
                }
            }
            (Stage::LoadingFinished, _) => {
                self.look_for_errors(cdp_session, id);
                self.on_finish(id, now);
            }
            (Stage::LoadingFailed, _) => {
                answer(Some(if event.canceled {
                    Ending::Cancelled
                } else {
                    Ending::Failed(event.error_text.clone())
                }));
                self.on_finish(id, now);
            }
            _ => {}
        }
    }

    fn read_request(&self, event: &Traffic) -> Option<Save> {
        let (kind, request) = (event.r#type.as_str(), &event.request);
        let (method, address, body) =
            (request.method.as_str(), request.url.as_str(), request.post_data.as_str());
        let is_posted_form = kind == "Document" && method == "POST";
        if !(is_posted_form || matches!(kind, "XHR" | "Fetch" | "Ping")) || !address.starts_with("http") {
            return None;
        }
        let is_told = if is_posted_form {
            self.tab.origins().check_frame(&event.document_url).is_ok()
        } else {
            self.tab.may_read(&event.document_url)
        };
        if !is_told {
            return None;
        }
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
        let body = if body.is_empty() && request.has_post_data { &event.request_id } else { body };
        Some(Save {
            label: format!("{method:.12} {}", clip(&shown, ADDRESS_CHARS)),
            frame: event.frame_id.clone().unwrap_or_default(),
            purpose,
            likeness: Likeness::of([method, address, body]),
            is_beacon,
            is_graphql: is_graphql(&url, body),
        })
    }

    fn look_for_errors(&self, cdp_session: Option<&str>, id: &str) {
        let Some(first) = self.ledger(|ledger| ledger.take_unconfirmed(id)) else { return };
        let body = self.tab.command(cdp_session, cdp::network::response_body(id));
        let (session, tab) = (self.session.clone(), self.tab.id);
        session.slots.get::<WriteLog>().borrow_mut().being_read += 1;
        self.browser().spawn(async move {
            let body = body.await;
            session.slots.get::<WriteLog>().borrow_mut().being_read -= 1;
            if body.is_ok_and(|answer| has_graphql_errors(&answer.body)) {
                session
                    .slots
                    .get::<WriteLog>()
                    .borrow_mut()
                    .add(SaveOutcome { ending: Ending::WithErrors, ..first.clone() });
                session.saves.borrow_mut().correct(tab, first, Ending::WithErrors);
            }
        });
    }

    fn on_finish(&self, id: &str, now: f64) {
        if let Some(flight) = self.ledger(|ledger| ledger.finished(id, now)) {
            let ms = (now - flight.began_at).min(LOOK_BACK_MS);
            drop(self.tell(&flight.request.frame, &HookCommand::Follow { ms }));
        }
    }

    /// A page that forges a report can only use up the wait.
    pub fn on_report(&self, frame: String, report: &HookReport) {
        let now = self.browser().now();
        match report {
            HookReport::Debounces { due_ms } => {
                let due = due_ms.iter().take(MAX_TIMERS).map(|ms| now + ms.min(MAX_TIMER_DELAY_MS)).collect();
                self.ledger(|ledger| ledger.set_timers(&frame, due));
            }
            HookReport::TimerRuns { is_caused: true } => self.ledger(|ledger| ledger.note_cause(now)),
            HookReport::TimerRuns { is_caused: false } => {
                self.ledger(|ledger| ledger.routine.timer_runs(&frame, now))
            }
            HookReport::TimerRan => self.ledger(|ledger| ledger.routine.timer_ran(&frame)),
            HookReport::Reads { url } => self.tab.update(|state| state.loading.await_body(url, now)),
            HookReport::HoldsNavigation => self.let_navigation_go(frame),
            _ => {}
        }
    }
}
