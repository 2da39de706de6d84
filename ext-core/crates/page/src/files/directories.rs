//! Which nodes are listed, and the names that they keep while their siblings come and go.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::base_name;
use crate::model::{Node, NodeId, Ref, Refs, Role, Tree};
use crate::view::line::kind;

/// What the shell remembers of one tab's page.
#[derive(Default)]
pub struct Directories {
    root: Option<NodeId>,
    known: FxHashMap<NodeId, Rc<Directory>>,
    /// The ref that each path had when it was last printed.
    shown: FxHashMap<String, Ref>,
}

#[derive(Default)]
struct Directory {
    version: u64,
    order: Vec<NodeId>,
    names: FxHashMap<NodeId, Name>,
    /// For each base, the highest number given while any of its holders is still there.
    highest: FxHashMap<String, usize>,
}

#[derive(Clone)]
struct Name {
    base: String,
    full: String,
}

/// One tab's page, for the length of one command.
pub struct Files<'t> {
    pub tree: &'t Tree,
    pub root: &'t Node,
    pub refs: &'t mut Refs,
    /// What paths start with when the caller is not in this tab.
    pub prefix: String,
    directories: &'t mut Directories,
}

/// Plain wrappers give way to their children, and text gives way to an element that it names.
pub fn is_listed(tree: &Tree, node: &Node) -> bool {
    match node.role {
        Role::Text => {
            let says_it =
                |outer: &Node| is_named_by_text(outer) && tree.label(outer).contains(node.name.trim());
            node.name.chars().any(char::is_alphanumeric) && !holder(tree, node).is_some_and(says_it)
        }
        Role::Document => node.parent.is_none(),
        Role::Generic | Role::RowGroup | Role::Code => {
            matches!(kind(node), "textbox" | "scrollable" | "clickable" | "canvas" | "video" | "audio")
                || !node.name.trim().is_empty()
        }
        _ => true,
    }
}

fn is_named_by_text(node: &Node) -> bool {
    use Role::*;
    node.is_interactive()
        || matches!(node.role, Heading | Cell | GridCell | ColumnHeader | RowHeader | Tooltip)
}

fn holder<'t>(tree: &'t Tree, node: &'t Node) -> Option<&'t Node> {
    tree.ancestors(node).find(|outer| is_listed(tree, outer))
}

impl<'t> Files<'t> {
    /// `None` while the tab has no document.
    pub fn new(tree: &'t Tree, refs: &'t mut Refs, directories: &'t mut Directories) -> Option<Self> {
        let root = tree.root()?;
        if directories.root != Some(root.id) {
            *directories = Directories { root: Some(root.id), ..Directories::default() };
        }
        // A page that lives for hours must not fill the memory with what it once showed.
        if directories.known.len() > 2 * tree.node_count() {
            directories.known.retain(|id, _| tree.get(*id).is_some());
        }
        Some(Self { tree, root, refs, prefix: String::new(), directories })
    }

    fn listed_under(&self, node: &'t Node) -> impl Iterator<Item = &'t Node> + use<'t> {
        let tree = self.tree;
        let mut stack: Vec<&Node> = tree.children(node).rev().collect();
        std::iter::from_fn(move || {
            loop {
                let next = stack.pop()?;
                if is_listed(tree, next) {
                    return Some(next);
                }
                stack.extend(tree.children(next).rev());
            }
        })
    }

    fn directory(&mut self, node: &'t Node) -> Rc<Directory> {
        let version = self.tree.version();
        let former = self.directories.known.get(&node.id).cloned().unwrap_or_default();
        if former.version == version {
            return former;
        }
        let bases: Vec<_> =
            self.listed_under(node).map(|child| (child.id, base_name(self.tree, child))).collect();
        let directory = Rc::new(former.renewed(version, bases));
        self.directories.known.insert(node.id, Rc::clone(&directory));
        directory
    }

    pub fn children(&mut self, node: &'t Node) -> Vec<&'t Node> {
        self.directory(node).order.iter().filter_map(|id| self.tree.get(*id)).collect()
    }

    pub fn has_children(&self, node: &'t Node) -> bool {
        self.listed_under(node).next().is_some()
    }

    pub fn is_directory(&self, node: &'t Node) -> bool {
        let holds = node.role.is_landmark() || node.role.is_dialog() || node.parent.is_none();
        holds || (!node.is_interactive() && self.has_children(node))
    }

    pub fn parent(&self, node: &'t Node) -> Option<&'t Node> {
        holder(self.tree, node)
    }

    /// The node itself if it is listed, or else the directory that it is in.
    pub fn nearest_listed(&self, node: &'t Node) -> &'t Node {
        if is_listed(self.tree, node) { node } else { self.parent(node).unwrap_or(self.root) }
    }

    pub fn name(&mut self, node: &'t Node) -> String {
        let name = self.parent(node).and_then(|parent| self.directory(parent).names.get(&node.id).cloned());
        name.map_or_else(|| kind(node).to_owned(), |name| name.full)
    }

    pub fn child(&mut self, node: &'t Node, name: &str) -> Option<&'t Node> {
        let directory = self.directory(node);
        self.tree.get(*directory.names.iter().find(|(_, own)| own.full == name)?.0)
    }

    /// The names from the tab's root down to `node`.
    pub fn names_to(&mut self, node: &'t Node) -> Vec<String> {
        let line: Vec<_> =
            std::iter::successors(Some(self.nearest_listed(node)), |at| self.parent(at)).collect();
        line.into_iter().rev().skip(1).map(|at| self.name(at)).collect()
    }

    /// The path that leads from `start` to `node`.
    pub fn path(&mut self, start: &'t Node, node: &'t Node) -> String {
        let (from, to) = (self.names_to(start), self.names_to(node));
        let shared = from.iter().zip(&to).take_while(|(left, right)| left == right).count();
        let up = std::iter::repeat_n("..", from.len() - shared);
        let steps: Vec<&str> = up.chain(to.iter().skip(shared).map(String::as_str)).collect();
        if steps.is_empty() { ".".to_owned() } else { self.prefix.clone() + &steps.join("/") }
    }

    /// Notes that the caller now knows `node` by its path, so that a later action checks that it is the same.
    pub fn show(&mut self, node: &'t Node) {
        if node.role != Role::Text {
            let path = self.names_to(node).join("/");
            self.directories.shown.insert(path, self.refs.of(self.tree, node));
        }
    }

    pub fn shown_at(&self, names: &[String]) -> Option<Ref> {
        self.directories.shown.get(&names.join("/")).copied()
    }
}

impl Directory {
    fn renewed(&self, version: u64, bases: Vec<(NodeId, String)>) -> Self {
        let mut next = Self { version, order: bases.iter().map(|(id, _)| *id).collect(), ..Self::default() };
        let (kept, new): (Vec<_>, Vec<_>) = bases
            .into_iter()
            .partition(|(id, base)| self.names.get(id).is_some_and(|name| name.base == *base));
        for (id, base) in kept {
            next.names.extend(self.names.get(&id).map(|name| (id, name.clone())));
            let highest = self.highest.get(&base).copied().unwrap_or(1);
            next.highest.insert(base, highest);
        }
        let mut taken: FxHashSet<String> = next.names.values().map(|name| name.full.clone()).collect();
        for (id, base) in new {
            let number = next.highest.entry(base.clone()).or_default();
            let full = loop {
                *number += 1;
                let full = if *number == 1 { base.clone() } else { format!("{base}_{number}") };
                if taken.insert(full.clone()) {
                    break full;
                }
            };
            next.names.insert(id, Name { base, full });
        }
        next
    }
}
