//! An element's surroundings.

use serde::Serialize;
use wire::text::clip;

use super::entries::classify;
use super::line::{kind, state_words};
use crate::model::{Node, NodeId, Refs, Role, Tree};

const TEXT_CHARS: usize = 160;
const ANCESTORS: usize = 4;

#[derive(Debug, PartialEq)]
pub struct Inspection {
    pub target: NodeId,
    /// The nearest row, form, dialog or landmark around the target.
    pub context_root: NodeId,
    /// From the parent outwards.
    pub ancestors: Vec<NodeId>,
    pub siblings: Vec<NodeId>,
    pub nearby_interactives: Vec<NodeId>,
    pub children: Vec<NodeId>,
}

/// `limit` caps each list. Siblings and interactive elements are those nearest to the target.
pub fn inspect(tree: &Tree, node: &Node, limit: usize) -> Inspection {
    let is_context = |outer: &&Node| {
        outer.role.is_landmark()
            || outer.role.is_dialog()
            || matches!(outer.role, Role::Row | Role::ListItem | Role::Article | Role::Group | Role::Document)
    };
    let context_root = tree.ancestors(node).find(is_context).unwrap_or(node);
    let is_element = |other: &&Node| other.role != Role::Text;
    let siblings = tree.ancestors(node).take(1).flat_map(|parent| tree.children(parent)).filter(is_element);
    let interactives =
        tree.subtree(context_root).filter(|other| other.is_interactive() || other.id == node.id);
    let ancestors = tree
        .ancestors(node)
        .enumerate()
        .filter(|(distance, outer)| *distance == 0 || classify(tree, outer).is_some())
        .map(|(_, outer)| outer.id);
    Inspection {
        target: node.id,
        context_root: context_root.id,
        ancestors: ancestors.take(ANCESTORS.min(limit)).collect(),
        siblings: nearest(siblings, node.id, limit),
        nearby_interactives: nearest(interactives, node.id, limit),
        children: tree.children(node).filter(is_element).take(limit).map(|child| child.id).collect(),
    }
}

/// The `limit` nodes around `centre`, in their order.
fn nearest<'t>(nodes: impl Iterator<Item = &'t Node>, centre: NodeId, limit: usize) -> Vec<NodeId> {
    let mut ids: Vec<NodeId> = nodes.map(|node| node.id).collect();
    let position = ids.iter().position(|id| *id == centre).unwrap_or(0);
    ids.retain(|id| *id != centre);
    let start = position.saturating_sub(limit / 2).min(ids.len().saturating_sub(limit));
    ids.into_iter().skip(start).take(limit).collect()
}

/// What the tree knows of an inspected node.
#[derive(Debug, Default, Serialize)]
pub struct Summary {
    node_id: String,
    kind: String,
    role: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    value: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    states: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    href: String,
    interactive: bool,
}

pub fn summary(tree: &Tree, node: &Node, refs: &mut Refs) -> Summary {
    let clipped = |text: &str| clip(text, TEXT_CHARS).into_owned();
    Summary {
        node_id: refs.of(tree, node).to_string(),
        kind: clipped(if kind(node) == "generic" { &node.tag } else { kind(node) }),
        role: node.role.to_string(),
        name: clipped(node.name.trim()),
        text: clipped(&tree.text(node, TEXT_CHARS + 1)),
        value: clipped(node.value.as_deref().unwrap_or_default()),
        states: Vec::from_iter(state_words(node)).join(" "),
        href: node.attribute("href").unwrap_or_default().to_owned(),
        interactive: node.is_interactive(),
    }
}
