//! What commands print: their own lines, errors, and what an action did to the page.

use page::view::budget::{Line, foremost};
use serde_json::Value;
use wire::requests::TabId;
use wire::text::{counted, quote};
use wire::{Code, Error};

use super::Shell;
use crate::engine::report::{Happenings, Report, View};

/// For what an action changed, when it ends the call and when other lines follow.
const ROOM_AT_END: usize = 3200;
const ROOM_BETWEEN: usize = 700;

impl Shell<'_> {
    pub(super) fn print(&mut self, text: impl AsRef<str>) {
        // Before a pipe can cut it.
        let text = self.cx().hide_secrets(text.as_ref());
        self.bytes_printed = self.bytes_printed.saturating_add(text.len() + 1);
        self.output.extend([&text, "\n"]);
    }

    pub(super) fn print_all(&mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        lines.into_iter().for_each(|line| self.print(line));
    }

    /// For a reader only: a pipe or a loop does not get it.
    pub(super) fn remark(&mut self, text: impl AsRef<str>) {
        if !self.is_read_by_command {
            self.print(text);
        }
    }

    pub(super) fn print_error(&mut self, error: &Error) {
        // The engine names the step of browser_run.
        self.print(error.message.replace("with handleDialog:", "with dialog"));
        let listed = |key| error.details.get(key).and_then(Value::as_array).into_iter().flatten();
        self.print_all(listed("candidates").map(|candidate| format!("  {}", text(candidate))));
        self.print_all(listed("options").map(|option| format!("  {option}")));
    }

    pub(super) fn note_refusal(&mut self, error: &Error) {
        use Code::*;
        if matches!(
            error.code,
            PermissionDenied | UrlPolicyBlocked | FilePolicyBlocked | ApprovalDenied | TabNotOwned
        ) {
            self.refusal.get_or_insert_with(|| error.clone());
        }
    }

    /// A reader gets the most useful lines on the first page; a pipe gets all in their order.
    pub(super) fn print_foremost_first(&mut self, lines: &[Line]) {
        let (shown, left) =
            foremost(lines, if self.is_read_by_command { usize::MAX / 2 } else { ROOM_AT_END });
        self.print_all(shown);
        if !left.is_empty() {
            self.print(format!("(the other {} follow)", counted(left.len(), "line")));
            self.print_all(left);
        }
    }

    pub(super) fn report(&mut self, tab: TabId, headline: impl AsRef<str>) {
        self.remark(format!("✓ {}", headline.as_ref()));
        self.print_changes(tab, true);
    }

    /// In a chain, the chain's own reply says what changed.
    pub(super) fn print_changes(&mut self, tab: TabId, says_unchanged: bool) {
        if self.is_step() || self.cx().bound_tab().is_none_or(|bound| bound.id != tab) {
            return;
        }
        self.leave_former_document(tab);
        let title = self.cx().bound_tab().map(|tab| tab.title()).unwrap_or_default();
        let report = if self.ends_call { self.cx().report() } else { self.cx().report_without_outline() };
        let Report { mut happenings, dialog, busy, url, http_status, view } = report;
        let mut requests = std::mem::take(&mut happenings.requests);
        // Programs parse what `js` prints, so only a failure is added to that.
        if !says_unchanged {
            requests.truncate(happenings.failed_requests);
        }
        if let Some(dialog) = &dialog {
            let (kind, message) = (text(&dialog["type"]), quote(text(&dialog["message"]), 300));
            self.print(format!("Dialog: {kind} {message}. Answer with dialog accept or dialog dismiss."));
        }
        self.print_all(happening_lines(happenings));
        if let Some(url) = &url {
            self.print(format!("Title: {}\nURL: {url}", quote(&title, 120)));
        }
        self.print_all(http_status.map(|status| format!("HTTP status: {status}")));
        self.print_all(busy.map(|activity| format!("(the page is {activity})")));
        self.print_view(view, says_unchanged && dialog.is_none() && url.is_none());
        self.print_all(happening_lines(Happenings { requests, ..Happenings::default() }));
    }

    fn print_view(&mut self, view: Option<View>, says_unchanged: bool) {
        let (lines, command) = match view {
            Some(View::Page { lines, .. }) => (lines, "outline"),
            Some(View::Changes(lines)) if !lines.is_empty() => (lines, "diff"),
            Some(_) if says_unchanged => {
                return self.remark("(no change on the page)");
            }
            _ => return,
        };
        let (shown, left) = foremost(&lines, if self.ends_call { ROOM_AT_END } else { ROOM_BETWEEN });
        self.print_all(shown);
        if !left.is_empty() {
            self.remark(format!("({} more: run {command})", left.len()));
        }
    }

    /// After a line that failed, only read or closed its tab, which prints no changes.
    pub(super) fn print_late_happenings(&mut self) {
        if !self.is_step() {
            self.print_all(happening_lines(self.cx().happenings_of(&self.lane())));
        }
    }

    /// What happened in the lane since the last reply, and not in any one tab.
    pub(super) fn take_lane_notices(&mut self) {
        self.cx().leave_tab();
        let lines = happening_lines(self.cx().report().happenings);
        self.notices.extend(lines);
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn happening_lines(happenings: Happenings) -> Vec<String> {
    let Happenings { notices, page_errors, new_tabs, downloads, requests, .. } = happenings;
    let new_tabs =
        new_tabs.into_iter().map(|tab| format!("New tab: ~/tabs/{} {}", tab["tabId"], text(&tab["url"])));
    let downloads = downloads.into_iter().map(|download| format!("Download: {download}"));
    let page_errors = page_errors.into_iter().map(|error| format!("Page error: {error}"));
    (requests.into_iter().map(|request| format!("Request: {request}")))
        .chain(new_tabs)
        .chain(downloads)
        .chain(page_errors)
        .chain(notices.into_iter().map(|notice| format!("Note: {notice}")))
        .collect()
}
