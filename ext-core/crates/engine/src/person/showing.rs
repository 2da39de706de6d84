//! Brings a tab to the front without catching keys that were meant for another.

use std::rc::Rc;

use chrome::api;
use chrome::hooks::HookCommand;
use chrome::presence::{Order, Place, Typist};
use tab::attachment::wakefulness;
use tab::{Tab, hooks};
use wire::times::person::{PAUSE_AWAITED_MS, SHOWING_MS};
use wire::{Code, Result};

use crate::call::gate::Call;
use crate::person::presence;

pub async fn bring_to_front(call: &Call, tab: &Rc<Tab>) -> Result<()> {
    let browser = call.browser();
    let is_surprise = || tab.share.borrow().place != Place::Watched && !call.is_persons_call();
    if is_surprise() {
        let limit_ms = PAUSE_AWAITED_MS.min(call.time_left() - SHOWING_MS);
        let person = browser.call(chrome::presence::await_pause(limit_ms)).await?;
        if person == Typist::Typing && is_surprise() {
            return Err(Code::PersonIsActive.error(
                "The person is typing in another tab, so this one was not brought to the front. Tell them \
                 where it is, or call again later.",
            ));
        }
        if is_surprise() {
            tab.share.borrow_mut().has_shield = true;
            presence::tell(tab, &Order::RaiseShield { was_busy: person != Typist::Idle }).await;
        }
    }
    tab.share.borrow_mut().was_shown = true;
    call.engine.save();
    let shown = browser.call(api::activate_tab(tab.id)).await?;
    browser.call(api::focus_window(shown.window_id)).await?;
    wakefulness::hand_to_person(tab);
    wakefulness::rest(tab);
    hooks::tell_later(tab, tab.state.borrow().frames.top.clone(), HookCommand::Rest);
    Ok(())
}
