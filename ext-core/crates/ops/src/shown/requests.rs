//! A tab's requests in brief, with failures first.

use tab::journal::request::{Lifecycle, RecordedRequest};

use crate::prelude::*;
use crate::shown::listing::{self, EventFilter, Listing};

/// Unless more are asked for. A page has dozens, which would take the room of its errors.
const USUAL_ASSETS: usize = 5;

#[serde_with::apply(_ => #[serde(skip_serializing_if = "says_nothing")])]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RequestRow {
    pub request_id: String,
    pub method: String,
    pub url: String,
    pub status: Option<u64>,
    pub lifecycle: Option<&'static str>,
    pub error: String,
    pub count: Option<u64>,
    pub earlier_page: bool,
}

pub async fn list(call: &Call, asked: &EventFilter) -> Result<Listing<RequestRow>> {
    let tab = listing::recorded_tab(call).await?;
    listing::note_gaps(call, &tab);
    let journal = &tab.journal;
    let requests = &journal.borrow().requests;
    let is_wanted = |it: &&RecordedRequest| asked.matches(&it.last.url) && tab.may_read(&it.document_url);
    let mut newest: Vec<&RecordedRequest> = requests.iter().rev().filter(is_wanted).collect();
    newest.sort_by_key(|it| (requests.is_of_earlier_page(it), !it.has_failed(), it.is_loaded_asset()));
    let mut assets = 0;
    newest.retain(|it| {
        assets += usize::from(it.is_loaded_asset());
        !(asked.with_few_assets && it.is_loaded_asset() && assets > USUAL_ASSETS)
    });
    if asked.with_few_assets && assets > USUAL_ASSETS {
        call.note(format!("Of {assets} scripts, styles, images and fonts that loaded, few are listed. Give limit or query for more."));
    }
    let mut folded: Vec<(&RecordedRequest, u64)> = Vec::new();
    for request in newest {
        let key = |it: &'_ RecordedRequest| (it.last.status, it.lifecycle, requests.is_of_earlier_page(it));
        let is_same = |(other, _): &&mut (&RecordedRequest, u64)| {
            key(other) == key(request)
                && other.last.url == request.last.url
                && other.last.method == request.last.method
        };
        if let Some((_, count)) = folded.iter_mut().find(is_same) {
            *count += 1;
        } else if folded.len() < asked.limit {
            folded.push((request, 1));
        }
    }
    let row = |(request, count): (&RecordedRequest, u64)| RequestRow {
        request_id: request.id.clone(),
        method: request.last.method.clone(),
        url: clip(&request.last.url, 200).into(),
        status: request.last.status,
        lifecycle: (request.lifecycle != Lifecycle::Finished).then(|| request.lifecycle.into()),
        error: request.error.clone(),
        count: (count > 1).then_some(count),
        earlier_page: requests.is_of_earlier_page(request),
    };
    Ok(Listing::new(requests.total, requests.dropped, folded.into_iter().map(row).collect()))
}
