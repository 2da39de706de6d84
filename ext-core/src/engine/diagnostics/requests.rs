//! The life of each request of a tab. URLs lose their secrets as they are recorded.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::headers::Headers;
use super::text;
use crate::policy::redact;
use crate::protocol::diagnostics::ResourceType;
use crate::view::text::clip;

const MAX_REQUESTS: usize = 1000;
/// So many failures outlast newer successes.
const KEPT_FAILURES: usize = 200;
/// Of headers and WebSocket frames, in all.
const MAX_BYTES: usize = 16 << 20;
/// A multiple of 4, so that cut base64 stays valid.
const MAX_PAYLOAD_BYTES: usize = 16_000;
const MAX_URL_CHARS: usize = 2000;
const MAX_REDIRECTS: usize = 20;
const MAX_FRAMES: usize = 50;
const MAX_EARLY_HEADERS: usize = 100;

#[derive(Default)]
pub struct Requests {
    pub total: u64,
    pub event_count: u64,
    pub dropped: u64,
    pub last_event_at: f64,
    bytes: usize,
    /// The order of the present page's first request.
    page_start: u64,
    by_order: BTreeMap<u64, Request>,
    order_of: FxHashMap<String, u64>,
    /// The headers on the wire can be told before their request is.
    early_headers: VecDeque<(String, Headers)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Lifecycle {
    #[default]
    Pending,
    Responded,
    Finished,
    Failed,
    Canceled,
    /// The debugger was detached before it ended.
    Unknown,
}

/// One exchange with a server. Times are milliseconds since the epoch.
#[derive(Clone, Default)]
pub struct Hop {
    pub url: String,
    pub method: String,
    pub request_headers: Headers,
    pub request_at: f64,
    pub status: Option<u64>,
    pub status_text: String,
    pub mime_type: String,
    pub protocol: String,
    pub response_headers: Headers,
    pub response_at: Option<f64>,
    pub finished_at: Option<f64>,
    pub phases: Phases,
    /// Whether the headers on the wire were told, or never will be: the request's and the response's.
    is_wire_known: [bool; 2],
}

/// In milliseconds; `None` for a phase that did not happen.
#[derive(Clone, Copy, Default)]
pub struct Phases {
    pub dns: Option<f64>,
    pub connect: Option<f64>,
    pub tls: Option<f64>,
    pub send: Option<f64>,
    pub wait: Option<f64>,
}

#[derive(Clone, Default)]
pub struct Request {
    pub id: String,
    order: u64,
    /// The CDP session that can give its bodies.
    pub session: Option<String>,
    pub document_url: String,
    pub kind: Option<ResourceType>,
    pub lifecycle: Lifecycle,
    pub last: Hop,
    pub redirects: Vec<Hop>,
    pub error: String,
    pub has_body: bool,
    pub from_cache: bool,
    pub from_service_worker: bool,
    pub transferred: u64,
    pub decoded: u64,
    pub frames: VecDeque<SocketFrame>,
    pub frames_sent: u64,
    pub frames_received: u64,
    /// Added to Chromium's monotonic clock, it gives the time of day.
    clock_offset: Option<f64>,
    /// What the wire told of a hop that has not been announced yet.
    next_hop: Option<Box<Hop>>,
    /// The page is not told the status of a response that it may not read.
    wire_status: Option<u64>,
}

#[derive(Clone)]
pub struct SocketFrame {
    pub is_sent: bool,
    pub is_binary: bool,
    pub at: f64,
    pub payload: String,
    pub is_cut: bool,
}

impl Requests {
    pub fn record(
        &mut self,
        session: Option<&str>,
        name: &str,
        event: &Value,
        now: f64,
        page: impl Fn() -> String,
    ) {
        let id = text(&event["requestId"]);
        self.event_count += 1;
        if !self.order_of.contains_key(id) {
            match name {
                "requestWillBeSent" => {
                    self.begin(id, text(&event["documentURL"]), &event["request"]["url"], now)
                }
                "webSocketCreated" => self.begin(id, &page(), &event["url"], now),
                "requestWillBeSentExtraInfo" => {
                    let mut headers = Headers::default();
                    headers.add(&event["headers"]);
                    self.early_headers.push_back((id.to_owned(), headers));
                    self.early_headers.drain(..self.early_headers.len().saturating_sub(MAX_EARLY_HEADERS));
                }
                _ => {}
            }
        }
        if let Some(request) = self.order_of.get(id).and_then(|order| self.by_order.get_mut(order)) {
            if !name.ends_with("ExtraInfo") {
                request.session = session.map(str::to_owned);
            }
            let before = request.bytes();
            request.update(name, event, now);
            self.bytes = (self.bytes + request.bytes()).saturating_sub(before);
            if !request.is_stream() {
                self.last_event_at = now;
            }
        }
        while (self.by_order.len() > MAX_REQUESTS || self.bytes > MAX_BYTES) && self.evict().is_some() {}
    }

    /// The oldest goes, but failures and open streams outlast the rest.
    fn evict(&mut self) -> Option<()> {
        let is_dispensable = |it: &Request| !(it.has_failed() || (it.is_stream() && it.is_open()));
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

    /// A document's request has the id of its loader.
    pub fn begin_page(&mut self, loader: &str) {
        let own = self.order_of.get(loader).filter(|order| **order > self.page_start);
        self.page_start = own.map_or(self.total + 1, |order| *order);
    }

    pub fn is_of_earlier_page(&self, request: &Request) -> bool {
        request.order < self.page_start
    }

    fn begin(&mut self, id: &str, document_url: &str, url: &Value, now: f64) {
        if ["data:", "chrome-extension:"].iter().any(|scheme| text(url).starts_with(scheme)) {
            return;
        }
        let early = self.early_headers.iter().position(|(other, _)| other == id);
        let early = early.and_then(|at| self.early_headers.remove(at));
        let last = Hop {
            url: address(url),
            method: "GET".into(),
            is_wire_known: [early.is_some(), false],
            request_headers: early.unwrap_or_default().1,
            request_at: now,
            ..Hop::default()
        };
        let (id, document_url) = (id.to_owned(), clip(document_url, MAX_URL_CHARS).into_owned());
        self.total += 1;
        self.order_of.insert(id.clone(), self.total);
        let request = Request { id, order: self.total, document_url, last, ..Request::default() };
        self.bytes += request.bytes();
        self.by_order.insert(self.total, request);
    }

    /// The oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Request> {
        self.by_order.values()
    }

    pub fn lose_track(&mut self) {
        self.by_order.values_mut().filter(|it| it.is_open()).for_each(|it| it.lifecycle = Lifecycle::Unknown);
    }
}

impl Request {
    pub fn kind(&self) -> ResourceType {
        self.kind.unwrap_or(ResourceType::Other)
    }

    pub fn has_failed(&self) -> bool {
        self.lifecycle == Lifecycle::Failed || self.last.status.is_some_and(|status| status >= 400)
    }

    pub fn is_open(&self) -> bool {
        matches!(self.lifecycle, Lifecycle::Pending | Lifecycle::Responded)
    }

    pub fn is_stream(&self) -> bool {
        matches!(self.kind(), ResourceType::WebSocket | ResourceType::EventSource | ResourceType::Media)
    }

    pub fn began_at(&self) -> f64 {
        self.redirects.first().unwrap_or(&self.last).request_at
    }

    fn bytes(&self) -> usize {
        let hops = self.redirects.iter().chain([&self.last]).chain(self.next_hop.as_deref());
        let of_hop = |hop: &Hop| hop.url.len() + hop.request_headers.bytes() + hop.response_headers.bytes();
        hops.map(of_hop).chain(self.frames.iter().map(|frame| frame.payload.len())).sum()
    }

    /// The wire's events come in the order of the hops, but at any time among the page's.
    fn hop_on_wire(&mut self, side: usize) -> &mut Hop {
        let mut hops = self.redirects.iter_mut().chain([&mut self.last]);
        let hop = hops
            .find(|hop| !hop.is_wire_known[side])
            .unwrap_or_else(|| self.next_hop.get_or_insert_default());
        hop.is_wire_known[side] = true;
        hop
    }

    fn add_frame(&mut self, is_sent: bool, is_binary: bool, whole: &str, at: f64) {
        *(if is_sent { &mut self.frames_sent } else { &mut self.frames_received }) += 1;
        let payload = whole[..whole.floor_char_boundary(MAX_PAYLOAD_BYTES)].to_owned();
        self.frames.push_back(SocketFrame {
            is_sent,
            is_binary,
            at,
            is_cut: payload.len() < whole.len(),
            payload,
        });
        self.frames.drain(..self.frames.len().saturating_sub(MAX_FRAMES));
    }

    fn update(&mut self, name: &str, event: &Value, now: f64) {
        let seconds = event["timestamp"].as_f64();
        if let Some((wall, seconds)) = event["wallTime"].as_f64().zip(seconds) {
            self.clock_offset.get_or_insert(wall - seconds);
        }
        let at = seconds.zip(self.clock_offset).map_or(now, |(seconds, offset)| (seconds + offset) * 1000.0);
        self.kind = text(&event["type"]).parse().ok().or(self.kind);
        let count = |key: &str| event[key].as_f64().unwrap_or_default() as u64;
        match name {
            "requestWillBeSent" => self.send(event, at),
            "requestWillBeSentExtraInfo" => self.hop_on_wire(0).request_headers.add(&event["headers"]),
            "responseReceivedExtraInfo" => {
                self.hop_on_wire(1).response_headers.add(&event["headers"]);
                self.wire_status = Some(count("statusCode")).filter(|status| !(300..400).contains(status));
            }
            "requestServedFromCache" => self.from_cache = true,
            "responseReceived" | "webSocketHandshakeResponseReceived" => {
                let response = &event["response"];
                self.last.answer(response, at);
                self.lifecycle = Lifecycle::Responded;
                self.from_cache |= response["fromDiskCache"] == true || response["fromPrefetchCache"] == true;
                self.from_service_worker = response["fromServiceWorker"] == true;
            }
            "dataReceived" => self.decoded += count("dataLength"),
            "loadingFinished" | "webSocketClosed" if self.is_open() => {
                (self.lifecycle, self.last.finished_at) = (Lifecycle::Finished, Some(at));
                self.transferred = count("encodedDataLength");
            }
            "loadingFailed" | "webSocketFrameError" => {
                let keys = ["/errorText", "/errorMessage", "/blockedReason", "/corsErrorStatus/corsError"];
                let causes = keys.into_iter().filter_map(|key| event.pointer(key)?.as_str());
                let causes: Vec<&str> = causes.filter(|cause| !cause.is_empty()).collect();
                self.error = clip(&causes.join(": "), 300).into_owned();
                self.lifecycle =
                    if event["canceled"] == true { Lifecycle::Canceled } else { Lifecycle::Failed };
                (self.last.finished_at, self.last.status) = (Some(at), self.last.status.or(self.wire_status));
            }
            "webSocketCreated" => self.kind = Some(ResourceType::WebSocket),
            "webSocketWillSendHandshakeRequest" => {
                self.last.request_headers.add(&event["request"]["headers"]);
            }
            "webSocketFrameSent" | "webSocketFrameReceived" => {
                let frame = &event["response"];
                self.add_frame(name.ends_with("Sent"), frame["opcode"] != 1, text(&frame["payloadData"]), at);
            }
            "eventSourceMessageReceived" => self.add_frame(false, false, text(&event["data"]), at),
            _ => {}
        }
    }

    fn send(&mut self, event: &Value, at: f64) {
        let request = &event["request"];
        if event["redirectResponse"].is_object() {
            let mut hop = std::mem::replace(&mut self.last, *self.next_hop.take().unwrap_or_default());
            if event["redirectHasExtraInfo"] == false {
                hop.is_wire_known = [true; 2];
            }
            hop.answer(&event["redirectResponse"], at);
            hop.finished_at = Some(at);
            self.redirects.push(hop);
            self.redirects.truncate(MAX_REDIRECTS);
            self.document_url = clip(text(&event["documentURL"]), MAX_URL_CHARS).into_owned();
        }
        self.last.url = address(&request["url"]);
        self.last.method = clip(text(&request["method"]), 20).into_owned();
        self.last.request_headers.add(&request["headers"]);
        self.last.request_at = at;
        self.has_body |= request["hasPostData"] == true;
    }
}

impl Hop {
    fn answer(&mut self, response: &Value, at: f64) {
        self.status = response["status"].as_f64().map(|status| status as u64);
        self.status_text = clip(text(&response["statusText"]), 80).into_owned();
        self.mime_type = clip(text(&response["mimeType"]), 100).into_owned();
        self.protocol = text(&response["protocol"]).to_owned();
        self.response_headers.add(&response["headers"]);
        self.response_at = Some(at);
        let mark = |key: &str| response["timing"][key].as_f64().filter(|ms| *ms >= 0.0);
        let between = |start, end| Some((mark(end)? - mark(start)?).max(0.0));
        self.phases = Phases {
            dns: between("dnsStart", "dnsEnd"),
            connect: between("connectStart", "connectEnd"),
            tls: between("sslStart", "sslEnd"),
            send: between("sendStart", "sendEnd"),
            wait: between("sendEnd", "receiveHeadersEnd"),
        };
    }

    pub fn brief(&self) -> Value {
        json!({"url": clip(&self.url, 300), "method": self.method, "status": self.status})
    }
}

fn address(url: &Value) -> String {
    redact::url(&clip(text(url), MAX_URL_CHARS)).into_owned()
}
