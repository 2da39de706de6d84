//! A tab's page model, over all of its frames.

use page::files::Directories;
use page::search::Index;
use page::view::budget::Line;
use page::view::outline::{Reader, outline};
use page::{Gap, Page, Refs};
use rustc_hash::{FxHashMap, FxHashSet};
use wire::NodeId;

pub const MAX_FRAME_DEPTH: usize = 10;

/// How closely a page is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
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
    pub directories: Directories,
    pub top: Option<u32>,
    /// The page has a mark to count changes from.
    pub has_mark: bool,
    /// The top document and the URL that the last reply spoke of.
    pub reported: Option<(Option<u32>, String)>,
    /// No input has gone to the page since it was captured.
    pub is_fresh: bool,
    pub documents: FxHashMap<u32, Captured>,
    pub refusal: Option<String>,
}

#[derive(Default)]
pub struct Captured {
    pub owner: Option<NodeId>,
    /// It did not answer at the last look.
    pub is_stuck: bool,
    /// The backend nodes whose listeners the probe knows of.
    pub listening: FxHashSet<i64>,
    /// The tree's version and size at the last search for them.
    pub searched_at: Option<(u64, usize)>,
}

impl Model {
    pub fn new(refs: Refs) -> Self {
        let (page, index, documents, directories, has_mark) = Default::default();
        Self {
            directories,
            has_mark,
            page,
            refs,
            index,
            top: None,
            reported: None,
            is_fresh: false,
            documents,
            refusal: None,
        }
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

    pub fn outline(&mut self, scope: NodeId, reader: Option<Reader>) -> Vec<Line> {
        let Self { page, refs, .. } = self;
        let in_viewport = |id| page.in_viewport(id);
        page.tree()
            .get(scope)
            .map(|scope| outline(page.tree(), scope, &in_viewport, refs, reader))
            .unwrap_or_default()
    }

    pub fn forget(&mut self, document: u32) {
        self.documents.remove(&document);
        self.page.remove_document(document);
        self.refs.forget_document(document);
    }
}
