//! Requests as an HTTP Archive 1.2.

use serde_json::{Value, json};
use wire::diagnostics::NetworkQuery;
use wire::frames::Content;
use wire::redact::REDACTED;
use wire::{Code, Result};

use super::bodies::{self, Body};
use super::headers::Headers;
use super::request::Hop;
use super::{iso, network};
use crate::engine::Cx;
use crate::engine::reply::Output;

const MAX_BODY_BYTES: usize = 24 << 20;

pub async fn export(cx: &Cx, query: &NetworkQuery) -> Result<Output> {
    let (tab, mut requests) = network::select(cx, query).await?;
    requests.drain(..requests.len().saturating_sub(query.limit.unwrap_or(usize::MAX)));
    let (mut entries, mut body_bytes) = (Vec::new(), 0);
    for request in &requests {
        let first = entries.len();
        entries.extend(request.redirects.iter().map(entry));
        let mut last = entry(&request.last);
        last["_resourceType"] = <&str>::from(request.kind()).into();
        last["response"]["content"]["size"] = request.decoded.into();
        last["response"]["_transferSize"] = request.transferred.into();
        if !request.error.is_empty() {
            last["response"]["_error"] = request.error.as_str().into();
        }
        let [sent, received] = bodies::read(cx, &tab, request, query).await;
        if let Some(body) = received {
            body_bytes += add_body(&mut last["response"]["content"], body);
        }
        entries.push(last);
        if let Some(body) = sent {
            let posted = &mut entries[first]["request"]["postData"];
            *posted = json!({"mimeType": "", "text": ""});
            body_bytes += add_body(posted, body);
        }
        if body_bytes > MAX_BODY_BYTES {
            return Err(Code::LimitExceeded.error("A HAR holds at most 24 MiB of bodies. Narrow the filter."));
        }
    }
    let count = entries.len();
    let creator = json!({"name": "tabwright", "version": cx.engine.profile().extension_version});
    let archive = json!({"log": {"version": "1.2", "creator": creator, "entries": entries}});
    let artifact = cx.store_artifact("application/json", Content::Text(archive.to_string())).await?;
    Ok(Output::default().with("entries", count).with("har", artifact))
}

/// Returns how much it added.
fn add_body(holder: &mut Value, body: Result<Body>) -> usize {
    let Body { mime_type, content } = match body {
        Ok(body) => body,
        Err(error) => {
            holder["comment"] = error.message.into();
            return 0;
        }
    };
    holder["mimeType"] = mime_type.into();
    if matches!(content, Content::Base64(_)) {
        holder["encoding"] = "base64".into();
    }
    let (Content::Text(text) | Content::Base64(text)) = content;
    let length = text.len();
    holder["text"] = text.into();
    length
}

fn entry(hop: &Hop) -> Value {
    let pair = |name: &str, value: &str| json!({"name": name, "value": value});
    let list = |headers: &Headers| {
        let shown = headers.shown();
        shown.iter().flat_map(|(name, all)| all.split('\n').map(|value| pair(name, value))).collect::<Value>()
    };
    let parsed = url::Url::parse(&hop.url).ok();
    let query: Value =
        parsed.iter().flat_map(|url| url.query_pairs()).map(|(name, value)| pair(&name, &value)).collect();
    let phases = hop.phases;
    let (send, wait) = (phases.send.unwrap_or(0.0), phases.wait.unwrap_or(0.0));
    let answered = hop.response_at.or(hop.finished_at).unwrap_or(hop.request_at);
    let known = phases.dns.unwrap_or(0.0) + phases.connect.unwrap_or(0.0) + send + wait;
    let blocked = (answered - hop.request_at - known).max(0.0);
    let receive = hop.finished_at.map_or(0.0, |end| (end - answered).max(0.0));
    json!({
        "startedDateTime": iso(hop.request_at),
        "time": blocked + known + receive,
        "request": {
            "method": hop.method, "url": strict_url(&hop.url), "httpVersion": hop.protocol, "cookies": [],
            "headers": list(&hop.request_headers), "queryString": query, "headersSize": -1, "bodySize": -1,
        },
        "response": {
            "status": hop.status.unwrap_or(0), "statusText": hop.status_text, "httpVersion": hop.protocol,
            "cookies": [], "headers": list(&hop.response_headers),
            "content": {"size": 0, "mimeType": hop.mime_type},
            "redirectURL": hop.response_headers.shown().remove("location").unwrap_or_default(),
            "headersSize": -1, "bodySize": -1,
        },
        "cache": {},
        "timings": {
            "blocked": blocked, "dns": phases.dns.unwrap_or(-1.0), "connect": phases.connect.unwrap_or(-1.0),
            "ssl": phases.tls.unwrap_or(-1.0), "send": send, "wait": wait, "receive": receive,
        },
    })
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
