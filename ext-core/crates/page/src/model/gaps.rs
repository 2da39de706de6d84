//! Where the tree holds less than the page does.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{Node, NodeId, Role, States, Tree};

/// Beyond this many, every element that left is taken to be an undrawn row's.
const MAX_DEPARTED: usize = 200_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    /// The page is too large or too deep.
    Cut,
    /// An iframe whose document could not be read.
    Frame(NodeId),
    /// A list, grid or editor that holds only a part. `Node::part` says which.
    Window(NodeId),
}

/// The few nodes of a tree that are windows or are loading, kept so that nobody has to search for them.
#[derive(Debug, Default)]
pub struct Unfinished {
    windows: BTreeSet<NodeId>,
    busy: FxHashSet<NodeId>,
    /// Elements that left a window, and may only be out of view.
    undrawn: FxHashSet<NodeId>,
    /// The `id`s of elements that left some other place while there was a window.
    gone_ids: FxHashSet<String>,
}

impl Unfinished {
    pub fn windows(&self) -> impl Iterator<Item = NodeId> {
        self.windows.iter().copied()
    }

    pub fn is_busy(&self) -> bool {
        !self.busy.is_empty()
    }

    pub fn may_be_undrawn(&self, tree: &Tree, id: NodeId) -> bool {
        self.is_in_window(tree, Some(id)) || self.undrawn.contains(&id) || self.undrawn.len() >= MAX_DEPARTED
    }

    pub fn saw_leave(&self, id_attribute: &str) -> bool {
        self.gone_ids.contains(id_attribute)
    }

    pub(super) fn is_in_window(&self, tree: &Tree, id: Option<NodeId>) -> bool {
        let node = id.filter(|_| !self.windows.is_empty()).and_then(|id| tree.get(id));
        node.is_some_and(|node| node.part().is_some() || tree.ancestors(node).any(|it| it.part().is_some()))
    }

    pub(super) fn note(&mut self, node: &Node) {
        match node.part() {
            Some(_) => drop(self.windows.insert(node.id)),
            None => drop(self.windows.remove(&node.id)),
        }
        match node.states & (States::BUSY | States::UNSEEN) == States::BUSY {
            true => drop(self.busy.insert(node.id)),
            false => drop(self.busy.remove(&node.id)),
        }
    }

    pub(super) fn note_removal(&mut self, node: &Node, was_in_window: bool) {
        self.busy.remove(&node.id);
        self.windows.remove(&node.id);
        if node.parent.is_none() {
            *self = Self::default();
        } else if was_in_window && node.role != Role::Text && self.undrawn.len() < MAX_DEPARTED {
            self.undrawn.insert(node.id);
        } else if !was_in_window && !self.windows.is_empty() && self.gone_ids.len() < MAX_DEPARTED {
            self.gone_ids.extend(node.attribute("id").map(str::to_owned));
        }
    }
}
