//! Trusted input, and the page's word on where it arrived.

pub mod keys;
pub mod mouse;

use futures::FutureExt;
use futures::future::{join_all, try_join_all};
use page::NodeId;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wire::{Code, Result};

use super::tab::Gift;
use super::{Cx, Tab};

const VERDICT_MS: f64 = 250.0;

/// A method of CDP's `Input` domain, with its parameters.
pub type Event = (&'static str, Value);

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Gesture {
    Click,
    /// A click whose press the page has already had.
    Release,
    Hover,
    Keys,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Reached,
    Withheld,
    Unseen,
}

/// See `Delivery` in `extension/src/probe/act/guard.ts`.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Delivery {
    verdict: Verdict,
    pub clicked: bool,
    pub slipped: bool,
}

impl Delivery {
    const WHOLE: Self = Self { verdict: Verdict::Reached, clicked: true, slipped: false };

    pub fn was_seen(&self) -> bool {
        self.verdict == Verdict::Reached
    }

    /// For input whose arrival is all that can be checked.
    pub fn require_seen(&self, tab: &Tab, node: NodeId) -> Result<()> {
        if self.was_seen() {
            return Ok(());
        }
        let words = tab.words_for(node);
        let message = format!(
            "The input was sent, but was not seen to reach {words}: the page or a frame may have taken it. Look at the page."
        );
        Err(Code::NoEffect.error(message).uncertain())
    }
}

impl Cx {
    /// Sends events that the page withholds unless the first of them reaches `node`.
    pub(super) async fn deliver(
        &self,
        tab: &Tab,
        node: NodeId,
        gesture: Gesture,
        mut events: Vec<Event>,
    ) -> Result<Delivery> {
        self.lend_clipboard(tab, node.document, &events).await?;
        let outer: Vec<u32> = tab.model().owners(node.document).iter().map(|owner| owner.document).collect();
        let early_verdict =
            tab.probe::<Verdict>(node.document, "verdict", json!([])).map(Result::ok).shared();
        let arm_outer =
            outer.iter().map(|document| tab.probe::<()>(*document, "arm", json!([gesture, null])));
        try_join_all(arm_outer.chain([tab.probe(node.document, "arm", json!([gesture, node.local]))]))
            .await?;
        tab.read(|tree, refs| refs.note_action(tree, node));

        let (writes, commits) = (self.progress.writes.get(), tab.commits());
        // A pop-up often closes at a click, and takes with it any answer that is still on its way.
        let release =
            events.pop_if(|(_, event)| tab.holding.opener.is_some() && event["type"] == "mouseReleased");
        let mut sent = self.send_input(tab, events).await;
        if let (Some(release), Ok(())) = (release, &sent) {
            self.engine.browser.within(VERDICT_MS, early_verdict.clone()).await;
            sent = self.send_input(tab, vec![release]).await;
        }
        let documents = std::iter::once(node.document).chain(outer);
        let disarming =
            join_all(documents.map(|document| tab.probe::<Delivery>(document, "disarm", json!([]))));
        let answers = tab.unless_navigating(disarming.map(Ok)).await.unwrap_or_default();
        let early_verdict = early_verdict.now_or_never().flatten();

        let mut verdicts = answers.iter().flatten().map(|answer| answer.verdict).chain(early_verdict);
        if verdicts.any(|verdict| verdict == Verdict::Withheld) {
            self.progress.writes.set(writes);
            return Err(Code::TargetUnstable.error(format!(
                "{} moved, changed or was covered just as the input arrived, so the input was withheld. Look again.",
                tab.words_for(node)
            )));
        }
        self.progress.approved.take();
        // A withheld gesture reaches no handler, so one that ended the document or opened a dialog arrived.
        let had_effect = tab.dialog().is_some()
            || tab.is_navigating()
            || tab.commits() != commits
            || (sent.is_ok() && tab.world(node.document).is_err());
        let closed_tab = tab.is_gone() && early_verdict == Some(Verdict::Reached);
        match answers.into_iter().next() {
            Some(Ok(delivery)) => Ok(Delivery { clicked: delivery.clicked || had_effect, ..delivery }),
            _ if had_effect || closed_tab => Ok(Delivery::WHOLE),
            _ if early_verdict == Some(Verdict::Reached) && tab.closes_soon().await => Ok(Delivery::WHOLE),
            Some(Err(error)) => Err(error),
            None => sent
                .map(|()| Delivery { verdict: early_verdict.unwrap_or(Verdict::Unseen), ..Delivery::WHOLE }),
        }
    }

    /// All go out at once: a press makes Chromium deliver the move before it without waiting for a frame.
    pub(super) async fn send_input(&self, tab: &Tab, events: Vec<Event>) -> Result<()> {
        tab.brace_for(if events.iter().any(enters_text) { Gift::Content } else { Gift::Gesture }).await?;
        self.clear_input(tab, &events).await?;
        tab.obstruction().map_or(Ok(()), Err)?;
        self.will_write();
        let sent: Vec<_> = events.into_iter().map(|(method, event)| tab.send(None, method, event)).collect();
        try_join_all(sent).await.map(drop)
    }
}

/// By a key, by insertion, or by a paste.
fn enters_text((_, event): &Event) -> bool {
    let pastes = event["code"] == "KeyV" || event["code"] == "Insert";
    pastes || event["text"].as_str().is_some_and(|text| !text.trim().is_empty())
}
