//! extract for editors: their whole, exact text, drawn or not.

use std::ops::RangeInclusive;

use page::NodeId;
use serde_json::json;
use wire::redact::REDACTED;
use wire::text::{counted, quote};
use wire::{Code, Result};

use crate::engine::Tab;
use crate::engine::widgets::field::{Field, Kind};
use crate::engine::widgets::rich::Run;

const MAX_PASSAGES: usize = 10;

/// `None` unless the element stands for an editor.
pub async fn text_of(tab: &Tab, node: NodeId) -> Result<Option<String>> {
    if !tab.peek::<bool>(node.document, "isWholeEditor", json!([node.local])).await? {
        return Ok(None);
    }
    let field = Field::of(tab, node).await?;
    if field.kind == Kind::Drawn {
        tab.notices.add(format!(
            "{} gives only the lines that it draws. Scroll it for others.",
            tab.words_for(field.node)
        ));
    }
    if field.kind == Kind::Rich && field.formats > 0 {
        tell_of_settings(tab, field.node).await?;
    }
    let text =
        if field.secret && !field.value.is_empty() { REDACTED.to_owned() } else { field.value.clone() };
    Ok(field.is_editor().then_some(text))
}

/// The text is exact, so what marks would say of it elsewhere is said beside it.
async fn tell_of_settings(tab: &Tab, editor: NodeId) -> Result<()> {
    let runs: Vec<Run> = tab.peek(editor.document, "readRuns", json!([editor.local])).await?;
    for setting in ["struck", "inserted", "raised", "lowered"] {
        let set = runs.iter().filter(|run| run.formats.iter().any(|it| it == setting));
        let passages: Vec<String> = set.take(MAX_PASSAGES).map(|run| quote(run.text.trim(), 60)).collect();
        if !passages.is_empty() {
            tab.notices.add(format!("The editor has {setting} text: {}.", passages.join(", ")));
        }
    }
    Ok(())
}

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
