//! The parts of an HTTP Archive 1.2.

use engine::read::bodies::Body;
use tab::journal::headers::Headers;
use tab::journal::request::Hop;
use tab::journal::time;
use wire::Content;
use wire::redact::REDACTED;

use crate::prelude::*;

#[derive(Serialize)]
pub struct Archive {
    pub log: HarLog,
}

#[derive(Serialize)]
pub struct HarLog {
    pub version: &'static str,
    pub creator: Creator,
    pub entries: Vec<HarEntry>,
}

#[derive(Serialize)]
pub struct Creator {
    pub name: &'static str,
    pub version: String,
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HarEntry {
    started_date_time: String,
    time: f64,
    pub request: HarRequest,
    pub response: HarResponse,
    cache: Cache,
    timings: Timings,
    #[serde(rename = "_resourceType")]
    pub resource_type: Option<&'static str>,
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HarRequest {
    method: String,
    url: String,
    query_string: Vec<Pair>,
    #[serde(flatten)]
    message: Message,
    pub post_data: Option<HarContent>,
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HarResponse {
    status: u64,
    status_text: String,
    pub content: HarContent,
    #[serde(rename = "redirectURL")]
    redirect_url: String,
    #[serde(flatten)]
    message: Message,
    #[serde(rename = "_transferSize")]
    pub transfer_size: Option<u64>,
    #[serde(rename = "_error")]
    pub error: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    http_version: String,
    cookies: [Pair; 0],
    headers: Vec<Pair>,
    headers_size: i8,
    body_size: i8,
}

#[skip_serializing_none]
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HarContent {
    pub size: Option<u64>,
    mime_type: String,
    encoding: Option<&'static str>,
    pub text: Option<String>,
    comment: Option<String>,
}

#[derive(Serialize)]
pub struct Pair {
    name: String,
    value: String,
}

#[derive(Serialize)]
pub struct Cache {}

#[derive(Serialize)]
pub struct Timings {
    blocked: f64,
    dns: f64,
    connect: f64,
    ssl: f64,
    send: f64,
    wait: f64,
    receive: f64,
}

impl HarContent {
    /// Returns how much it added.
    pub fn add(&mut self, body: Result<Body>) -> usize {
        match body {
            Ok(Body { mime_type, content }) => {
                self.encoding = matches!(content, Content::Base64(_)).then_some("base64");
                let (Content::Text(text) | Content::Base64(text)) = content;
                (self.mime_type, self.text) = (mime_type, Some(text));
            }
            Err(error) => self.comment = Some(error.message),
        }
        self.text.as_ref().map_or(0, String::len)
    }
}

pub fn entry(hop: &Hop) -> HarEntry {
    let pair = |name: &str, value: &str| Pair { name: name.to_owned(), value: value.to_owned() };
    let message = |headers: &Headers| {
        let headers = headers
            .shown()
            .iter()
            .flat_map(|(name, all)| all.split('\n').map(|value| pair(name, value)))
            .collect();
        Message { http_version: hop.protocol.clone(), cookies: [], headers, headers_size: -1, body_size: -1 }
    };
    let parsed = url::Url::parse(&hop.url).ok();
    let query_string =
        parsed.iter().flat_map(|url| url.query_pairs()).map(|(name, value)| pair(&name, &value)).collect();
    let phases = hop.phases;
    let (send, wait) = (phases.send.unwrap_or(0.0), phases.wait.unwrap_or(0.0));
    let answered = hop.response_at.or(hop.finished_at).unwrap_or(hop.request_at);
    let known = phases.dns.unwrap_or(0.0) + phases.connect.unwrap_or(0.0) + send + wait;
    let blocked = (answered - hop.request_at - known).max(0.0);
    let receive = hop.finished_at.map_or(0.0, |end| (end - answered).max(0.0));
    let [dns, connect, ssl] = [phases.dns, phases.connect, phases.tls].map(|ms| ms.unwrap_or(-1.0));
    HarEntry {
        started_date_time: time::iso(hop.request_at),
        time: blocked + known + receive,
        request: HarRequest {
            method: hop.method.clone(),
            url: strict_url(&hop.url),
            query_string,
            message: message(&hop.request_headers),
            post_data: None,
        },
        response: HarResponse {
            status: hop.status.unwrap_or(0),
            status_text: hop.status_text.clone(),
            content: HarContent { size: Some(0), mime_type: hop.mime_type.clone(), ..HarContent::default() },
            redirect_url: hop.response_headers.shown().remove("location").unwrap_or_default(),
            message: message(&hop.response_headers),
            transfer_size: None,
            error: None,
        },
        cache: Cache {},
        timings: Timings { blocked, dns, connect, ssl, send, wait, receive },
        resource_type: None,
    }
}

/// Browsers leave some characters as they are that RFC 3986, and so a validator, refuses.
fn strict_url(url: &str) -> String {
    let url = url.replace(REDACTED, "%5BREDACTED%5D");
    let path = url.match_indices('/').nth(2).map_or(url.len(), |(at, _)| at);
    let escape =
        |(at, byte): (usize, u8)| match at >= path && (!byte.is_ascii() || b"[]{}|^`\\".contains(&byte)) {
            true => format!("%{byte:02X}"),
            false => char::from(byte).to_string(),
        };
    url.bytes().enumerate().map(escape).collect()
}
