//! Refs: the short names by which a caller points at elements. A ref is never given to another element.

use std::{cell::Cell, fmt, rc::Rc};

use rustc_hash::FxHashMap;

use super::identity::{Identity, label, without_numbers};
use super::{Node, NodeId, Tree};

/// Refs of elements that have left are kept, for rebinding, until there are this many more.
const SWEEP_AFTER: usize = 20_000;
const MAX_CANDIDATES: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ref(pub u64);

impl Ref {
    /// Takes `n12`, and `node-12` as other tools write it.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_start_matches('@').to_ascii_lowercase();
        text.strip_prefix("node-").or(text.strip_prefix('n'))?.parse().ok().map(Self)
    }
}

impl fmt::Display for Ref {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "n{}", self.0)
    }
}

/// The last ref given out, shared by all tabs.
pub type RefCounter = Rc<Cell<u64>>;

#[derive(Debug)]
struct Binding {
    node: NodeId,
    shown: Identity,
    /// The caller acted on it and it has no look-alike, so a number in or beside it may move on.
    counts: bool,
}

#[derive(Debug, PartialEq)]
pub enum Lookup {
    Same(NodeId),
    /// The element was rendered again, and this is certainly it.
    Rebound(NodeId),
    Stale {
        shown: Identity,
        node: NodeId,
        is_in_tree: bool,
        candidates: Vec<NodeId>,
    },
    Unknown,
}

#[derive(Debug, Default)]
pub struct Refs {
    counter: RefCounter,
    bindings: FxHashMap<Ref, Binding>,
    by_node: FxHashMap<NodeId, Ref>,
    kept_by_last_sweep: usize,
}

impl Refs {
    pub fn new(counter: RefCounter) -> Self {
        Self { counter, ..Self::default() }
    }

    /// The ref to show for `node`. An element gets a new one when its role, name or row changes.
    pub fn of(&mut self, tree: &Tree, node: &Node) -> Ref {
        let now = Identity::of(tree, node);
        if let Some(given) = self.last_given(node.id)
            && let Some(binding) = self.bindings.get_mut(&given)
            && binding.node == node.id
            && binding.fits(&now)
        {
            binding.shown = now;
            return given;
        }
        self.sweep(tree);
        self.counter.set(self.counter.get() + 1);
        let new = Ref(self.counter.get());
        self.bindings.insert(new, Binding { node: node.id, shown: now, counts: false });
        self.by_node.insert(node.id, new);
        new
    }

    /// The ref last given to a node, which may have left the tree.
    pub fn last_given(&self, node: NodeId) -> Option<Ref> {
        self.by_node.get(&node).copied()
    }

    pub fn knows(&self, wanted: Ref) -> bool {
        self.bindings.contains_key(&wanted)
    }

    pub fn look_up(&mut self, tree: &Tree, wanted: Ref) -> Lookup {
        let Some(binding) = self.bindings.get_mut(&wanted) else { return Lookup::Unknown };
        let now = tree.get(binding.node);
        if now.is_some_and(|node| binding.fits(&Identity::of(tree, node))) {
            return Lookup::Same(binding.node);
        }
        let alike = look_alikes(tree, binding.node, &binding.shown);
        let mut heirs = alike.iter().filter(|(_, other)| {
            binding.shown.passes_to(other) || (binding.counts && binding.shown.is_same_but_for_numbers(other))
        });
        if let (Some((heir, _)), None) = (heirs.next(), heirs.next()) {
            binding.node = *heir;
            self.by_node.entry(*heir).or_insert(wanted);
            return Lookup::Rebound(*heir);
        }
        let candidates = alike.iter().map(|(id, _)| *id).take(MAX_CANDIDATES).collect();
        Lookup::Stale {
            shown: binding.shown.clone(),
            node: binding.node,
            is_in_tree: now.is_some(),
            candidates,
        }
    }

    /// To be called just before the caller acts on `node`.
    pub fn note_action(&mut self, tree: &Tree, node: NodeId) {
        let Some(binding) = self.last_given(node).and_then(|given| self.bindings.get_mut(&given)) else {
            return;
        };
        if !binding.counts && binding.shown.has_numbers() {
            let alike = look_alikes(tree, node, &binding.shown);
            binding.counts =
                !alike.iter().any(|(id, other)| *id != node && binding.shown.is_same_but_for_numbers(other));
        }
    }

    pub fn forget_document(&mut self, document: u32) {
        self.retain(|node| node.document != document);
    }

    fn sweep(&mut self, tree: &Tree) {
        if self.bindings.len() >= self.kept_by_last_sweep + SWEEP_AFTER {
            self.retain(|node| tree.get(node).is_some());
            // A node that is renamed without end leaves a trail of refs.
            let by_node = &self.by_node;
            self.bindings.retain(|given, binding| by_node.get(&binding.node) == Some(given));
            self.kept_by_last_sweep = self.bindings.len();
        }
    }

    fn retain(&mut self, keep: impl Fn(NodeId) -> bool) {
        self.bindings.retain(|_, binding| keep(binding.node));
        self.by_node.retain(|node, _| keep(*node));
        self.kept_by_last_sweep = self.kept_by_last_sweep.min(self.bindings.len());
    }
}

impl Binding {
    fn fits(&self, now: &Identity) -> bool {
        self.shown.holds(now) || (self.counts && self.shown.is_same_but_for_numbers(now))
    }
}

/// The elements of one document with the same role and, numbers aside, the same name.
fn look_alikes(tree: &Tree, beside: NodeId, shown: &Identity) -> Vec<(NodeId, Identity)> {
    let plain = without_numbers(&shown.label);
    let peers = tree.iter().filter(|node| node.id.document == beside.document && node.role == shown.role);
    let alike = peers.filter(|node| without_numbers(&label(tree, node)) == plain);
    alike.map(|node| (node.id, Identity::of(tree, node))).collect()
}
