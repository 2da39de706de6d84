//! While the person clicks or types in a tab, the agent's input stops.

use chrome::first;
use chrome::input::Input;
use chrome::presence::{InputKind, Order, Place};
use tab::Tab;
use wire::times::person::TURN_MS;
use wire::{Code, Error, Result};

use crate::call::gate::Call;
use crate::person::presence;

/// The work is refused or cut short if the person is at work there.
pub async fn giving_way<T>(call: &Call, work: impl Future<Output = Result<T>>) -> Result<T> {
    let writes = call.writes.get();
    // Someone who is asked for approval may well look around the page first.
    let is_running = || call.time.is_running();
    let stepped_in = || persons_turn(call, &*call.bound_tab().filter(|_| is_running())?).map(Err);
    first(call.engine.changed.until(stepped_in), work).await.map_err(|error| {
        if error.code != Code::PersonIsActive || call.writes.get() == writes {
            return error;
        }
        let message = format!("{} Part of this step may have taken effect.", error.message);
        Error { message, ..error }.uncertain()
    })
}

/// Why no input may go to the tab now.
pub fn persons_turn(call: &Call, tab: &Tab) -> Option<Error> {
    let share = tab.share.borrow();
    let is_theirs = share.place != Place::Behind && call.browser().now() - share.input_at < TURN_MS;
    (is_theirs && !call.is_persons_call()).then(|| {
        Code::PersonIsActive.error(format!(
            "The person is clicking or typing in tab {}, so input to it was stopped. Use another tab, or \
             wait until they have left it alone for 5 s and look at it again.",
            tab.id
        ))
    })
}

/// To be awaited before any input goes out.
pub async fn clear_input(call: &Call, tab: &Tab, events: &[Input]) -> Result<()> {
    if tab.share.borrow().has_shield {
        let inputs = events.iter().filter_map(|event| match event.causes()? {
            InputKind::Key => event.key().map(str::to_owned),
            _ => Some("press".to_owned()),
        });
        presence::tell(tab, &Order::Admit { inputs: inputs.collect() }).await;
    }
    persons_turn(call, tab).map_or(Ok(()), Err)
}
