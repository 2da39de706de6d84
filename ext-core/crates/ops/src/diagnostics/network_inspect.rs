//! network.inspect: requests by filter, with headers and bodies on request.

use engine::read::bodies;
use wire::diagnostics::NetworkQuery;

use crate::prelude::*;
use crate::shown::payloads;
use crate::shown::request_details::{self, RequestDetails};

const DEFAULT_LIMIT: usize = 50;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct NetworkInspect {
    #[serde(flatten)]
    pub query: NetworkQuery,
}

impl Op for NetworkInspect {
    const SPEC: &'static Spec =
        &Spec::read("network.inspect", "Requests in full, the newest first. Bodies need approval.")
            .capability();
    type Output = InFull;

    fn concern(&self) -> Option<Concern> {
        request_details::concern(&self.query)
    }

    async fn run(&self, call: &Call) -> Result<InFull> {
        let query = &self.query;
        let (tab, requests) = request_details::select(call, query).await?;
        let mut events = Vec::new();
        for request in requests.iter().rev().take(query.limit.unwrap_or(DEFAULT_LIMIT)) {
            let mut row = request_details::describe(request, query);
            row.earlier_page = tab.journal.borrow().requests.is_of_earlier_page(request);
            for (shown, body) in [&mut row.request_body, &mut row.response_body]
                .into_iter()
                .zip(bodies::read(call, &tab, request, query).await)
            {
                if let Some(body) = body {
                    *shown = Some(payloads::deliver(call, body, query).await);
                }
            }
            if let Some(frames) = row.web_socket.as_mut().or(row.event_source.as_mut()) {
                frames.add_payloads(call, request, query).await;
            }
            events.push(row);
        }
        let log = &tab.journal.borrow().requests;
        Ok(InFull {
            total_events: log.event_count,
            total_requests: log.total,
            dropped: (log.dropped > 0).then_some(log.dropped),
            returned: events.len(),
            truncated: requests.len() > events.len(),
            events,
        })
    }
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct InFull {
    total_events: u64,
    total_requests: u64,
    dropped: Option<u64>,
    returned: usize,
    truncated: bool,
    pub events: Vec<RequestDetails>,
}

impl Output for InFull {
    const PAGED: &'static [&'static str] = &["events"];
}
