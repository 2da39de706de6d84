//! The console of a tab, with repeats folded. Failures are kept apart, so that chatter cannot evict them.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::rc::Rc;

use serde_json::Value;

use super::text;
use crate::policy::redact::{self, REDACTED, is_secret_name};
use crate::policy::scrub;
use crate::view::text::clip;

const MAX_ENTRIES: usize = 500;
const MAX_TEXT_CHARS: usize = 1000;
const MAX_URL_CHARS: usize = 1000;
const MAX_FRAMES: usize = 10;

#[derive(Default)]
pub struct Console {
    pub total: u64,
    pub dropped: u64,
    /// Errors, warnings and the rest, each with the newest last.
    queues: [VecDeque<Entry>; 3],
    latest: f64,
    /// A new attachment repeats the messages up to this time.
    replayed_until: f64,
}

#[derive(Clone)]
pub struct Entry {
    pub level: &'static str,
    pub text: String,
    /// Of the resource that the browser's own message is about.
    pub url: String,
    pub source: Source,
    pub stack: Vec<Frame>,
    pub count: u64,
    pub at: f64,
    key: u64,
}

#[derive(Clone)]
pub struct Source {
    pub frame_url: String,
    /// Which of the tab's pages it was, by their count.
    pub page: u32,
}

/// Lines and columns count from 0.
#[derive(Clone, Default)]
pub struct Frame {
    function: String,
    /// Chromium's id for it, if that is known.
    pub script: String,
    pub url: String,
    pub line: u32,
    pub column: u32,
    /// Its source file, line and column. Copies share it, so that a map is read once.
    pub original: Rc<OnceCell<(String, u32, u32)>>,
}

impl Console {
    pub fn add_call(&mut self, call: &Value, source: Source) {
        let level = match text(&call["type"]) {
            "endGroup" | "clear" => return,
            "assert" => "error",
            kind => kind,
        };
        let arguments = call["args"].as_array().map(Vec::as_slice).unwrap_or_default();
        // Where a logged error was thrown says more than where it was logged.
        let thrown = arguments.iter().map(frames_of_error).find(|stack| !stack.is_empty());
        let stack = thrown.unwrap_or_else(|| frames(call));
        self.add(level, &format_arguments(arguments), "", stack, source, &call["timestamp"]);
    }

    pub fn add_exception(&mut self, event: &Value, source: Source) {
        let details = &event["exceptionDetails"];
        let (prefix, thrown) = (text(&details["text"]), describe(&details["exception"]));
        let message =
            if prefix.ends_with(&thrown) { prefix.to_owned() } else { format!("{prefix} {thrown}") };
        let mut stack = frames(details);
        if stack.is_empty() {
            stack = frames_of_error(&details["exception"]);
        }
        if stack.is_empty() && details["url"].is_string() {
            stack.push(Frame::of(details));
        }
        self.add("error", &message, "", stack, source, &event["timestamp"]);
    }

    /// A message of the browser's own, as for a blocked request.
    pub fn add_report(&mut self, entry: &Value, source: Source) {
        let (level, url) = (text(&entry["level"]), text(&entry["url"]));
        self.add(level, text(&entry["text"]), url, frames(entry), source, &entry["timestamp"]);
    }

    fn add(&mut self, level: &str, message: &str, url: &str, stack: Vec<Frame>, source: Source, at: &Value) {
        let at = at.as_f64().unwrap_or_default();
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
        queue.push_back(Entry {
            level,
            text: message.into_owned(),
            url: clip(url, MAX_URL_CHARS).into_owned(),
            source: Source { frame_url: clip(&source.frame_url, MAX_URL_CHARS).into_owned(), ..source },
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
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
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
            .for_each(|it| it.frame_url = clip(url, MAX_URL_CHARS).into());
    }

    pub fn clear(&mut self) {
        *self = Self { latest: self.latest, replayed_until: self.replayed_until, ..Self::default() };
    }
}

impl Entry {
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

impl Frame {
    fn of(frame: &Value) -> Self {
        let number = |key: &str| frame[key].as_u64().unwrap_or_default() as u32;
        Self {
            function: clip(text(&frame["functionName"]), 80).into_owned(),
            script: text(&frame["scriptId"]).to_owned(),
            url: clip(text(&frame["url"]), MAX_URL_CHARS).into_owned(),
            line: number("lineNumber"),
            column: number("columnNumber"),
            original: Rc::default(),
        }
    }

    /// Takes a line such as `    at total (https://a.test/cart.js:4:9)`.
    fn parse(line: &str) -> Option<Self> {
        let line = line.strip_prefix("    at ")?;
        let line = line.strip_prefix("async ").unwrap_or(line);
        let (function, place) =
            line.strip_suffix(')').and_then(|it| it.split_once(" (")).unwrap_or(("", line));
        let mut parts = place.rsplitn(3, ':');
        let mut number = || parts.next()?.parse::<u32>().ok()?.checked_sub(1);
        let (column, line) = (number()?, number()?);
        let url = clip(parts.next()?, MAX_URL_CHARS).into_owned();
        Some(Self { function: clip(function, 80).into_owned(), url, line, column, ..Self::default() })
    }

    /// As editors take it: `url:line:column`, counted from 1.
    pub fn shown(&self, is_mapped: bool) -> String {
        let (function, url, line, column) = match self.original.get().filter(|_| is_mapped) {
            // The function's name in the stack is the minified one.
            Some((source, line, column)) => ("", source, *line, *column),
            None => (self.function.as_str(), &self.url, self.line, self.column),
        };
        let url = if url.is_empty() { "<anonymous>".into() } else { redact::url(url) };
        let place = format!("{}:{}:{}", clip(&url, 200), line.saturating_add(1), column.saturating_add(1));
        if function.is_empty() { place } else { format!("{function} ({place})") }
    }
}

/// Takes a `Runtime.RemoteObject`.
fn frames_of_error(object: &Value) -> Vec<Frame> {
    let described = if object["subtype"] == "error" { text(&object["description"]) } else { "" };
    described.lines().filter_map(Frame::parse).take(MAX_FRAMES).collect()
}

fn frames(owner: &Value) -> Vec<Frame> {
    let all = owner["stackTrace"]["callFrames"].as_array().into_iter().flatten();
    all.take(MAX_FRAMES).map(Frame::of).collect()
}

/// Fills in a first argument such as `%s of %d`, as the console does.
fn format_arguments(arguments: &[Value]) -> String {
    let mut rest = arguments.iter();
    let Some(first) = rest.next() else { return String::new() };
    let template = describe(first);
    let mut pieces = template.split('%');
    let mut message = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after =
            piece.strip_prefix(['s', 'd', 'i', 'f', 'o', 'O', 'c']).filter(|_| first["type"] == "string");
        match after.and_then(|after| Some((after, rest.next()?))) {
            Some((after, _)) if piece.starts_with('c') => message.push_str(after),
            Some((after, argument)) => message.extend([describe(argument).as_str(), after]),
            None => message.extend(["%", piece]),
        }
    }
    rest.take(50).for_each(|argument| message.extend([" ", describe(argument).as_str()]));
    message
}

/// Takes a `Runtime.RemoteObject`.
fn describe(object: &Value) -> String {
    let (preview, description) = (&object["preview"], text(&object["description"]));
    let property = |property: &Value| {
        let (name, value) = (text(&property["name"]), text(&property["value"]));
        let value = match property["type"] == "string" {
            _ if is_secret_name(name) => REDACTED.to_owned(),
            true => format!("'{value}'"),
            false => value.to_owned(),
        };
        if object["subtype"] == "array" { value } else { format!("{name}: {value}") }
    };
    let listed = || {
        let properties = preview["properties"].as_array().into_iter().flatten().map(property);
        properties.chain((preview["overflow"] == true).then(|| "…".to_owned())).collect::<Vec<_>>().join(", ")
    };
    match (object.get("value"), text(&object["subtype"])) {
        (Some(Value::String(string)), _) => clip(string, MAX_TEXT_CHARS).into_owned(),
        (_, "error") => description.split("\n    at ").next().unwrap_or_default().to_owned(),
        (_, "array") if preview.is_object() => format!("[{}]", listed()),
        (_, "") if preview.is_object() => format!("{{{}}}", listed()),
        _ if !description.is_empty() => clip(description, MAX_TEXT_CHARS).into_owned(),
        (Some(value), _) => value.to_string(),
        (None, _) => text(&object["type"]).to_owned(),
    }
}
