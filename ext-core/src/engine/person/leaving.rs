//! What stands in the way of leaving a page, or of closing its tab.

use std::rc::Rc;

use policy::risk::Risk;
use serde_json::{Value, json};
use wire::Result;
use wire::text::quote;

use super::{Order, Place};
use crate::engine::tab::{Dialog, Unsaved};
use crate::engine::{Concern, Cx, Engine, Tab};

/// As long as the hooks keep to a permission to leave.
const PERMISSION_MS: f64 = 5000.0;
/// Chromium brings a tab to the front just before it opens its dialog.
const RAISED_BY_DIALOG_MS: f64 = 1000.0;

impl Engine {
    /// Why a tab must not be closed. `found` is what `tabs.get` gave.
    pub(in crate::engine) async fn persons_claim(&self, tab: &Tab, found: &Value) -> Option<&'static str> {
        let share = tab.share.borrow().clone();
        if share.was_typed_in {
            Some("the person has typed in it")
        } else if share.group.is_some_and(|group| found["groupId"] != group) {
            Some("the person took it out of the group")
        } else if found["active"] == true && !self.is_in_own_window(tab, found).await {
            Some("it is in front")
        } else if share.was_touched && self.unsaved_work(tab).await == Some(Unsaved::Persons) {
            Some("it holds unsaved work of the person's")
        } else {
            None
        }
    }

    /// Some tab is in front in every window, also in a pop-up, or in one opened for want of any other.
    async fn is_in_own_window(&self, tab: &Tab, found: &Value) -> bool {
        tab.is_agents_alone()
            && found["windowId"].as_i64().is_some_and(|id| self.front.borrow().is_agents_window(id))
            && self
                .browser
                .api("windows.get", json!([found["windowId"]]))
                .await
                .is_ok_and(|it| it["focused"] != true)
    }

    /// What would be lost with the page.
    pub(in crate::engine) async fn unsaved_work(&self, tab: &Tab) -> Option<Unsaved> {
        if self.may_leave(tab) {
            return None;
        }
        if tab.is_agents_alone() {
            return tab.ask_hooks("mayLeave").await.contains(&-1).then_some(Unsaved::Agents);
        }
        // The person's text may be in a frame that the agent has never read.
        let told = self.tell_presence(tab, &Order::MayLeave).await;
        let may_hold_theirs = !tab.holding.created || tab.share.borrow().was_touched;
        match told.answers.contains(&-2.0) || (told.is_top_silent && may_hold_theirs) {
            true => Some(Unsaved::Persons),
            false => told.answers.contains(&-1.0).then_some(Unsaved::Agents),
        }
    }

    fn may_leave(&self, tab: &Tab) -> bool {
        self.browser.now() - tab.share.borrow().may_leave_at < PERMISSION_MS
    }

    /// A permission to leave is for one page.
    pub(in crate::engine) fn on_page_left(&self, tab: &Tab) {
        tab.share.borrow_mut().may_leave_at = 0.0;
    }

    /// Chromium's own "Leave site?" comes where the hooks could not hold a navigation back, as from a frame of
    /// another origin. Unless the person caused it, it is answered at once and they get their tab back.
    pub(in crate::engine) fn on_leave_dialog(self: &Rc<Self>, tab: &Rc<Tab>, cdp_session: Option<&str>) {
        let was_behind = {
            let share = tab.share.borrow();
            share.place == Place::Behind || self.browser.now() - share.raised_at < RAISED_BY_DIALOG_MS
        };
        if tab.is_agents_alone() {
            return;
        }
        if !(tab.is_being_driven() || was_behind && tab.is_navigating()) {
            return tab.update(|state| state.dialog.iter_mut().for_each(Dialog::make_persons));
        }
        let accept = self.may_leave(tab);
        let answering = tab.command(cdp_session, "Page.handleJavaScriptDialog", json!({ "accept": accept }));
        tab.update(|state| state.dialog = None);
        if !accept {
            tab.update(|state| state.frames.cancel_navigations());
            tab.notices
                .add("The page was kept from leaving, as it holds unsaved work of the person's.".into());
        }
        let (engine, id) = (self.clone(), tab.id);
        self.browser.spawn(async move {
            // Either fails only if the tab is gone.
            let _ = answering.await;
            if let (true, Ok(found)) = (was_behind, engine.browser.api("tabs.get", json!([id])).await) {
                let _ = engine.put_behind(&found).await;
            }
        });
    }
}

impl Cx {
    /// Before all the text of the field that has the focus is replaced.
    pub(in crate::engine) async fn allow_overwriting(&self, tab: &Tab, words: &str) -> Result<()> {
        let may_be_theirs = tab.share.borrow().was_typed_in && !self.is_persons_call();
        if may_be_theirs && self.engine.tell_presence(tab, &Order::IsInDraft).await.answers.contains(&1.0) {
            let reason = format!("filling {words} replaces unsaved text that the person typed");
            self.approve_by_person(Concern { risk: Risk::DiscardPersonsText, reason }, None).await?;
            self.tab().await?;
            self.engine.tell_presence(tab, &Order::GiveUpDraft).await;
        }
        Ok(())
    }

    /// Lets the page go in spite of what is unsaved. Only the person can give up their own work.
    pub(in crate::engine) async fn allow_leaving(&self, tab: &Tab, unsaved: Unsaved) -> Result<()> {
        if unsaved == Unsaved::Persons && !self.is_persons_call() {
            let found = self.engine.browser.api("tabs.get", json!([tab.id])).await?;
            let title = quote(&wire::redact::url(found["title"].as_str().unwrap_or_default()), 80);
            let reason = format!("leaving the page {title} discards unsaved text that the person typed");
            self.approve_by_person(Concern { risk: Risk::DiscardPersonsText, reason }, None).await?;
            self.tab().await?;
        }
        match tab.is_agents_alone() {
            true => drop(tab.ask_hooks("allowLeave").await),
            false => drop(self.engine.tell_presence(tab, &Order::AllowLeave).await),
        }
        tab.share.borrow_mut().may_leave_at = self.engine.browser.now();
        Ok(())
    }
}
