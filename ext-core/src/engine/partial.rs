//! Says what a read leaves out.

use page::view::line::kind;
use page::view::section;
use page::{Gap, Node, NodeId, Role, States};
use wire::text::quote;

use super::Tab;
use super::reply::Output;
use super::tab::{Model, Readiness};

const MAX_TOLD: usize = 4;
const NAME_CHARS: usize = 40;

impl Tab {
    /// The gaps in some parts of the page.
    pub fn gaps_in(&self, scopes: &[NodeId]) -> Vec<Gap> {
        let model = self.model();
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
    pub fn words_for_gap(&self, gap: Gap) -> String {
        let (Gap::Frame(id) | Gap::Window(id)) = gap else {
            return "the page is too large or too deep, and part of it is left out".to_owned();
        };
        let Model { page, refs, .. } = &mut *self.model();
        let Some(node) = page.tree().get(id) else { return String::new() };
        let name =
            if node.name.is_empty() { String::new() } else { format!(" {}", quote(&node.name, NAME_CHARS)) };
        let fate = node.part().map_or(" could not be read".to_owned(), |part| format!(": {part}"));
        format!("{} {}{name}{fate}", refs.of(page.tree(), node), kind(node))
    }

    pub fn words_for_gaps(&self, gaps: &[Gap]) -> Vec<String> {
        let others = (gaps.len() > MAX_TOLD).then(|| format!("and {} more", gaps.len() - MAX_TOLD));
        gaps.iter().take(MAX_TOLD).map(|gap| self.words_for_gap(*gap)).chain(others).collect()
    }

    pub fn with_gaps(&self, output: Output, gaps: &[Gap]) -> Output {
        if gaps.is_empty() { output } else { output.with("partial", self.words_for_gaps(gaps)) }
    }

    pub fn is_being_parsed(&self) -> bool {
        let loading = &self.state.borrow().loading;
        loading.readiness == Readiness::Committed && !loading.shows_error_page
    }

    /// Its document has not all come, or it marks a part of itself as loading.
    pub fn is_unfinished(&self) -> bool {
        self.is_being_parsed() || self.model().page.unfinished().is_busy()
    }
}
