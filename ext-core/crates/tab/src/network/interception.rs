//! Holds each request of a tab to its origin rules.

use std::rc::Rc;

use chrome::cdp::network::{Paused, PausedRequest, Ruling};
use chrome::{Task, api, cdp};
use wire::times::tabs::LAST_REQUESTS_MS;
use wire::{Error, Result};

use crate::attachment::emulation;
use crate::network::{egress, openness, screening};
use crate::state::live::Link;
use crate::tab::Tab;

pub async fn raise_fence(tab: &Tab) -> Result<()> {
    let origins = tab.origins();
    if !origins.restricts() || tab.is_gone() {
        return Ok(());
    }
    let is_thrown_off_again = tab.state.borrow().link != Link::Attached;
    tab.fence().set(tab.id, &origins, is_thrown_off_again && tab.is_agents_alone());
    egress::close_exits(tab);
    let fence = tab.fence().clone();
    tab.browser().finish(async move { fence.apply().await }).await
}

pub fn lift_fence(tab: &Tab) {
    if tab.fence().remove(tab.id) {
        tab.fence().apply_soon();
    }
}

/// A page that is closed still sends, in its last handlers and by `fetchLater`.
pub fn lift_fence_later(tab: &Rc<Tab>) {
    egress::forget_seal(tab);
    emulation::drop_headers(tab);
    if !tab.origins().restricts() {
        return lift_fence(tab);
    }
    // A closed page opens no window, and the next new tab is someone else's.
    if tab.fence().free_windows(tab.id) {
        tab.fence().apply_soon();
    }
    let (tab, browser) = (tab.clone(), tab.browser());
    browser.spawn(async move {
        tab.browser().sleep(LAST_REQUESTS_MS).await;
        // One that stays open was freed at once, and another session may have it by now.
        if tab.browser().call(api::tab(tab.id)).await.is_ok() {
            return;
        }
        lift_fence(&tab);
    });
}

/// A claimed tab may hold a blocked frame from before. A picture would show it, and input could reach it.
pub fn check_frames(tab: &Tab) -> Result<()> {
    let state = tab.state.borrow();
    let mut frames = state.frames.iter().filter(|(_, frame)| frame.url.starts_with("http"));
    frames.try_for_each(|(_, frame)| state.origins.check(&frame.url)).map_err(|refusal| {
        let message = format!("The page holds a frame that a reload would leave out. {}", refusal.message);
        Error { message, ..refusal }
    })
}

/// Whether a page's error may be told: a blocked page can put its text in one.
pub fn may_hear(tab: &Tab) -> bool {
    shows_only_allowed(tab) && openness::withheld_frames(tab).is_empty()
}

fn shows_only_allowed(tab: &Tab) -> bool {
    tab.check_origin().and_then(|()| check_frames(tab)).is_ok()
}

/// As far as is known: an attachment learns its frames last.
pub fn shows_barred_content(tab: &Tab) -> bool {
    let state = tab.state.borrow();
    tab.sites.is_handed_over.get()
        || (state.origins.restricts() && state.link == Link::Attached && !shows_only_allowed(tab))
}

pub(crate) fn intercept(tab: &Tab, session: Option<&str>) -> [Task<'static, Result<()>>; 2] {
    tab.watch.borrow_mut().paused = Paused::All;
    // What a service worker fetches is not the tab's request.
    [cdp::network::intercept(Paused::All), cdp::network::bypass_service_worker()]
        .map(|command| tab.command(session, command))
}

pub(crate) fn judge_request(tab: &Rc<Tab>, session: Option<&str>, paused: &PausedRequest) {
    let (url, origins) = (&paused.request.url, tab.origins());
    if !origins.restricts() {
        return screening::screen(tab, session, paused);
    }
    let rule = |ruling| tab.fire(session, cdp::network::rule_on(&paused.request_id, ruling));
    if paused.resource_type == "Document" {
        let Err(refusal) = origins.check(url) else { return screening::screen(tab, session, paused) };
        rule(Ruling::Abort);
        return tab.update(|state| match paused.frame_id == state.frames.top {
            true => state.loading.failure = Some(refusal),
            false => tab.notices.add(format!("A frame was not loaded. {}", refusal.message)),
        });
    }
    if origins.check_subresource(url).is_err() {
        return rule(Ruling::Block);
    }
    if egress::may_send_to(tab, url) == Some(true) {
        return screening::screen(tab, session, paused);
    }
    let (own, session, paused) = (tab.clone(), session.map(str::to_owned), paused.clone());
    tab.browser().spawn(async move {
        if egress::await_leave_to_send(&own, &paused.request.url).await {
            return screening::screen(&own, session.as_deref(), &paused);
        }
        own.fire(session.as_deref(), cdp::network::rule_on(&paused.request_id, Ruling::Block));
        egress::note_withheld(&own, &paused.request.url);
    });
}
