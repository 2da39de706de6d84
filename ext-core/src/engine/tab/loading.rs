//! How far the top frame has loaded, and which requests are in flight.

use std::rc::Rc;

use policy::origin_of;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use wire::{Code, Error, Result, redact};

use super::frames::{Navigation, address};
use super::{State, Tab};

const MAX_REQUESTS: usize = 1000;
const MAX_UNREAD: usize = 50;
/// Kinds of request whose answers change what a page says.
const AWAITED: &[&str] = &["XHR", "Fetch", "Script", "Stylesheet", "Document"];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Readiness {
    Committed,
    Parsed,
    #[default]
    Loaded,
}

#[derive(Default)]
pub struct Loading {
    pub url: String,
    /// Counts the documents that the top frame has shown.
    pub commits: u32,
    /// Counts those, and moves within a document.
    pub moves: u32,
    pub readiness: Readiness,
    pub status: Option<u64>,
    pub shows_error_page: bool,
    /// Why the latest navigation failed, until a step reports it.
    pub failure: Option<Error>,
    /// The step's work is still going on in the page.
    pub is_busy: bool,
    /// When each began.
    requests: FxHashMap<String, f64>,
    /// The answers whose bodies the page has not asked for: each request's id, its URL and when it began.
    unread: Vec<(String, String, f64)>,
    pub last_request_at: f64,
    next_status: Option<u64>,
    network_error: String,
}

impl Loading {
    pub fn has_requests_since(&self, time: f64) -> bool {
        self.requests.values().any(|began| *began >= time)
    }

    pub(super) fn forget_requests(&mut self) {
        self.requests.clear();
    }

    /// The page has begun to read an answer that might have stayed unread.
    pub fn await_body(&mut self, url: &str, now: f64) {
        if let Some(position) = self.unread.iter().rposition(|(_, other, _)| other == url) {
            let (id, _, began) = self.unread.remove(position);
            self.requests.insert(id, began);
            self.last_request_at = now;
        }
    }
}

/// Takes a `Network.responseReceived`. Chromium fetches a `no-store` body only as the page reads it, and
/// until then the request does not end.
pub fn may_stay_unread(event: &Value) -> bool {
    let mut headers = event["response"]["headers"].as_object().into_iter().flatten();
    event["type"] == "Fetch"
        && headers.any(|(name, value)| {
            name.eq_ignore_ascii_case("cache-control")
                && value.as_str().is_some_and(|value| value.to_ascii_lowercase().contains("no-store"))
        })
}

impl State {
    pub(super) fn on_network_event(&mut self, method: &str, event: &Value, now: f64) {
        let loading = &mut self.loading;
        let id = event["requestId"].as_str().unwrap_or_default();
        let is_document = event["type"] == "Document";
        let is_top = is_document && event["frameId"] == self.frames.top;
        // A worker's script has no loader, and ends unheard in the worker's own session.
        let is_awaited =
            !is_top && event["loaderId"] != "" && AWAITED.iter().any(|kind| event["type"] == *kind);
        match method {
            "Network.requestWillBeSent" if is_awaited && loading.requests.len() < MAX_REQUESTS => {
                loading.requests.entry(id.to_owned()).or_insert(now);
                loading.last_request_at = now;
            }
            "Network.responseReceived" if is_top => {
                loading.next_status = event["response"]["status"].as_u64()
            }
            "Network.responseReceived" if may_stay_unread(event) => {
                let url = event["response"]["url"].as_str().unwrap_or_default().to_owned();
                loading.unread.extend(loading.requests.remove_entry(id).map(|(id, began)| (id, url, began)));
                loading.unread.drain(..loading.unread.len().saturating_sub(MAX_UNREAD));
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                loading.unread.retain(|(other, ..)| other != id);
                loading.requests.remove(id);
                if is_document {
                    loading.network_error = event["errorText"].as_str().unwrap_or_default().to_owned();
                }
            }
            _ => {}
        }
    }

    pub(super) fn on_commit(&mut self, event: &Value) {
        let frame = &event["frame"];
        self.frames.describe(frame);
        self.frames.entry(&frame["id"]).navigation = None;
        if frame["parentId"].is_string() {
            return;
        }
        let is_restored = event["type"] == "BackForwardCacheRestore";
        self.frames.top = frame["id"].as_str().unwrap_or_default().to_owned();
        if !is_restored {
            self.frames.remove(&self.frames.top.clone(), false);
        }
        (self.chooser, self.is_unresponsive, self.has_crashed) = (None, false, false);
        self.dialog.take_if(|dialog| dialog.leaving.is_some());
        let loading = &mut self.loading;
        loading.url = address(frame);
        loading.commits += 1;
        loading.moves += 1;
        loading.readiness = if is_restored { Readiness::Loaded } else { Readiness::Committed };
        loading.status = loading.next_status.take();
        loading.shows_error_page = frame["unreachableUrl"].is_string();
        loading.requests.clear();
        if loading.shows_error_page {
            loading.failure.get_or_insert(unreachable_site(&loading.url, &loading.network_error));
        }
    }

    pub(super) fn on_navigation_event(&mut self, method: &str, event: &Value, now: f64) {
        let is_top = event["frameId"] == self.frames.top;
        let Some(frame) = self.frames.get_mut(&event["frameId"]) else { return };
        let stays = event["navigationType"].as_str().is_some_and(|kind| kind.ends_with("ameDocument"));
        match method {
            "Page.frameRequestedNavigation" if event["disposition"] == "currentTab" => {
                frame.navigation.get_or_insert(Navigation::RequestedAt(now));
            }
            "Page.frameStartedNavigating" if !stays => frame.navigation = Some(Navigation::Started),
            // Older browsers do not send the event above.
            "Page.frameStartedLoading" if frame.navigation.is_some() => {
                frame.navigation = Some(Navigation::Started);
            }
            "Page.navigatedWithinDocument" => {
                frame.url = event["url"].as_str().unwrap_or_default().to_owned();
                frame.navigation.take_if(|navigation| *navigation != Navigation::Started);
                if is_top {
                    self.loading.url = frame.url.clone();
                    self.loading.moves += 1;
                }
            }
            "Page.downloadWillBegin" => frame.navigation = None,
            "Page.frameStoppedLoading" => {
                frame.navigation.take_if(|navigation| *navigation == Navigation::Started);
                if is_top {
                    self.loading.readiness = Readiness::Loaded;
                }
            }
            _ => {}
        }
    }
}

pub fn unreachable_site(url: &str, network_error: &str) -> Error {
    let advice = match network_error.trim_start_matches("net::ERR_") {
        "NAME_NOT_RESOLVED" => "No such host is known. Check the address",
        "CONNECTION_REFUSED" => "Nothing listens there. Check the port, and that the server runs",
        "INTERNET_DISCONNECTED" => "The browser is offline",
        "UNSAFE_PORT" => "Chromium refuses that port. Use another",
        "ABORTED" => "The site sent no page, and the tab stays where it was",
        cause if cause.starts_with("CERT") || cause.starts_with("SSL") => {
            "Its certificate or TLS is at fault"
        }
        _ => "Check the address, or try again later",
    };
    Code::NavigationFailed
        .error(format!("{:.200} did not load ({network_error}). {advice}.", redact::url(url)))
}

impl Tab {
    pub fn is_navigating(&self) -> bool {
        let frames = &self.state.borrow().frames;
        frames.is_navigating(&frames.top, self.browser.now())
    }

    pub fn commits(&self) -> u32 {
        self.state.borrow().loading.commits
    }

    /// Chromium holds back all commands for a frame while it navigates. Says whether that is over.
    pub(in crate::engine) async fn wait_for_commit(&self, frame: &str, ms: f64) -> Result<bool> {
        let deadline = self.browser.now() + ms;
        let is_over = |state: &State| !state.frames.is_navigating(frame, self.browser.now());
        while !self.wait_until((deadline - self.browser.now()).min(100.0), is_over).await? {
            if self.browser.now() >= deadline {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Goes where a link of `referrer` leads, from a blank page.
    pub(in crate::engine) fn follow(self: &Rc<Self>, url: &str, referrer: &str) {
        let now = self.browser.now();
        self.update(|state| {
            let top = state.frames.top.as_str().into();
            state.frames.entry(&top).navigation = Some(Navigation::RequestedAt(now));
        });
        // The browser's own navigation carries SameSite=Strict cookies, which a link from elsewhere must not.
        drop(if origin_of(url) == origin_of(referrer) {
            self.command(
                None,
                "Page.navigate",
                json!({"url": url, "referrer": referrer, "transitionType": "link"}),
            )
        } else {
            self.command(
                None,
                "Runtime.evaluate",
                json!({"expression": format!("location.replace({})", json!(url))}),
            )
        });
    }

    /// Gets a crashed page out of the way of a navigation.
    pub(in crate::engine) fn revive(&self) {
        self.update(|state| {
            if std::mem::take(&mut state.has_crashed) {
                state.frames.drop_worlds(|_| true);
            }
        });
    }

    pub(in crate::engine) fn failed_to_load(&self, url: &str, network_error: &str) -> Error {
        self.state.borrow_mut().loading.failure.take().unwrap_or_else(|| unreachable_site(url, network_error))
    }
}
