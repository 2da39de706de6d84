//! Holds each request of a tab to its origin rules.

use std::rc::Rc;

use policy::OriginRules;
use serde_json::{Value, json};
use wire::{Error, Result};

use super::Tab;
use crate::browser::Task;
use crate::engine::prompts::document_responses;

const LAST_REQUESTS_MS: f64 = 10_000.0;
const BLOCKED: &str = "BlockedByClient";

impl Tab {
    pub(super) fn intercept(&self, session: Option<&str>) -> Vec<Task<'static, Result<Value>>> {
        vec![
            self.command(
                session,
                "Fetch.enable",
                json!({"patterns": [{"urlPattern": "*"}, document_responses()]}),
            ),
            // What a service worker fetches is not the tab's request.
            self.command(session, "Network.setBypassServiceWorker", json!({"bypass": true})),
        ]
    }

    pub(super) async fn raise_fence(&self) -> Result<()> {
        let origins = self.origins();
        if !origins.restricts() || self.is_gone() {
            return Ok(());
        }
        let is_thrown_off_again = self.state.borrow().link != super::Link::Attached;
        self.fence.set(self.id, &origins, is_thrown_off_again && self.is_agents_alone());
        self.close_exits();
        let fence = self.fence.clone();
        self.browser.finish(async move { fence.apply().await }).await
    }

    pub(in crate::engine) fn lift_fence(&self) {
        if self.fence.remove(self.id) {
            self.apply_fence_soon();
        }
    }

    /// A page that is closed still sends, in its last handlers and by `fetchLater`.
    pub(in crate::engine) fn lift_fence_later(self: &Rc<Self>) {
        self.forget_seal();
        self.drop_headers();
        if !self.origins().restricts() {
            return self.lift_fence();
        }
        // A closed page opens no window, and the next new tab is someone else's.
        if self.fence.free_windows(self.id) {
            self.apply_fence_soon();
        }
        let tab = self.clone();
        self.browser.spawn(async move {
            tab.browser.sleep(LAST_REQUESTS_MS).await;
            // One that stays open was freed at once, and another session may have it by now.
            if tab.browser.api("tabs.get", json!([tab.id])).await.is_ok() {
                return;
            }
            tab.lift_fence();
        });
    }

    pub(super) fn apply_fence_soon(&self) {
        let fence = self.fence.clone();
        // The tab's next attachment applies it again, and reports the failure.
        self.browser.spawn(async move { fence.apply().await.unwrap_or_default() });
    }

    /// A policy and an environment hold between calls too. Until the debugger is back, a tab of the agent's
    /// under a policy is off the network.
    pub(in crate::engine) fn guard_again(self: &Rc<Self>, origins: OriginRules) {
        if origins.restricts() {
            self.fence.set(self.id, &origins, self.is_agents_alone());
            if self.origins().restricts() {
                self.close_exits();
            }
            self.apply_fence_soon();
        } else if !self.is_emulated() {
            return;
        }
        let tab = self.clone();
        self.browser.spawn(async move {
            let _turn = tab.turn().await;
            // The next call tries again, and reports the failure.
            let _ = tab.attach(&origins).await;
        });
    }

    /// The person needs their password manager, and the network, in a tab that is handed to them.
    pub(super) fn admit_extension_frames(&self) {
        let state = self.state.borrow();
        for world in state.frames.iter().filter_map(|(_, frame)| frame.world.as_ref()) {
            let expression = "globalThis.tabwrightEvicts?.disconnect()";
            let call = json!({"expression": expression, "uniqueContextId": world.unique_context});
            drop(self.command(world.session.as_deref(), "Runtime.evaluate", call));
        }
        if state.origins.restricts() {
            self.fence.set(self.id, &state.origins, false);
            self.apply_fence_soon();
        }
    }

    /// A claimed tab may hold a blocked frame from before. A picture would show it, and input could reach it.
    pub fn check_frames(&self) -> Result<()> {
        let state = self.state.borrow();
        let mut frames = state.frames.iter().filter(|(_, frame)| frame.url.starts_with("http"));
        frames.try_for_each(|(_, frame)| state.origins.check(&frame.url)).map_err(|refusal| {
            let message =
                format!("The page holds a frame that a reload would leave out. {}", refusal.message);
            Error { message, ..refusal }
        })
    }

    /// Whether a page's error may be told: a blocked page can put its text in one.
    pub(super) fn may_hear(&self) -> bool {
        self.check_origin().and_then(|()| self.check_frames()).is_ok()
    }

    /// As far as is known: an attachment learns its frames last.
    pub(in crate::engine) fn shows_barred_content(&self) -> bool {
        let state = self.state.borrow();
        state.origins.restricts() && state.link == super::Link::Attached && !self.may_hear()
    }

    pub(super) fn judge_request(self: &Rc<Self>, session: Option<&str>, paused: &Value) {
        let (id, url) = (&paused["requestId"], paused["request"]["url"].as_str().unwrap_or_default());
        if paused["resourceType"] != "Document" {
            return self.judge_subresource(session, id, url);
        }
        let Err(refusal) = self.origins().check(url) else { return self.answer_request(session, id, None) };
        // An aborted navigation leaves the page in place, where a blocked one shows an error page.
        self.answer_request(session, id, Some("Aborted"));
        self.update(|state| match paused["frameId"] == state.frames.top {
            true => state.loading.failure = Some(refusal),
            false => self.notices.add(format!("A frame was not loaded. {}", refusal.message)),
        });
    }

    fn judge_subresource(self: &Rc<Self>, session: Option<&str>, id: &Value, url: &str) {
        if self.origins().check_subresource(url).is_err() {
            return self.answer_request(session, id, Some(BLOCKED));
        }
        if self.may_send_to(url) == Some(true) {
            return self.answer_request(session, id, None);
        }
        let (tab, session, id, url) = (self.clone(), session.map(str::to_owned), id.clone(), url.to_owned());
        self.browser.spawn(async move {
            let may_send = tab.await_leave_to_send(&url).await;
            tab.answer_request(session.as_deref(), &id, (!may_send).then_some(BLOCKED));
            if !may_send {
                tab.note_withheld(&url);
            }
        });
    }

    fn answer_request(&self, session: Option<&str>, id: &Value, failure: Option<&str>) {
        drop(match failure {
            Some(reason) => {
                self.command(session, "Fetch.failRequest", json!({"requestId": id, "errorReason": reason}))
            }
            None => self.command(session, "Fetch.continueRequest", json!({ "requestId": id })),
        });
    }
}
