//! Which tab and window the person has in front, so that a pop-up that takes them can give them back.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use wire::Result;
use wire::requests::TabId;

use super::Engine;
use super::person::Place;

const REMEMBERED: usize = 32;

#[derive(Default)]
pub struct Front {
    /// Windows with the tab that became active in them, the latest last.
    activated: Vec<(i64, TabId)>,
    /// Windows as they took the focus. Another program is -1.
    focused: Vec<i64>,
    /// The active tab of each window.
    active: BTreeMap<i64, TabId>,
    /// Windows that were opened for a session.
    agents: Vec<i64>,
}

impl Front {
    pub fn note_activation(&mut self, window: i64, tab: TabId) {
        remember(&mut self.activated, (window, tab));
        self.forget_tab(tab);
        self.active.insert(window, tab);
    }

    pub fn forget_tab(&mut self, tab: TabId) {
        self.active.retain(|_, other| *other != tab);
    }

    pub fn note_agents_window(&mut self, window: i64) {
        remember(&mut self.agents, window);
    }

    pub fn is_agents_window(&self, window: i64) -> bool {
        self.agents.contains(&window)
    }

    pub fn note_focus(&mut self, window: i64) {
        remember(&mut self.focused, window);
    }

    pub fn place_of(&self, tab: TabId) -> Place {
        match self.active.iter().find(|(_, other)| **other == tab) {
            Some((window, _)) if self.focused.last() == Some(window) => Place::Watched,
            Some(_) => Place::Active,
            None => Place::Behind,
        }
    }

    /// The one of `windows` that last had the focus.
    pub fn latest_of(&self, windows: Vec<i64>) -> Option<i64> {
        self.focused.iter().rfind(|window| windows.contains(window)).or(windows.first()).copied()
    }
}

fn remember<T: PartialEq>(list: &mut Vec<T>, item: T) {
    list.retain(|other| *other != item);
    list.push(item);
    list.drain(..list.len().saturating_sub(REMEMBERED));
}

impl Engine {
    pub(super) async fn learn_front(&self) -> Result<()> {
        let active = self.browser.api("tabs.query", json!([{"active": true}])).await?;
        let last = self.browser.api("windows.getLastFocused", json!([])).await.unwrap_or_default();
        let mut front = self.front.borrow_mut();
        for tab in active.as_array().into_iter().flatten() {
            if let Some((window, tab)) = tab["windowId"].as_i64().zip(tab["id"].as_i64()) {
                front.note_activation(window, tab);
            }
        }
        front.focused.extend(last["id"].as_i64());
        front.focused.extend((last["focused"] != true).then_some(-1));
        Ok(())
    }

    /// Undoes what a tab that Chromium opened did to the active tab and the focused window.
    pub(super) async fn put_behind(&self, intruder: &Value) -> Result<()> {
        let (id, window) = (intruder["id"].as_i64(), intruder["windowId"].as_i64());
        let (tab_before, window_before) = {
            let front = self.front.borrow();
            let tab = front.activated.iter().rfind(|(at, tab)| Some(*at) == window && Some(*tab) != id);
            let other = front.focused.iter().rfind(|other| Some(**other) != window && **other >= 0);
            (tab.map(|(_, tab)| *tab), other.copied())
        };
        match (tab_before, window_before) {
            (Some(tab), _) if intruder["active"] == true => {
                self.browser.api("tabs.update", json!([tab, {"active": true}])).await?;
            }
            (None, Some(before)) => {
                window.into_iter().for_each(|window| self.front.borrow_mut().note_agents_window(window));
                self.browser.api("windows.update", json!([before, {"focused": true}])).await?;
            }
            _ => {}
        }
        Ok(())
    }
}
