//! The console of a tab, with repeats folded. Failures are kept apart, so that chatter cannot evict them.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use chrome::cdp::runtime::{CallFrame, ConsoleCall, Exception, LogEntry, RemoteObject};
use policy::scrub;
use wire::redact;
use wire::text::clip;

use crate::journal::message::{describe, format_arguments};
use crate::journal::stack::{MAX_TEXT_CHARS, StackFrame, frames, frames_of_error};

const MAX_ENTRIES: usize = 500;

#[derive(Default)]
pub struct Console {
    pub total: u64,
    pub dropped: u64,
    /// Errors, warnings and the rest, each with the newest last.
    queues: [VecDeque<ConsoleEntry>; 3],
    latest: f64,
    /// A new attachment repeats the messages up to this time.
    replayed_until: f64,
}

#[derive(Clone)]
pub struct ConsoleEntry {
    pub level: &'static str,
    pub text: String,
    /// Of the resource that the browser's own message is about.
    pub url: String,
    pub source: Speaker,
    pub stack: Vec<StackFrame>,
    pub count: u64,
    pub at: f64,
    key: u64,
}

#[derive(Clone)]
pub struct Speaker {
    pub frame_url: String,
    /// Which of the tab's pages it was, by their count.
    pub page: u32,
}

impl Console {
    pub fn add_call(&mut self, call: &ConsoleCall, source: Speaker) {
        let (level, prefix) = match call.r#type.as_str() {
            "endGroup" | "clear" => return,
            "assert" => ("error", "Assertion failed: "),
            kind => (kind, ""),
        };
        let arguments = &call.args;
        // Where a logged error was thrown says more than where it was logged.
        let thrown = arguments.iter().map(frames_of_error).find(|stack| !stack.is_empty());
        let stack = thrown.unwrap_or_else(|| frames(&call.stack_trace));
        let message = format!("{prefix}{}", format_arguments(arguments));
        self.add(level, &message, "", stack, source, call.timestamp);
    }

    pub fn add_exception(&mut self, details: &Exception, at: f64, source: Speaker) {
        let (prefix, thrown) = (&details.text, describe(&details.exception));
        let message =
            if prefix.ends_with(&thrown) { prefix.to_owned() } else { format!("{prefix} {thrown}") };
        let mut stack = frames(&details.stack_trace);
        if stack.is_empty() {
            stack = frames_of_error(&details.exception);
        }
        if let Some(url) = details.url.clone().filter(|_| stack.is_empty()) {
            let Exception { script_id, line_number, column_number, .. } = details.clone();
            stack.push(StackFrame::of(&CallFrame {
                url,
                script_id,
                line_number,
                column_number,
                ..CallFrame::default()
            }));
        }
        self.add("error", &message, "", stack, source, at);
    }

    /// A message of the browser's own, as for a blocked request.
    pub fn add_report(&mut self, entry: &LogEntry, source: Speaker) {
        let text = RemoteObject {
            r#type: "string".into(),
            value: Some(entry.text.as_str().into()),
            ..RemoteObject::default()
        };
        let message = format_arguments(&[&[text], entry.args.as_slice()].concat());
        self.add(&entry.level, &message, &entry.url, frames(&entry.stack_trace), source, entry.timestamp);
    }

    fn add(
        &mut self,
        level: &str,
        message: &str,
        url: &str,
        stack: Vec<StackFrame>,
        source: Speaker,
        at: f64,
    ) {
        let is_of_extension = stack.last().is_some_and(|frame| frame.url.starts_with("chrome-extension:"));
        if at <= self.replayed_until || is_of_extension {
            return;
        }
        self.latest = self.latest.max(at);
        self.total += 1;
        let (level, rank) = match level {
            "error" => ("error", 0),
            "warning" => ("warning", 1),
            "info" => ("info", 2),
            "debug" | "verbose" => ("debug", 2),
            _ => ("log", 2),
        };
        let message = clip(message, MAX_TEXT_CHARS);
        let place = stack.first().map(|frame| (&frame.url, frame.line, frame.column));
        let key = rustc_hash::FxBuildHasher.hash_one((level, &message, url, place, &source.frame_url));
        let queue = &mut self.queues[rank];
        let earlier = queue.iter().rposition(|entry| entry.key == key).and_then(|index| queue.remove(index));
        queue.push_back(ConsoleEntry {
            level,
            text: message.into_owned(),
            url: clip(url, MAX_TEXT_CHARS).into_owned(),
            source: Speaker { frame_url: clip(&source.frame_url, MAX_TEXT_CHARS).into_owned(), ..source },
            stack,
            count: earlier.map_or(1, |entry| entry.count + 1),
            at,
            key,
        });
        if queue.len() > MAX_ENTRIES {
            self.dropped += queue.pop_front().map_or(0, |entry| entry.count);
        }
    }

    /// Errors, then warnings, then the rest; the newest of each first.
    pub fn entries(&self) -> impl Iterator<Item = &ConsoleEntry> {
        self.queues.iter().flat_map(|queue| queue.iter().rev())
    }

    pub fn expect_replay(&mut self) {
        self.replayed_until = self.latest;
    }

    /// Gives the page's address to the entries that came before their frame's was known.
    pub fn place_replayed(&mut self, url: &str) {
        let sources = self.queues.iter_mut().flatten().map(|entry| &mut entry.source);
        sources
            .filter(|it| it.frame_url.is_empty())
            .for_each(|it| it.frame_url = clip(url, MAX_TEXT_CHARS).into());
    }

    pub fn clear(&mut self) {
        *self = Self { latest: self.latest, replayed_until: self.replayed_until, ..Self::default() };
    }
}

impl ConsoleEntry {
    pub fn shown_text(&self) -> String {
        scrub::text(&self.text)
    }

    /// Of the resource that it is about, or else the script or the frame that it came from.
    pub fn shown_url(&self) -> String {
        let script = self.stack.first().map_or("", |frame| &frame.url);
        let url = [&self.url, script, &self.source.frame_url].into_iter().find(|url| !url.is_empty());
        clip(&redact::url(url.unwrap_or_default()), 200).into_owned()
    }
}
