//! Keeps a hidden tab responsive while it is worked in, and ordinary once the person has it.

use chrome::cdp;
use chrome::presence::Place;
use chrome::probe::objects;

use crate::state::live::Link;
use crate::tab::Tab;

/// A screencast that sends no frames keeps a hidden tab drawing, which input and screenshots need.
pub fn wake(tab: &Tab) {
    if !tab.is_navigating() {
        catch_up_on_focus(tab);
    }
    if !std::mem::replace(&mut tab.state.borrow_mut().is_awake, true) {
        tab.fire(None, cdp::page::start_screencast());
        guard_choosers(tab);
    }
}

/// A real pop-up starts blank in its opener's process. Chromium can crash that process, if the blank
/// document leaves it while its focus is emulated.
pub fn put_off_focus(tab: &Tab) {
    tab.state.borrow_mut().is_focus_put_off = true;
}

pub fn catch_up_on_focus(tab: &Tab) {
    if std::mem::take(&mut tab.state.borrow_mut().is_focus_put_off) {
        tab.fire(None, cdp::emulation::focus());
    }
}

pub fn rest(tab: &Tab) {
    if !tab.journal.borrow().tracing.is_recording() && std::mem::take(&mut tab.state.borrow_mut().is_awake) {
        tab.fire(None, cdp::page::stop_screencast());
        guard_choosers(tab);
    }
}

/// The person may want to choose a file in a tab that they are looking at.
pub fn guard_choosers(tab: &Tab) {
    let (is_awake, link) = (tab.state.borrow().is_awake, tab.state.borrow().link);
    let holds = is_awake || tab.share.borrow().place != Place::Watched;
    if link == Link::Attached && std::mem::replace(&mut tab.state.borrow_mut().holds_choosers, holds) != holds
    {
        tab.sessions()
            .iter()
            .for_each(|session| tab.fire(session.as_deref(), cdp::page::hold_back_file_choosers(holds)));
    }
}

/// From here on, dialogs and pop-ups behave as the person expects.
pub fn hand_to_person(tab: &Tab) {
    tab.state.borrow_mut().opened.input_at = 0.0;
    rest(tab);
    if !std::mem::replace(&mut tab.state.borrow_mut().opened.was_handed_over, true) {
        admit_extension_frames(tab);
    }
}

/// The person needs their password manager, and the network, in a tab that is handed to them.
fn admit_extension_frames(tab: &Tab) {
    let state = tab.state.borrow();
    for world in state.frames.iter().filter_map(|(_, frame)| frame.world.as_ref()) {
        tab.fire(world.session.as_deref(), objects::stop_evicting(world));
    }
    if state.origins.restricts() {
        tab.fence().set(tab.id, &state.origins, false);
        tab.fence().apply_soon();
    }
}
