//! Observe mode events: the console, the requests and the dialogs, with failures first.

use page::view::budget::Content;
use serde_json::{Value, json};
use wire::Result;
use wire::requests::{Detail, View};
use wire::text::clip;

use super::console::Entry;
use super::frame::shown_stack;
use super::request::Request;
use super::stacks::map_stacks;
use super::{iso, lean};
use crate::engine::Cx;
use crate::engine::reply::Output;

const DEFAULT_LIMIT: usize = 20;
/// Unless more are asked for. A page has dozens, which would take the room of its errors.
const USUAL_ASSETS: usize = 5;

#[derive(Default)]
pub struct Asked<'a> {
    pub limit: usize,
    /// Only rows that hold this text, in any case.
    pub query: Option<&'a str>,
    pub only_errors: bool,
    pub with_few_assets: bool,
    pub with_stacks: bool,
    pub without_maps: bool,
}

/// The rows of one kind of event.
pub struct Listing {
    pub total: u64,
    /// How many no longer fitted the buffer.
    pub dropped: u64,
    pub rows: Vec<Value>,
}

impl Asked<'_> {
    fn matches(&self, text: &str) -> bool {
        self.query.is_none_or(|query| text.to_lowercase().contains(&query.trim().to_lowercase()))
    }
}

impl Listing {
    fn counts(&self) -> Output {
        let counts = Output::default().with("totalEvents", self.total).with("returned", self.rows.len());
        if self.dropped > 0 { counts.with("dropped", self.dropped) } else { counts }
    }

    pub fn into_output(self) -> Output {
        self.counts().with_content("events", Content::Items(self.rows))
    }
}

pub async fn observe(cx: &Cx, view: &View) -> Result<Output> {
    let asked = Asked {
        limit: view.limit.unwrap_or(DEFAULT_LIMIT),
        query: view.query.as_deref(),
        with_few_assets: view.limit.is_none() && view.query.is_none(),
        with_stacks: view.detail.is_some_and(|detail| detail > Detail::Lean),
        ..Asked::default()
    };
    let kinds = [
        ("console", "console/events", console(cx, &asked).await?),
        ("network", "network/events", network(cx, &asked).await?),
        ("dialogs", "dialogs/events", dialogs(cx, &asked).await?),
    ];
    Ok(kinds.into_iter().fold(Output::default(), |output, (key, path, listing)| {
        output.with(key, listing.counts().fields).with_content(path, Content::Items(listing.rows))
    }))
}

pub async fn console(cx: &Cx, asked: &Asked<'_>) -> Result<Listing> {
    let (tab, origins) = (cx.recorded_tab().await?, cx.rules().origins);
    let journal = tab.journal();
    let is_wanted = |entry: &&Entry| {
        (entry.level == "error" || !asked.only_errors)
            && origins.check_frame(&entry.source.frame_url).is_ok()
            && (asked.query.is_none() || asked.matches(&entry.shown_text()))
    };
    let is_earlier = |entry: &Entry| entry.source.page != tab.commits();
    let (total, dropped, mut entries) = {
        let console = &journal.borrow().console;
        let mut entries: Vec<&Entry> = console.entries().filter(is_wanted).collect();
        entries.sort_by_key(|entry| is_earlier(entry));
        (console.total, console.dropped, Vec::from_iter(entries.into_iter().take(asked.limit).cloned()))
    };
    if !asked.with_stacks {
        entries.iter_mut().for_each(|entry| entry.stack.truncate(1));
    }
    let problems =
        if asked.without_maps { vec![None; entries.len()] } else { map_stacks(cx, &tab, &entries).await };
    let ((), cookies) = cx.watching_cookies(&tab, async {}).await?;
    let row = |(entry, problem): (&Entry, Option<String>)| {
        let stack = shown_stack(&entry.stack, !asked.without_maps);
        lean(json!({
            "level": entry.level,
            "text": cookies.hide(&entry.shown_text()),
            "url": entry.shown_url(),
            "count": entry.count,
            "earlierPage": is_earlier(entry),
            "topFrame": stack.first(),
            "sourceMap": problem,
            "stack": asked.with_stacks.then_some(&stack),
            "at": asked.with_stacks.then(|| iso(entry.at)),
        }))
    };
    cx.note_gaps(&tab);
    Ok(Listing { total, dropped, rows: entries.iter().zip(problems).map(row).collect() })
}

pub async fn network(cx: &Cx, asked: &Asked<'_>) -> Result<Listing> {
    let (tab, origins) = (cx.recorded_tab().await?, cx.rules().origins);
    cx.note_gaps(&tab);
    let journal = tab.journal();
    let requests = &journal.borrow().requests;
    let is_wanted =
        |it: &&Request| asked.matches(&it.last.url) && origins.check_frame(&it.document_url).is_ok();
    let mut newest: Vec<&Request> = requests.iter().rev().filter(is_wanted).collect();
    newest.sort_by_key(|it| (requests.is_of_earlier_page(it), !it.has_failed(), it.is_loaded_asset()));
    let mut assets = 0;
    newest.retain(|it| {
        assets += usize::from(it.is_loaded_asset());
        !(asked.with_few_assets && it.is_loaded_asset() && assets > USUAL_ASSETS)
    });
    if asked.with_few_assets && assets > USUAL_ASSETS {
        cx.note(format!("Of {assets} scripts, styles, images and fonts that loaded, few are listed. Give limit or query for more."));
    }
    let mut folded: Vec<(&Request, u64)> = Vec::new();
    for request in newest {
        let key = |it: &'_ Request| (it.last.status, it.lifecycle, requests.is_of_earlier_page(it));
        let is_same = |(other, _): &&mut (&Request, u64)| {
            key(other) == key(request)
                && other.last.url == request.last.url
                && other.last.method == request.last.method
        };
        if let Some((_, count)) = folded.iter_mut().find(is_same) {
            *count += 1;
        } else if folded.len() < asked.limit {
            folded.push((request, 1));
        }
    }
    let row = |(request, count): (&Request, u64)| {
        lean(json!({
            "requestId": request.id,
            "method": request.last.method,
            "url": clip(&request.last.url, 200),
            "status": request.last.status,
            "lifecycle": Some(<&str>::from(request.lifecycle)).filter(|it| *it != "finished"),
            "error": request.error,
            "count": (count > 1).then_some(count),
            "earlierPage": requests.is_of_earlier_page(request),
        }))
    };
    Ok(Listing {
        total: requests.total,
        dropped: requests.dropped,
        rows: folded.into_iter().map(row).collect(),
    })
}

pub async fn dialogs(cx: &Cx, asked: &Asked<'_>) -> Result<Listing> {
    let (journal, origins) = (cx.recorded_tab().await?.journal(), cx.rules().origins);
    let journal = journal.borrow();
    let shown = journal.dialogs.iter().rev().filter(|(url, _)| origins.check_frame(url).is_ok());
    let matching = shown.map(|(_, dialog)| dialog).filter(|it| asked.matches(super::text(&it["message"])));
    Ok(Listing {
        total: journal.dialog_count,
        dropped: journal.dialog_count - journal.dialogs.len() as u64,
        rows: matching.take(asked.limit).cloned().collect(),
    })
}

pub async fn clear(cx: &Cx) -> Result<()> {
    cx.tab().await.map(|tab| tab.journal().borrow_mut().clear())
}
