//! Which tab and window the person has in front, so that a pop-up that takes them can give them back.

use serde_json::{Value, json};

use super::Engine;
use crate::protocol::Result;
use crate::protocol::requests::TabId;

const REMEMBERED: usize = 32;

#[derive(Default)]
pub struct Front {
    /// Windows with the tab that became active in them, the latest last.
    activated: Vec<(i64, TabId)>,
    /// Windows as they took the focus. Another program is -1.
    focused: Vec<i64>,
}

impl Front {
    pub fn note_activation(&mut self, window: i64, tab: TabId) {
        remember(&mut self.activated, (window, tab));
    }

    pub fn note_focus(&mut self, window: i64) {
        remember(&mut self.focused, window);
    }

    pub fn is_active(&self, tab: TabId) -> bool {
        let window = self.activated.iter().rfind(|(_, other)| *other == tab).map(|(window, _)| *window);
        self.activated.iter().rfind(|(other, _)| Some(*other) == window).is_some_and(|(_, last)| *last == tab)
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
            front.activated.extend(tab["windowId"].as_i64().zip(tab["id"].as_i64()));
        }
        front.focused.extend(last["id"].as_i64());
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
            (None, Some(window)) => {
                self.browser.api("windows.update", json!([window, {"focused": true}])).await?;
            }
            _ => {}
        }
        Ok(())
    }
}
