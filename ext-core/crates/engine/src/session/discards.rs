//! A tab that Memory Saver discarded may come back under a new id.

use std::rc::Rc;

use tab::attachment::attach;
use tab::network::interception;
use wire::TabId;

use crate::session::ownership;
use crate::state::engine::Engine;

const REMEMBERED: usize = 200;

/// The person, or another extension, can still discard a session's tab. The session keeps it.
pub fn on_tab_replaced(engine: &Rc<Engine>, old: TabId, new: TabId) {
    {
        let list = &mut engine.replaced.borrow_mut();
        list.iter_mut().filter(|(_, present)| *present == old).for_each(|(_, present)| *present = new);
        list.push_back((old, new));
        let count = list.len();
        list.drain(..count.saturating_sub(REMEMBERED));
    }
    let Some(session) = engine.tab(old).and_then(|tab| engine.session(&tab.holding.session)) else { return };
    let was_current = session.current() == Some(old);
    let Some(former) = ownership::forget_tab(engine, old) else { return };
    interception::lift_fence(&former);
    if was_current {
        session.state.borrow_mut().current = Some(new);
    }
    let tab =
        ownership::hold(engine, &session, new, former.holding.clone(), former.share.borrow().clone(), false);
    attach::guard_again(&tab, former.origins());
    session.notices.add(format!("Tab {old} was discarded to save memory, and is now tab {new}."));
}
