//! Keeps count of the tabs that a tab is opening, so that a step can announce them.

use std::rc::Rc;

use serde_json::json;

use super::Tab;
use crate::policy::redact;
use crate::protocol::Result;
use crate::view::text::clip;

/// As long as the hooks take a step to be the cause of what the page does.
const DRIVEN_MS: f64 = 10_000.0;
/// A page can forge its hooks' reports, but cannot flood the browser by them.
const TABS_PER_INPUT: u8 = 3;

#[derive(Default)]
pub struct Opened {
    input_at: f64,
    allowance: u8,
    expected: u32,
    in_progress: u32,
}

impl Opened {
    pub fn expect(&mut self) {
        self.expected += 1;
    }
}

impl Tab {
    pub(in crate::engine) fn note_input(&self) {
        let opened = &mut self.state.borrow_mut().opened;
        (opened.input_at, opened.allowance, opened.expected) = (self.browser.now(), TABS_PER_INPUT, 0);
    }

    /// Whether what the page does is the agent's doing, and not the person's.
    pub(in crate::engine) fn is_being_driven(&self) -> bool {
        self.is_agents_alone() || self.browser.now() - self.state.borrow().opened.input_at < DRIVEN_MS
    }

    pub(in crate::engine) fn is_agents_alone(&self) -> bool {
        self.holding.created && !self.was_shown.get()
    }

    /// From here on, dialogs and pop-ups behave as the person expects.
    pub(in crate::engine) fn hand_to_person(self: &Rc<Self>) {
        self.was_shown.set(true);
        self.state.borrow_mut().opened.input_at = 0.0;
        self.rest();
        self.admit_extension_frames();
        let top = self.state.borrow().frames.top.clone();
        self.tell_hooks_later(top, json!({"kind": "rest"}));
    }

    pub(in crate::engine) fn take_leave_to_open(&self) -> bool {
        let allowance = &mut self.state.borrow_mut().opened.allowance;
        std::mem::replace(allowance, allowance.saturating_sub(1)) > 0
    }

    pub(in crate::engine) fn announce_new_tab(
        self: &Rc<Self>,
        opening: impl Future<Output = Result<(Rc<Tab>, String)>> + 'static,
    ) {
        self.update(|state| {
            state.opened.expected = state.opened.expected.saturating_sub(1);
            state.opened.in_progress += 1;
        });
        let opener = self.clone();
        self.browser.spawn(async move {
            match opening.await {
                Ok((tab, url)) => {
                    opener
                        .notices
                        .add_new_tab(json!({"tabId": tab.id, "url": clip(&redact::url(&url), 200)}));
                }
                Err(refusal) => drop(opener.state.borrow_mut().loading.failure.replace(refusal)),
            }
            opener.update(|state| state.opened.in_progress -= 1);
        });
    }

    pub(in crate::engine) async fn wait_for_new_tabs(&self) -> Result<()> {
        // The pop-up blocker may have had the last word.
        self.wait_until(500.0, |state| state.opened.expected == 0).await?;
        self.state.borrow_mut().opened.expected = 0;
        self.wait_until(3000.0, |state| state.opened.in_progress == 0).await.map(drop)
    }
}
