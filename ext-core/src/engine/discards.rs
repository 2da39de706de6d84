//! Memory Saver. It leaves a session's tabs alone, and a tab that it discarded may come back under a new id.

use std::collections::VecDeque;
use std::rc::Rc;

use serde_json::json;
use wire::requests::TabId;

use super::{Engine, Tab};

const REMEMBERED: usize = 200;

/// Old ids, each with the tab's present one.
#[derive(Default)]
pub struct Replaced(VecDeque<(TabId, TabId)>);

impl Engine {
    pub(super) fn keep_loaded(&self, tab: &Tab, is_kept: bool) {
        if !tab.share.borrow().was_kept_loaded {
            self.browser.fire("tabs.update", json!([tab.id, {"autoDiscardable": !is_kept}]));
        }
    }

    /// A caller may have listed a tab before it was discarded.
    pub(super) fn present_id(&self, id: TabId) -> TabId {
        self.replaced.borrow().0.iter().find(|(old, _)| *old == id).map_or(id, |(_, present)| *present)
    }

    /// The person, or another extension, can still discard a session's tab. The session keeps it.
    pub(super) fn on_tab_replaced(self: &Rc<Self>, old: TabId, new: TabId) {
        {
            let list = &mut self.replaced.borrow_mut().0;
            list.iter_mut().filter(|(_, present)| *present == old).for_each(|(_, present)| *present = new);
            list.push_back((old, new));
            list.drain(..list.len().saturating_sub(REMEMBERED));
        }
        let Some(session) = self.tab(old).and_then(|tab| self.session(&tab.holding.session)) else { return };
        let was_current = session.current() == Some(old);
        let Some(former) = self.forget_tab(old) else { return };
        former.lift_fence();
        if was_current {
            session.state.borrow_mut().current = Some(new);
        }
        let tab = self.hold(&session, new, former.holding.clone(), former.share.borrow().clone(), false);
        tab.guard_again(former.origins());
        session.notices.add(format!("Tab {old} was discarded to save memory, and is now tab {new}."));
    }
}
