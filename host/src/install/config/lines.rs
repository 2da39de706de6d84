//! The lines of a text, by byte offset.

use std::ops::Range;

pub const BLANKS: [char; 2] = [' ', '\t'];

/// The line end that the text uses.
pub fn newline(text: &str) -> &'static str {
    text.find(['\r', '\n']).and_then(|at| break_at(text, at)).unwrap_or("\n")
}

/// The line end that begins at `at`.
pub fn break_at(text: &str, at: usize) -> Option<&'static str> {
    ["\r\n", "\n", "\r"].into_iter().find(|end| text[at..].starts_with(end))
}

/// Where the line end that finishes at `at` begins.
pub fn break_before(text: &str, at: usize) -> Option<usize> {
    ["\r\n", "\n", "\r"].into_iter().find_map(|end| text[..at].strip_suffix(end)).map(str::len)
}

pub fn start(text: &str, at: usize) -> usize {
    text[..at].rfind(['\r', '\n']).map_or(0, |found| found + 1)
}

/// Where the line's text ends, before its line end.
pub fn end(text: &str, at: usize) -> usize {
    text[at..].find(['\r', '\n']).map_or(text.len(), |found| at + found)
}

pub fn indent(text: &str, at: usize) -> &str {
    let line = &text[start(text, at)..];
    &line[..line.len() - line.trim_start_matches(BLANKS).len()]
}

/// Whether only blanks come before `at` on its line.
pub fn begins_line(text: &str, at: usize) -> bool {
    start(text, at) + indent(text, at).len() == at
}

/// Adds lines at the end, which has a line end afterwards only if it had one before.
pub fn append(text: &str, lines: &str) -> String {
    let newline = newline(text);
    let lines = lines.replace('\n', newline);
    if text.is_empty() || break_before(text, text.len()).is_some() {
        format!("{text}{lines}{newline}")
    } else {
        format!("{text}{newline}{lines}")
    }
}

/// Takes out `range` with one line end beside it: the inverse of [`append`].
pub fn cut(text: &mut String, range: Range<usize>) {
    let range = match break_at(text, range.end) {
        Some(end) => range.start..range.end + end.len(),
        None => break_before(text, range.start).unwrap_or(range.start)..range.end,
    };
    text.replace_range(range, "");
}
