//! Brings a tab to the front without catching keys that were meant for another.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::json;
use wire::{Code, Result};

use super::ledger::Kind;
use super::{Order, Place};
use crate::engine::input::Event;
use crate::engine::{Cx, Tab};

const PAUSE_AWAITED_MS: f64 = 10_000.0;
/// For the last listening, and the showing itself.
const RESERVE_MS: f64 = 4000.0;

/// See `awaitPause` in `extension/src/worker/frames.ts`.
#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Person {
    Idle,
    Paused,
    Typing,
    Elsewhere,
}

impl Cx {
    pub(in crate::engine) async fn bring_to_front(&self, tab: &Rc<Tab>) -> Result<()> {
        let browser = &self.engine.browser;
        let is_surprise = || tab.share.borrow().place != Place::Watched && !self.is_persons_call();
        if is_surprise() {
            let limit_ms = PAUSE_AWAITED_MS.min(self.time_left() - RESERVE_MS);
            let person = browser.api("worker.awaitPause", json!([limit_ms])).await?;
            let person = Person::deserialize(person).unwrap_or(Person::Elsewhere);
            if person == Person::Typing && is_surprise() {
                return Err(Code::PersonIsActive.error(
                    "The person is typing in another tab, so this one was not brought to the front. Tell them \
                     where it is, or call again later.",
                ));
            }
            if is_surprise() {
                tab.share.borrow_mut().has_shield = true;
                self.engine
                    .tell_presence(tab, &Order::RaiseShield { was_busy: person != Person::Idle })
                    .await;
            }
        }
        tab.share.borrow_mut().was_shown = true;
        self.engine.save();
        let shown = browser.api("tabs.update", json!([tab.id, {"active": true}])).await?;
        browser.api("windows.update", json!([shown["windowId"], {"focused": true}])).await?;
        tab.hand_to_person();
        tab.rest();
        tab.tell_hooks_later(tab.state.borrow().frames.top.clone(), json!({"kind": "rest"}));
        Ok(())
    }

    /// To be awaited before any input goes out.
    pub(in crate::engine) async fn clear_input(&self, tab: &Tab, events: &[Event]) -> Result<()> {
        if tab.share.borrow().has_shield {
            let inputs = events.iter().filter_map(|(_, event)| match Kind::caused_by(event)? {
                Kind::Key => event["key"].as_str(),
                _ => Some("press"),
            });
            self.engine.tell_presence(tab, &Order::Admit { inputs: inputs.collect() }).await;
        }
        self.persons_turn(tab).map_or(Ok(()), Err)
    }
}
