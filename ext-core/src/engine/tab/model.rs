//! Brings a tab's page model up to date with each of its frames.

use std::rc::Rc;

use futures::future::join_all;
use page::search::Index;
use page::{Gap, NodeId, Page, Refs};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;
use wire::{Code, Result};

use super::cdp::{probe_call, returned};
use super::{Tab, World};
use crate::browser::first;

/// A read waits this long for a navigation, and then gives the page as it was.
const COMMIT_MS: f64 = 2000.0;
/// A stuck frame holds up its page for no longer.
pub(super) const FRAME_MS: f64 = 1500.0;
/// A look that has only just ended is as good as another, whose answer would be as old when it came.
const SAME_MOMENT_MS: f64 = 5.0;
const MAX_FRAME_DEPTH: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    Quick,
    /// Also asks Chromium for what no script can see, where that is cheap.
    AfterAction,
    /// Asks for that whatever it costs.
    Thorough,
}

pub struct Model {
    pub page: Page,
    pub refs: Refs,
    pub index: Index,
    pub top: Option<u32>,
    /// The top document and the URL that the last reply spoke of.
    pub(in crate::engine) reported: Option<(Option<u32>, String)>,
    /// No input has gone to the page since it was captured.
    pub(in crate::engine) is_fresh: bool,
    pub(super) documents: FxHashMap<u32, Captured>,
    pub(super) refusal: Option<String>,
}

#[derive(Default)]
pub(super) struct Captured {
    pub owner: Option<NodeId>,
    /// It did not answer at the last look.
    pub is_stuck: bool,
    /// The backend nodes whose listeners the probe knows of.
    pub listening: FxHashSet<i64>,
    /// The tree's version and size at the last search for them.
    pub searched_at: Option<(u64, usize)>,
}

impl Model {
    pub(super) fn new(refs: Refs) -> Self {
        let (page, index, documents) = Default::default();
        Self { page, refs, index, top: None, reported: None, is_fresh: false, documents, refusal: None }
    }

    /// Those that are part of the tree, the top one first.
    pub fn documents(&self) -> Vec<u32> {
        self.top
            .into_iter()
            .chain(self.page.frame_owners().into_iter().filter_map(|(_, inner)| inner))
            .collect()
    }

    /// The iframes around a document, from the inside out.
    pub fn owners(&self, document: u32) -> Vec<NodeId> {
        let owner = |document: u32| self.documents.get(&document)?.owner;
        std::iter::successors(owner(document), |inner| owner(inner.document)).take(MAX_FRAME_DEPTH).collect()
    }

    pub fn document_in(&self, owner: NodeId) -> Option<u32> {
        self.page.frame_owners().into_iter().find(|(other, _)| *other == owner)?.1
    }

    /// Where the tree holds less than the page.
    pub fn gaps(&self) -> Vec<Gap> {
        let is_read =
            |document: u32| self.documents.get(&document).is_some_and(|captured| !captured.is_stuck);
        let frames = self.page.frame_owners().into_iter().filter(|(_, inner)| !inner.is_some_and(is_read));
        (self.page.is_cut().then_some(Gap::Cut).into_iter())
            .chain(self.page.unfinished().windows().map(Gap::Window))
            .chain(frames.map(|(owner, _)| Gap::Frame(owner)))
            .collect()
    }

    /// Has the next capture of each document be a whole one.
    pub fn distrust(&mut self) {
        self.documents.clear();
        self.is_fresh = false;
    }

    fn forget(&mut self, document: u32) {
        self.documents.remove(&document);
        self.page.remove_document(document);
        self.refs.forget_document(document);
    }
}

impl crate::engine::Cx {
    /// This call's tab with its model up to date, provided that the policy allows what it shows.
    pub async fn page(&self, look: Look) -> Result<Rc<Tab>> {
        let tab = self.tab().await?;
        tab.refresh(look).await?;
        Ok(tab)
    }
}

impl Tab {
    pub fn check_origin(&self) -> Result<()> {
        self.origins().check(&self.url())
    }

    /// The top document, or why the tab has none that can be read.
    pub fn top_document(&self) -> Result<u32> {
        let (model, url) = (self.model(), self.url());
        model.top.ok_or_else(|| match &model.refusal {
            _ if self.state.borrow().loading.shows_error_page => {
                Code::NavigationFailed.error("The tab shows the browser's error page. Navigate or reload.")
            }
            Some(reason) if url.starts_with("http") => Code::PermissionDenied.error(format!(
                "Chromium keeps the extension out of this page ({reason}). The person can check its site access."
            )),
            _ => Code::TargetNotFound.error("The tab is blank. Navigate to a URL first."),
        })
    }

    async fn refresh(self: &Rc<Self>, look: Look) -> Result<()> {
        let mut outcome = Ok(());
        for _ in 0..4 {
            if let Some(obstruction) = self.obstruction() {
                return Err(obstruction);
            }
            let top = self.state.borrow().frames.top.clone();
            let has_arrived = self.wait_for_commit(&top, COMMIT_MS).await?;
            self.check_origin()?;
            if !has_arrived {
                return Ok(());
            }
            if self.has_just_looked(look) {
                return Ok(());
            }
            outcome = self.unless_navigating(self.capture_all(look)).await;
            if outcome.as_ref().err().is_none_or(|error| error.code != Code::UnexpectedNavigation) {
                break;
            }
        }
        self.model().is_fresh = outcome.is_ok();
        self.last_look.set(outcome.is_ok().then(|| (self.browser.now(), look)));
        outcome.and_then(|()| self.check_origin())
    }

    fn has_just_looked(&self, look: Look) -> bool {
        let (top, is_fresh) = {
            let model = self.model();
            (model.top, model.is_fresh)
        };
        let is_recent = |(at, last): (f64, Look)| last >= look && self.browser.now() - at <= SAME_MOMENT_MS;
        is_fresh
            && top.is_some_and(|top| self.world(top).is_ok())
            && self.last_look.get().is_some_and(is_recent)
    }

    /// Fails as soon as the top frame begins to leave, as Chromium then holds back every command.
    pub(in crate::engine) async fn unless_navigating<T>(
        &self,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let leaving =
            || Err(Code::UnexpectedNavigation.error("The page is going elsewhere. Look at it again."));
        first(work, self.changed.until(|| self.is_navigating().then(leaving))).await
    }

    async fn capture_all(self: &Rc<Self>, look: Look) -> Result<()> {
        self.inject_where_missing().await?;
        let top = {
            let (frames, mut model) = (&self.state.borrow().frames, self.model());
            let gone: Vec<u32> =
                model.documents.keys().copied().filter(|it| frames.world_of(*it).is_none()).collect();
            gone.into_iter().for_each(|document| model.forget(document));
            let top = frames.world_in(&frames.top).cloned();
            let document = top.as_ref().map(|world| world.document);
            if std::mem::replace(&mut model.top, document) != document {
                document.into_iter().for_each(|document| model.page.set_top(document));
            }
            top
        };
        let Some(top) = top else { return Ok(()) };
        self.capture(&top, look).await?;
        let mut parents = vec![top];
        for _ in 0..MAX_FRAME_DEPTH {
            let below = self.frames_in(&parents).into_iter().map(|(parent, world)| async move {
                let captured = self.browser.within(FRAME_MS, self.capture_frame(&parent, &world, look)).await;
                self.model()
                    .documents
                    .entry(world.document)
                    .and_modify(|it| it.is_stuck = captured.is_none());
                if captured.is_none() {
                    self.notices.add("A frame is not responding, so what is shown of it may be old.".into());
                }
                // A frame may leave at any moment, and its page is still worth reading.
                matches!(captured, Some(Ok(true))).then_some(world)
            });
            parents = join_all(below).await.into_iter().flatten().collect();
        }
        self.obstruction().map_or(Ok(()), Err)
    }

    /// The worlds in those frames' children that the policy allows, each after its parent's.
    fn frames_in(&self, parents: &[World]) -> Vec<(World, World)> {
        let state = self.state.borrow();
        let mut found = Vec::new();
        for (id, frame) in state.frames.iter() {
            let parent = parents.iter().find(|parent| frame.parent.as_ref() == Some(&parent.frame));
            let Some((parent, world)) = parent.zip(frame.world.as_ref()) else { continue };
            if state.origins.check_frame(&frame.url).is_err() {
                self.model().forget(world.document);
            } else if world.session == parent.session || !state.frames.is_navigating(id, self.browser.now()) {
                found.push((parent.clone(), world.clone()));
            }
        }
        found
    }

    /// Says whether the frame is rendered.
    async fn capture_frame(self: &Rc<Self>, parent: &World, world: &World, look: Look) -> Result<bool> {
        let known = self.model().documents.get(&world.document).and_then(|captured| captured.owner);
        let owner = match known {
            Some(owner) => owner,
            None => self.find_owner(parent, &world.frame).await?,
        };
        let is_rendered = self.model().page.tree().get(owner).is_some();
        // Even a hidden frame is captured once, so that its owner is remembered.
        if is_rendered || known.is_none() {
            self.capture(world, if is_rendered { look } else { Look::Quick }).await?;
            let mut model = self.model();
            model.documents.entry(world.document).and_modify(|captured| captured.owner = Some(owner));
            model.page.attach_frame(owner, world.document);
        }
        Ok(is_rendered)
    }

    async fn find_owner(&self, parent: &World, frame: &str) -> Result<NodeId> {
        let owner =
            self.send(parent.session.as_deref(), "DOM.getFrameOwner", json!({ "frameId": frame })).await?;
        let element = self.resolve_node(parent, &owner["backendNodeId"]).await?;
        let local = self.call_in(parent, "(owner) => tabwright.idOf(owner)", json!([element])).await?;
        drop(self.command(parent.session.as_deref(), "Runtime.releaseObject", element));
        Ok(NodeId { document: parent.document, local })
    }

    async fn capture(self: &Rc<Self>, world: &World, look: Look) -> Result<()> {
        let capturing = async {
            match self.capture_once(world).await? || self.capture_once(world).await? {
                true => Ok(()),
                false => {
                    Err(Code::BrowserOperationFailed.error("The page could not be captured. Reload it."))
                }
            }
        };
        // Chromium and the worker then do their part while the probe reads the page.
        let learnt = if look == Look::Thorough && !self.model().documents.contains_key(&world.document) {
            Some(self.learn_hidden_facts(world, capturing).await?)
        } else {
            capturing.await?;
            match self.should_learn_hidden_facts(world, look) {
                true => Some(self.learn_hidden_facts(world, async { Ok(()) }).await?),
                false => None,
            }
        };
        if let Some(learnt) = learnt {
            if learnt {
                self.capture_once(world).await?;
            }
            let mut model = self.model();
            let size = model.page.tree().node_count();
            let searched_at = Some((model.page.tree().version(), size));
            model.documents.entry(world.document).and_modify(|captured| captured.searched_at = searched_at);
        }
        Ok(())
    }

    /// False if the model and the probe had fallen out of step, after which the next capture is whole.
    async fn capture_once(self: &Rc<Self>, world: &World) -> Result<bool> {
        let (tab, document) = (self.clone(), world.document);
        let full = !self.model().documents.contains_key(&document);
        self.model().documents.entry(document).or_default();
        let call = probe_call(world, "capture", json!([{ "full": full }]));
        let sent = self.command(world.session.as_deref(), "Runtime.callFunctionOn", call);
        // The probe tells of each change once, so its answer is applied even if nobody waits for it.
        let applied = self.browser.finish(async move {
            let capture = returned::<String>(sent.await).map(|it| tab.secrets().hide_in_capture(it));
            let mut model = tab.model();
            let is_wanted = model.documents.contains_key(&document);
            let applied =
                capture.map(|it| it.is_empty() || (is_wanted && model.page.apply(document, &it).is_ok()));
            if applied != Ok(true) {
                model.documents.remove(&document);
                model.page.remove_document(document);
            }
            applied
        });
        let lost = self.changed.until(|| self.world(document).err().map(Err));
        self.unless_obstructed(first(applied, lost))
            .await
            .map_err(|error| self.obstruction().unwrap_or(error))
    }

    /// For a question to a frame that may be stuck, or leaving.
    pub(in crate::engine) async fn within_frame_time<T>(
        &self,
        asked: impl Future<Output = Result<T>>,
    ) -> Option<T> {
        self.browser.within(FRAME_MS, asked).await?.ok()
    }
}
