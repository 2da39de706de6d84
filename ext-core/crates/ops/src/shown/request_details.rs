//! Requests by filter, and all that is known of each.

use std::collections::BTreeMap;
use std::rc::Rc;

use tab::journal::request::{Hop, RecordedRequest};
use tab::journal::time;
use wire::diagnostics::{NetworkQuery, ResourceType};

use crate::prelude::*;
use crate::shown::listing;
use crate::shown::payloads::{Frames, ShownBody};

#[serde_with::apply(_ => #[serde(skip_serializing_if = "says_nothing")])]
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RequestDetails {
    request_id: String,
    url: String,
    method: String,
    resource_type: &'static str,
    lifecycle: &'static str,
    status: Option<u64>,
    status_text: String,
    mime_type: String,
    error: String,
    request_at: String,
    response_at: Option<String>,
    finished_at: Option<String>,
    timing: Timing,
    sizes: Sizes,
    from_cache: bool,
    from_service_worker: bool,
    redirects: Vec<Redirect>,
    pub web_socket: Option<Frames>,
    pub event_source: Option<Frames>,
    request_headers: Option<BTreeMap<String, String>>,
    response_headers: Option<BTreeMap<String, String>>,
    pub earlier_page: bool,
    pub request_body: Option<ShownBody>,
    pub response_body: Option<ShownBody>,
}

impl Output for RequestDetails {}

#[skip_serializing_none]
#[derive(Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Timing {
    total_ms: Option<u64>,
    dns_ms: Option<u64>,
    connect_ms: Option<u64>,
    tls_ms: Option<u64>,
    wait_ms: Option<u64>,
}

#[derive(Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sizes {
    transfer_bytes: u64,
    body_bytes: u64,
}

#[skip_serializing_none]
#[derive(PartialEq, Serialize)]
pub struct Redirect {
    url: String,
    method: String,
    status: Option<u64>,
}

pub fn concern(query: &NetworkQuery) -> Option<Concern> {
    let reason = "the bodies of requests and responses may hold personal data".to_owned();
    (query.wants_request_body() || query.wants_response_body())
        .then_some(Concern { risk: Risk::NetworkBodies, reason })
}

/// The requests that match, the oldest first.
pub async fn select(call: &Call, query: &NetworkQuery) -> Result<(Rc<Tab>, Vec<RecordedRequest>)> {
    let tab = listing::recorded_tab(call).await?;
    listing::note_gaps(call, &tab);
    let is_wanted = |it: &&RecordedRequest| matches(it, query) && tab.may_read(&it.document_url);
    let requests: Vec<RecordedRequest> =
        tab.journal.borrow().requests.iter().filter(is_wanted).cloned().collect();
    match &query.request_id {
        Some(id) if requests.is_empty() => Err(Code::TargetNotFound.error(format!(
            "This tab has no matching request {}. Observe its events for their ids.",
            quote(id, 60)
        ))),
        _ => Ok((tab, requests)),
    }
}

fn matches(request: &RecordedRequest, query: &NetworkQuery) -> bool {
    let hops = || request.redirects.iter().chain([&request.last]);
    let status = request.last.status;
    let has_part =
        |part: &str| hops().any(|hop| hop.url.to_lowercase().contains(&part.trim().to_lowercase()));
    let has_method = |method: &String| hops().any(|hop| hop.method.eq_ignore_ascii_case(method.trim()));
    query.request_id.as_deref().is_none_or(|id| id.trim() == request.id)
        && query.url_includes.as_deref().is_none_or(has_part)
        && (query.methods.is_empty() || query.methods.iter().any(has_method))
        && (query.resource_types.is_empty() || query.resource_types.contains(&request.kind()))
        && query.status_min.is_none_or(|least| status.is_some_and(|status| status >= least))
        && query.status_max.is_none_or(|most| status.is_some_and(|status| status <= most))
        && query.failed.is_none_or(|failed| failed == request.has_failed())
}

pub fn describe(request: &RecordedRequest, query: &NetworkQuery) -> RequestDetails {
    let (last, with_headers) = (&request.last, query.include_headers == Some(true));
    let whole = |ms: Option<f64>| {
        ms.filter(|_| query.include_timing != Some(false)).map(|ms| ms.max(0.0).round() as u64)
    };
    let frames = |kind| (request.kind() == kind).then(|| Frames::counted(request));
    let redirect = |hop: &Hop| Redirect {
        url: clip(&hop.url, 300).into(),
        method: hop.method.clone(),
        status: hop.status,
    };
    RequestDetails {
        request_id: request.id.clone(),
        url: clip(&last.url, if query.request_id.is_some() { 2000 } else { 300 }).into(),
        method: last.method.clone(),
        resource_type: request.kind().into(),
        lifecycle: request.lifecycle.into(),
        status: last.status,
        status_text: last.status_text.clone(),
        mime_type: last.mime_type.clone(),
        error: request.error.clone(),
        request_at: time::iso(request.began_at()),
        response_at: last.response_at.map(time::iso),
        finished_at: last.finished_at.map(time::iso),
        timing: Timing {
            total_ms: whole(last.finished_at.map(|end| end - request.began_at())),
            dns_ms: whole(last.phases.dns),
            connect_ms: whole(last.phases.connect),
            tls_ms: whole(last.phases.tls),
            wait_ms: whole(last.phases.wait),
        },
        sizes: Sizes { transfer_bytes: request.transferred, body_bytes: request.decoded },
        from_cache: request.from_cache,
        from_service_worker: request.from_service_worker,
        redirects: request.redirects.iter().map(redirect).collect(),
        web_socket: frames(ResourceType::WebSocket),
        event_source: frames(ResourceType::EventSource),
        request_headers: with_headers.then(|| last.request_headers.shown()),
        response_headers: with_headers.then(|| last.response_headers.shown()),
        ..RequestDetails::default()
    }
}
