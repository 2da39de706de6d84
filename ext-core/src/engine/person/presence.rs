//! The core's side of `extension/src/presence/`.

use std::rc::Rc;

use futures::FutureExt;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Place;
use super::ledger::{Kind, Ledger};
use crate::browser::Task;
use crate::engine::{Engine, Tab};

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Order<'o> {
    Place { place: Place },
    Claimed,
    MayLeave,
    AllowLeave,
    IsInDraft,
    GiveUpDraft,
    RaiseShield { was_busy: bool },
    LowerShield,
    Admit { inputs: Vec<&'o str> },
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Answers {
    pub answers: Vec<f64>,
    pub is_top_silent: bool,
}

#[derive(Deserialize)]
struct Input {
    kind: Kind,
    effect: Effect,
    at: f64,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Effect {
    None,
    Touches,
    Types,
}

impl Engine {
    /// Goes out at once, to every frame.
    pub(in crate::engine) fn tell_presence(&self, tab: &Tab, order: &Order) -> Task<'static, Answers> {
        let told = self.browser.api("worker.tellPresence", json!([tab.id, order, null]));
        told.map(|answer| answer.ok().and_then(|it| Answers::deserialize(it).ok()).unwrap_or_default())
            .boxed_local()
    }

    /// Tells each tab that has come to the front, or left it.
    pub(in crate::engine) fn update_places(&self) {
        for tab in self.all_tabs() {
            let place = self.front.borrow().place_of(tab.id);
            if place != tab.share.borrow().place {
                self.set_place(&tab, place);
            }
        }
    }

    pub(in crate::engine) fn set_place(&self, tab: &Tab, place: Place) {
        {
            let mut share = tab.share.borrow_mut();
            match (std::mem::replace(&mut share.place, place), place) {
                (_, Place::Behind) => share.has_shield = false,
                (Place::Behind, _) => share.raised_at = self.browser.now(),
                _ => {}
            }
        }
        drop(self.tell_presence(tab, &Order::Place { place }));
        tab.guard_choosers();
    }

    /// A new document starts out as one that is behind, and has no shield.
    pub(in crate::engine) fn on_new_document(&self, tab: &Tab, frame: &Value, is_first_news: bool) {
        let share = tab.share.borrow();
        let place = (share.place != Place::Behind).then_some(Order::Place { place: share.place });
        let shield = (share.has_shield && is_first_news).then_some(Order::RaiseShield { was_busy: true });
        for order in place.into_iter().chain(shield) {
            self.browser.fire("worker.tellPresence", json!([tab.id, order, frame]));
        }
    }

    /// Learns what the person has written in a tab before the session had it.
    pub(in crate::engine) async fn look_for_drafts(&self, tab: &Tab) {
        if self.tell_presence(tab, &Order::Claimed).await.answers.contains(&1.0) {
            tab.share.borrow_mut().was_typed_in = true;
            self.save();
        }
    }

    /// Says whether a click or a key was the person's.
    pub(in crate::engine) fn on_input(&self, tab: &Rc<Tab>, input: &Value) -> bool {
        let Ok(Input { kind, effect, at }) = Input::deserialize(input) else { return false };
        if tab.slots.get::<Ledger>().borrow_mut().accounts_for(kind, at) {
            return false;
        }
        if effect == Effect::None {
            return true;
        }
        let had_shield = {
            let mut share = tab.share.borrow_mut();
            (share.was_touched, share.input_at) = (true, self.browser.now());
            share.was_typed_in |= effect == Effect::Types;
            std::mem::take(&mut share.has_shield)
        };
        if had_shield {
            drop(self.tell_presence(tab, &Order::LowerShield));
        }
        tab.hand_to_person();
        self.save();
        self.changed.ring();
        true
    }
}
