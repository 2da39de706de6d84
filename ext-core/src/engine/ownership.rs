//! How tabs join and leave a session, and its tab group.

use std::rc::Rc;

use futures::future::join_all;
use serde_json::json;
use wire::requests::{KeepStatus, TabId};
use wire::{Code, Result};

use super::listing::url_of;
use super::person::{Place, Share};
use super::tab::{Holding, Tab};
use super::{Cx, Engine, Session};

const MAX_TABS: usize = 50;
const DELIVERABLES: &str = "tabwright deliverables";
const NO_GROUP: i64 = -1;

/// How a tab leaves its session.
#[derive(Clone, Copy)]
pub(super) enum Parting {
    Keep(KeepStatus),
    /// Unless it has become the person's.
    Close,
    /// At the wish of the person or of its own page, or before anyone has seen it.
    CloseAnyway,
}

impl Cx {
    /// Opens a blank tab in the background, and switches to it.
    pub async fn new_tab(&self) -> Result<Rc<Tab>> {
        let (engine, session) = (self.engine.clone(), self.session.clone());
        let holding = Holding::created_in(&session);
        // A cancelled call must leave no tab that nobody owns.
        let tab = self.engine.browser.finish(async move { engine.open_tab(&session, holding).await }).await?;
        self.switch_to(tab.id)
    }

    /// Takes one of the person's tabs, or switches to one of the session's own.
    pub async fn claim(&self, id: TabId) -> Result<Rc<Tab>> {
        let id = self.engine.present_id(id);
        if self.engine.tab(id).is_none() {
            let found = self.engine.browser.api("tabs.get", json!([id])).await.map_err(|_| {
                Code::TabClosed.error(format!("There is no tab {id}. List the tabs with scope \"user\"."))
            })?;
            self.rules.borrow().origins.check(url_of(&found))?;
            self.note_opened(url_of(&found)).await?;
            self.engine.make_room(&self.session)?;
            if self.engine.tab(id).is_none() {
                let holding = Holding { created: false, ..Holding::created_in(&self.session) };
                // Grouping would unpin a tab, or pull it out of a group of the person's own.
                let is_loose = found["groupId"] == NO_GROUP && found["pinned"] != true;
                // It may have been left under an earlier session's environment.
                self.engine.browser.fire("debugger.detach", json!([{ "tabId": id }]));
                let mut share = Share::default();
                share.was_kept_loaded = found["autoDiscardable"] == false;
                let tab = self.engine.hold(&self.session, id, holding, share, is_loose);
                if found["discarded"] != true && found["status"] != "unloaded" {
                    let engine = self.engine.clone();
                    // No step may come first, as its input would be taken for the person's.
                    let turn = tab.turn().await;
                    let looking = async move {
                        engine.look_for_drafts(&tab).await;
                        drop(turn);
                        Ok(())
                    };
                    self.engine.browser.finish(looking).await?;
                }
            }
        }
        self.switch_to(id)
    }

    /// Leaves the tab open, as the person's.
    pub async fn release(&self, id: TabId) -> Result<()> {
        let tab = self.own_tab(id)?;
        self.leave_tab();
        self.engine.let_go(&self.session, &tab, Parting::Keep(KeepStatus::Handoff)).await.map(drop)
    }

    pub async fn name_session(&self, name: &str) {
        self.session.state.borrow_mut().name = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
        self.engine.save();
        let _grouping = self.session.grouping.lock().await;
        let group = self.session.state.borrow().group;
        if let Some(group) = group {
            // The group is gone if its last tab is; the next one takes the name.
            let _ = self
                .engine
                .browser
                .api("tabGroups.update", json!([group, {"title": self.session.title()}]))
                .await;
        }
    }
}

impl Engine {
    pub fn tabs_of(&self, session: &Session) -> Vec<Rc<Tab>> {
        self.tabs.borrow().values().filter(|tab| tab.holding.session == session.id).cloned().collect()
    }

    pub(super) fn make_room(&self, session: &Session) -> Result<()> {
        match self.tabs_of(session).len() < MAX_TABS {
            true => Ok(()),
            false => {
                Err(Code::LimitExceeded.error(format!("A session holds at most {MAX_TABS} tabs. Close one.")))
            }
        }
    }

    pub(super) async fn open_tab(
        self: &Rc<Self>,
        session: &Rc<Session>,
        holding: Holding,
    ) -> Result<Rc<Tab>> {
        self.make_room(session)?;
        let mut wanted = json!({"url": "about:blank", "active": false});
        let windows = self.browser.api("windows.getAll", json!([{"windowTypes": ["normal"]}])).await?;
        let usable = windows.as_array().into_iter().flatten().filter(|window| window["incognito"] != true);
        let beside =
            self.front.borrow().latest_of(usable.filter_map(|window| window["id"].as_i64()).collect());
        let chosen = session.state.borrow().window;
        let chosen =
            chosen.filter(|id| windows.as_array().into_iter().flatten().any(|window| window["id"] == *id));
        let id = match chosen.or(beside) {
            Some(window) => {
                wanted["windowId"] = window.into();
                self.browser.api("tabs.create", json!([wanted])).await?["id"].as_i64()
            }
            None => {
                let wanted = json!([{"url": "about:blank", "focused": false}]);
                let window = self.browser.api("windows.create", wanted).await?;
                window["id"]
                    .as_i64()
                    .into_iter()
                    .for_each(|id| self.front.borrow_mut().note_agents_window(id));
                window["tabs"][0]["id"].as_i64()
            }
        };
        let id =
            id.ok_or_else(|| Code::BrowserOperationFailed.error("Chromium opened no tab. Call again."))?;
        if session.ended.get() {
            self.browser.fire("tabs.remove", json!([id]));
            return Err(Code::Cancelled.error("The session ended."));
        }
        Ok(self.hold(session, id, holding, Share::default(), true))
    }

    pub(super) fn hold(
        self: &Rc<Self>,
        session: &Rc<Session>,
        id: TabId,
        holding: Holding,
        share: Share,
        group: bool,
    ) -> Rc<Tab> {
        let tab = Tab::new(self, id, holding, share);
        self.tabs.borrow_mut().insert(id, tab.clone());
        self.keep_loaded(&tab, true);
        self.update_places();
        self.save();
        if group {
            let (engine, session) = (self.clone(), session.clone());
            // A tab works as well outside its group, as in a pop-up window, which can have none.
            self.browser.spawn(async move { engine.join_group(&session, id).await.unwrap_or_default() });
        }
        tab
    }

    async fn join_group(&self, session: &Session, id: TabId) -> Result<()> {
        let _grouping = session.grouping.lock().await;
        let known = session.state.borrow().group;
        let group = self.group(id, known, &session.title(), "green").await?;
        session.state.borrow_mut().group = Some(group);
        self.tab(id).inspect(|tab| tab.share.borrow_mut().group = Some(group));
        self.save();
        Ok(())
    }

    /// A tab that the person takes out of its session's group is theirs again.
    pub(super) fn check_group(self: &Rc<Self>, tab: Rc<Tab>) {
        let (engine, Some(session)) = (self.clone(), self.session(&tab.holding.session)) else { return };
        self.browser.spawn(async move {
            let found = {
                let _grouping = session.grouping.lock().await;
                engine.browser.api("tabs.get", json!([tab.id])).await
            };
            let group = tab.share.borrow().group;
            if !tab.is_gone() && group.zip(found.ok()).is_some_and(|(group, found)| found["groupId"] != group)
            {
                let id = tab.id;
                session
                    .notices
                    .add(format!("The person took tab {id} out of the group, so it is theirs again."));
                // Nothing is left to do if it has closed meanwhile.
                let _ = engine.let_go(&session, &tab, Parting::Keep(KeepStatus::Handoff)).await;
            }
        });
    }

    /// Joins `known` if that is in the tab's window. A tab is never moved to another.
    async fn group(&self, id: TabId, known: Option<i64>, title: &str, color: &str) -> Result<i64> {
        let window = self.browser.api("tabs.get", json!([id])).await?["windowId"].take();
        let groups = self.browser.api("tabGroups.query", json!([{ "windowId": window }])).await?;
        if let Some(group) =
            known.filter(|known| groups.as_array().into_iter().flatten().any(|it| it["id"] == *known))
        {
            self.browser.api("tabs.group", json!([{"tabIds": id, "groupId": group}])).await?;
            return Ok(group);
        }
        let wanted = json!([{"tabIds": id, "createProperties": {"windowId": window}}]);
        let group = self.browser.api("tabs.group", wanted).await?;
        self.browser.api("tabGroups.update", json!([group, {"title": title, "color": color}])).await?;
        Ok(group.as_i64().unwrap_or(NO_GROUP))
    }

    /// Ends the session's hold on a tab. Returns how it was kept, if it was not closed.
    pub(super) async fn let_go(
        &self,
        session: &Session,
        tab: &Tab,
        parting: Parting,
    ) -> Result<Option<KeepStatus>> {
        self.forget_tab(tab.id);
        let _grouping = session.grouping.lock().await;
        let wish = if let Parting::Keep(status) = parting { Some(status) } else { None };
        let Ok(found) = self.browser.api("tabs.get", json!([tab.id])).await else { return Ok(wish) };
        let claim = if let Parting::Close = parting { self.persons_claim(tab, &found).await } else { None };
        if let Some(why) = claim {
            session
                .notices
                .add(format!("Tab {} was not closed, as {why}. It is left to the person.", tab.id));
        }
        let (group, joined) = (session.state.borrow().group, tab.share.borrow().group);
        let keep = wish.or(claim.map(|_| KeepStatus::Handoff));
        // Chromium saves a group whose last tab closes, and the saved groups pile up.
        let is_ours =
            [group, joined].contains(&found["groupId"].as_i64()) || (tab.holding.created && joined.is_none());
        if found["groupId"] != NO_GROUP && is_ours {
            self.browser.api("tabs.ungroup", json!([tab.id])).await?;
        }
        let Some(status) = keep else {
            tab.fence_unwatched().await?;
            return tab.close().await.map(|()| None);
        };
        tab.lift_fence();
        tab.end_emulation().await;
        tab.detach();
        self.set_place(tab, Place::Free);
        self.keep_loaded(tab, false);
        if status == KeepStatus::Deliverable {
            let wanted = json!([{"title": DELIVERABLES, "windowId": found["windowId"]}]);
            let known = self.browser.api("tabGroups.query", wanted).await?[0]["id"].as_i64();
            self.group(tab.id, known, DELIVERABLES, "blue").await?;
        }
        Ok(keep)
    }

    /// Calls that wait on the tab fail. Its opener becomes current in its place.
    pub(super) fn forget_tab(&self, id: TabId) -> Option<Rc<Tab>> {
        let tab = self.tabs.borrow_mut().remove(&id)?;
        tab.mark_gone();
        tab.lift_fence_later();
        if let Some(session) = self.session(&tab.holding.session).filter(|it| it.current() == Some(id)) {
            let opener = tab.holding.opener.and_then(|opener| self.tab(opener));
            session.state.borrow_mut().current =
                opener.filter(|it| it.holding.session == session.id).map(|opener| opener.id);
        }
        self.tell_opener_of_closing(&tab);
        self.save();
        Some(tab)
    }

    /// Closes the tabs that the session opened and does not keep, unless they have become the person's, and
    /// releases the rest. Returns each tab with what became of it.
    pub async fn end_session(
        self: &Rc<Self>,
        session: &Session,
        keep: impl Fn(&Tab) -> Option<KeepStatus>,
    ) -> Vec<(TabId, Result<Option<KeepStatus>>)> {
        self.wait_for_saves(session).await;
        if session.ended.replace(true) {
            return Vec::new();
        }
        self.sessions.borrow_mut().remove(&session.id);
        self.changed.ring();
        let tabs = self.tabs_of(session);
        let fates =
            join_all(tabs.iter().map(|tab| {
                let fate = keep(tab).or((!tab.holding.created).then_some(KeepStatus::Handoff));
                async move {
                    (tab.id, self.let_go(session, tab, fate.map_or(Parting::Close, Parting::Keep)).await)
                }
            }))
            .await;
        self.sessions_changed();
        fates
    }
}
