//! Refs: the short names by which a caller points at elements. A ref is never given to another element.

use std::{cell::Cell, fmt, ops::RangeInclusive, rc::Rc};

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
    /// The caller acted on it and it has no look-alike, so it keeps its ref as a count moves on.
    counts: bool,
    /// When the caller acted on it, another element was just like it.
    has_twin: bool,
    /// The tree's versions at which it was first and last shown.
    seen: RangeInclusive<u64>,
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
            binding.seen = *binding.seen.start()..=tree.version();
            return given;
        }
        self.sweep(tree);
        self.counter.set(self.counter.get() + 1);
        let new = Ref(self.counter.get());
        let seen = tree.version()..=tree.version();
        self.bindings
            .insert(new, Binding { node: node.id, shown: now, counts: false, has_twin: false, seen });
        self.by_node.insert(node.id, new);
        new
    }

    /// The ref last given to a node, which may have left the tree.
    pub fn last_given(&self, node: NodeId) -> Option<Ref> {
        self.by_node.get(&node).copied()
    }

    /// The node that it was last bound to, whatever has become of that.
    pub fn node_of(&self, wanted: Ref) -> Option<NodeId> {
        self.bindings.get(&wanted).map(|binding| binding.node)
    }

    pub fn knows(&self, wanted: Ref) -> bool {
        self.bindings.contains_key(&wanted)
    }

    pub fn look_up(&mut self, tree: &Tree, wanted: Ref) -> Lookup {
        let Some(binding) = self.bindings.get(&wanted) else { return Lookup::Unknown };
        let now = tree.get(binding.node);
        if now.is_some_and(|node| binding.fits(&Identity::of(tree, node))) {
            return Lookup::Same(binding.node);
        }
        let alike = look_alikes(tree, binding.node, &binding.shown);
        let only = |suits: &dyn Fn(&Identity) -> bool| {
            let mut found = alike.iter().filter(|(_, other)| suits(other));
            found.next().filter(|_| found.next().is_none()).map(|(id, _)| *id)
        };
        let shown = &binding.shown;
        let heir = only(&|other| shown.passes_to(other));
        let repriced =
            || only(&|other| shown.of_item && alike.len() > 1 && shown.is_same_but_for_readings(other));
        let heir = heir.filter(|_| !self.had_peer(binding, Identity::holds));
        let same = || {
            repriced().filter(|it| {
                *it == binding.node && !self.had_peer(binding, Identity::is_same_but_for_readings)
            })
        };
        let recounted = || {
            let stands_there = |node| alike.iter().any(|(id, other)| *id == node && shown.stands_as(other));
            only(&|other| shown.is_same_but_for_counts(other))
                .filter(|it| *it == binding.node || stands_there(*it))
                .filter(|_| !self.had_peer(binding, Identity::is_same_but_for_counts))
        };
        match heir.or_else(same).or_else(recounted) {
            Some(node) if node == binding.node => return Lookup::Same(node),
            Some(node) => {
                self.bindings.entry(wanted).and_modify(|binding| binding.node = node);
                self.by_node.entry(node).or_insert(wanted);
                return Lookup::Rebound(node);
            }
            None => {}
        }
        let candidates = alike.iter().map(|(id, _)| *id).take(MAX_CANDIDATES).collect();
        Lookup::Stale {
            shown: binding.shown.clone(),
            node: binding.node,
            is_in_tree: now.is_some(),
            candidates,
        }
    }

    /// Whether another element was so alike at the time that nothing tells which of them is left.
    fn had_peer(&self, binding: &Binding, is_alike: fn(&Identity, &Identity) -> bool) -> bool {
        let overlaps = |other: &Binding| {
            other.seen.start() <= binding.seen.end() && binding.seen.start() <= other.seen.end()
        };
        let is_peer = |other: &Binding| {
            other.node != binding.node
                && other.node.document == binding.node.document
                && overlaps(other)
                && is_alike(&binding.shown, &other.shown)
                && binding.shown.stands_as(&other.shown)
        };
        binding.has_twin || self.bindings.values().any(is_peer)
    }

    /// To be called just before the caller acts on `node`.
    pub fn note_action(&mut self, tree: &Tree, node: NodeId) {
        let Some(binding) = self.last_given(node).and_then(|given| self.bindings.get_mut(&given)) else {
            return;
        };
        if !binding.counts && (binding.shown.has_numbers() || binding.shown.of_item) {
            let mut others = look_alikes(tree, node, &binding.shown);
            others.retain(|(id, _)| *id != node);
            binding.has_twin = others.iter().any(|(_, other)| binding.shown == *other);
            binding.counts = binding.shown.has_numbers()
                && !others.iter().any(|(_, other)| binding.shown.is_same_but_for_counts(other));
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
        self.shown.holds(now) || (self.counts && self.shown.is_same_but_for_counts(now))
    }
}

/// The elements of one document with the same role and, numbers aside, the same name.
fn look_alikes(tree: &Tree, beside: NodeId, shown: &Identity) -> Vec<(NodeId, Identity)> {
    let plain = without_numbers(&shown.label);
    let peers = tree.iter().filter(|node| node.id.document == beside.document && node.role == shown.role);
    let alike = peers.filter(|node| without_numbers(&label(tree, node)) == plain);
    alike.map(|node| (node.id, Identity::of(tree, node))).collect()
}
