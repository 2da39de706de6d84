//! The extension APIs, and the services of `extension/src/worker/services.ts`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;
use wire::TabId;

use crate::answer::{Answer, objects};

pub const NO_GROUP: i64 = -1;
/// Another program has the focus.
pub const NO_WINDOW: i64 = -1;

#[must_use]
pub struct Api<T> {
    pub(crate) method: &'static str,
    pub(crate) arguments: Value,
    pub(crate) answer: Answer<T>,
}

pub(crate) fn tell(method: &'static str, arguments: Value) -> Api<()> {
    Api { method, arguments, answer: Answer::IGNORED }
}

pub(crate) fn ask<T: DeserializeOwned>(method: &'static str, arguments: Value) -> Api<T> {
    Api { method, arguments, answer: Answer::at("") }
}

objects! {
    TabInfo {
        id: TabId,
        window_id: i64,
        group_id: i64,
        url: String,
        pending_url: String,
        title: String,
        status: String,
        active: bool,
        pinned: bool,
        frozen: bool,
        discarded: bool,
        auto_discardable: Option<bool>,
        width: Option<u64>,
        height: Option<u64>,
    }
    Window { id: i64, focused: bool, incognito: bool, r#type: String, tabs: Vec<TabInfo> }
    Group { id: i64 }
    DebugTarget { tab_id: Option<TabId>, attached: bool }
    DownloadItem {
        id: i64,
        url: String,
        final_url: String,
        start_time: String,
        state: String,
        bytes_received: u64,
        filename: String,
        error: Option<String>,
    }
    Visit { url: String, title: String, last_visit_time: Option<f64> }
}

impl TabInfo {
    /// Where it is, or else where it is going.
    pub fn address(&self) -> &str {
        if self.url.is_empty() { &self.pending_url } else { &self.url }
    }

    pub fn is_unloaded(&self) -> bool {
        self.discarded || self.status == "unloaded"
    }
}

pub fn tab(id: TabId) -> Api<TabInfo> {
    ask("tabs.get", json!([id]))
}

pub fn all_tabs() -> Api<Vec<TabInfo>> {
    ask("tabs.query", json!([{}]))
}

/// Of one window, or of each.
pub fn active_tabs(window: Option<i64>) -> Api<Vec<TabInfo>> {
    ask("tabs.query", json!([{"active": true, "windowId": window}]))
}

pub fn open_blank_tab(window: i64) -> Api<TabInfo> {
    ask("tabs.create", json!([{"url": "about:blank", "active": false, "windowId": window}]))
}

pub fn activate_tab(id: TabId) -> Api<TabInfo> {
    ask("tabs.update", json!([id, {"active": true}]))
}

pub fn keep_tab_loaded(id: TabId, is_kept: bool) -> Api<()> {
    tell("tabs.update", json!([id, {"autoDiscardable": !is_kept}]))
}

pub fn reload_tab(id: TabId) -> Api<()> {
    tell("tabs.reload", json!([id]))
}

pub fn remove_tab(id: TabId) -> Api<()> {
    tell("tabs.remove", json!([id]))
}

pub fn groups(window: i64, title: Option<&str>) -> Api<Vec<Group>> {
    ask("tabGroups.query", json!([{"windowId": window, "title": title}]))
}

pub fn start_group(tab: TabId, window: i64) -> Api<i64> {
    ask("tabs.group", json!([{"tabIds": tab, "createProperties": {"windowId": window}}]))
}

pub fn join_group(tab: TabId, group: i64) -> Api<()> {
    tell("tabs.group", json!([{"tabIds": tab, "groupId": group}]))
}

pub fn leave_group(tab: TabId) -> Api<()> {
    tell("tabs.ungroup", json!([tab]))
}

pub fn label_group(group: i64, title: &str, color: Option<&str>) -> Api<()> {
    tell("tabGroups.update", json!([group, {"title": title, "color": color}]))
}

pub fn window(id: i64) -> Api<Window> {
    ask("windows.get", json!([id]))
}

pub fn normal_windows() -> Api<Vec<Window>> {
    ask("windows.getAll", json!([{"windowTypes": ["normal"]}]))
}

pub fn last_focused_window() -> Api<Window> {
    ask("windows.getLastFocused", json!([]))
}

pub fn last_focused_normal_window() -> Api<Window> {
    ask("windows.getLastFocused", json!([{"windowTypes": ["normal"]}]))
}

pub fn open_blank_window() -> Api<Window> {
    ask("windows.create", json!([{"url": "about:blank", "focused": false}]))
}

pub fn focus_window(id: i64) -> Api<()> {
    tell("windows.update", json!([id, {"focused": true}]))
}

pub fn attach_debugger(tab: TabId) -> Api<()> {
    tell("debugger.attach", json!([{"tabId": tab}, "1.3"]))
}

pub fn detach_debugger(tab: TabId) -> Api<()> {
    tell("debugger.detach", json!([{"tabId": tab}]))
}

pub fn debug_targets() -> Api<Vec<DebugTarget>> {
    ask("debugger.getTargets", json!([]))
}

/// With `evicts`, other extensions' frames are kept out from then on.
pub fn inject_probe(tab: TabId, all_frames: bool, evicts: bool) -> Api<()> {
    let files: Vec<&str> =
        ["presence.js", "probe.js"].into_iter().chain(evicts.then_some("evict.js")).collect();
    let target = json!({"tabId": tab, "allFrames": all_frames});
    tell("scripting.executeScript", json!([{"target": target, "files": files, "injectImmediately": true}]))
}

/// The newest first. `since` is an ISO time.
pub fn downloads(since: &str) -> Api<Vec<DownloadItem>> {
    ask("downloads.search", json!([{"startedAfter": since, "orderBy": ["-startTime"]}]))
}

pub fn may_search_history() -> Api<bool> {
    ask("permissions.contains", json!([{"permissions": ["history"]}]))
}

pub fn search_history(text: &str, from_ms: i64, to_ms: Option<i64>) -> Api<Vec<Visit>> {
    ask("history.search", json!([{"text": text, "startTime": from_ms, "endTime": to_ms, "maxResults": 1000}]))
}

pub fn badge(text: &str, color: &str) -> [Api<()>; 2] {
    [
        tell("action.setBadgeBackgroundColor", json!([{ "color": color }])),
        tell("action.setBadgeText", json!([{ "text": text }])),
    ]
}

#[derive(Deserialize, TS)]
pub struct About {
    pub id: String,
    /// The other extensions whose workers look like this one's.
    #[serde(default)]
    pub lookalikes: Vec<String>,
    pub version: String,
    pub brands: Vec<String>,
    pub platform: String,
    /// The browser is not headless.
    #[serde(rename = "hasWindow", default)]
    pub has_window: bool,
}

#[derive(Deserialize, TS)]
pub struct Fetched {
    pub status: u16,
    pub text: String,
}

pub fn about() -> Api<About> {
    ask("worker.about", json!([]))
}

/// Of the script that runs in each page's own world.
pub fn hooks_source() -> Api<String> {
    ask("worker.readFile", json!(["hooks.js"]))
}

/// With no text it reads. The answer is `None` if Chromium gave no access.
pub fn clipboard(text: Option<&str>) -> Api<Option<String>> {
    let request =
        text.map_or(json!({"clipboard": "read"}), |text| json!({"clipboard": "write", "text": text}));
    ask("worker.clipboard", json!([request]))
}

pub fn resize_image(base64: &str, width: f64, height: f64, mime_type: &str) -> Api<Option<String>> {
    ask("worker.resizeImage", json!([base64, width, height, mime_type]))
}

#[derive(serde::Serialize)]
pub struct Label {
    pub text: String,
    pub area: wire::Rect,
}

pub fn draw_labels(base64: &str, mime_type: &str, labels: &[Label], scale: f64) -> Api<String> {
    ask("worker.drawLabels", json!([base64, mime_type, labels, scale]))
}

/// For the tab's next challenge from that origin. With none, takes the offer back.
pub fn offer_credentials(tab: TabId, offer: Option<(&str, &str, &str)>) -> Api<()> {
    let offer = offer.map(
        |(origin, username, password)| json!({"origin": origin, "username": username, "password": password}),
    );
    ask("worker.offerCredentials", json!([tab, offer]))
}

pub fn fetch_text(url: &str, with_cookies: bool, max_bytes: usize) -> Api<Fetched> {
    ask("worker.fetchText", json!([url, with_cookies, max_bytes]))
}

/// The other tabs that do not answer either, as they share its process.
pub fn stuck_with(tab: TabId) -> Api<Vec<TabId>> {
    ask("worker.stuckWith", json!([tab]))
}

/// Whether the profile has cookies for a site or, `with_storage`, anything else that the site has stored.
pub fn knows_person(url: &str, with_storage: bool) -> Api<bool> {
    ask("worker.knowsPerson", json!([url, with_storage]))
}

/// Whether the extension's "Site access" leaves that page out.
pub fn is_withheld(url: &str) -> Api<bool> {
    ask("worker.isWithheld", json!([url]))
}

/// The patterns of the sites that the browser lets the extension into.
pub fn granted_sites() -> Api<Vec<String>> {
    Api { method: "permissions.getAll", arguments: json!([]), answer: Answer::at("/origins") }
}

/// A question that waits.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Alert {
    pub id: String,
    pub title: String,
    pub message: String,
    /// Its session has a tab group, whose title shows it.
    pub has_group: bool,
}

/// Those that are not listed are taken down.
pub fn show_alerts(alerts: &[Alert]) -> Api<()> {
    tell("worker.showAlerts", json!([alerts]))
}
