//! What a new worker needs to take over: who owns which tab, and which refs are spent.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Engine;
use super::session::{Session, SessionState};
use super::tab::{Holding, Tab};
use crate::protocol::Result;
use crate::protocol::requests::TabId;

const KEY: &str = "engine";
const VERSION: u32 = 1;
const REFS_PER_RESERVATION: u64 = 500;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Saved {
    version: u32,
    refs_reserved: u64,
    stopped: bool,
    sessions: BTreeMap<String, SessionState>,
    tabs: Vec<(TabId, Holding)>,
}

impl Engine {
    /// Chromium empties this storage when the browser or the extension restarts.
    pub(super) fn save(&self) {
        let saved = Saved {
            version: VERSION,
            refs_reserved: self.refs_reserved.get(),
            stopped: self.stopped.get(),
            sessions: self.sessions().iter().map(|it| (it.id.clone(), it.state.borrow().clone())).collect(),
            tabs: self.all_tabs().iter().map(|tab| (tab.id, tab.holding.clone())).collect(),
        };
        self.browser.fire("storage.session.set", json!([{ KEY: saved }]));
    }

    /// To be called before a reply shows new refs.
    pub(super) fn reserve_refs(&self) {
        if self.refs.get() > self.refs_reserved.get() {
            self.refs_reserved.set(self.refs.get() + REFS_PER_RESERVATION);
            self.save();
        }
    }

    pub(super) async fn restore(self: &Rc<Self>) -> Result<()> {
        let mut stored = self.browser.api("storage.session.get", json!([KEY])).await?;
        let Some(Ok(saved)) = stored.get_mut(KEY).map(|it| serde_json::from_value::<Saved>(it.take())) else {
            return Ok(());
        };
        self.refs.set(saved.refs_reserved);
        self.refs_reserved.set(saved.refs_reserved);
        self.stopped.set(saved.stopped);
        for (id, state) in saved.sessions {
            self.sessions.borrow_mut().insert(id.clone(), Session::new(id, state, self.browser.now())?);
        }
        for (id, holding) in saved.tabs {
            // An attachment outlives the worker that made it, with requests paused and frames unknown.
            self.browser.fire("debugger.detach", json!([{ "tabId": id }]));
            if self.browser.api("tabs.get", json!([id])).await.is_ok() {
                self.tabs.borrow_mut().insert(id, Tab::new(self, id, holding));
            }
        }
        self.sessions_changed();
        Ok(())
    }

    /// An origin policy holds between calls too.
    pub(super) fn guard_restored_tabs(&self) {
        for tab in self.all_tabs() {
            let Some(session) = self.session(&tab.holding.session) else { continue };
            if session.rules.origins.restricts() {
                self.browser.spawn(async move {
                    let _turn = tab.turn().await;
                    // The next call tries again, and reports the failure.
                    let _ = tab.attach(&session.rules.origins).await;
                });
            }
        }
    }
}
