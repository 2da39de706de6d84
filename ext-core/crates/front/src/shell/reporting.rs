//! What the shell prints beside a command's own lines: errors, what an action did, and what a read leaves out.

use engine::call::report::{self, Report, Shown};
use page::view::budget::{Line, foremost};
use serde_json::Value;
use wire::happenings::Happenings;
use wire::text::{counted, quote};
use wire::{Error, NodeId, TabId};

use crate::reply::lines::happening_lines;
use crate::shell::context::Shell;
use crate::shell::place::Place;

/// For what an action changed, when it ends the call and when other lines follow.
const ROOM_AT_END: usize = 3200;
const ROOM_BETWEEN: usize = 700;

/// The commands whose output could be taken for all that there is.
const READERS: &[&str] =
    &["extract_links", "extract_table", "find", "grep", "ls", "outline", "read", "search", "text", "tree"];

pub fn print_error(shell: &mut Shell, error: &Error) {
    // The engine names the step of browser_run.
    shell.print(error.message.replace("with handleDialog:", "with dialog"));
    let listed = |key| error.details.get(key).and_then(Value::as_array).into_iter().flatten();
    shell.print_all(
        listed("candidates").map(|candidate| format!("  {}", candidate.as_str().unwrap_or_default())),
    );
    shell.print_all(listed("options").map(|option| format!("  {option}")));
}

/// A reader gets the most useful lines on the first page; a pipe gets all in their order.
pub fn print_foremost_first(shell: &mut Shell, lines: &[Line]) {
    let (shown, left) = foremost(lines, if shell.is_read_by_command { usize::MAX / 2 } else { ROOM_AT_END });
    shell.print_all(shown);
    if !left.is_empty() {
        shell.print(format!("(the other {} follow)", counted(left.len(), "line")));
        shell.print_all(left);
    }
}

pub fn report(shell: &mut Shell, tab: TabId, headline: impl AsRef<str>) {
    shell.remark(format!("✓ {}", headline.as_ref()));
    print_changes(shell, tab, true);
}

/// In a chain, the chain's own reply says what changed.
pub fn print_changes(shell: &mut Shell, tab: TabId, says_unchanged: bool) {
    if shell.is_step() || shell.exchange.tab_id() != Some(tab) {
        return;
    }
    leave_former_document(shell, tab);
    let title = shell.view(tab).map(|view| view.title()).unwrap_or_default();
    let report = if shell.ends_call {
        report::report(&shell.exchange)
    } else {
        report::report_without_outline(&shell.exchange)
    };
    let Report { mut happenings, dialog, busy, url, http_status, view, .. } = report;
    let mut requests = std::mem::take(&mut happenings.requests);
    // Programs parse what `js` prints, so only a failure is added to that.
    if !says_unchanged {
        requests.truncate(happenings.failed_requests);
    }
    if let Some(dialog) = &dialog {
        let (kind, message) = (&dialog.r#type, quote(&dialog.message, 300));
        shell.print(format!("Dialog: {kind} {message}. Answer with dialog accept or dialog dismiss."));
    }
    shell.print_all(happening_lines(happenings));
    if let Some(url) = &url {
        shell.print(format!("Title: {}\nURL: {url}", quote(&title, 120)));
    }
    shell.print_all(http_status.map(|status| format!("HTTP status: {status}")));
    shell.print_all(busy.map(|activity| format!("(the page is {activity})")));
    print_view(shell, view, says_unchanged && dialog.is_none() && url.is_none());
    shell.print_all(happening_lines(Happenings { requests, ..Happenings::default() }));
}

fn print_view(shell: &mut Shell, view: Option<Shown>, says_unchanged: bool) {
    let (lines, command) = match view {
        Some(Shown::Page { lines, .. }) => (lines, "outline"),
        Some(Shown::Changes(lines)) if !lines.is_empty() => (lines, "diff"),
        Some(_) if says_unchanged => {
            return shell.remark("(no change on the page)");
        }
        _ => return,
    };
    let (shown, left) = foremost(&lines, if shell.ends_call { ROOM_AT_END } else { ROOM_BETWEEN });
    shell.print_all(shown);
    if !left.is_empty() {
        shell.remark(format!("({} more: run {command})", left.len()));
    }
}

/// After a line that failed, only read or closed its tab, which prints no changes.
pub fn print_late_happenings(shell: &mut Shell) {
    if !shell.is_step() {
        shell.print_all(happening_lines(report::happenings_of(&shell.exchange, &shell.lane())));
    }
}

/// What happened in the lane since the last reply, and not in any one tab.
pub fn take_lane_notices(shell: &mut Shell) {
    shell.exchange.leave_tab();
    let lines = happening_lines(report::report(&shell.exchange).happenings);
    shell.notices.extend(lines);
}

/// After the caller's own navigation, the working directory is the new page's root.
fn leave_former_document(shell: &mut Shell, tab: TabId) {
    let root = shell.view(tab).ok().and_then(|tab| tab.read(|tree| Some(tree.root()?.id)));
    if let Place::Page(cwd) = &mut shell.state.cwd
        && cwd.tab == tab
        && cwd.document != root
    {
        cwd.base.clear();
    }
}

/// As notices, which reach the reader past a pipe.
pub fn note_unread(shell: &mut Shell, tab: TabId, scope: NodeId) {
    let Some(tab) = shell.view(tab).ok().filter(|_| READERS.contains(&shell.command)) else {
        return;
    };
    let gaps = tab.gaps_in(scope).into_iter().map(|gap| format!("(partial: {gap})"));
    let loading = tab.is_unfinished().then(|| "(the page is still loading)".to_owned());
    let messages = tab.take_announcements().into_iter().map(|message| format!("Note: {message}"));
    for notice in gaps.chain(loading).chain(messages) {
        if !shell.notices.contains(&notice) {
            shell.notices.push(notice);
        }
    }
}
