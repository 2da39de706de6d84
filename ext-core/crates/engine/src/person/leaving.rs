//! What stands in the way of leaving a page, or of closing its tab.

use std::rc::Rc;

use chrome::api::{self, TabInfo};
use chrome::cdp;
use chrome::hooks::{HAS_PERSONS_WORK, HAS_UNSAVED_WORK, HookCommand};
use chrome::presence::{Order, Place};
use tab::state::dialog::{Dialog, Unsaved};
use tab::{Tab, hooks};
use wire::times::person::{LEAVE_PERMISSION_MS, RAISED_BY_DIALOG_MS};

use crate::person::presence;
use crate::state::engine::Engine;

/// Why a tab must not be closed.
pub async fn persons_claim(engine: &Engine, tab: &Tab, found: &TabInfo) -> Option<&'static str> {
    let share = tab.share.borrow().clone();
    if share.was_typed_in {
        Some("the person has typed in it")
    } else if share.group.is_some_and(|group| found.group_id != group) {
        Some("the person took it out of the group")
    } else if found.active && !is_in_own_window(engine, tab, found).await {
        Some("it is in front")
    } else if share.was_touched && unsaved_work(tab).await == Some(Unsaved::Persons) {
        Some("it holds unsaved work of the person's")
    } else {
        None
    }
}

/// Some tab is in front in every window, also in a pop-up, or in one opened for want of any other.
async fn is_in_own_window(engine: &Engine, tab: &Tab, found: &TabInfo) -> bool {
    tab.is_agents_alone()
        && engine.foreground.borrow().is_agents_window(found.window_id)
        && engine.browser().call(api::window(found.window_id)).await.is_ok_and(|it| !it.focused)
}

/// What would be lost with the page.
pub async fn unsaved_work(tab: &Tab) -> Option<Unsaved> {
    if may_leave(tab) {
        return None;
    }
    if tab.is_agents_alone() {
        return hooks::ask(tab, &HookCommand::MayLeave)
            .await
            .contains(&HAS_UNSAVED_WORK)
            .then_some(Unsaved::Agents);
    }
    // The person's text may be in a frame that the agent has never read.
    let told = presence::tell(tab, &Order::MayLeave).await;
    let may_hold_theirs = !tab.holding.created || tab.share.borrow().was_touched;
    match told.answers.contains(&HAS_PERSONS_WORK) || (told.is_top_silent && may_hold_theirs) {
        true => Some(Unsaved::Persons),
        false => told.answers.contains(&HAS_UNSAVED_WORK).then_some(Unsaved::Agents),
    }
}

fn may_leave(tab: &Tab) -> bool {
    tab.browser().now() - tab.share.borrow().may_leave_at < LEAVE_PERMISSION_MS
}

/// Chromium's own "Leave site?" comes where the hooks could not hold a navigation back, as from a frame of
/// another origin. Unless the person caused it, it is answered at once and they get their tab back.
pub fn on_leave_dialog(engine: &Rc<Engine>, tab: &Rc<Tab>, cdp_session: Option<&str>) {
    let was_behind = {
        let share = tab.share.borrow();
        share.place == Place::Behind || engine.browser().now() - share.raised_at < RAISED_BY_DIALOG_MS
    };
    if tab.is_agents_alone() {
        return;
    }
    if !(tab.is_being_driven() || was_behind && tab.is_navigating()) {
        return tab.update(|state| state.dialog.iter_mut().for_each(Dialog::make_persons));
    }
    let accept = may_leave(tab);
    let answering = tab.command(cdp_session, cdp::page::answer_dialog(accept, None));
    tab.update(|state| state.dialog = None);
    if !accept {
        tab.update(|state| state.frames.cancel_navigations());
        tab.notices.add("The page was kept from leaving, as it holds unsaved work of the person's.".into());
    }
    let (engine, id) = (engine.clone(), tab.id);
    engine.browser().clone().spawn(async move {
        // Either fails only if the tab is gone.
        let _ = answering.await;
        if was_behind {
            let _ = presence::put_behind(&engine, id).await;
        }
    });
}
