//! Tells cards, which no role marks, by their likeness to their siblings.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::model::{Node, Role, Tree};

const COMPARED_NODES: usize = 80;
const COMPARED_SIBLINGS: usize = 4;

/// Its role says that it is one of several.
pub fn is_row_like(node: &Node) -> bool {
    matches!(node.role, Role::Row | Role::ListItem | Role::Article | Role::TreeItem)
}

/// The ways, by their tags, from an element to its texts and controls.
pub struct Likeness {
    ways: FxHashSet<u64>,
    first_way: Option<u64>,
    parts: usize,
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl Likeness {
    pub fn of(tree: &Tree, node: &Node) -> Self {
        let mut likeness = Self { ways: FxHashSet::default(), first_way: None, parts: 0 };
        let mut pending = vec![(node, hash(&node.tag))];
        for _ in 0..COMPARED_NODES {
            let Some((next, way)) = pending.pop() else { break };
            let is_control = next.role.is_control() && next.role != Role::Link && next.id != node.id;
            if is_control || (next.role == Role::Text && !next.name.trim().is_empty()) {
                likeness.ways.insert(way);
                likeness.first_way.get_or_insert(way);
                likeness.parts += 1;
            } else {
                let children = next.children.iter().take(COMPARED_NODES).rev().filter_map(|id| tree.get(*id));
                pending.extend(children.map(|child| (child, hash((way, &child.tag)))));
            }
        }
        likeness
    }

    /// Each has several parts, and either may lack a few of the other's.
    pub fn is_like(&self, other: &Self) -> bool {
        let shared = self.ways.intersection(&other.ways).count();
        self.parts.min(other.parts) > 1 && 2 * shared >= self.ways.len().max(other.ways.len())
    }

    pub fn begins_like(&self, other: &Self) -> bool {
        self.first_way.is_some() && self.first_way == other.first_way
    }
}

/// The nearest siblings that are of its kind. None, unless it is a row or a card.
pub fn peers<'t>(tree: &'t Tree, node: &'t Node) -> Vec<&'t Node> {
    let may_be_card = matches!(
        node.role,
        Role::Generic | Role::Link | Role::Group | Role::Figure | Role::Form | Role::Region
    );
    let Some(parent) = node.parent.and_then(|id| tree.get(id)).filter(|_| may_be_card || is_row_like(node))
    else {
        return Vec::new();
    };
    let position = parent.children.iter().position(|id| *id == node.id).unwrap_or(0);
    let is_same_kind = |other: &&Node| (other.role, &other.tag) == (node.role, &node.tag);
    let (before, after) = parent.children.split_at(position);
    let before =
        before.iter().rev().filter_map(|id| tree.get(*id)).filter(is_same_kind).take(COMPARED_SIBLINGS);
    let after =
        after.iter().skip(1).filter_map(|id| tree.get(*id)).filter(is_same_kind).take(COMPARED_SIBLINGS);
    let own = (!is_row_like(node)).then(|| Likeness::of(tree, node));
    before
        .chain(after)
        .filter(|other| own.as_ref().is_none_or(|own| own.is_like(&Likeness::of(tree, other))))
        .collect()
}
