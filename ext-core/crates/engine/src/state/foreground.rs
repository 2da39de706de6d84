//! Which tab and window the person has in front, so that a pop-up that takes them can give them back.

use std::collections::BTreeMap;

use chrome::api::{NO_WINDOW, TabInfo};
use chrome::presence::Place;
use wire::TabId;

const REMEMBERED: usize = 32;

#[derive(Default)]
pub struct Foreground {
    /// Windows with the tab that became active in them, the latest last.
    activated: Vec<(i64, TabId)>,
    /// Windows as they took the focus. Another program is -1.
    focused: Vec<i64>,
    /// The active tab of each window.
    active: BTreeMap<i64, TabId>,
    /// Windows that were opened for a session.
    agents: Vec<i64>,
}

impl Foreground {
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

    /// The tab, or else the window, that had the front before this tab took it.
    pub fn before(&self, intruder: &TabInfo) -> (Option<TabId>, Option<i64>) {
        let tab =
            self.activated.iter().rfind(|(window, tab)| *window == intruder.window_id && *tab != intruder.id);
        let window = self.focused.iter().rfind(|other| ![intruder.window_id, NO_WINDOW].contains(other));
        (tab.map(|(_, tab)| *tab), window.copied())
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
