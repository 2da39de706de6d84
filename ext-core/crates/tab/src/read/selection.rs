//! What a CSS selector matches, in every frame.

use chrome::probe::{self, Matched};
use page::grouped;
use wire::text::quote;
use wire::{Code, NodeId, Result};

use crate::tab::Tab;

#[derive(Default)]
pub struct Selection {
    pub shown: Vec<NodeId>,
    pub hidden: Vec<NodeId>,
    /// Matches beyond the probe's limit.
    pub unread: usize,
    pub misses_a_frame: bool,
}

impl Selection {
    /// Such as `selector "td" matches 12,000 elements, and only the first 10,000 were read`.
    pub fn cap(&self, selector: &str) -> Option<String> {
        let read = self.shown.len() + self.hidden.len();
        (self.unread > 0).then(|| {
            let (selector, all, read) = (quote(selector, 80), grouped(read + self.unread), grouped(read));
            format!("selector {selector} matches {all} elements, and only the first {read} were read")
        })
    }
}

pub async fn select(tab: &Tab, selector: &str) -> Result<Selection> {
    tab.top_document()?;
    let documents = tab.model().documents();
    let asked: Vec<_> = documents.iter().map(|it| tab.probe(probe::query(*it, selector))).collect();
    let mut selection = Selection::default();
    for (document, answer) in documents.into_iter().zip(asked) {
        let is_top = tab.model().top == Some(document);
        let answer = if is_top { Some(answer.await?) } else { tab.within_frame_time(answer).await };
        let Some(answer) = answer else {
            selection.misses_a_frame = true;
            continue;
        };
        let Matched { shown, hidden, unread } = answer.ok_or_else(|| {
            Code::InvalidRequest
                .error(format!("{} is not a CSS selector. To match text, use name.", quote(selector, 80)))
        })?;
        let id = |local| NodeId { document, local };
        selection.shown.extend(shown.into_iter().map(id));
        selection.hidden.extend(hidden.into_iter().map(id));
        selection.unread += unread;
    }
    Ok(selection)
}
