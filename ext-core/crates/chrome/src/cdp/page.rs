//! The Page domain: frames, navigation, dialogs and pictures.

use serde_json::json;
use wire::Rect;
use wire::choices::ImageFormat;

use super::command::{Command, command};
use crate::answer::objects;

objects! {
    Frame {
        id: String,
        parent_id: Option<String>,
        loader_id: String,
        url: String,
        url_fragment: String,
        domain_and_registry: String,
        mime_type: String,
        unreachable_url: Option<String>,
    }
    FrameTree { frame: Frame, child_frames: Vec<FrameTree> }
    Commit { frame: Frame, r#type: String }
    /// What an event tells of one frame.
    FrameNews {
        frame_id: String,
        parent_frame_id: Option<String>,
        url: String,
        reason: String,
        disposition: String,
        navigation_type: String,
        suggested_filename: String,
        backend_node_id: Option<i64>,
    }
    DialogOpening { r#type: String, url: String, message: String, default_prompt: String }
    Navigated { loader_id: Option<String>, error_text: Option<String>, is_download: bool }
    History { current_index: i64, entries: Vec<HistoryEntry> }
    HistoryEntry { id: i64, url: String, transition_type: String }
    Viewport { page_x: f64, page_y: f64, client_width: f64, client_height: f64, zoom: f64 }
    LayoutMetrics {
        css_visual_viewport: Viewport,
        css_layout_viewport: Viewport,
        /// In device pixels.
        visual_viewport: Viewport,
        css_content_size: Rect,
    }
}

impl Frame {
    pub fn is_pdf(&self) -> bool {
        self.mime_type == "application/pdf"
    }

    /// An error page stands at the address that failed.
    pub fn address(&self) -> String {
        match &self.unreachable_url {
            Some(failed) if !failed.is_empty() => failed.clone(),
            // A new tab has no address until its first document comes.
            _ if self.url.is_empty() => "about:blank".into(),
            _ => format!("{}{}", self.url, self.url_fragment),
        }
    }
}

impl Commit {
    pub fn is_top(&self) -> bool {
        self.frame.parent_id.is_none()
    }

    pub fn is_restored(&self) -> bool {
        self.r#type == "BackForwardCacheRestore"
    }
}

pub fn enable() -> Command {
    command("Page.enable", json!({}))
}

pub fn frame_tree() -> Command<FrameTree> {
    command("Page.getFrameTree", json!({})).giving("/frameTree")
}

pub fn navigate(url: &str) -> Command<Navigated> {
    command("Page.navigate", json!({ "url": url })).giving("")
}

pub fn follow_link(url: &str, referrer: &str) -> Command {
    command("Page.navigate", json!({"url": url, "referrer": referrer, "transitionType": "link"}))
}

pub fn reload(ignores_cache: bool) -> Command {
    command("Page.reload", json!({ "ignoreCache": ignores_cache }))
}

pub fn history() -> Command<History> {
    command("Page.getNavigationHistory", json!({})).giving("")
}

pub fn go_to_entry(id: i64) -> Command {
    command("Page.navigateToHistoryEntry", json!({ "entryId": id }))
}

pub fn print() -> Command<String> {
    command("Page.printToPDF", json!({"printBackground": true, "preferCSSPageSize": true})).giving("/data")
}

pub fn stop_loading() -> Command {
    command("Page.stopLoading", json!({}))
}

pub fn crash() -> Command {
    command("Page.crash", json!({}))
}

pub fn unfreeze() -> Command {
    command("Page.setWebLifecycleState", json!({"state": "active"}))
}

pub fn answer_dialog(accept: bool, text: Option<&str>) -> Command {
    command("Page.handleJavaScriptDialog", json!({"accept": accept, "promptText": text}))
}

pub fn hold_back_file_choosers(enabled: bool) -> Command {
    command("Page.setInterceptFileChooserDialog", json!({ "enabled": enabled }))
}

/// Answers with the script's identifier. With `at_once`, it also runs in the present documents.
pub fn add_script(source: &str, at_once: bool) -> Command<String> {
    command("Page.addScriptToEvaluateOnNewDocument", json!({"source": source, "runImmediately": at_once}))
        .giving("/identifier")
}

pub fn remove_script(identifier: &str) -> Command {
    command("Page.removeScriptToEvaluateOnNewDocument", json!({ "identifier": identifier }))
}

/// Answers with the world's context.
pub fn create_world(frame: &str, name: &str) -> Command<i64> {
    command("Page.createIsolatedWorld", json!({"frameId": frame, "worldName": name}))
        .giving("/executionContextId")
}

/// One that sends no frames.
pub fn start_screencast() -> Command {
    let tiny =
        json!({"format": "jpeg", "quality": 1, "maxWidth": 16, "maxHeight": 16, "everyNthFrame": 1_000_000});
    command("Page.startScreencast", tiny)
}

pub fn stop_screencast() -> Command {
    command("Page.stopScreencast", json!({}))
}

pub fn layout_metrics() -> Command<LayoutMetrics> {
    command("Page.getLayoutMetrics", json!({})).giving("")
}

/// A part of the page to picture.
pub struct Clip {
    pub area: Rect,
    pub scale: f64,
    pub is_beyond_viewport: bool,
}

/// Answers in base64.
pub fn screenshot(format: ImageFormat, quality: u8, clip: Option<Clip>) -> Command<Option<String>> {
    let quality = (format != ImageFormat::Png).then_some(quality);
    let mut wanted = json!({"format": format, "quality": quality, "optimizeForSpeed": clip.is_none()});
    if let Some(Clip { area: Rect { x, y, width, height }, scale, is_beyond_viewport }) = clip {
        wanted["clip"] = json!({"x": x, "y": y, "width": width, "height": height, "scale": scale});
        wanted["captureBeyondViewport"] = is_beyond_viewport.into();
    }
    command("Page.captureScreenshot", wanted).giving("/data")
}
