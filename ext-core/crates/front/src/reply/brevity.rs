//! How much of a page a reply shows unasked.

use engine::call::report::{Report, Shown};
use page::view::budget::{Line, foremost};
use page::view::outline::is_message;
use serde_json::json;
use wire::text::counted;

use crate::reply::draft::Draft;

/// Enough to tell which page a result came from.
const BESIDE_RESULT: usize = 500;
/// The page has said how the write went, which is what the caller waited for.
const AFTER_MESSAGE: usize = 300;
/// The write was made on a page that the caller had not seen, and had no need to.
const AFTER_WRITE: usize = 1200;

const AFTER_MISS: usize = 1500;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Brevity {
    Whole,
    BesideResult,
    AfterWrite,
    /// The error has candidates, which are likelier to help.
    AfterMiss,
    /// `outline: false`.
    OnlyMessages,
    /// The result says all.
    Nothing,
}

pub fn add_report(draft: &mut Draft, mut report: Report, brevity: Brevity) {
    let (wrote, navigated) = (report.ends_in_write, report.ends_in_navigation);
    match (&mut report.view, brevity) {
        (Some(Shown::Page { lines, .. }), Brevity::AfterMiss) => shorten(lines, AFTER_MISS),
        (view, Brevity::Nothing) => {
            *view = None;
            report.happenings.requests.clear();
            report.happenings.notices.retain(|it| !it.contains(" came and went"));
        }
        (Some(Shown::Page { title, lines }), Brevity::OnlyMessages) => {
            let messages = Vec::from_iter(lines.iter().filter(|it| is_message(it)).map(|it| it.text.trim()));
            if !messages.is_empty() {
                draft.set("messages", json!(messages));
            }
            if !title.is_empty() {
                draft.set("title", title.as_str());
            }
            report.view = None;
        }
        (Some(Shown::Page { lines, .. }), Brevity::BesideResult) => shorten(lines, BESIDE_RESULT),
        (Some(Shown::Page { lines, .. }), Brevity::AfterWrite)
            if (wrote || navigated) && lines.iter().any(is_message) =>
        {
            shorten(lines, AFTER_MESSAGE);
        }
        (Some(Shown::Page { lines, .. }), Brevity::AfterWrite) if wrote && !navigated => {
            shorten(lines, AFTER_WRITE)
        }
        _ => {}
    }
    draft.add_report(report);
}

fn shorten(lines: &mut Vec<Line>, room: usize) {
    let for_messages: usize = lines.iter().filter(|it| is_message(it)).map(|it| it.text.len()).sum();
    let (shown, left) = foremost(lines, room + for_messages);
    if left.len() > 2 {
        let rest = format!("… {} in the outline", counted(left.len(), "more line"));
        *lines = shown.into_iter().chain([rest]).map(Line::plain).collect();
    }
}
