//! What must happen before a page, or a view of it, is left.

use std::rc::Rc;

use tab::Tab;
use tab::state::dialog::{Departure, Dialog, Leaving, Unsaved};
use wire::Result;

use crate::call::gate::Call;
use crate::person::leaving;
use crate::session::saves::Saves;

/// The wait is not taken from the operation's time.
pub(crate) async fn wait_for_saves(call: &Call, tab: &Rc<Tab>) {
    call.off_the_clock(Saves::of(tab, &call.session).flush()).await;
}

/// Fails, with a dialog held open, if the page says that it has unsaved work.
pub(crate) async fn ask_to_leave(tab: &Rc<Tab>, departure: Departure) -> Result<()> {
    tab.obstruction().map_or(Ok(()), Err)?;
    hold_for(leaving::unsaved_work(tab).await, tab, departure)
}

pub(crate) fn hold_for(unsaved: Option<Unsaved>, tab: &Rc<Tab>, departure: Departure) -> Result<()> {
    if let Some(unsaved) = unsaved.filter(|_| tab.obstruction().is_none()) {
        tab.hold_dialog(Dialog::before_leaving(Leaving::Step(Box::new(departure)), unsaved));
    }
    tab.obstruction().map_or(Ok(()), Err)
}
