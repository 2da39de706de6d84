//! Walking a tree without recursion, since a page can be nested deeper than the stack allows.

use crate::model::{Node, Role, States, Tree};

#[derive(Clone, Copy)]
pub enum Step<'t> {
    Enter(&'t Node),
    Exit(&'t Node),
}

pub struct Walk<'t> {
    tree: &'t Tree,
    pending: Vec<Step<'t>>,
    /// Its children are queued only when the next step is asked for, so that they can be skipped.
    entered: Option<&'t Node>,
}

impl<'t> Walk<'t> {
    pub fn new(tree: &'t Tree, roots: &[&'t Node]) -> Self {
        Self { tree, pending: roots.iter().rev().map(|root| Step::Enter(root)).collect(), entered: None }
    }

    /// Passes over the node that was just entered: neither its children nor its exit follow.
    pub fn pass_over(&mut self) {
        self.entered = None;
    }
}

impl<'t> Iterator for Walk<'t> {
    type Item = Step<'t>;

    fn next(&mut self) -> Option<Step<'t>> {
        if let Some(node) = self.entered.take() {
            self.pending.push(Step::Exit(node));
            self.pending.extend(self.tree.children(node).rev().map(Step::Enter));
        }
        let step = self.pending.pop()?;
        if let Step::Enter(node) = step {
            self.entered = Some(node);
        }
        Some(step)
    }
}

/// Whether the text before and after this element belongs on different lines.
pub fn breaks_line(node: &Node) -> bool {
    node.states.contains(States::BLOCK) || node.tag == "br" || node.role == Role::Document
}

pub fn heading_level(node: &Node) -> u8 {
    node.level.unwrap_or(2)
}

/// What a node stands for when it is given as a scope. A heading stands for itself and all that follows,
/// up to the next heading of its rank or the end of its landmark.
pub fn section<'t>(tree: &'t Tree, node: &'t Node) -> Vec<&'t Node> {
    let mut parts = vec![node];
    if node.role != Role::Heading {
        return parts;
    }
    let ends_section = |other: &&Node| {
        (other.role == Role::Heading && heading_level(other) <= heading_level(node))
            || other.role == Role::ContentInfo
    };
    let mut inner = node;
    for parent in tree.ancestors(node) {
        for sibling in tree.children(parent).skip_while(|child| child.id != inner.id).skip(1) {
            if let Some(end) = tree.subtree(sibling).find(ends_section) {
                parts.extend(before(tree, sibling, end));
                return parts;
            }
            parts.push(sibling);
        }
        let role = parent.role;
        if role.is_landmark() || role.is_dialog() || matches!(role, Role::Article | Role::Document) {
            break;
        }
        inner = parent;
    }
    parts
}

/// The subtrees inside `outer` that come before `end`.
fn before<'t>(tree: &'t Tree, outer: &'t Node, end: &'t Node) -> Vec<&'t Node> {
    let mut parts = Vec::new();
    let mut inner = end;
    for parent in tree.ancestors(end) {
        if inner.id == outer.id {
            break;
        }
        parts.extend(tree.children(parent).rev().skip_while(|child| child.id != inner.id).skip(1));
        inner = parent;
    }
    parts.reverse();
    parts
}
