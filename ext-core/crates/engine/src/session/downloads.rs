//! The downloads that a session's tabs began. Chromium knows their final paths but not their tabs.

use std::rc::Rc;

use chrome::api::{self, DownloadItem};
use chrome::cdp::page::FrameNews;
use tab::Tab;
use wire::happenings::Download;
use wire::text::clip;
use wire::times::sessions::{CLOCK_SKEW_MS, SLOWEST_RESPONSE_MS};
use wire::{Result, redact};

use crate::state::engine::Engine;
use crate::state::session::{Begun, Session, Told};

const REMEMBERED: usize = 200;

pub fn on_download(engine: &Engine, tab: &Tab, news: &FrameNews) {
    let Some(session) = engine.session(&tab.holding.session) else { return };
    let (url, name, began_at) = (news.url.clone(), news.suggested_filename.clone(), engine.browser().now());
    let list = &mut *session.downloads.borrow_mut();
    list.push(Begun { url, name, began_at, item: None, told: Told::Nothing });
    list.drain(..list.len().saturating_sub(REMEMBERED));
    engine.changed.ring();
}

/// A download may end long after the step that began it.
pub fn on_download_changed(engine: &Rc<Engine>, has_new_state: bool) {
    engine.changed.ring();
    let is_waiting =
        |session: &Rc<Session>| session.downloads.borrow().iter().any(|download| download.told != Told::End);
    for session in engine.sessions().into_iter().filter(|it| has_new_state && is_waiting(it)) {
        let engine = engine.clone();
        engine.browser().clone().spawn(async move {
            announce(&session, of(&engine, &session).await.unwrap_or_default(), Told::End);
        });
    }
}

/// Puts in the next reply each download that has come at least so far, and further than was told.
pub(crate) fn announce(session: &Session, described: Vec<Download>, least: Told) {
    let mut news = Vec::new();
    for (download, described) in session.downloads.borrow_mut().iter_mut().zip(described) {
        let stage = if described.is_under_way() { Told::Beginning } else { Told::End };
        if stage >= least && stage > download.told {
            download.told = stage;
            news.push(described);
        }
    }
    session.notices.add_downloads(news);
}

/// The oldest first.
pub(crate) async fn of(engine: &Engine, session: &Session) -> Result<Vec<Download>> {
    let Some(earliest) = session.downloads.borrow().first().map(|it| it.began_at) else {
        return Ok(Vec::new());
    };
    let after =
        jiff::Timestamp::from_millisecond((earliest - SLOWEST_RESPONSE_MS) as i64).unwrap_or_default();
    let items = engine.browser().call(api::downloads(&after.to_string())).await?;
    let list = &mut *session.downloads.borrow_mut();
    let mut taken: Vec<i64> = list.iter().filter_map(|download| download.item).collect();
    for download in list.iter_mut().rev().filter(|download| download.item.is_none()) {
        let is_early =
            |time: jiff::Timestamp| time.as_millisecond() as f64 <= download.began_at + CLOCK_SKEW_MS;
        let is_it = |item: &&DownloadItem| {
            [&item.final_url, &item.url].contains(&&download.url)
                && item.start_time.parse().is_ok_and(is_early)
                && !taken.contains(&item.id)
        };
        download.item = items.iter().find(is_it).map(|item| item.id);
        taken.extend(download.item);
    }
    Ok(list
        .iter()
        .map(|download| describe(download, items.iter().find(|item| Some(item.id) == download.item)))
        .collect())
}

fn describe(begun: &Begun, item: Option<&DownloadItem>) -> Download {
    Download {
        url: clip(&redact::url(&begun.url), 200).into(),
        name: clip(&begun.name, 200).into(),
        state: item.map_or(Download::UNDER_WAY, |item| &item.state).to_owned(),
        uri: item.map(|item| format!("browser://downloads/{}", item.id)),
        bytes: item.map(|item| item.bytes_received),
        path: item.filter(|item| item.state == "complete").map(|item| item.filename.clone()),
        error: item.and_then(|item| item.error.clone()),
    }
}
