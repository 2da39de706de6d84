//! The parts of a page that a change touched, as they were and as they are. Untouched blocks are
//! emptied, so that comparing the two costs in proportion to the change.

use rustc_hash::FxHashSet;

use crate::model::{Diff, Node, NodeId, Role, States, Tree};

pub struct Versions<'t> {
    pub diff: &'t Diff,
    pub tree: &'t Tree,
}

impl<'t> Versions<'t> {
    pub fn was(&self, id: NodeId) -> Option<&'t Node> {
        self.diff.before.get(&id).map_or_else(|| self.tree.get(id), Option::as_deref)
    }

    pub fn in_both(&self, id: NodeId) -> bool {
        self.was(id).is_some() && self.tree.get(id).is_some()
    }

    /// Whether the node went from one lasting parent to another. Being wrapped is not a move.
    pub fn changed_parent(&self, id: NodeId) -> bool {
        let parent = |node: Option<&Node>| node?.parent.filter(|parent| self.in_both(*parent));
        parent(self.was(id)).zip(parent(self.tree.get(id))).is_some_and(|(old, new)| old != new)
    }

    /// The old excerpt and the new.
    pub fn excerpts(&self) -> (Tree, Tree) {
        let mut touched = FxHashSet::default();
        let mut pending: Vec<NodeId> = self.diff.before.keys().copied().collect();
        while let Some(id) = pending.pop() {
            if touched.insert(id) {
                pending.extend([self.was(id), self.tree.get(id)].into_iter().filter_map(|node| node?.parent));
            }
        }
        (self.excerpt(&touched, |id| self.was(id)), self.excerpt(&touched, |id| self.tree.get(id)))
    }

    fn excerpt(&self, touched: &FxHashSet<NodeId>, get: impl Fn(NodeId) -> Option<&'t Node>) -> Tree {
        let mut excerpt = Tree::default();
        let Some(root) = self.tree.root() else { return excerpt };
        excerpt.set_root(root.id);
        let mut pending = vec![(root.id, false)];
        while let Some((id, whole)) = pending.pop() {
            let Some(node) = get(id).filter(|_| excerpt.get(id).is_none()) else { continue };
            let is_touched = touched.contains(&id);
            if !whole && !is_touched && node.states.contains(States::BLOCK) {
                excerpt.insert(Node { id, parent: node.parent, states: States::BLOCK, ..Node::default() });
                continue;
            }
            let whole = whole || is_read_whole(node) || (is_touched && self.needs_all_children(id));
            pending.extend(node.children.iter().map(|child| (*child, whole)));
            excerpt.insert(node.clone());
        }
        excerpt
    }

    fn needs_all_children(&self, id: NodeId) -> bool {
        let (Some(old), Some(new)) = (self.was(id), self.tree.get(id)) else { return true };
        let only_grew = |shorter: &Node, longer: &Node| {
            let mut others = longer.children.iter();
            shorter.children.iter().all(|child| others.any(|other| other == child))
        };
        old.parent != new.parent
            || is_read_whole(old)
            || is_read_whole(new)
            || !(only_grew(old, new) || only_grew(new, old))
    }
}

/// Its line is made from all that is inside it.
fn is_read_whole(node: &Node) -> bool {
    use Role::*;
    node.is_interactive()
        || node.tag == "pre"
        || matches!(node.role, Heading | Row | ListItem | Alert | Status | Log | Tooltip | Timer | Code)
}
