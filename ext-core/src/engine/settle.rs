//! Waits for what a step set going: navigations, requests, mutations and new tabs.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use futures::future::join_all;
use page::States;
use serde_json::json;
use wire::{Code, Error, Result};

use super::saves::Saves;
use super::tab::{Look, Readiness};
use super::{Cx, Tab};

/// A request that takes longer is left running, and the reply says that the page is busy.
const REQUESTS_MS: f64 = 1500.0;
const COMMIT_MS: f64 = 10_000.0;
const PARSING_MS: f64 = 5000.0;
const DOWNLOAD_MS: f64 = 1500.0;
const MAX_ROUNDS: usize = 5;

/// The moment before a step's input.
pub struct Mark {
    pub tab: Rc<Tab>,
    /// Where the input went.
    document: Option<u32>,
    frame: Option<String>,
    at: f64,
    commits: u32,
}

impl Mark {
    pub fn caused_requests(&self) -> bool {
        self.tab.state.borrow().loading.last_request_at >= self.at
    }

    /// Whether the document that took the input is gone, or cannot be read.
    pub fn is_superseded(&self) -> bool {
        let is_gone = self.document.is_some_and(|document| self.tab.world(document).is_err());
        is_gone
            || self.tab.commits() != self.commits
            || self.tab.is_navigating()
            || self.tab.obstruction().is_some()
    }
}

impl Cx {
    pub fn mark(&self, tab: &Rc<Tab>, document: Option<u32>) -> Mark {
        Saves::of(tab, &self.session).begin_step();
        self.mark_without_saves(tab, document)
    }

    /// For a navigation, which saves nothing.
    pub(super) fn mark_without_saves(&self, tab: &Rc<Tab>, document: Option<u32>) -> Mark {
        tab.note_input();
        tab.model().is_fresh = false;
        self.progress.steady.set(Some((tab.id, tab.commits())));
        if let Some(failure) = tab.update(|state| state.loading.failure.take()) {
            self.note(failure.message);
        }
        let frame = document.and_then(|document| tab.world(document).ok()).map(|world| world.frame);
        Mark { tab: tab.clone(), document, frame, at: self.engine.browser.now(), commits: tab.commits() }
    }

    /// Leaves the model up to date. A dialog, or the page closing its own tab, ends the wait and is no failure.
    pub async fn settle(&self, mark: &Mark) -> Result<()> {
        let saves = Saves::of(&mark.tab, &self.session);
        if mark.document.is_none() && !mark.is_superseded() {
            saves.follow_since(mark.at);
        }
        let waited = self.wait_for_effects(mark, &saves).await;
        saves.end_step();
        match waited {
            Err(error) if error.code == Code::DialogOpen => {}
            Err(error) if matches!(error.code, Code::TabClosed | Code::DebuggerDetached) => {
                return if mark.tab.closes_soon().await { Ok(()) } else { Err(error) };
            }
            outcome => outcome?,
        }
        self.report_downloads(DOWNLOAD_MS.min(self.time_left())).await?;
        mark.tab.update(|state| state.loading.failure.take()).map_or(Ok(()), Err)
    }

    async fn wait_for_effects(&self, mark: &Mark, saves: &Saves) -> Result<()> {
        let (tab, browser) = (&mark.tab, &self.engine.browser);
        let allowance = |ms: f64| ms.min(self.time_left());
        let mut requests_until = None;
        let mut is_busy = true;
        for _ in 0..MAX_ROUNDS {
            if saves.holds_navigation() {
                let released = tab.changed.until(|| (!saves.holds_navigation()).then_some(Ok(())));
                self.off_the_clock(tab.unless_obstructed(released)).await?;
            }
            let top = tab.state.borrow().frames.top.clone();
            if !tab.wait_for_commit(&top, allowance(COMMIT_MS)).await? {
                return Ok(());
            }
            if let Some(frame) = &mark.frame {
                tab.wait_for_commit(frame, allowance(REQUESTS_MS)).await?;
            }
            if tab.commits() != mark.commits {
                tab.wait_until(allowance(PARSING_MS), |it| it.loading.readiness >= Readiness::Parsed).await?;
                tab.check_origin()?;
            }
            let (round_at, commits) = (browser.now(), tab.commits());
            let had_requests = tab.state.borrow().loading.has_requests_since(mark.at);
            match tab.unless_navigating(tab.settle_frames(mark)).await {
                Err(error) if error.code == Code::UnexpectedNavigation => continue,
                outcome => is_busy = outcome?,
            }
            if tab.is_navigating() || tab.commits() != commits || saves.holds_navigation() {
                continue;
            }
            if !had_requests && tab.state.borrow().loading.last_request_at < round_at {
                break;
            }
            let left = *requests_until.get_or_insert(browser.now() + REQUESTS_MS) - browser.now();
            if !tab.wait_until(allowance(left), |it| !it.loading.has_requests_since(mark.at)).await? {
                is_busy = true;
                break;
            }
        }
        tab.update(|state| state.loading.is_busy = is_busy);
        tab.wait_for_new_tabs().await?;
        self.page(if tab.commits() == mark.commits { Look::AfterAction } else { Look::Thorough })
            .await
            .map(drop)
    }
}

impl Tab {
    /// The frame that took the input, and those around it. Says whether one is still changing.
    async fn settle_frames(&self, mark: &Mark) -> Result<bool> {
        self.inject_where_missing().await?;
        let top = self.top_world().map(|world| world.document);
        let inner = mark.document.filter(|document| Some(*document) != top && self.world(*document).is_ok());
        let documents = inner.into_iter().chain(top);
        let outcomes =
            join_all(documents.map(|document| self.probe::<bool>(document, "settle", json!([])))).await;
        outcomes.into_iter().try_fold(false, |is_busy, outcome| Ok::<_, Error>(is_busy | outcome?))
    }

    /// Differs when anything but the focus has changed. It reads the whole model, so it is for rare doubts.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut hasher = rustc_hash::FxHasher::default();
        self.read(|tree, _| {
            for node in tree.iter() {
                (node.children.len(), node.role, &node.name, &node.value, node.states - States::FOCUSED)
                    .hash(&mut hasher);
            }
        });
        self.url().hash(&mut hasher);
        hasher.finish()
    }
}
