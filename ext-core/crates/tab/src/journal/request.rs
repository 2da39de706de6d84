//! The life of one request. URLs lose their secrets as they are recorded.

use std::collections::VecDeque;

use chrome::cdp::network::{Response, Stage, Traffic};
use wire::diagnostics::ResourceType;
use wire::redact;
use wire::text::clip;

use crate::journal::headers::Headers;

/// A multiple of 4, so that cut base64 stays valid.
const MAX_PAYLOAD_BYTES: usize = 16_000;
const MAX_URL_CHARS: usize = 2000;
const MAX_REDIRECTS: usize = 20;
const MAX_FRAMES: usize = 50;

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
pub struct RecordedRequest {
    pub id: String,
    pub order: u64,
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

/// What the network service tells of one side of a hop. It alone knows the cookies.
pub struct OnWire {
    is_response: bool,
    headers: Headers,
    status: Option<u64>,
}

impl OnWire {
    pub fn of(event: &Traffic) -> Option<Self> {
        let is_response = match event.stage {
            Stage::RequestWillBeSentExtraInfo => false,
            Stage::ResponseReceivedExtraInfo => true,
            _ => return None,
        };
        let mut headers = Headers::default();
        headers.add(&event.headers);
        Some(Self { is_response, headers, status: event.status_code })
    }
}

impl RecordedRequest {
    pub fn new(id: &str, order: u64, document_url: &str, url: &str, now: f64) -> Self {
        let last = Hop { url: address(url), method: "GET".into(), request_at: now, ..Hop::default() };
        let document_url = clip(document_url, MAX_URL_CHARS).into_owned();
        Self { id: id.to_owned(), order, document_url, last, ..Self::default() }
    }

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

    /// A file that the page is made of, and that arrived.
    pub fn is_loaded_asset(&self) -> bool {
        use ResourceType::{Font, Image, Manifest, Script, Stylesheet};
        matches!(self.kind(), Font | Image | Manifest | Script | Stylesheet)
            && self.lifecycle == Lifecycle::Finished
            && !self.has_failed()
    }

    pub fn began_at(&self) -> f64 {
        self.redirects.first().unwrap_or(&self.last).request_at
    }

    pub fn bytes(&self) -> usize {
        let hops = self.redirects.iter().chain([&self.last]).chain(self.next_hop.as_deref());
        let of_hop = |hop: &Hop| hop.url.len() + hop.request_headers.bytes() + hop.response_headers.bytes();
        hops.map(of_hop).chain(self.frames.iter().map(|frame| frame.payload.len())).sum()
    }

    /// The wire's events come in the order of the hops, but at any time among the page's.
    pub fn add_wire(&mut self, OnWire { is_response, headers, status }: OnWire) {
        let side = usize::from(is_response);
        let mut hops = self.redirects.iter_mut().chain([&mut self.last]);
        let hop = hops
            .find(|hop| !hop.is_wire_known[side])
            .unwrap_or_else(|| self.next_hop.get_or_insert_default());
        hop.is_wire_known[side] = true;
        if is_response {
            hop.response_headers.append(&headers);
            self.wire_status = status.filter(|status| !(300..400).contains(status));
        } else {
            hop.request_headers.append(&headers);
        }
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

    pub fn update(&mut self, event: &Traffic, now: f64) {
        let seconds = event.timestamp;
        if let Some((wall, seconds)) = event.wall_time.zip(seconds) {
            self.clock_offset.get_or_insert(wall - seconds);
        }
        let at = seconds.zip(self.clock_offset).map_or(now, |(seconds, offset)| (seconds + offset) * 1000.0);
        self.kind = event.r#type.parse().ok().or(self.kind);
        match event.stage {
            Stage::RequestWillBeSent => self.send(event, at),
            Stage::RequestServedFromCache => self.from_cache = true,
            Stage::ResponseReceived | Stage::WebSocketHandshakeResponseReceived => {
                let response = &event.response;
                self.last.answer(response, at, self.clock_offset);
                self.lifecycle = Lifecycle::Responded;
                self.from_cache |= response.from_disk_cache || response.from_prefetch_cache;
                self.from_service_worker = response.from_service_worker;
            }
            Stage::DataReceived => self.decoded += event.data_length as u64,
            Stage::LoadingFinished | Stage::WebSocketClosed if self.is_open() => {
                (self.lifecycle, self.last.finished_at) = (Lifecycle::Finished, Some(at));
                self.last.response_at = self.last.response_at.map(|answered| answered.min(at));
                self.transferred = event.encoded_data_length as u64;
            }
            // Chromium ends a response that has no body as if the page had given it up.
            Stage::LoadingFailed if event.canceled && self.last.has_empty_answer() => {
                (self.lifecycle, self.last.finished_at) = (Lifecycle::Finished, Some(at));
            }
            Stage::LoadingFailed | Stage::WebSocketFrameError => {
                let causes = [
                    &event.error_text,
                    &event.error_message,
                    &event.blocked_reason,
                    &event.cors_error_status.cors_error,
                ]
                .into_iter()
                .map(String::as_str);
                let causes: Vec<&str> = causes.filter(|cause| !cause.is_empty()).collect();
                self.error = clip(&causes.join(": "), 300).into_owned();
                self.lifecycle = if event.canceled { Lifecycle::Canceled } else { Lifecycle::Failed };
                (self.last.finished_at, self.last.status) = (Some(at), self.last.status.or(self.wire_status));
            }
            Stage::WebSocketCreated => self.kind = Some(ResourceType::WebSocket),
            Stage::WebSocketWillSendHandshakeRequest => {
                self.last.request_headers.add(&event.request.headers);
            }
            Stage::WebSocketFrameSent | Stage::WebSocketFrameReceived => {
                let frame = &event.response;
                self.add_frame(
                    event.stage == Stage::WebSocketFrameSent,
                    frame.opcode != 1.0,
                    &frame.payload_data,
                    at,
                );
            }
            Stage::EventSourceMessageReceived => self.add_frame(false, false, &event.data, at),
            _ => OnWire::of(event).into_iter().for_each(|wire| self.add_wire(wire)),
        }
    }

    fn send(&mut self, event: &Traffic, at: f64) {
        let request = &event.request;
        if let Some(redirect) = &event.redirect_response {
            let mut hop = std::mem::replace(&mut self.last, *self.next_hop.take().unwrap_or_default());
            if event.redirect_has_extra_info == Some(false) {
                hop.is_wire_known = [true; 2];
            }
            hop.answer(redirect, at, self.clock_offset);
            hop.finished_at = Some(at);
            self.redirects.push(hop);
            self.redirects.truncate(MAX_REDIRECTS);
            self.document_url = clip(&event.document_url, MAX_URL_CHARS).into_owned();
        }
        self.last.url = address(&request.url);
        self.last.method = clip(&request.method, 20).into_owned();
        self.last.request_headers.add(&request.headers);
        self.last.request_at = at;
        self.has_body |= request.has_post_data;
    }
}

impl Hop {
    fn has_empty_answer(&self) -> bool {
        self.status.is_some_and(|status| self.method == "HEAD" || matches!(status, 204 | 205 | 304))
    }

    fn answer(&mut self, response: &Response, at: f64, clock_offset: Option<f64>) {
        self.status = response.status;
        self.status_text = clip(&response.status_text, 80).into_owned();
        self.mime_type = clip(&response.mime_type, 100).into_owned();
        self.protocol = response.protocol.clone();
        self.response_headers.add(&response.headers);
        let (timing, mark) = (&response.timing, |ms: Option<f64>| ms.filter(|ms| *ms >= 0.0));
        // `at` is when the page got round to it, which can be after the last byte came.
        let began =
            mark(timing.request_time).zip(clock_offset).map(|(seconds, offset)| (seconds + offset) * 1000.0);
        let on_wire = began.zip(mark(timing.receive_headers_end)).map(|(began, ms)| began + ms);
        self.response_at =
            Some(on_wire.filter(|time| *time >= self.request_at).map_or(at, |time| time.min(at)));
        let between = |start, end| Some((mark(end)? - mark(start)?).max(0.0));
        self.phases = Phases {
            dns: between(timing.dns_start, timing.dns_end),
            connect: between(timing.connect_start, timing.connect_end),
            tls: between(timing.ssl_start, timing.ssl_end),
            send: between(timing.send_start, timing.send_end),
            wait: between(timing.send_end, timing.receive_headers_end),
        };
    }
}

fn address(url: &str) -> String {
    redact::url(&clip(url, MAX_URL_CHARS)).into_owned()
}
