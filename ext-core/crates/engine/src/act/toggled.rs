//! Whether a click changed what a checkbox, a switch or a radio button shows.

use chrome::probe;
use wire::{Code, NodeId};

use crate::act::settle::{self, Mark};
use crate::act::successor::{self, Whereabouts};
use crate::call::attempt;
use crate::call::gate::Call;
use crate::miss::{Attempt, Miss, Obstacle};

pub struct Toggle {
    pub node: NodeId,
    /// What it is called, which cannot be asked once it has left.
    pub words: String,
    pub state_before: String,
}

impl Toggle {
    /// The page has settled since the click.
    pub async fn confirm(&self, call: &Call, mark: &Mark) -> Attempt<()> {
        if self.has_changed(call, mark).await.is_ok() {
            return Ok(());
        }
        // Some pages show the new state only once their server agrees, and may still take it back.
        let outcome = async {
            attempt::retry(call, async || self.has_changed(call, mark).await).await?;
            settle::settle(call, mark).await?;
            self.has_changed(call, mark).await
        };
        match outcome.await {
            Err(_) if mark.is_superseded() => Ok(()),
            Err(error) if error.is(Obstacle::Absent) => Err(successor::lost(&self.words).into()),
            Err(error) if error.is(Obstacle::Unmet) => {
                let words = &self.words;
                let message =
                    format!("{words} was clicked, but its state stayed the same. See what the page says.");
                Err(Miss::failed(Code::NoEffect, message).uncertain())
            }
            outcome => outcome,
        }
    }

    async fn has_changed(&self, call: &Call, mark: &Mark) -> Attempt<()> {
        let tab = &mark.tab;
        let state = |node: NodeId| tab.peek(probe::toggle_state(node));
        let now = match futures::try_join!(Whereabouts::of(tab, self.node), state(self.node))? {
            (Whereabouts::Here(node), now) if node == self.node => now,
            (Whereabouts::Here(node), _) => state(node).await?,
            (Whereabouts::Removed, _) => {
                call.note(successor::removed(&self.words));
                return Ok(());
            }
            (Whereabouts::Lost, _) => None,
        };
        match now {
            Some(now) if now != self.state_before => Ok(()),
            Some(_) => Err(Obstacle::Unmet.miss("")),
            None => Err(Obstacle::Absent.miss("")),
        }
    }
}
