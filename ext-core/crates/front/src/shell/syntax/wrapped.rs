//! Takes apart the arguments of commands that wrap other lines, and leaves those lines as they were written.

use std::ops::Range;

use super::lexer::{may_open_quote, words};

/// Where the words are. Quotes group, and one that is not closed is a letter: the text may be JavaScript.
fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut letters = text.char_indices();
    let (mut start, mut previous) = (None, None);
    let mut unclosed = Vec::new();
    while let Some((at, letter)) = letters.next() {
        if letter.is_whitespace() {
            spans.extend(start.take().map(|start| start..at));
            previous = None;
            continue;
        }
        start.get_or_insert(at);
        if matches!(letter, '"' | '\'') && may_open_quote(previous) && !unclosed.contains(&letter) {
            let (mut ahead, mut escaped) = (letters.clone(), false);
            let closes = |(_, next): (usize, char)| {
                let closes = next == letter && !escaped;
                escaped = letter == '"' && next == '\\' && !escaped;
                closes
            };
            if ahead.any(closes) {
                letters = ahead;
            } else {
                unclosed.push(letter);
            }
        }
        previous = Some(letter);
    }
    spans.extend(start.map(|start| start..text.len()));
    spans
}

fn tokens(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    spans(text).into_iter().filter_map(|span| Some((span.clone(), text.get(span)?)))
}

/// Where the semicolons are that no quote holds.
pub fn semicolons(text: &str) -> impl Iterator<Item = usize> {
    tokens(text).flat_map(|(span, token)| {
        let quoted = token.find(['"', '\'']).zip(token.rfind(['"', '\'']));
        let is_free = move |at: &usize| quoted.is_none_or(|(open, close)| *at < open || *at > close);
        token.match_indices(';').map(|(at, _)| at).filter(is_free).map(move |at| span.start + at)
    })
}

/// What stands before the last `>`, `>|` or `>>` that no quote holds, that sign, and what follows it.
pub fn redirection(line: &str) -> Option<(&str, &str, &str)> {
    let (span, token) =
        tokens(line).filter(|(span, token)| span.start > 0 && token.starts_with('>')).last()?;
    let sign = [">>", ">|", ">"].into_iter().find(|sign| token.starts_with(sign))?;
    Some((line.get(..span.start)?.trim_end(), sign, line.get(span.start + sign.len()..)?.trim()))
}

/// The line up to its last `&&`, and the rest. JavaScript takes the rest of a line.
pub fn before_last_pipeline(line: &str) -> (&str, &str) {
    let mut parts = ("", line);
    for (span, _) in tokens(line).filter(|(_, token)| *token == "&&") {
        if is_code(parts.1) {
            break;
        }
        parts = (line.get(..span.start).unwrap_or_default(), line.get(span.end..).unwrap_or_default().trim());
    }
    parts
}

pub fn is_code(line: &str) -> bool {
    matches!(line.split_whitespace().next(), Some("js" | "eval"))
}

/// A line that may have been put in quotes as a whole.
pub fn unquoted(line: &str) -> String {
    let line = line.trim();
    match words(line).as_deref() {
        Ok([only]) if line.starts_with(['"', '\'']) => only.text(),
        _ => line.to_owned(),
    }
}

/// Separates a wrapper's own options, wherever they stand, from the line that it runs. `takes_value`
/// gives `None` for a word that is not one of them.
pub fn own_options(text: &str, takes_value: impl Fn(&str) -> Option<bool>) -> (String, String) {
    let (mut options, mut line) = (Vec::new(), String::new());
    let (mut read, mut wants_value) = (0, false);
    for (span, token) in tokens(text) {
        let own = takes_value(token.split('=').next().unwrap_or(token));
        if wants_value || own.is_some() {
            options.push(token);
            wants_value = !wants_value && own == Some(true) && !token.contains('=');
        } else {
            line += text.get(read..span.end).unwrap_or_default();
        }
        read = span.end;
    }
    (options.join(" "), unquoted(&line))
}

/// The two sides of `source : template`. JavaScript has colons of its own, so after it the last one counts.
pub fn source_and_template(text: &str) -> Option<(String, String)> {
    let mut colons = tokens(text).filter(|(_, token)| *token == ":");
    let (colon, _) = if is_code(text) { colons.last() } else { colons.next() }?;
    Some((unquoted(text.get(..colon.start)?), unquoted(text.get(colon.end..)?)))
}

/// The lines of `a ; b`. In JavaScript, only a semicolon with space on both sides ends the line.
pub fn script_lines(text: &str) -> Vec<String> {
    let text = unquoted(text);
    let (mut lines, mut start) = (Vec::new(), 0);
    for (span, token) in tokens(&text).filter(|(_, token)| token.ends_with(';')) {
        let line = text.get(start..span.end - 1).unwrap_or_default();
        if token == ";" || !is_code(line) {
            lines.push(line);
            start = span.end;
        }
    }
    lines.extend(text.get(start..));
    lines.into_iter().flat_map(super::lines).map(unquoted).collect()
}
