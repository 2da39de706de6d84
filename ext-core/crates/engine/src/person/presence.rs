//! Where the person is looking, and what they click and type in a session's tabs.

use std::rc::Rc;

use chrome::Task;
use chrome::api::{self, NO_WINDOW};
use chrome::presence::{Answers, HeardInput, InputEffect, Order, Place};
use futures::FutureExt;
use tab::Tab;
use tab::attachment::wakefulness;
use wire::{Result, TabId};

use crate::state::engine::Engine;

/// Goes out at once, to every frame.
pub fn tell(tab: &Tab, order: &Order) -> Task<'static, Answers> {
    tab.browser()
        .call(chrome::presence::tell(tab.id, order, None))
        .map(Result::unwrap_or_default)
        .boxed_local()
}

pub async fn learn_foreground(engine: &Engine) -> Result<()> {
    let active = engine.browser().call(api::active_tabs(None)).await?;
    let last = engine.browser().call(api::last_focused_window()).await.ok();
    let foreground = &mut *engine.foreground.borrow_mut();
    active.iter().for_each(|tab| foreground.note_activation(tab.window_id, tab.id));
    last.iter().for_each(|window| foreground.note_focus(window.id));
    if last.is_none_or(|window| !window.focused) {
        foreground.note_focus(NO_WINDOW);
    }
    Ok(())
}

/// Undoes what a tab that Chromium raised did to the active tab and the focused window.
pub async fn put_behind(engine: &Engine, id: TabId) -> Result<()> {
    let intruder = engine.browser().call(api::tab(id)).await?;
    let before = engine.foreground.borrow().before(&intruder);
    match before {
        (Some(tab), _) if intruder.active => engine.browser().call(api::activate_tab(tab)).await.map(drop),
        (None, Some(window)) => {
            engine.foreground.borrow_mut().note_agents_window(intruder.window_id);
            engine.browser().call(api::focus_window(window)).await
        }
        _ => Ok(()),
    }
}

/// Tells each tab that has come to the front, or left it.
pub fn update_places(engine: &Engine) {
    for tab in engine.all_tabs() {
        let place = engine.foreground.borrow().place_of(tab.id);
        if place != tab.share.borrow().place {
            set_place(&tab, place);
        }
    }
}

pub fn set_place(tab: &Tab, place: Place) {
    {
        let mut share = tab.share.borrow_mut();
        match (std::mem::replace(&mut share.place, place), place) {
            (_, Place::Behind) => share.has_shield = false,
            (Place::Behind, _) => share.raised_at = tab.browser().now(),
            _ => {}
        }
    }
    drop(tell(tab, &Order::Place { place }));
    wakefulness::guard_choosers(tab);
}

/// A new document starts out as one that is behind, and has no shield.
pub fn on_new_document(tab: &Tab, frame: i64, is_first_news: bool) {
    let share = tab.share.borrow();
    let place = (share.place != Place::Behind).then_some(Order::Place { place: share.place });
    let shield = (share.has_shield && is_first_news).then_some(Order::RaiseShield { was_busy: true });
    for order in place.into_iter().chain(shield) {
        tab.browser().fire(chrome::presence::tell(tab.id, &order, Some(frame)));
    }
}

/// Learns what the person has written in a tab before the session had it.
pub async fn look_for_drafts(engine: &Engine, tab: &Tab) {
    if tell(tab, &Order::Claimed).await.has_yes() {
        tab.share.borrow_mut().was_typed_in = true;
        engine.save();
    }
}

/// Says whether a click or a key was the person's.
pub fn on_input(engine: &Engine, tab: &Rc<Tab>, HeardInput { kind, effect, at }: HeardInput) -> bool {
    if tab.sent_input.borrow_mut().accounts_for(kind, at) {
        return false;
    }
    if effect == InputEffect::None {
        return true;
    }
    let had_shield = {
        let mut share = tab.share.borrow_mut();
        (share.was_touched, share.input_at) = (true, engine.browser().now());
        share.was_typed_in |= effect == InputEffect::Types;
        std::mem::take(&mut share.has_shield)
    };
    if had_shield {
        drop(tell(tab, &Order::LowerShield));
    }
    wakefulness::hand_to_person(tab);
    engine.save();
    engine.changed.ring();
    true
}
