//! The frames of a stack: how they are read from CDP, and how they are shown.

use std::cell::OnceCell;
use std::rc::Rc;

use chrome::cdp::runtime::{CallFrame, RemoteObject, StackTrace};
use wire::redact;
use wire::text::clip;

/// Of a console message, and of each address kept with it.
pub const MAX_TEXT_CHARS: usize = 1000;
const MAX_FRAMES: usize = 10;

/// Lines and columns count from 0.
#[derive(Clone, Default)]
pub struct StackFrame {
    function: String,
    /// Chromium's id for it, if that is known.
    pub script: String,
    pub url: String,
    pub line: u32,
    pub column: u32,
    /// Its source file, line and column. Copies share it, so that a map is read once.
    pub original: Rc<OnceCell<(String, u32, u32)>>,
}

impl StackFrame {
    pub fn of(frame: &CallFrame) -> Self {
        Self {
            function: clip(&frame.function_name, 80).into_owned(),
            script: frame.script_id.clone(),
            url: clip(&frame.url, MAX_TEXT_CHARS).into_owned(),
            line: frame.line_number.max(0) as u32,
            column: frame.column_number.max(0) as u32,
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
        let url = clip(parts.next()?, MAX_TEXT_CHARS).into_owned();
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

pub fn frames_of_error(object: &RemoteObject) -> Vec<StackFrame> {
    let described = object.description.as_deref().filter(|_| object.subtype == "error").unwrap_or_default();
    described.lines().filter_map(StackFrame::parse).take(MAX_FRAMES).collect()
}

pub fn frames(trace: &StackTrace) -> Vec<StackFrame> {
    trace.call_frames.iter().take(MAX_FRAMES).map(StackFrame::of).collect()
}

/// A run of frames in installed packages is shown as its first frame and a count.
pub fn shown_stack(stack: &[StackFrame], is_mapped: bool) -> Vec<String> {
    let all: Vec<String> = stack.iter().map(|frame| frame.shown(is_mapped)).collect();
    let is_installed = |frame: &String| is_mapped && frame.contains("node_modules/");
    let fold = |run: &[String]| match run {
        [first, rest @ ..] if rest.len() > 1 => {
            vec![first.clone(), format!("{} more in node_modules", rest.len())]
        }
        _ => run.to_vec(),
    };
    all.chunk_by(|a, b| is_installed(a) && is_installed(b)).flat_map(fold).collect()
}
