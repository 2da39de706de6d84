//! What happened beside the steps, as lines of text.

use serde_json::json;
use wire::happenings::Happenings;

pub fn happening_lines(happenings: Happenings) -> Vec<String> {
    let Happenings { notices, page_errors, new_tabs, downloads, requests, .. } = happenings;
    let new_tabs = new_tabs.into_iter().map(|tab| format!("New tab: ~/tabs/{} {}", tab.tab_id, tab.url));
    let downloads = downloads.into_iter().map(|download| format!("Download: {}", json!(download)));
    let page_errors = page_errors.into_iter().map(|error| format!("Page error: {error}"));
    (requests.into_iter().map(|request| format!("Request: {request}")))
        .chain(new_tabs)
        .chain(downloads)
        .chain(page_errors)
        .chain(notices.into_iter().map(|notice| format!("Note: {notice}")))
        .collect()
}
