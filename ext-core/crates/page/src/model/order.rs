//! Puts a few nodes in document order without walking the whole tree.

use std::hash::Hash;

use rustc_hash::FxHashMap;

pub(super) struct DocumentOrder<Id, Family> {
    /// Gives a node's parent and that parent's children.
    family: Family,
    /// Each parent that is met has its children numbered once.
    positions: FxHashMap<Id, usize>,
}

impl<'t, Id: Copy + Eq + Hash + 't, Family: Fn(Id) -> Option<(Id, &'t [Id])>> DocumentOrder<Id, Family> {
    pub fn new(family: Family) -> Self {
        Self { family, positions: FxHashMap::default() }
    }

    pub fn sort(&mut self, ids: &mut [Id]) {
        ids.sort_by_cached_key(|id| self.path(*id));
    }

    fn path(&mut self, mut id: Id) -> Vec<usize> {
        let mut path = Vec::new();
        while let Some((parent, siblings)) = (self.family)(id) {
            if !self.positions.contains_key(&id) {
                self.positions.extend(siblings.iter().copied().zip(0..));
            }
            path.extend(self.positions.get(&id));
            id = parent;
        }
        path.reverse();
        path
    }
}
