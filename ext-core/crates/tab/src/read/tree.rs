//! What the page model says of a tab, as it was last captured.

use std::hash::{Hash, Hasher};

use page::files::Files;
use page::view::describe;
use page::{Refs, States, Tree};
use wire::{Code, Error, Locator, NodeId, Result};

use crate::state::loading::Readiness;
use crate::state::model::Model;
use crate::tab::Tab;

const MAX_CANDIDATES: usize = 5;

impl Tab {
    pub fn read<T>(&self, reading: impl FnOnce(&Tree) -> T) -> T {
        reading(self.model().page.tree())
    }

    /// For what gives out refs, or looks them up.
    pub fn read_with_refs<T>(&self, reading: impl FnOnce(&Tree, &mut Refs) -> T) -> T {
        let Model { page, refs, .. } = &mut *self.model_mut();
        reading(page.tree(), refs)
    }

    /// As directories and files.
    pub fn files<T>(&self, reading: impl FnOnce(&mut Files) -> Result<T>) -> Result<T> {
        self.top_document()?;
        let Model { page, refs, directories, .. } = &mut *self.model_mut();
        let empty = || Code::TargetNotFound.error("The tab has no page yet. Wait, or navigate.");
        reading(&mut Files::new(page.tree(), refs, directories).ok_or_else(empty)?)
    }

    pub fn title(&self) -> String {
        self.read(|tree| tree.root().map(|root| root.name.clone()).unwrap_or_default())
    }

    /// The top document, or why the tab has none that can be read.
    pub fn top_document(&self) -> Result<u32> {
        let (model, url) = (self.model(), self.url());
        model.top.ok_or_else(|| {
            match &model.refusal {
        _ if self.state.borrow().loading.shows_error_page => {
            Code::NavigationFailed.error("The tab shows the browser's error page. Navigate or reload.")
        }
        Some(reason) if url.starts_with("http") => Code::PermissionDenied.error(format!(
            "Chromium keeps the extension out of this page ({reason}). The person can check its site access."
        )),
        _ => Code::TargetNotFound.error("The tab is blank. Navigate to a URL first."),
    }
        })
    }

    /// It has no page, and nothing went wrong.
    pub fn is_blank(&self) -> bool {
        self.top_document().is_err_and(|error| error.code == Code::TargetNotFound)
    }

    pub fn is_being_parsed(&self) -> bool {
        let loading = &self.state.borrow().loading;
        loading.readiness == Readiness::Committed && !loading.shows_error_page
    }

    /// Its document has not all come, or it marks a part of itself as loading.
    pub fn is_unfinished(&self) -> bool {
        self.is_being_parsed() || self.model().page.unfinished().is_busy()
    }

    pub fn has_state(&self, node: NodeId, states: States) -> bool {
        self.read(|tree| tree.get(node).is_some_and(|node| node.states.intersects(states)))
    }

    /// A node and those around it, from the inside out.
    pub fn lineage(&self, node: NodeId) -> Vec<NodeId> {
        self.read(|tree| {
            let above = tree.get(node).into_iter().flat_map(|it| tree.ancestors(it));
            std::iter::once(node).chain(above.map(|it| it.id)).collect()
        })
    }

    /// Such as `n7 button "Delete" in row "Ada"`.
    pub fn words_for(&self, node: NodeId) -> String {
        self.read_with_refs(|tree, refs| {
            tree.get(node).map_or("The element".to_owned(), |node| describe(tree, node, refs))
        })
    }

    pub fn with_candidates(&self, error: Error, nodes: &[NodeId]) -> Error {
        let candidates: Vec<String> =
            nodes.iter().take(MAX_CANDIDATES).map(|node| self.words_for(*node)).collect();
        if candidates.is_empty() { error } else { error.with("candidates", candidates) }
    }

    /// Its ref, if it is in the tree.
    pub fn locator_of(&self, node: NodeId) -> Option<Locator> {
        self.read_with_refs(|tree, refs| tree.get(node).map(|node| Locator::of_ref(refs.of(tree, node))))
    }

    /// Differs when anything but the focus has changed. It reads the whole model, so it is for rare doubts.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = rustc_hash::FxHasher::default();
        self.read(|tree| {
            for node in tree.iter() {
                (node.children.len(), node.role, &node.name, &node.value, node.states - States::FOCUSED)
                    .hash(&mut hasher);
            }
        });
        self.url().hash(&mut hasher);
        hasher.finish()
    }
}
