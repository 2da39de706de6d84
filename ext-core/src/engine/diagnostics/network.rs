//! network.inspect and network.har: requests by filter, with headers and bodies on request.

use std::rc::Rc;

use page::view::budget::Content;
use policy::Tier;
use policy::risk::Risk;
use serde_json::{Value, json};
use wire::diagnostics::{NetworkQuery, ResourceType};
use wire::requests::{Detail, View};
use wire::text::{clip, quote};
use wire::{Code, Result};

use super::request::Request;
use super::{bodies, har, input, iso, lean};
use crate::engine::reply::Output;
use crate::engine::steps::{Effect, Operation};
use crate::engine::{Concern, Cx, Tab};

const DEFAULT_LIMIT: usize = 50;

pub const INSPECT: Operation = Operation {
    name: "network.inspect",
    help: "",
    takes: &[],
    tier: Tier::Read,
    effect: Effect::None,
    prepare: |step| {
        let query: NetworkQuery = input(step)?;
        let reason = "the bodies of requests and responses may hold personal data".to_owned();
        Ok((query.wants_request_body() || query.wants_response_body())
            .then_some(Concern { risk: Risk::NetworkBodies, reason }))
    },
    run: |cx, step| Box::pin(async move { inspect(cx, &input(step)?).await }),
};

pub const HAR: Operation = Operation {
    name: "network.har",
    run: |cx, step| Box::pin(async move { har::export(cx, &input(step)?).await }),
    ..INSPECT
};

/// Observe mode inspect, for `target.requestId`.
pub async fn observe(cx: &Cx, view: &View, id: &str) -> Result<Output> {
    let include_headers = Some(view.detail.is_some_and(|detail| detail >= Detail::Full));
    let query = NetworkQuery { request_id: Some(id.to_owned()), include_headers, ..NetworkQuery::default() };
    let (_, requests) = select(cx, &query).await?;
    Ok(requests.first().map(|request| Output::of(describe(request, &query))).unwrap_or_default())
}

async fn inspect(cx: &Cx, query: &NetworkQuery) -> Result<Output> {
    let (tab, mut requests) = select(cx, query).await?;
    let matching = requests.len();
    requests.drain(..matching.saturating_sub(query.limit.unwrap_or(DEFAULT_LIMIT)));
    let mut rows = Vec::new();
    for request in requests.iter().rev() {
        let mut row = describe(request, query);
        if tab.journal().borrow().requests.is_of_earlier_page(request) {
            row["earlierPage"] = true.into();
        }
        for (key, body) in
            ["requestBody", "responseBody"].into_iter().zip(bodies::read(cx, &tab, request, query).await)
        {
            if let Some(body) = body {
                row[key] = bodies::deliver(cx, body, query).await;
            }
        }
        if let Some(key) = ["webSocket", "eventSource"].into_iter().find(|key| row.get(key).is_some()) {
            bodies::add_frames(cx, &mut row[key], request, query).await;
        }
        rows.push(row);
    }
    let journal = tab.journal();
    let log = &journal.borrow().requests;
    let mut output = Output::default().with("totalEvents", log.event_count).with("totalRequests", log.total);
    if log.dropped > 0 {
        output = output.with("dropped", log.dropped);
    }
    Ok(output
        .with("returned", rows.len())
        .with("truncated", matching > rows.len())
        .with_content("events", Content::Items(rows)))
}

/// The requests that match, the oldest first.
pub(super) async fn select(cx: &Cx, query: &NetworkQuery) -> Result<(Rc<Tab>, Vec<Request>)> {
    let (tab, origins) = (cx.recorded_tab().await?, cx.rules().origins);
    cx.note_gaps(&tab);
    let is_wanted = |it: &&Request| matches(it, query) && origins.check_frame(&it.document_url).is_ok();
    let requests: Vec<Request> = tab.journal().borrow().requests.iter().filter(is_wanted).cloned().collect();
    match &query.request_id {
        Some(id) if requests.is_empty() => Err(Code::TargetNotFound.error(format!(
            "This tab has no matching request {}. Observe its events for their ids.",
            quote(id, 60)
        ))),
        _ => Ok((tab, requests)),
    }
}

fn matches(request: &Request, query: &NetworkQuery) -> bool {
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

fn describe(request: &Request, query: &NetworkQuery) -> Value {
    let (last, with_headers) = (&request.last, query.include_headers == Some(true));
    let whole = |ms: Option<f64>| ms.map(|ms| ms.max(0.0).round() as u64);
    let timing = lean(json!({
        "totalMs": whole(last.finished_at.map(|end| end - request.began_at())),
        "dnsMs": whole(last.phases.dns),
        "connectMs": whole(last.phases.connect),
        "tlsMs": whole(last.phases.tls),
        "waitMs": whole(last.phases.wait),
    }));
    let frames = json!({"framesSent": request.frames_sent, "framesReceived": request.frames_received});
    let sizes = json!({"transferBytes": request.transferred, "bodyBytes": request.decoded});
    lean(json!({
        "requestId": request.id,
        "url": clip(&last.url, if query.request_id.is_some() { 2000 } else { 300 }),
        "method": last.method,
        "resourceType": <&str>::from(request.kind()),
        "lifecycle": <&str>::from(request.lifecycle),
        "status": last.status,
        "statusText": last.status_text,
        "mimeType": last.mime_type,
        "error": request.error,
        "requestAt": iso(request.began_at()),
        "responseAt": last.response_at.map(iso),
        "finishedAt": last.finished_at.map(iso),
        "timing": (query.include_timing != Some(false) && timing != json!({})).then_some(timing),
        "sizes": (request.transferred + request.decoded > 0).then_some(sizes),
        "fromCache": request.from_cache,
        "fromServiceWorker": request.from_service_worker,
        "redirects": request.redirects.iter().map(|hop| hop.brief()).collect::<Value>(),
        "webSocket": (request.kind() == ResourceType::WebSocket).then_some(&frames),
        "eventSource": (request.kind() == ResourceType::EventSource).then_some(&frames),
        "requestHeaders": with_headers.then(|| last.request_headers.shown()),
        "responseHeaders": with_headers.then(|| last.response_headers.shown()),
    }))
}
