//! Puts the probe into a tab's frames.

use futures::FutureExt;
use serde_json::{Value, json};
use wire::{Error, Result};

use super::model::FRAME_MS;
use super::{State, Tab};
use crate::browser::{Task, first};

fn lacking(state: &State) -> Vec<String> {
    let frames = state.frames.iter().filter(|(_, it)| it.world.is_none() && !it.was_injected);
    frames.map(|(id, _)| id.clone()).collect()
}

impl Tab {
    /// So that the probe is in place by the time that a new document is parsed.
    pub(super) fn inject_early(&self) {
        let injection = self.inject(false);
        self.state.borrow_mut().early_injection = Some(injection);
    }

    pub(in crate::engine) async fn inject_where_missing(&self) -> Result<()> {
        let early = self.state.borrow_mut().early_injection.take();
        if let Some(early) = early {
            let has_arrived = |state: &State| state.frames.world_in(&state.frames.top).is_some();
            first(self.wait_until(FRAME_MS / 3.0, has_arrived), early.map(|_| Ok(false))).await?;
        }
        // A renderer tells of its new document before the browser knows, which then injects into the old one.
        let missed = self.offer_probe().await?;
        if self.state.borrow_mut().frames.forget_injection(&missed) {
            self.offer_probe().await?;
        }
        Ok(())
    }

    /// Returns the frames that the browser has answered for.
    async fn offer_probe(&self) -> Result<Vec<String>> {
        let wanted = lacking(&self.state.borrow());
        if wanted.is_empty() {
            return Ok(wanted);
        }
        let top = self.state.borrow().frames.top.clone();
        let needs_top = wanted.contains(&top);
        let injection = self.inject(wanted != [top.clone()]);
        // The promise also waits for frames that have not loaded, and may never.
        let is_done = |state: &State| lacking(state).iter().all(|id| !wanted.contains(id));
        let arrived = async {
            while !self.wait_until(FRAME_MS / 3.0, is_done).await? {
                if !needs_top || self.state.borrow().frames.world_in(&top).is_some() {
                    break;
                }
            }
            Ok::<_, Error>(false)
        };
        let answered = async {
            let refusal = injection.await.err().map(|error| error.message);
            // Worlds are announced by the renderer, and so arrive before its answer to any command.
            self.send(None, "Runtime.getIsolateId", json!({})).await?;
            self.model().refusal = refusal;
            Ok(true)
        };
        let context_of = |id: &String| self.state.borrow().frames.get(id)?.page_context.clone();
        let (commits, contexts) = (self.commits(), wanted.iter().map(context_of).collect::<Vec<_>>());
        let was_answered = first(arrived, answered).await?;
        // A frame whose document came meanwhile has missed this injection.
        let reached = wanted.iter().zip(contexts).filter(|(id, before)| context_of(id) == *before);
        let reached: Vec<String> = reached.map(|(id, _)| id.clone()).collect();
        if commits == self.commits() {
            self.state.borrow_mut().frames.mark_injected(&reached);
        }
        Ok(if was_answered { wanted } else { Vec::new() })
    }

    /// Offers the probe to the top frame, or to all.
    pub(super) fn inject(&self, all_frames: bool) -> Task<'static, Result<Value>> {
        let evicts = self.state.borrow().evicts_extension_frames;
        let evict = (evicts && self.is_agents_alone()).then_some("evict.js");
        let files: Vec<&str> = ["presence.js", "probe.js"].into_iter().chain(evict).collect();
        let target = json!({"tabId": self.id, "allFrames": all_frames});
        self.browser.api(
            "scripting.executeScript",
            json!([{"target": target, "files": files, "injectImmediately": true}]),
        )
    }
}
