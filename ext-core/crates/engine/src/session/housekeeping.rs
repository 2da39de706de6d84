//! Lets go of what nobody is using: screencasts, attachments and sessions.

use std::cell::Cell;
use std::rc::Rc;

use tab::attachment::{attach, wakefulness};
use wire::times::sessions::{MACHINE_ASLEEP_MS, REJOIN_MS, REST_AFTER_MS, TICK_MS};

use crate::session::ownership;
use crate::state::engine::Engine;
use crate::state::session::Session;

/// Runs for as long as the worker does, and ticks while there is a session.
pub async fn keep_house(engine: Rc<Engine>) {
    loop {
        engine.changed.until(|| (!engine.sessions.borrow().is_empty()).then_some(())).await;
        let before = engine.browser().now();
        engine.browser().sleep(TICK_MS).await;
        discount_sleep(&engine, engine.browser().now() - before - TICK_MS);
        engine.sessions().into_iter().for_each(|session| tidy(&engine, session));
    }
}

/// The clock is the wall's, and nobody is idle while the computer sleeps or the clock is set.
fn discount_sleep(engine: &Engine, overslept_ms: f64) {
    if overslept_ms.abs() < MACHINE_ASLEEP_MS {
        return;
    }
    let now = engine.browser().now();
    let shift = |used_at: &Cell<f64>| used_at.set((used_at.get() + overslept_ms).min(now));
    engine.sessions().iter().for_each(|session| shift(&session.used_at));
    engine.all_tabs().iter().for_each(|tab| shift(&tab.used_at));
}

fn tidy(engine: &Rc<Engine>, session: Rc<Session>) {
    let now = engine.browser().now();
    let (idle, is_own) = {
        let state = session.state.borrow();
        (state.idle, state.is_own)
    };
    for tab in engine.tabs_of(&session).iter().filter(|tab| tab.is_free()) {
        let unused_ms = now - tab.used_at.get();
        if unused_ms > idle.tab_ms as f64 && attach::may_detach(tab) {
            attach::detach(tab);
        } else if unused_ms > REST_AFTER_MS {
            wakefulness::rest(tab);
        }
    }
    let unused_ms = now - session.used_at.get();
    let is_over = match is_own {
        true => unused_ms > REJOIN_MS && !engine.is_connected(&session),
        false => unused_ms > idle.session_ms as f64 && session.running_calls.get() == 0,
    };
    if is_over {
        ownership::abandon(engine, session);
    }
}
