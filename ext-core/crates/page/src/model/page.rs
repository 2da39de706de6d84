//! A tab's page: every frame's document, joined into one tree that captures keep up to date.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::diff::Journal;
use super::document::{Document, Stale};
use super::dom::ROOT;
use super::gaps::Unfinished;
use super::sayings::{Saying, sayings};
use super::{CaptureError, Diff, Node, NodeId, Role, Tree};

#[derive(Debug, Default)]
pub struct Page {
    tree: Tree,
    journal: Journal,
    /// A second journal, kept from `mark` until the document is replaced.
    marked: Option<Journal>,
    documents: FxHashMap<u32, Document>,
    top: Option<u32>,
    /// The document in each frame owner.
    frames: FxHashMap<NodeId, u32>,
    /// The frame owners in the tree.
    owners: BTreeSet<NodeId>,
    unfinished: Unfinished,
}

/// One pass over the tree.
#[derive(Default)]
struct Pass {
    built: FxHashSet<NodeId>,
    /// Nodes with the parent that let them go. Another may yet take them in.
    released: Vec<(NodeId, Option<NodeId>)>,
}

fn root_of(document: u32) -> NodeId {
    NodeId { document, local: ROOT }
}

impl Page {
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// After an error the document is empty until it gets a full capture.
    pub fn apply(&mut self, document: u32, capture: &str) -> Result<(), CaptureError> {
        let known = self.documents.contains_key(&document);
        let outcome = self.documents.entry(document).or_default().apply(capture);
        if outcome.is_err() {
            self.documents.remove(&document);
        }
        match outcome {
            Ok(stale) if known => self.refresh(document, stale),
            _ => {
                self.join_documents();
                return outcome.map(drop);
            }
        }
        Ok(())
    }

    pub fn set_top(&mut self, document: u32) {
        self.top = Some(document);
        self.frames.retain(|_, inner| *inner != document);
        self.join_documents();
    }

    /// Makes `document` the child of the iframe `owner`. Either may be captured before or after.
    pub fn attach_frame(&mut self, owner: NodeId, document: u32) {
        if self.top == Some(document) || self.frames.get(&owner) == Some(&document) {
            return;
        }
        // Out first: a document that changes owner must not end up inside itself.
        self.frames.retain(|_, inner| *inner != document);
        self.join_documents();
        self.frames.insert(owner, document);
        self.join_documents();
    }

    pub fn remove_document(&mut self, document: u32) {
        self.documents.remove(&document);
        self.frames.retain(|owner, inner| owner.document != document && *inner != document);
        self.join_documents();
    }

    /// The iframes in the tree, each with its document if one is attached.
    pub fn frame_owners(&self) -> Vec<(NodeId, Option<u32>)> {
        self.owners.iter().map(|owner| (*owner, self.frames.get(owner).copied())).collect()
    }

    /// Whether the node is in its frame's viewport, and each frame around it in its own.
    pub fn in_viewport(&self, id: NodeId) -> bool {
        let mut next = self.tree.get(id);
        while let Some(node) = next {
            let NodeId { document, local } = node.id;
            if node.role == Role::Text || local == ROOT {
                let Some(parent) = node.parent else { return true };
                next = self.tree.get(parent);
            } else if self
                .documents
                .get(&document)
                .is_some_and(|at| at.dom.viewport.binary_search(&local).is_ok())
            {
                next = self.tree.get(root_of(document));
            } else {
                break;
            }
        }
        false
    }

    /// Whether part of the page was left out for its size or depth.
    pub fn is_cut(&self) -> bool {
        self.documents.iter().any(|(id, document)| document.dom.cut && self.tree.get(root_of(*id)).is_some())
    }

    pub fn unfinished(&self) -> &Unfinished {
        &self.unfinished
    }

    /// Where the page draws just these words, whether the tree holds that place or not.
    pub fn sayings(&self, words: &str) -> Vec<Saying> {
        self.documents.iter().flat_map(|(id, document)| sayings(&document.dom, *id, words)).collect()
    }

    /// What changed since this was last called.
    pub fn take_diff(&mut self) -> Diff {
        std::mem::take(&mut self.journal).into_diff(&self.tree)
    }

    pub fn mark(&mut self) {
        self.marked = Some(Journal::default());
    }

    /// `None` if this document was never marked.
    pub fn changes_since_mark(&self) -> Option<Diff> {
        Some(self.marked.clone()?.into_diff(&self.tree))
    }

    /// Brings the root, and the children of frame owners, in line with the documents at hand.
    fn join_documents(&mut self) {
        let root = self.top.filter(|top| self.documents.contains_key(top)).map(root_of);
        let before = self.tree.root().map(|node| node.id);
        if root != before {
            self.marked = None;
            self.sweep(Vec::from_iter(before.map(|id| (id, None))));
        }
        let mut pass = Pass::default();
        if let Some(root) = root.filter(|root| Some(*root) != before) {
            self.tree.set_root(root);
            self.build(root, None, &mut pass);
        }
        for owner in self.owners.clone() {
            self.relist(owner, &mut pass);
        }
        self.sweep(pass.released);
    }

    fn refresh(&mut self, document: u32, stale: Stale) {
        let id = |local| NodeId { document, local };
        let mut pass = Pass::default();
        for local in stale.child_lists {
            self.relist(id(local), &mut pass);
        }
        for local in stale.subtrees {
            if let Some(node) = self.tree.get(id(local)).filter(|node| !pass.built.contains(&node.id)) {
                self.build(node.id, node.parent, &mut pass);
            }
        }
        self.sweep(pass.released);
        for id in stale.nodes.into_iter().map(id).filter(|id| !pass.built.contains(id)) {
            let Some(old) = self.tree.get(id) else { continue };
            if let Some(node) = self.documents.get_mut(&document).and_then(|at| at.describe(id)) {
                self.store(Node { parent: old.parent, children: old.children.clone(), ..node });
            }
        }
    }

    fn children_of(&self, id: NodeId, role: Role) -> Option<Vec<NodeId>> {
        if role == Role::Iframe {
            let inner = self.frames.get(&id).filter(|inner| self.documents.contains_key(inner));
            return Some(Vec::from_iter(inner.map(|inner| root_of(*inner))));
        }
        let locals = self.documents.get(&id.document)?.children(id.local)?;
        Some(locals.into_iter().map(|local| NodeId { local, ..id }).collect())
    }

    /// Updates a node's list of children, and builds those that are new to it.
    fn relist(&mut self, id: NodeId, pass: &mut Pass) {
        let Some(old) = self.tree.get(id).filter(|_| !pass.built.contains(&id)) else { return };
        let Some(children) = self.children_of(id, old.role).filter(|now| *now != old.children) else {
            return;
        };
        let is_new = |child: &NodeId| self.tree.get(*child).is_none_or(|child| child.parent != Some(id));
        let new: Vec<NodeId> = children.iter().copied().filter(is_new).collect();
        pass.release(old, &children);
        self.store(Node { children, ..old.clone() });
        for child in new {
            self.build(child, Some(id), pass);
        }
    }

    fn build(&mut self, root: NodeId, parent: Option<NodeId>, pass: &mut Pass) {
        let mut stack = vec![(root, parent)];
        while let Some((id, parent)) = stack.pop() {
            let Some(node) = self.documents.get_mut(&id.document).and_then(|at| at.describe(id)) else {
                continue;
            };
            let children = self.children_of(id, node.role).unwrap_or_default();
            if let Some(old) = self.tree.get(id) {
                pass.release(old, &children);
            }
            pass.built.insert(id);
            let is_done = |child: NodeId| {
                pass.built.contains(&child)
                    && self.tree.get(child).is_some_and(|child| child.parent == Some(id))
            };
            stack.extend(children.iter().filter(|child| !is_done(**child)).map(|child| (*child, Some(id))));
            self.store(Node { parent, children, ..node });
        }
    }

    fn store(&mut self, node: Node) {
        let id = node.id;
        if self.tree.get(id) == Some(&node) {
            return;
        }
        if node.role == Role::Iframe {
            self.owners.insert(id);
        }
        self.unfinished.note(&node);
        let before = self.tree.insert(node);
        self.marked.iter_mut().for_each(|marked| marked.note(id, before.clone()));
        self.journal.note(id, before);
    }

    /// Removes the subtrees that no other parent took in.
    fn sweep(&mut self, released: Vec<(NodeId, Option<NodeId>)>) {
        let in_window = |parent| self.unfinished.is_in_window(&self.tree, parent);
        let mut released: Vec<_> =
            released.into_iter().map(|(id, parent)| (id, parent, in_window(parent))).collect();
        while let Some((id, parent, was_in_window)) = released.pop() {
            if self.tree.get(id).is_some_and(|node| node.parent == parent)
                && let Some(node) = self.tree.remove(id)
            {
                released.extend(node.children.iter().map(|child| (*child, Some(id), was_in_window)));
                self.owners.remove(&id);
                self.unfinished.note_removal(&node, was_in_window);
                self.marked.iter_mut().for_each(|marked| marked.note_removal(node.clone()));
                self.journal.note_removal(node);
            }
        }
    }
}

impl Pass {
    fn release(&mut self, parent: &Node, kept: &[NodeId]) {
        if !kept.starts_with(&parent.children) {
            let kept: FxHashSet<_> = kept.iter().collect();
            let gone = parent.children.iter().filter(|child| !kept.contains(child));
            self.released.extend(gone.map(|child| (*child, Some(parent.id))));
        }
    }
}
