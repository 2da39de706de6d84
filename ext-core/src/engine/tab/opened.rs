//! Keeps count of the tabs that a tab is opening, so that a step can announce them.

use std::rc::Rc;

use serde_json::json;
use wire::text::clip;
use wire::{Result, redact};

use super::Tab;
use crate::engine::person::Place;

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
    was_handed_over: bool,
}

impl Opened {
    pub fn expect(&mut self) {
        self.expected += 1;
    }
}

impl Tab {
    pub(in crate::engine) fn note_input(&self) {
        self.state.borrow_mut().downloads.note_input();
        let opened = &mut self.state.borrow_mut().opened;
        (opened.input_at, opened.allowance, opened.expected) = (self.browser.now(), TABS_PER_INPUT, 0);
    }

    /// Whether what the page does is the agent's doing, and not the person's.
    pub(in crate::engine) fn is_being_driven(&self) -> bool {
        self.is_agents_alone() || self.had_input_lately()
    }

    /// Whether a prompt would come unasked for. See `isUnattended` in `extension/src/hooks/messages.ts`.
    pub(in crate::engine) fn is_unattended(&self) -> bool {
        self.share.borrow().place != Place::Watched || self.had_input_lately()
    }

    fn had_input_lately(&self) -> bool {
        self.browser.now() - self.state.borrow().opened.input_at < DRIVEN_MS
    }

    pub(in crate::engine) fn is_agents_alone(&self) -> bool {
        let share = self.share.borrow();
        self.holding.created && !share.was_shown && !share.was_touched
    }

    /// From here on, dialogs and pop-ups behave as the person expects.
    pub(in crate::engine) fn hand_to_person(&self) {
        self.state.borrow_mut().opened.input_at = 0.0;
        self.rest();
        if !std::mem::replace(&mut self.state.borrow_mut().opened.was_handed_over, true) {
            self.admit_extension_frames();
        }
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
