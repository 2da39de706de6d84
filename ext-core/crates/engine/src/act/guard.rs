//! The probe's guard, which withholds a gesture whose first event would reach another element.

use chrome::Task;
use chrome::probe::{self, Arrival, Gesture, Verdict};
use futures::FutureExt;
use futures::future::{Shared, try_join_all};
use tab::Tab;
use wire::{NodeId, Result};

/// It is disarmed when it is dropped.
pub struct Guard<'t> {
    pub tab: &'t Tab,
    pub node: NodeId,
    pub gesture: Gesture,
    /// Comes with the first event, and so before a navigation or a dialog can cut the answer off.
    pub verdict: Shared<Task<'t, Option<Verdict>>>,
    /// The element's own, and those around it.
    armed: Vec<u32>,
}

impl<'t> Guard<'t> {
    /// For one that the next call of the probe arms.
    pub fn expected(tab: &'t Tab, node: NodeId, gesture: Gesture) -> Self {
        let verdict = tab.peek(probe::verdict(node.document)).map(Result::ok).boxed_local().shared();
        let outer = tab.model().owners(node.document).into_iter().map(|owner| owner.document);
        Self { tab, node, gesture, verdict, armed: std::iter::once(node.document).chain(outer).collect() }
    }

    pub async fn arm(tab: &'t Tab, node: NodeId, gesture: Gesture) -> Result<Self> {
        let guard = Self::expected(tab, node, gesture);
        let arm = |document: &u32| {
            tab.probe(probe::arm(*document, gesture, (*document == node.document).then_some(node.local)))
        };
        try_join_all(guard.armed.iter().rev().map(arm)).await?;
        Ok(guard)
    }

    /// Goes out at once. The first answer is that of the element's own document.
    pub fn disarm(&mut self) -> Vec<Task<'t, Result<Arrival>>> {
        self.armed.drain(..).map(|document| self.tab.probe(probe::disarm(document))).collect()
    }
}

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        self.disarm();
    }
}
