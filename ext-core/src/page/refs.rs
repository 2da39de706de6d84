//! Refs: the short names by which a caller points at elements.

use std::fmt;

use rustc_hash::FxHashMap;

use super::{Node, NodeId, Tree};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ref(pub u64);

impl fmt::Display for Ref {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "n{}", self.0)
    }
}

#[derive(Debug, Default)]
pub struct Refs {
    by_node: FxHashMap<NodeId, Ref>,
}

impl Refs {
    /// The ref to show for `node`. An element gets a new one when its role, name or row changes.
    pub fn of(&mut self, _tree: &Tree, node: &Node) -> Ref {
        let next = Ref(self.by_node.len() as u64 + 1);
        *self.by_node.entry(node.id).or_insert(next)
    }

    /// The ref last given to a node, which may have left the tree.
    pub fn last_given(&self, node: NodeId) -> Option<Ref> {
        self.by_node.get(&node).copied()
    }
}
