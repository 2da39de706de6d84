//! The requests of a tab, within bounds.

use std::collections::BTreeMap;

use chrome::cdp::network::{Stage, Traffic};
use rustc_hash::FxHashMap;

use crate::journal::request::{Lifecycle, OnWire, RecordedRequest};

const MAX_REQUESTS: usize = 1000;
/// So many failures outlast newer successes.
const KEPT_FAILURES: usize = 200;
/// Of headers and WebSocket frames, in all.
const MAX_BYTES: usize = 16 << 20;
const MAX_EARLY: usize = 200;

#[derive(Default)]
pub struct Requests {
    pub total: u64,
    pub event_count: u64,
    pub dropped: u64,
    pub last_event_at: f64,
    bytes: usize,
    /// The order of the present page's first request.
    page_start: u64,
    by_order: BTreeMap<u64, RecordedRequest>,
    order_of: FxHashMap<String, u64>,
    /// A busy page tells of a request only after the wire has, even of its response.
    early: Vec<(String, OnWire)>,
}

impl Requests {
    pub fn record(&mut self, session: Option<&str>, event: &Traffic, now: f64, page: impl Fn() -> String) {
        let id = event.request_id.as_str();
        self.event_count += 1;
        if !self.order_of.contains_key(id) {
            match event.stage {
                Stage::RequestWillBeSent => self.begin(id, &event.document_url, &event.request.url, now),
                Stage::WebSocketCreated => self.begin(id, &page(), &event.url, now),
                _ => {
                    self.early.extend(OnWire::of(event).map(|wire| (id.to_owned(), wire)));
                    self.early.drain(..self.early.len().saturating_sub(MAX_EARLY));
                }
            }
        }
        if let Some(request) = self.order_of.get(id).and_then(|order| self.by_order.get_mut(order)) {
            if !matches!(event.stage, Stage::RequestWillBeSentExtraInfo | Stage::ResponseReceivedExtraInfo) {
                request.session = session.map(str::to_owned);
            }
            let before = request.bytes();
            request.update(event, now);
            self.bytes = (self.bytes + request.bytes()).saturating_sub(before);
            if !request.is_stream() {
                self.last_event_at = now;
            }
        }
        while (self.by_order.len() > MAX_REQUESTS || self.bytes > MAX_BYTES) && self.evict().is_some() {}
    }

    /// The oldest goes, but failures and open streams outlast the rest.
    fn evict(&mut self) -> Option<()> {
        let is_dispensable = |it: &RecordedRequest| !(it.has_failed() || (it.is_stream() && it.is_open()));
        let oldest = self.by_order.values().take(KEPT_FAILURES + 1).find(|it| is_dispensable(it));
        let order = oldest.or(self.by_order.values().next())?.order;
        let evicted = self.by_order.remove(&order)?;
        self.order_of.remove(&evicted.id);
        self.bytes = self.bytes.saturating_sub(evicted.bytes());
        self.dropped += 1;
        Some(())
    }

    pub fn knows(&self, id: &str) -> bool {
        self.order_of.contains_key(id)
    }

    /// A document's request has the id of its loader. That of a page back from the cache is an old one.
    pub fn begin_page(&mut self, loader: &str) {
        let own = self.order_of.get(loader).filter(|order| **order >= self.page_start);
        self.page_start = own.map_or(self.total + 1, |order| *order);
    }

    pub fn is_of_earlier_page(&self, request: &RecordedRequest) -> bool {
        request.order < self.page_start
    }

    fn begin(&mut self, id: &str, document_url: &str, url: &str, now: f64) {
        if ["data:", "chrome-extension:"].iter().any(|scheme| url.starts_with(scheme)) {
            return;
        }
        self.total += 1;
        self.order_of.insert(id.to_owned(), self.total);
        let mut request = RecordedRequest::new(id, self.total, document_url, url, now);
        self.early.extract_if(.., |(other, _)| other == id).for_each(|(_, wire)| request.add_wire(wire));
        self.bytes += request.bytes();
        self.by_order.insert(self.total, request);
    }

    /// The oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &RecordedRequest> {
        self.by_order.values()
    }

    pub fn lose_track(&mut self) {
        self.by_order.values_mut().filter(|it| it.is_open()).for_each(|it| it.lifecycle = Lifecycle::Unknown);
    }
}

#[cfg(test)]
mod tests {
    use chrome::cdp::network::{Response, Stage, Traffic};

    #[test]
    fn keeps_what_the_wire_tells_before_the_page_does() {
        let mut requests = super::Requests::default();
        let told = |stage, hop: &str| Traffic {
            stage,
            request_id: "1".into(),
            headers: [("hop".into(), hop.into())].into(),
            ..Traffic::default()
        };
        let redirect_response = Some(Response { status: Some(307), ..Response::default() });
        for event in [
            told(Stage::ResponseReceivedExtraInfo, "first"),
            told(Stage::RequestWillBeSent, ""),
            told(Stage::ResponseReceivedExtraInfo, "last"),
            Traffic { redirect_response, ..told(Stage::RequestWillBeSent, "") },
        ] {
            requests.record(None, &event, 0.0, String::new);
        }
        let request = requests.iter().next().unwrap();
        let hops =
            [&request.redirects[0], &request.last].map(|hop| hop.response_headers.shown()["hop"].clone());
        assert_eq!(hops, ["first", "last"]);
    }
}
