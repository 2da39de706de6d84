//! Some lines of a text.

use std::ops::RangeInclusive;

use wire::text::counted;

use crate::prelude::*;

/// Such as `180-200`, `7` or `180-`, counted from 1.
pub fn parse_lines(lines: &str) -> Result<RangeInclusive<usize>> {
    let (first, last) = lines.split_once(['-', '–', ':']).unwrap_or((lines, lines));
    let number =
        |text: &str, open: usize| if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() };
    let range =
        number(first, 1).zip(number(last, usize::MAX)).filter(|(first, last)| (1..=*last).contains(first));
    range.map(|(first, last)| first..=last).ok_or_else(|| {
        Code::InvalidRequest
            .error(format!("{} is no range of lines. Write it like 180-200, from 1.", quote(lines, 40)))
    })
}

/// Those lines of the text, and which they are.
pub fn excerpt(text: &str, range: &RangeInclusive<usize>) -> Result<(String, String)> {
    let lines: Vec<&str> = text.split('\n').collect();
    let (first, last) = (*range.start(), lines.len().min(*range.end()));
    match lines.get(first - 1..last).filter(|it| !it.is_empty()) {
        Some(part) => Ok((part.join("\n"), format!("{first}-{last} of {}", lines.len()))),
        None => {
            Err(Code::InvalidRequest.error(format!("The text has only {}.", counted(lines.len(), "line"))))
        }
    }
}
