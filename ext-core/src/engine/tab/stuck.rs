//! Ends a page that is stuck in a script. An extension may not end the script, only its whole process.

use serde::Deserialize;
use serde_json::json;
use wire::Result;
use wire::requests::TabId;

use super::Tab;
use crate::engine::Engine;

const LAST_CHANCE_MS: f64 = 2000.0;
const CRASH_MS: f64 = 10_000.0;

impl Engine {
    /// Returns the person's tab for whose sake a stuck page was spared.
    pub(in crate::engine) async fn end_if_stuck(&self, tab: &Tab) -> Result<Option<TabId>> {
        let is_expendable = |tab: &Tab| tab.holding.created && !tab.share.borrow().was_touched;
        if !tab.update(|state| std::mem::take(&mut state.is_unresponsive)) || !is_expendable(tab) {
            return Ok(None);
        }
        let answer = tab.send(None, "Runtime.evaluate", json!({"expression": "0"}));
        if tab.is_navigating() || tab.within(LAST_CHANCE_MS, answer).await.is_some() {
            return Ok(None);
        }
        let others = self.browser.api("worker.stuckWith", json!([tab.id])).await?;
        let mut others = Vec::<TabId>::deserialize(others).unwrap_or_default().into_iter();
        if let Some(theirs) = others.find(|id| self.tab(*id).is_none_or(|other| !is_expendable(&other))) {
            tab.note_unresponsive();
            return Ok(Some(theirs));
        }
        drop(tab.command(None, "Page.crash", json!({})));
        tab.within(CRASH_MS, tab.changed.until(|| tab.state.borrow().has_crashed.then_some(()))).await;
        Ok(None)
    }
}
