//! Writes a tab's events into its journal.

use chrome::cdp::{self, Event};
use futures::future::join_all;
use wire::times::reads::SCRIPT_LISTING_MS;

use crate::journal::console::Speaker;
use crate::journal::records::Tracing;
use crate::journal::script::{Script, Sought};
use crate::journal::stack::StackFrame;
use crate::network::interception;
use crate::tab::Tab;

/// The page keeps each logged object alive for the debugger, until it is released.
const RELEASE_EVERY: u64 = 500;

const MAX_FRAMES: usize = 10_000;

pub(crate) fn record(tab: &Tab, session: Option<&str>, event: &Event, now: f64) {
    let journal = &mut *tab.journal.borrow_mut();
    let speaker = |context: Option<i64>| {
        let frame = context.and_then(|context| tab.state.borrow().frames.of_page_context(session, context));
        Speaker { frame_url: frame.map_or_else(|| tab.url(), |(_, url)| url), page: tab.commits() }
    };
    match event {
        Event::ConsoleCalled(_) | Event::ExceptionThrown { .. } | Event::Logged { .. }
            if interception::shows_barred_content(tab) => {}
        Event::Network(_) | Event::DialogOpening(_) if tab.sites.is_handed_over.get() => {}
        Event::ConsoleCalled(call) => {
            journal.console.add_call(call, speaker(call.execution_context_id));
            if journal.console.total.is_multiple_of(RELEASE_EVERY) {
                tab.fire(session, cdp::runtime::release_group("console"));
            }
        }
        Event::ExceptionThrown { exception_details: details, timestamp } => {
            journal.console.add_exception(details, *timestamp, speaker(details.execution_context_id))
        }
        Event::Logged { entry } => {
            // The request's own record, or the worker's own session, says the same and more.
            let is_told = entry.source == "worker"
                || (entry.text.starts_with("Failed to load resource")
                    && journal.requests.knows(&entry.network_request_id));
            if !is_told {
                journal.console.add_report(entry, speaker(None));
            }
        }
        Event::Committed(commit) if commit.is_top() => {
            journal.requests.begin_page(&commit.frame.loader_id);
            journal.joined_at = None;
        }
        Event::DialogOpening(opening) => journal.add_dialog(opening, now),
        Event::DialogClosed { result } => {
            journal.dialogs.back_mut().into_iter().for_each(|it| it.accepted = Some(*result))
        }
        Event::FrameAttached(news)
            if journal.tracing.is_recording() && journal.traced.frames.len() < MAX_FRAMES =>
        {
            journal.traced.frames.push(news.frame_id.clone())
        }
        Event::ScriptParsed(parsed) => {
            let script = Script::of(parsed);
            if journal.sought.frames.iter().any(|frame| script.holds(frame)) {
                journal.sought.scripts.push(Script { map: parsed.source_map_url.clone(), ..script });
            }
        }
        Event::TraceEnded(ended) => journal.tracing = Tracing::Ended(ended.clone()),
        Event::Network(traffic) => journal.requests.record(session, traffic, now, || tab.url()),
        _ => {}
    }
}

/// Chromium replays the console before it says which frames there are.
pub fn note_attached(tab: &Tab) {
    let journal = &tab.journal;
    match interception::shows_barred_content(tab) {
        true => journal.borrow_mut().console.clear(),
        false => journal.borrow_mut().console.place_replayed(&tab.url()),
    }
}

/// The scripts that those frames lie in, or why they cannot be listed.
pub async fn scripts_of(
    tab: &Tab,
    frames: Vec<StackFrame>,
) -> std::result::Result<Vec<Script>, &'static str> {
    if frames.is_empty() {
        return Ok(Vec::new());
    }
    if tab.obstruction().is_some() {
        return Err("maps cannot be read while a dialog is open or the tab has crashed");
    }
    tab.journal.borrow_mut().sought = Sought { frames, scripts: Vec::new() };
    let list = |session: Option<String>| {
        cdp::runtime::list_scripts().map(|command| tab.command(session.as_deref(), command))
    };
    let listing = join_all(tab.sessions().into_iter().chain(tab.workers()).flat_map(list));
    let is_whole = tab.browser().within(SCRIPT_LISTING_MS, listing).await.is_some();
    let scripts = std::mem::take(&mut tab.journal.borrow_mut().sought).scripts;
    if scripts.is_empty() && !is_whole {
        Err("the page was too busy to list its scripts")
    } else {
        Ok(scripts)
    }
}
