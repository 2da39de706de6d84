//! What the requests for more rows came to.

use tab::Tab;
use tab::journal::request::RecordedRequest;
use url::Url;
use wire::diagnostics::ResourceType;
use wire::redact;

pub struct Failure {
    pub url: String,
    /// `None` if there was no answer.
    pub status: Option<u64>,
    pub retry_after_ms: Option<f64>,
    /// The tab shows its answer, and a reload would send nothing.
    pub is_page: bool,
}

fn is_for_data(request: &RecordedRequest) -> bool {
    matches!(request.kind(), ResourceType::Xhr | ResourceType::Fetch | ResourceType::Document)
}

/// Without the parameter by which scripts get past a cache.
fn address(request: &RecordedRequest) -> String {
    let url = redact::url(&request.last.url);
    Vec::from_iter(url.split(['?', '&']).filter(|it| !it.starts_with("_="))).join("&").replacen('&', "?", 1)
}

/// The last one that began at that time or later. Other sites' failures are mostly those of analytics.
pub fn failure_since(tab: &Tab, since: f64) -> Option<Failure> {
    let site = |url: &str| {
        Some(Vec::from_iter(Url::parse(url).ok()?.host_str()?.rsplit('.').take(2).map(str::to_owned)))
    };
    let is_failure = |it: &&RecordedRequest| match it.last.status {
        Some(429) => true,
        Some(status) => status >= 400 && status != 404 && site(&it.last.url) == site(&tab.url()),
        None => it.has_failed() && !it.error.contains("ABORTED") && site(&it.last.url) == site(&tab.url()),
    };
    let journal = tab.journal.borrow();
    let failed = journal
        .requests
        .iter()
        .rev()
        .take_while(|it| it.began_at() >= since)
        .filter(|it| is_for_data(it))
        .find(is_failure)?;
    let retry_after_ms = failed.last.response_headers.shown().get("retry-after").and_then(|given| {
        let by_date = || {
            Some(
                jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(given).ok()?.as_millisecond()
                    as f64
                    - tab.browser().now(),
            )
        };
        given.trim().parse::<u32>().ok().map(|seconds| 1000.0 * f64::from(seconds)).or_else(by_date)
    });
    let is_page = failed.kind() == ResourceType::Document
        && failed.last.method == "GET"
        && tab.url().starts_with(&failed.last.url);
    Some(Failure { url: address(failed), status: failed.last.status, retry_after_ms, is_page })
}

/// As far as the latest request for that address goes.
pub fn has_succeeded(tab: &Tab, url: &str) -> bool {
    let journal = tab.journal.borrow();
    let latest = journal.requests.iter().rev().take(200).find(|it| is_for_data(it) && address(it) == url);
    latest.is_some_and(|it| it.last.status.is_some_and(|status| status < 400))
}
