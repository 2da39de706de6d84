//! The Network and Fetch domains: requests, their interception, and cookies.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::json;
use wire::Content;

use super::command::{Command, command};
use crate::answer::objects;

pub type HeaderMap = BTreeMap<String, String>;

/// Which event of the Network domain it is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    RequestWillBeSent,
    RequestWillBeSentExtraInfo,
    RequestServedFromCache,
    ResponseReceived,
    ResponseReceivedExtraInfo,
    DataReceived,
    LoadingFinished,
    LoadingFailed,
    WebSocketCreated,
    WebSocketWillSendHandshakeRequest,
    WebSocketHandshakeResponseReceived,
    WebSocketFrameSent,
    WebSocketFrameReceived,
    WebSocketFrameError,
    WebSocketClosed,
    EventSourceMessageReceived,
    #[default]
    #[serde(other)]
    Other,
}

objects! {
    /// An event of the Network domain. Each stage has some of these fields.
    Traffic {
        #[serde(skip)]
        stage: Stage,
        request_id: String,
        frame_id: Option<String>,
        loader_id: Option<String>,
        r#type: String,
        #[serde(rename = "documentURL")]
        document_url: String,
        url: String,
        timestamp: Option<f64>,
        wall_time: Option<f64>,
        request: Outgoing,
        response: Response,
        redirect_response: Option<Response>,
        redirect_has_extra_info: Option<bool>,
        headers: HeaderMap,
        status_code: Option<u64>,
        data: String,
        data_length: f64,
        encoded_data_length: f64,
        canceled: bool,
        error_text: String,
        error_message: String,
        blocked_reason: String,
        cors_error_status: CorsError,
        #[serde(rename = "resourceIPAddressSpace")]
        address_space: String,
    }
    Outgoing { url: String, method: String, headers: HeaderMap, post_data: String, has_post_data: bool }
    /// Or a WebSocket's frame.
    Response {
        url: String,
        status: Option<u64>,
        status_text: String,
        mime_type: String,
        protocol: String,
        headers: HeaderMap,
        from_disk_cache: bool,
        from_prefetch_cache: bool,
        from_service_worker: bool,
        timing: Timing,
        opcode: f64,
        payload_data: String,
    }
    /// `request_time` is in seconds, and the rest are milliseconds from it; -1 for what did not happen.
    Timing {
        request_time: Option<f64>,
        dns_start: Option<f64>,
        dns_end: Option<f64>,
        connect_start: Option<f64>,
        connect_end: Option<f64>,
        ssl_start: Option<f64>,
        ssl_end: Option<f64>,
        send_start: Option<f64>,
        send_end: Option<f64>,
        receive_headers_end: Option<f64>,
    }
    CorsError { cors_error: String }
    PausedRequest {
        request_id: String,
        frame_id: String,
        resource_type: String,
        request: Outgoing,
        response_status_code: Option<u64>,
        response_error_reason: Option<String>,
        response_headers: Vec<HeaderEntry>,
    }
    HeaderEntry { name: String, value: String }
    Cookie { name: String, value: String, expires: f64 }
    /// A body, or a piece of a stream.
    Payload {
        #[serde(alias = "postData", alias = "data")]
        body: String,
        base64_encoded: bool,
        eof: bool,
    }
}

impl Traffic {
    /// Chromium fetches a `no-store` body only as the page reads it, and until then the request does not end.
    pub fn may_stay_unread(&self) -> bool {
        let forbids_storing = |(name, value): (&String, &String)| {
            name.eq_ignore_ascii_case("cache-control") && value.to_ascii_lowercase().contains("no-store")
        };
        self.r#type == "Fetch" && self.response.headers.iter().any(forbids_storing)
    }
}

impl PausedRequest {
    pub fn is_answered(&self) -> bool {
        self.response_status_code.is_some() || self.response_error_reason.is_some()
    }

    pub fn response_header(&self, name: &str) -> Option<&str> {
        self.response_headers.iter().find(|it| it.name.eq_ignore_ascii_case(name)).map(|it| it.value.as_str())
    }
}

impl From<Payload> for Content {
    fn from(Payload { body, base64_encoded, .. }: Payload) -> Self {
        if base64_encoded { Self::Base64(body) } else { Self::Text(body) }
    }
}

/// What becomes of a paused request.
#[derive(Clone, Copy)]
pub enum Ruling {
    Pass,
    /// An aborted navigation leaves the page in place, where a blocked one shows an error page.
    Abort,
    Block,
}

pub fn enable() -> Command {
    command("Network.enable", json!({}))
}

/// Which requests are paused before they leave.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Paused {
    #[default]
    None,
    Documents,
    All,
}

/// Each document's response is paused too, which shows redirects and downloads.
pub fn intercept(paused: Paused) -> Command {
    let responses = json!({"resourceType": "Document", "requestStage": "Response"});
    let requests = match paused {
        Paused::None => None,
        Paused::Documents => Some(json!({"resourceType": "Document"})),
        Paused::All => Some(json!({"urlPattern": "*"})),
    };
    let patterns: Vec<_> = requests.into_iter().chain([responses]).collect();
    command("Fetch.enable", json!({ "patterns": patterns }))
}

pub fn rule_on(request: &str, ruling: Ruling) -> Command {
    let reason = match ruling {
        Ruling::Pass => return command("Fetch.continueRequest", json!({ "requestId": request })),
        Ruling::Abort => "Aborted",
        Ruling::Block => "BlockedByClient",
    };
    command("Fetch.failRequest", json!({"requestId": request, "errorReason": reason}))
}

/// Of a response that is paused. It can go on afterwards.
pub fn paused_body(request: &str) -> Command<Payload> {
    command("Fetch.getResponseBody", json!({ "requestId": request })).giving("")
}

pub fn bypass_service_worker() -> Command {
    command("Network.setBypassServiceWorker", json!({"bypass": true}))
}

pub fn bypass_cache(is_bypassed: bool) -> Command {
    command("Network.setCacheDisabled", json!({ "cacheDisabled": is_bypassed }))
}

/// Those that go to one address or, with none, to each frame of the page.
pub fn cookies(url: Option<&str>) -> Command<Vec<Cookie>> {
    command("Network.getCookies", json!({"urls": url.map(|url| [url])})).giving("/cookies")
}

pub fn request_body(request: &str) -> Command<Payload> {
    command("Network.getRequestPostData", json!({ "requestId": request })).giving("")
}

pub fn response_body(request: &str) -> Command<Payload> {
    command("Network.getResponseBody", json!({ "requestId": request })).giving("")
}
