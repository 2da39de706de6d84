//! Whether a click changed what a checkbox, a switch or a radio button shows.

use page::NodeId;
use serde_json::json;
use wire::step::Step;
use wire::{Code, Result};

use super::successor::{Whereabouts, lost, removed};
use crate::engine::Cx;
use crate::engine::settle::Mark;

pub struct Toggle {
    pub node: NodeId,
    /// What it is called, which cannot be asked once it has left.
    pub words: String,
    pub state_before: String,
}

impl Toggle {
    /// The page has settled since the click.
    pub async fn confirm(&self, cx: &Cx, step: &Step, mark: &Mark) -> Result<()> {
        if self.has_changed(cx, mark).await.is_ok() {
            return Ok(());
        }
        // Some pages show the new state only once their server agrees, and may still take it back.
        let outcome = async {
            cx.patiently(step, async || self.has_changed(cx, mark).await).await?;
            cx.settle(mark).await?;
            self.has_changed(cx, mark).await
        };
        match outcome.await {
            Err(_) if mark.is_superseded() => Ok(()),
            Err(error) if error.code == Code::TargetNotFound => Err(lost(&self.words)),
            Err(error) if error.code == Code::AssertionFailed => {
                let words = &self.words;
                let message =
                    format!("{words} was clicked, but its state stayed the same. See what the page says.");
                Err(Code::NoEffect.error(message).uncertain())
            }
            outcome => outcome,
        }
    }

    async fn has_changed(&self, cx: &Cx, mark: &Mark) -> Result<()> {
        let tab = &mark.tab;
        let state =
            |node: NodeId| tab.peek::<Option<String>>(node.document, "toggleState", json!([node.local]));
        let now = match futures::try_join!(Whereabouts::of(tab, self.node), state(self.node))? {
            (Whereabouts::Here(node), now) if node == self.node => now,
            (Whereabouts::Here(node), _) => state(node).await?,
            (Whereabouts::Removed, _) => {
                cx.note(removed(&self.words));
                return Ok(());
            }
            (Whereabouts::Lost, _) => None,
        };
        match now {
            Some(now) if now != self.state_before => Ok(()),
            Some(_) => Err(Code::AssertionFailed.error("")),
            None => Err(Code::TargetNotFound.error("")),
        }
    }
}
