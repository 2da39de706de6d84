//! While the person clicks or types in a tab, the agent's input stops.

use policy::Tier;
use wire::{Code, Error, Result};

use super::Place;
use crate::browser::first;
use crate::engine::steps::{Effect, Operation};
use crate::engine::{Cx, Tab};

/// How long after the person's last click or key the tab is still theirs.
const TURN_MS: f64 = 5000.0;
/// They send nothing to the page, and mind the person in ways of their own.
const EXEMPT: [&str; 2] = ["show", "close"];

impl Cx {
    /// Runs an operation. One that changes a page is refused or cut short if the person is at work there.
    pub(in crate::engine) async fn giving_way<T>(
        &self,
        operation: &Operation,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        if operation.tier == Tier::Read
            || operation.effect == Effect::None
            || EXEMPT.contains(&operation.name)
        {
            return work.await;
        }
        let writes = self.progress.writes.get();
        // Someone who is asked for approval may well look around the page first.
        let is_running = || self.progress.paused_since.get().is_none();
        let stepped_in = || self.persons_turn(&*self.bound_tab().filter(|_| is_running())?).map(Err);
        first(self.engine.changed.until(stepped_in), work).await.map_err(|error| {
            if error.code != Code::PersonIsActive || self.progress.writes.get() == writes {
                return error;
            }
            let message = format!("{} Part of this step may have taken effect.", error.message);
            Error { message, ..error }.uncertain()
        })
    }

    /// Why no input may go to the tab now.
    pub(in crate::engine) fn persons_turn(&self, tab: &Tab) -> Option<Error> {
        let share = tab.share.borrow();
        let is_theirs = share.place != Place::Behind && self.engine.browser.now() - share.input_at < TURN_MS;
        (is_theirs && !self.is_persons_call()).then(|| {
            Code::PersonIsActive.error(format!(
                "The person is clicking or typing in tab {}, so input to it was stopped. Use another tab, or \
                 wait until they have left it alone for 5 s and look at it again.",
                tab.id
            ))
        })
    }

    /// Typed in the side panel.
    pub(in crate::engine) fn is_persons_call(&self) -> bool {
        self.engine.panels.borrow().contains(&self.responder().client.link)
    }
}
