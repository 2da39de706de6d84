//! Keeps count of the tabs that a tab is opening, so that a step can announce them.

use std::rc::Rc;

use chrome::cdp;
use policy::origin_of;
use wire::happenings::NewTab;
use wire::text::clip;
use wire::times::tabs::{NEW_TAB_MS, POPUP_BLOCKER_MS};
use wire::{Result, redact};

use crate::state::frames::Navigation;
use crate::state::live::State;
use crate::tab::Tab;

/// A page can forge its hooks' reports, but cannot flood the browser by them.
const TABS_PER_INPUT: u8 = 3;

pub fn note_input(tab: &Tab) {
    let State { downloads, opened, .. } = &mut *tab.state.borrow_mut();
    (downloads.asked, downloads.begun_before_input) = (0, downloads.begun);
    (opened.input_at, opened.allowance, opened.expected) = (tab.browser().now(), TABS_PER_INPUT, 0);
}

pub fn take_leave_to_open(tab: &Tab) -> bool {
    let allowance = &mut tab.state.borrow_mut().opened.allowance;
    std::mem::replace(allowance, allowance.saturating_sub(1)) > 0
}

pub fn announce_new_tab(tab: &Rc<Tab>, opening: impl Future<Output = Result<(Rc<Tab>, String)>> + 'static) {
    tab.update(|state| {
        state.opened.expected = state.opened.expected.saturating_sub(1);
        state.opened.in_progress += 1;
    });
    let opener = tab.clone();
    tab.browser().spawn(async move {
        match opening.await {
            Ok((tab, url)) => {
                opener
                    .notices
                    .add_new_tab(NewTab { tab_id: tab.id, url: clip(&redact::url(&url), 200).into() });
            }
            Err(refusal) => drop(opener.state.borrow_mut().loading.failure.replace(refusal)),
        }
        opener.update(|state| state.opened.in_progress -= 1);
    });
}

pub async fn wait_for_new_tabs(tab: &Tab) -> Result<()> {
    // The pop-up blocker may have had the last word.
    tab.wait_until(POPUP_BLOCKER_MS, |state| state.opened.expected == 0).await?;
    tab.state.borrow_mut().opened.expected = 0;
    tab.wait_until(NEW_TAB_MS, |state| state.opened.in_progress == 0).await.map(drop)
}

/// Goes where a link of `referrer` leads, from a blank page.
pub fn follow(tab: &Tab, url: &str, referrer: &str) {
    let requested = Navigation::RequestedAt(tab.browser().now());
    tab.update(|state| state.frames.entry(&state.frames.top.clone()).navigation = Some(requested));
    // The browser's own navigation carries SameSite=Strict cookies, which a link from elsewhere must not.
    let is_own_site = origin_of(url) == origin_of(referrer);
    tab.fire(
        None,
        if is_own_site { cdp::page::follow_link(url, referrer) } else { cdp::runtime::replace_location(url) },
    );
}
