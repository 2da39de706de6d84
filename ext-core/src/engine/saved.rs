//! What a new worker needs to take over: who owns which tab, and which refs are spent.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::json;
use wire::Result;
use wire::requests::TabId;

use super::Engine;
use super::person::Share;
use super::session::{Session, SessionState};
use super::stored::Stored;
use super::tab::{Holding, Tab};

const KEY: &str = "engine";
const VERSION: u32 = 1;
const STOPPING_MS: f64 = 500.0;
const REFS_PER_RESERVATION: u64 = 500;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Saved {
    version: u32,
    refs_reserved: u64,
    sessions: BTreeMap<String, SessionState>,
    tabs: Vec<(TabId, Holding)>,
    #[serde(default)]
    shares: BTreeMap<TabId, Share>,
}

impl Engine {
    /// Chromium empties this storage when the browser or the extension restarts.
    pub(super) fn save(&self) {
        let saved = Saved {
            version: VERSION,
            refs_reserved: self.refs_reserved.get(),
            sessions: self.sessions().iter().map(|it| (it.id.clone(), it.state.borrow().clone())).collect(),
            tabs: self.all_tabs().iter().map(|tab| (tab.id, tab.holding.clone())).collect(),
            shares: self.all_tabs().iter().map(|tab| (tab.id, tab.share.borrow().clone())).collect(),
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
        let stored = self.browser.api("storage.session.get", json!([KEY])).await?;
        let spent = stored[KEY]["refsReserved"].as_u64().unwrap_or(0);
        self.refs.set(spent);
        self.refs_reserved.set(spent);
        // The tabs of a record that cannot be read stay open, as the person's.
        let Stored::Read(mut saved) = Stored::<Saved>::of(&stored[KEY], VERSION) else { return Ok(()) };
        for (id, state) in saved.sessions {
            self.sessions.borrow_mut().insert(id.clone(), Session::new(id, state, self.browser.now())?);
        }
        for (id, holding) in saved.tabs {
            let share = saved.shares.remove(&id).unwrap_or_default();
            if self.browser.api("tabs.get", json!([id])).await.is_ok() {
                self.tabs.borrow_mut().insert(id, Tab::new(self, id, holding, share));
            }
        }
        for tab in self.all_tabs() {
            self.set_place(&tab, self.front.borrow().place_of(tab.id));
            self.check_group(tab);
        }
        self.sessions_changed();
        Ok(())
    }

    /// An attachment outlives the worker that made it, with requests paused and frames unknown.
    pub(super) async fn take_over_restored_tabs(&self) {
        let with_origins =
            |tab: Rc<Tab>| Some((self.session(&tab.holding.session)?.rules.origins.clone(), tab));
        let tabs: Vec<_> = self.all_tabs().into_iter().filter_map(with_origins).collect();
        let guarded = || tabs.iter().filter(|(origins, _)| origins.restricts());
        guarded().for_each(|(origins, tab)| self.fence.set(tab.id, origins, tab.is_agents_alone()));
        if guarded().next().is_some() {
            // Attaching applies it again, and reports the failure.
            self.fence.apply().await.unwrap_or_default();
        }
        // Detaching would let a paused navigation go on, unjudged.
        let stopping = guarded().map(|(_, tab)| tab.command(None, "Page.stopLoading", json!({})));
        self.browser.within(STOPPING_MS, futures::future::join_all(stopping)).await;
        for (origins, tab) in tabs {
            self.browser.fire("debugger.detach", json!([{ "tabId": tab.id }]));
            tab.guard_again(origins);
        }
    }
}
