//! Which page a read is of, and what it leaves out.

use page::Gap;
use tab::read::gaps;
use wire::redact;

use crate::prelude::*;

#[derive(Serialize)]
pub struct About {
    url: String,
    title: String,
}

impl About {
    pub fn of(tab: &Tab) -> Self {
        Self { url: clip(&redact::url(&tab.url()), 300).into(), title: clip(&tab.title(), 120).into() }
    }
}

pub fn partial(tab: &Tab, gaps: &[Gap]) -> Option<Vec<String>> {
    (!gaps.is_empty()).then(|| gaps::words_for_gaps(tab, gaps))
}
