//! What changed in the tree, worked out from a journal of the nodes that were touched.

use rustc_hash::{FxHashMap, FxHashSet};

use super::order::DocumentOrder;
use super::{Node, NodeId, Tree};

#[derive(Debug, Clone, Default)]
pub struct Diff {
    /// Each node that was touched, as it was; `None` if it is new. It may be the same again by now.
    pub before: FxHashMap<NodeId, Option<Box<Node>>>,
    /// Roots of new subtrees, in document order. A node that moved to another parent is among them.
    pub added: Vec<NodeId>,
    /// Roots of the subtrees that left, as they were, in their former order. So is a node that moved.
    pub removed: Vec<Node>,
    /// Those roots and all that left with them. It has no root: use `get`, `subtree`, `text` and `label`.
    pub removed_tree: Tree,
    /// Nodes that differ in more than their children, each with what it was, in document order.
    pub changed: Vec<(Node, NodeId)>,
    /// Parents whose remaining children are in another order, in document order.
    pub reordered: Vec<NodeId>,
}

impl Diff {
    pub fn is_empty(&self) -> bool {
        self.added.is_empty()
            && self.removed.is_empty()
            && self.changed.is_empty()
            && self.reordered.is_empty()
    }
}

/// Each touched node as it was when the last diff was taken; `None` if it was not in the tree.
#[derive(Debug, Clone, Default)]
pub(super) struct Journal {
    before: FxHashMap<NodeId, Option<Box<Node>>>,
}

impl Journal {
    pub fn note(&mut self, id: NodeId, before: Option<Node>) {
        self.before.entry(id).or_insert_with(|| before.map(Box::new));
    }

    /// A node that came and went between two diffs leaves no trace, so a restless page cannot fill the journal.
    pub fn note_removal(&mut self, node: Node) {
        if matches!(self.before.get(&node.id), Some(None)) {
            self.before.remove(&node.id);
        } else {
            self.note(node.id, Some(node));
        }
    }

    pub fn into_diff(self, tree: &Tree) -> Diff {
        let was = |id: NodeId| self.before.get(&id).map_or_else(|| tree.get(id), Option::as_deref);
        let mut diff = Diff::default();
        let mut removed = Vec::new();
        let mut changed = Vec::new();
        for (&id, before) in &self.before {
            let (before, now) = (before.as_deref(), tree.get(id));
            if let (Some(before), Some(now)) = (before, now) {
                if !looks_the_same(before, now) {
                    changed.push(id);
                }
                if is_reordered(&before.children, &now.children) {
                    diff.reordered.push(id);
                }
                if before.parent == now.parent {
                    continue;
                }
            }
            if now.is_some_and(|node| node.parent.is_none_or(|parent| was(parent).is_some())) {
                diff.added.push(id);
            }
            if before.is_some_and(|node| node.parent.is_none_or(|parent| tree.get(parent).is_some())) {
                removed.push(id);
            }
        }
        for ids in [&mut diff.added, &mut diff.reordered, &mut changed] {
            sort_in_document_order(ids, |id| tree.get(id));
        }
        sort_in_document_order(&mut removed, was);
        diff.changed = changed.into_iter().filter_map(|id| Some((was(id)?.clone(), id))).collect();
        diff.removed = removed.iter().filter_map(|id| was(*id).cloned()).collect();
        while let Some(id) = removed.pop() {
            if let (Some(node), None) = (was(id), diff.removed_tree.get(id)) {
                removed.extend(&node.children);
                diff.removed_tree.insert(node.clone());
            }
        }
        Diff { before: self.before, ..diff }
    }
}

fn looks_the_same(a: &Node, b: &Node) -> bool {
    (a.role, a.states, a.level, &a.name, &a.description, &a.value, &a.attributes)
        == (b.role, b.states, b.level, &b.name, &b.description, &b.value, &b.attributes)
}

fn is_reordered(before: &[NodeId], now: &[NodeId]) -> bool {
    if before.starts_with(now) || now.starts_with(before) {
        return false;
    }
    let old: FxHashSet<_> = before.iter().collect();
    let new: FxHashSet<_> = now.iter().collect();
    !before.iter().filter(|id| new.contains(id)).eq(now.iter().filter(|id| old.contains(id)))
}

fn sort_in_document_order<'t>(ids: &mut [NodeId], get: impl Fn(NodeId) -> Option<&'t Node>) {
    let family = |id| get(get(id)?.parent?).map(|parent| (parent.id, parent.children.as_slice()));
    DocumentOrder::new(family).sort(ids);
}
