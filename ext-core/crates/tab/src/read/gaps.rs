//! Says what a read leaves out.

use page::view::line::kind;
use page::view::section;
use page::{Gap, Node, Role, States};
use wire::NodeId;
use wire::text::quote;

use crate::state::model::Model;
use crate::tab::Tab;

const MAX_TOLD: usize = 4;
const NAME_CHARS: usize = 40;

/// The gaps in some parts of the page.
pub fn gaps_in(tab: &Tab, scopes: &[NodeId]) -> Vec<Gap> {
    let model = tab.model();
    let (tree, mut gaps) = (model.page.tree(), model.gaps());
    let scopes = scopes.iter().filter_map(|id| tree.get(*id)).filter(|_| !gaps.is_empty());
    let roots: Vec<&Node> = scopes.flat_map(|scope| section(tree, scope)).collect();
    let is_within = |inner: &Node, outer: &Node| {
        inner.id == outer.id || tree.ancestors(inner).any(|it| it.id == outer.id)
    };
    let is_row =
        |node: &Node| matches!(node.role, Role::Row | Role::ListItem | Role::Option | Role::TreeItem);
    // Several rows of a list stand for the list, and one stands for itself.
    let takes_rows = || {
        roots.len() > 1
            || roots.iter().any(|root| tree.subtree(root).filter(|it| is_row(it)).nth(1).is_some())
    };
    gaps.retain(|gap| match gap {
        Gap::Cut => roots.iter().any(|root| !root.is_interactive()),
        Gap::Frame(id) | Gap::Window(id) => tree.get(*id).is_some_and(|node| {
            !node.states.contains(States::UNSEEN)
                && (roots.iter().any(|root| is_within(node, root))
                    || (roots.iter().any(|root| is_within(root, node)) && takes_rows()))
        }),
    });
    gaps
}

/// Such as `n4 grid "Stock": rows 1-24 of 10,000`.
pub fn words_for_gap(tab: &Tab, gap: Gap) -> String {
    let (Gap::Frame(id) | Gap::Window(id)) = gap else {
        return "the page is too large or too deep, and part of it is left out".to_owned();
    };
    let Model { page, refs, .. } = &mut *tab.model_mut();
    let Some(node) = page.tree().get(id) else { return String::new() };
    let name =
        if node.name.is_empty() { String::new() } else { format!(" {}", quote(&node.name, NAME_CHARS)) };
    let fate = node.part().map_or(" could not be read".to_owned(), |part| format!(": {part}"));
    format!("{} {}{name}{fate}", refs.of(page.tree(), node), kind(node))
}

pub fn words_for_gaps(tab: &Tab, gaps: &[Gap]) -> Vec<String> {
    let others = (gaps.len() > MAX_TOLD).then(|| format!("and {} more", gaps.len() - MAX_TOLD));
    gaps.iter().take(MAX_TOLD).map(|gap| words_for_gap(tab, *gap)).chain(others).collect()
}
