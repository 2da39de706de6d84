//! The downloads that a session's tabs began. Chromium knows their final paths but not their tabs.

use std::rc::Rc;

use serde_json::{Value, json};
use wire::text::clip;
use wire::{Result, redact};

use super::{Cx, Engine, Session, Tab};

const REMEMBERED: usize = 200;
/// Chromium dates a download from its request, and tells of it at its response.
const SLOWEST_RESPONSE_MS: f64 = 120_000.0;

#[derive(Default)]
pub struct Downloads(Vec<Download>);

#[derive(Clone)]
struct Download {
    url: String,
    name: String,
    began_at: f64,
    item: Option<i64>,
    told: Told,
}

/// How much of a download the replies have been given.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Told {
    Nothing,
    Beginning,
    End,
}

impl Engine {
    pub(super) fn on_download(&self, tab: &Tab, event: &Value) {
        let Some(session) = self.session(&tab.holding.session) else { return };
        let text = |key: &str| event[key].as_str().unwrap_or_default().to_owned();
        let (url, name, began_at) = (text("url"), text("suggestedFilename"), self.browser.now());
        let downloads = session.slots.get::<Downloads>();
        let list = &mut downloads.borrow_mut().0;
        list.push(Download { url, name, began_at, item: None, told: Told::Nothing });
        list.drain(..list.len().saturating_sub(REMEMBERED));
        self.changed.ring();
    }

    /// A download may end long after the step that began it.
    pub(super) fn on_download_changed(self: &Rc<Self>, change: &Value) {
        self.changed.ring();
        let is_waiting = |session: &Rc<Session>| {
            session.slots.get::<Downloads>().borrow().0.iter().any(|download| download.told != Told::End)
        };
        for session in self.sessions().into_iter().filter(|it| change["state"].is_object() && is_waiting(it))
        {
            let engine = self.clone();
            self.browser.spawn(async move {
                announce(&session, engine.downloads_of(&session).await.unwrap_or_default(), Told::End);
            });
        }
    }

    async fn downloads_of(&self, session: &Session) -> Result<Vec<Value>> {
        let slot = session.slots.get::<Downloads>();
        let Some(earliest) = slot.borrow().0.first().map(|it| it.began_at) else { return Ok(Vec::new()) };
        let after =
            jiff::Timestamp::from_millisecond((earliest - SLOWEST_RESPONSE_MS) as i64).unwrap_or_default();
        let wanted = json!([{"startedAfter": after.to_string(), "orderBy": ["-startTime"]}]);
        let found = self.browser.api("downloads.search", wanted).await?;
        let items = found.as_array().map(Vec::as_slice).unwrap_or_default();
        let list = &mut slot.borrow_mut().0;
        let mut taken: Vec<i64> = list.iter().filter_map(|download| download.item).collect();
        for download in list.iter_mut().rev().filter(|download| download.item.is_none()) {
            let is_it = |item: &&Value| {
                let started =
                    item["startTime"].as_str().and_then(|time| time.parse::<jiff::Timestamp>().ok());
                (item["finalUrl"] == download.url || item["url"] == download.url)
                    && started.is_some_and(|time| time.as_millisecond() as f64 <= download.began_at + 500.0)
                    && item["id"].as_i64().is_some_and(|id| !taken.contains(&id))
            };
            download.item = items.iter().find(is_it).and_then(|item| item["id"].as_i64());
            taken.extend(download.item);
        }
        let item_of = |download: &Download| items.iter().find(|item| item["id"].as_i64() == download.item);
        Ok(list.iter().map(|download| download.describe(item_of(download))).collect())
    }
}

/// Puts in the next reply each download that has come at least so far, and further than was told.
fn announce(session: &Session, described: Vec<Value>, least: Told) {
    let slot = session.slots.get::<Downloads>();
    let mut news = Vec::new();
    for (download, described) in slot.borrow_mut().0.iter_mut().zip(described) {
        let stage = if described["state"] == "in_progress" { Told::Beginning } else { Told::End };
        if stage >= least && stage > download.told {
            download.told = stage;
            news.push(described);
        }
    }
    session.notices.add_downloads(news);
}

impl Cx {
    /// The session's downloads, the oldest first.
    pub async fn downloads(&self) -> Result<Vec<Value>> {
        self.engine.downloads_of(&self.session).await
    }

    pub fn forget_downloads(&self) {
        self.session.slots.get::<Downloads>().take();
    }

    pub(super) async fn download_began(&self) {
        let slot = self.session.slots.get::<Downloads>();
        self.engine
            .changed
            .until(|| slot.borrow().0.iter().any(|it| it.told == Told::Nothing).then_some(()))
            .await;
    }

    /// Waits a moment for new downloads to end, and puts them in the next reply.
    pub(super) async fn report_downloads(&self, wait_ms: f64) -> Result<()> {
        let slot = self.session.slots.get::<Downloads>();
        let Some(first_new) = slot.borrow().0.iter().position(|it| it.told == Told::Nothing) else {
            return Ok(());
        };
        let deadline = self.clock() + wait_ms;
        let all = loop {
            let all = self.downloads().await?;
            if all.iter().skip(first_new).all(|it| it["state"] != "in_progress") || self.clock() >= deadline {
                break all;
            }
            self.engine.browser.within(100.0, self.engine.changed.next()).await;
        };
        announce(&self.session, all, Told::Beginning);
        Ok(())
    }
}

impl Download {
    fn describe(&self, item: Option<&Value>) -> Value {
        let mut described = json!({"url": clip(&redact::url(&self.url), 200), "name": clip(&self.name, 200), "state": "in_progress"});
        let Some(item) = item else { return described };
        described["state"] = item["state"].clone();
        described["bytes"] = item["bytesReceived"].clone();
        if item["state"] == "complete" {
            described["path"] = item["filename"].clone();
        }
        if item["error"].is_string() {
            described["error"] = item["error"].clone();
        }
        described
    }
}
