//! Lets go of what nobody is using: screencasts, attachments and sessions.

use std::{cell::Cell, rc::Rc};

use super::{Engine, Session};

const TICK_MS: f64 = 500.0;
/// No tick is this late while the worker runs.
const SLEEP_MS: f64 = 5000.0;
/// A screencast costs half a core on an animated page.
const REST_AFTER_MS: f64 = 2000.0;
/// Time for a client to come back after the relay or the worker restarted.
const REJOIN_MS: f64 = 20_000.0;

impl Engine {
    /// Runs for as long as there is a session.
    pub(super) fn keep_house(self: &Rc<Self>) {
        if self.is_keeping_house.replace(true) {
            return;
        }
        let engine = self.clone();
        self.browser.spawn(async move {
            while !engine.sessions.borrow().is_empty() {
                let before = engine.browser.now();
                engine.browser.sleep(TICK_MS).await;
                engine.discount_sleep(engine.browser.now() - before - TICK_MS);
                engine.sessions().into_iter().for_each(|session| engine.tidy(session));
            }
            engine.is_keeping_house.set(false);
        });
    }

    /// The clock is the wall's, and nobody is idle while the computer sleeps or the clock is set.
    fn discount_sleep(&self, overslept_ms: f64) {
        if overslept_ms.abs() < SLEEP_MS {
            return;
        }
        let now = self.browser.now();
        let shift = |used_at: &Cell<f64>| used_at.set((used_at.get() + overslept_ms).min(now));
        self.sessions().iter().for_each(|session| shift(&session.used_at));
        self.all_tabs().iter().for_each(|tab| shift(&tab.used_at));
    }

    fn tidy(self: &Rc<Self>, session: Rc<Session>) {
        let now = self.browser.now();
        let (idle, is_own) = {
            let state = session.state.borrow();
            (state.idle, state.is_own)
        };
        for tab in self.tabs_of(&session).iter().filter(|tab| tab.is_free()) {
            let unused_ms = now - tab.used_at.get();
            if unused_ms > idle.tab_ms as f64 && tab.may_detach() {
                tab.detach();
            } else if unused_ms > REST_AFTER_MS {
                tab.rest();
            }
        }
        let unused_ms = now - session.used_at.get();
        let is_over = match is_own {
            true => unused_ms > REJOIN_MS && !self.is_connected(&session),
            false => unused_ms > idle.session_ms as f64 && session.running_calls.get() == 0,
        };
        if is_over {
            self.abandon(session);
        }
    }

    /// Ends a session that nobody finalized.
    pub(super) fn abandon(self: &Rc<Self>, session: Rc<Session>) {
        let engine = self.clone();
        self.browser.spawn(async move { drop(engine.end_session(&session, |_| None).await) });
    }
}
