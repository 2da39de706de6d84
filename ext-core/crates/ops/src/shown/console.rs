//! A tab's console, with errors first.

use engine::read::{cookies, source_maps};
use tab::journal::console::ConsoleEntry;
use tab::journal::{stack, time};

use crate::prelude::*;
use crate::shown::listing::{self, EventFilter, Listing};

#[serde_with::apply(_ => #[serde(skip_serializing_if = "says_nothing")])]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ConsoleRow {
    pub level: &'static str,
    pub text: String,
    pub url: String,
    pub count: u64,
    pub earlier_page: bool,
    pub top_frame: Option<String>,
    /// Why a frame was not mapped.
    pub source_map: Option<String>,
    pub stack: Vec<String>,
    at: Option<String>,
}

pub async fn list(call: &Call, asked: &EventFilter) -> Result<Listing<ConsoleRow>> {
    let tab = listing::recorded_tab(call).await?;
    let journal = &tab.journal;
    let is_wanted = |entry: &&ConsoleEntry| {
        (entry.level == "error" || !asked.only_errors)
            && tab.may_read(&entry.source.frame_url)
            && (asked.query.is_none() || asked.matches(&entry.shown_text()))
    };
    let is_earlier = |entry: &ConsoleEntry| entry.source.page != tab.commits();
    let (total, dropped, mut entries) = {
        let console = &journal.borrow().console;
        let mut entries: Vec<&ConsoleEntry> = console.entries().filter(is_wanted).collect();
        entries.sort_by_key(|entry| is_earlier(entry));
        (console.total, console.dropped, Vec::from_iter(entries.into_iter().take(asked.limit).cloned()))
    };
    if !asked.with_stacks {
        entries.iter_mut().for_each(|entry| entry.stack.truncate(1));
    }
    let problems = if asked.without_maps {
        vec![None; entries.len()]
    } else {
        source_maps::map_stacks(call, &tab, &entries).await
    };
    let ((), cookies) = cookies::watching_cookies(call, &tab, async {}).await?;
    let row = |(entry, problem): (&ConsoleEntry, Option<String>)| {
        let stack = stack::shown_stack(&entry.stack, !asked.without_maps);
        ConsoleRow {
            level: entry.level,
            text: cookies.hide(&entry.shown_text()),
            url: entry.shown_url(),
            count: entry.count,
            earlier_page: is_earlier(entry),
            top_frame: stack.first().cloned(),
            source_map: problem,
            stack: if asked.with_stacks { stack } else { Vec::new() },
            at: asked.with_stacks.then(|| time::iso(entry.at)),
        }
    };
    listing::note_gaps(call, &tab);
    Ok(Listing::new(total, dropped, entries.iter().zip(problems).map(row).collect()))
}
