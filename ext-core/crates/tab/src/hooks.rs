//! The core's words to the hooks in a tab's frames.

use std::rc::Rc;

use chrome::hooks::HookCommand;
use chrome::probe;
use futures::future::join_all;

use crate::attachment::injection;
use crate::tab::Tab;

/// The answers of each frame that has been read, and that answers in time.
pub async fn ask(tab: &Tab, command: &HookCommand) -> Vec<f64> {
    let documents = tab.model().documents();
    let ask = |document| tab.within_frame_time(tab.probe(probe::tell_hooks(document, command)));
    join_all(documents.into_iter().map(ask)).await.into_iter().flatten().collect()
}

/// Once the probe is in that frame.
pub fn tell_later(tab: &Rc<Tab>, frame: String, command: HookCommand) {
    let own = tab.clone();
    tab.browser().spawn(async move {
        let _ = injection::inject_where_missing(&own).await;
        if let Some(world) = own.state.borrow().frames.world_in(&frame) {
            own.fire(world.session.as_deref(), probe::tell_hooks(world.document, &command).in_world(world));
        }
    });
}
