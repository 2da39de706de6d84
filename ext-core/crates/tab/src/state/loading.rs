//! How far the top frame has loaded, and which requests are in flight.

use chrome::cdp::network::{Stage, Traffic};
use chrome::cdp::page::Commit;
use rustc_hash::FxHashMap;
use wire::{Code, Error, redact};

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

    pub fn forget_requests(&mut self) {
        self.requests.clear();
    }

    /// `top` is the id of the top frame.
    pub fn on_traffic(&mut self, event: &Traffic, top: &str, now: f64) {
        let (id, is_document) = (&event.request_id, event.r#type == "Document");
        let is_top = is_document && event.frame_id.as_deref() == Some(top);
        // A worker's script has no loader, and ends unheard in the worker's own session.
        let is_awaited =
            !is_top && event.loader_id.as_deref() != Some("") && AWAITED.contains(&event.r#type.as_str());
        match event.stage {
            Stage::RequestWillBeSent if is_awaited && self.requests.len() < MAX_REQUESTS => {
                self.requests.entry(id.clone()).or_insert(now);
                self.last_request_at = now;
            }
            Stage::ResponseReceived if is_top => self.next_status = event.response.status,
            Stage::ResponseReceived if event.may_stay_unread() => {
                let url = event.response.url.clone();
                self.unread.extend(self.requests.remove_entry(id).map(|(id, began)| (id, url, began)));
                self.unread.drain(..self.unread.len().saturating_sub(MAX_UNREAD));
            }
            Stage::LoadingFinished | Stage::LoadingFailed => {
                self.unread.retain(|(other, ..)| other != id);
                self.requests.remove(id);
                if is_document {
                    self.network_error.clone_from(&event.error_text);
                }
            }
            _ => {}
        }
    }

    /// Of the top frame.
    pub fn on_commit(&mut self, commit: &Commit) {
        self.url = commit.frame.address();
        self.commits += 1;
        self.moves += 1;
        self.readiness = if commit.is_restored() { Readiness::Loaded } else { Readiness::Committed };
        self.status = self.next_status.take();
        self.shows_error_page = commit.frame.unreachable_url.is_some();
        self.requests.clear();
        if self.shows_error_page {
            self.failure.get_or_insert(unreachable_site(&self.url, &self.network_error));
        }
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
