//! From a path to a node, or to the paths that the caller may have meant.

use wire::text::clip;
use wire::{Code, Error, Result};

use super::names::{base_name, stem};
use super::{Files, is_listed};
use crate::model::Node;
use crate::search::by_name;
use crate::view::address;

const SUGGESTIONS: usize = 5;
/// How alike two names must be, from 0 to 1, for one to be suggested for the other.
const ALIKE: f64 = 0.6;
const COMPARED_CHARS: usize = 60;

/// The candidates whose names are most like `wanted`, the best first.
pub fn closest<T>(wanted: &str, candidates: impl Iterator<Item = (String, T)>, limit: usize) -> Vec<T> {
    let wanted = clip(wanted, COMPARED_CHARS).to_lowercase();
    let likeness = |name: &str| {
        let (own, other) = (wanted.chars().count(), name.chars().count());
        let share = own.min(other) as f64 / own.max(other).max(1) as f64;
        match share {
            _ if own > 1 && name.contains(&wanted) => ALIKE + (1.0 - ALIKE) * share,
            ..ALIKE => 0.0,
            _ => strsim::normalized_damerau_levenshtein(&wanted, name),
        }
    };
    let mut scored: Vec<(f64, T)> =
        candidates.map(|(name, item)| (likeness(&name), item)).filter(|(score, _)| *score >= ALIKE).collect();
    scored.sort_by(|left, right| right.0.total_cmp(&left.0));
    scored.into_iter().take(limit).map(|(_, item)| item).collect()
}

impl<'t> Files<'t> {
    /// The listed nodes in these subtrees, in document order.
    pub fn all_in(&self, roots: Vec<&'t Node>) -> impl Iterator<Item = &'t Node> + use<'t> {
        let tree = self.tree;
        roots.into_iter().flat_map(|root| tree.subtree(root)).filter(|node| is_listed(tree, node))
    }

    pub fn at(&mut self, names: &[String]) -> Option<&'t Node> {
        names.iter().try_fold(self.root, |at, name| self.child(at, name))
    }

    /// A name that is not in its directory may be further down, if only one element there has it.
    /// Paths in errors lead from `cwd`.
    pub fn follow(&mut self, start: &'t Node, names: &[String], cwd: &'t Node) -> Result<&'t Node> {
        names.iter().try_fold(start, |at, name| match name.as_str() {
            ".." => Ok(self.parent(at).unwrap_or(at)),
            _ => self.child(at, &name.to_lowercase()).map_or_else(|| self.below(at, name, cwd), Ok),
        })
    }

    fn below(&mut self, directory: &'t Node, name: &str, cwd: &'t Node) -> Result<&'t Node> {
        let wanted = name.to_lowercase();
        let scope = crate::view::section(self.tree, directory);
        let inside = self.all_in(scope).skip(1);
        let found: Vec<&Node> = inside.filter(|node| base_name(self.tree, node) == wanted).collect();
        self.only(name, &found, cwd).unwrap_or_else(|| Err(self.not_found(name, cwd)))
    }

    /// The one element that the page calls so. Of several, one that suits.
    pub fn called(
        &mut self,
        name: &str,
        cwd: &'t Node,
        suits: fn(&Node) -> bool,
    ) -> Option<Result<&'t Node>> {
        let tree = self.tree;
        let is_below = |node: &&Node| tree.ancestors(node).any(|outer| outer.id == cwd.id);
        let found: Vec<&Node> =
            by_name(tree, name, None).into_iter().filter_map(|id| tree.get(id)).filter(is_below).collect();
        let suitable: Vec<&Node> = found.iter().copied().filter(|node| suits(node)).collect();
        let is_meant = !suitable.is_empty() || self.loosely(name, cwd, suits).is_none();
        self.only(name, if suitable.is_empty() { &found } else { &suitable }, cwd).filter(|_| is_meant)
    }

    /// The one suitable element whose name holds `words`.
    pub fn loosely(
        &mut self,
        words: &str,
        cwd: &'t Node,
        suits: fn(&Node) -> bool,
    ) -> Option<Result<&'t Node>> {
        let wanted = Some(stem(words)).filter(|stem| !stem.is_empty())?;
        let suitable = self.all_in(vec![cwd]).filter(|node| suits(node));
        let found: Vec<&Node> =
            suitable.filter(|node| base_name(self.tree, node).contains(&wanted)).collect();
        self.only(words, &found, cwd)
    }

    fn only(&mut self, name: &str, found: &[&'t Node], cwd: &'t Node) -> Option<Result<&'t Node>> {
        let (first, others) = found.split_first()?;
        let destination = |node| address(node).filter(|address| !address.ends_with('#'));
        if others.iter().all(|other| destination(first).is_some() && destination(first) == destination(other))
        {
            return Some(Ok(first));
        }
        let message =
            format!("{name:.60}: {} elements match. Use a path: {}", found.len(), self.paths(found, cwd));
        Some(Err(Code::AmbiguousTarget.error(message)))
    }

    fn not_found(&mut self, name: &str, cwd: &'t Node) -> Error {
        let named = self.all_in(vec![self.root]).skip(1).map(|node| (base_name(self.tree, node), node));
        let alike = closest(&stem(name), named, SUGGESTIONS);
        Code::TargetNotFound.error(match alike.as_slice() {
            [] => format!("{name:.60}: no such element. Look for it with ls or find."),
            _ => format!("{name:.60}: no such element. Did you mean {}?", self.paths(&alike, cwd)),
        })
    }

    fn paths(&mut self, nodes: &[&'t Node], cwd: &'t Node) -> String {
        let path = |node: &&'t Node| {
            self.show(node);
            self.path(cwd, node)
        };
        nodes.iter().take(SUGGESTIONS).map(path).collect::<Vec<_>>().join(", ")
    }
}
