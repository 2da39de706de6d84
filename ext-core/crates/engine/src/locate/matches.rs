//! The elements of which every field of a target holds.

use page::Node;
use page::search::{Query, by_name, has_role, named_among};
use rustc_hash::FxHashSet;
use tab::Tab;
use tab::state::model::Model;
use wire::locator::given;
use wire::text::quote;
use wire::{Locator, NodeId};

use crate::miss::{self, Attempt, Miss, Obstacle};

/// `None` until a field has been applied.
#[derive(Default)]
pub struct Matches(Option<Vec<NodeId>>);

impl Matches {
    pub fn nodes(self) -> Option<Vec<NodeId>> {
        self.0
    }

    /// Keeps those that another field found too. `words` stands for the whole target in an error.
    pub fn keep(&mut self, tab: &Tab, words: &str, found: Vec<NodeId>) -> Attempt<()> {
        let Some(earlier) = self.0.take() else {
            self.0 = Some(found);
            return Ok(());
        };
        let known: FxHashSet<&NodeId> = earlier.iter().collect();
        let common: Vec<NodeId> = found.into_iter().filter(|it| known.contains(it)).collect();
        if common.is_empty() && !earlier.is_empty() {
            let message = format!(
                "No element has all of {words}, and every field of a target must hold. Correct or drop one."
            );
            return Err(miss::with_candidates(tab, Obstacle::Absent.miss(message), &earlier));
        }
        self.0 = Some(common);
        Ok(())
    }

    /// Applies a name and a role. A query applies the role itself.
    pub fn describe(
        &mut self,
        tab: &Tab,
        words: &str,
        name: Option<&str>,
        role: Option<&str>,
        has_query: bool,
    ) -> Attempt<()> {
        let found = match (&self.0, name, role) {
            (Some(nodes), ..) if name.or(role).is_some() => tab.read(|tree| {
                // A search calls a passage `text`, whatever element holds it.
                let is_such =
                    |node: &Node, role| has_role(node, role) || (role == "text" && !node.role.is_control());
                let passes =
                    |id: &NodeId| role.is_none_or(|role| tree.get(*id).is_some_and(|it| is_such(it, role)));
                let nodes: Vec<NodeId> = nodes.iter().copied().filter(passes).collect();
                name.map(|name| named_among(tree, &nodes, name)).unwrap_or(nodes)
            }),
            (None, Some(name), _) => {
                miss::require_page(tab)?;
                match tab.read(|tree| by_name(tree, name, role)) {
                    none if none.is_empty() => return Err(not_found(tab, words, name)),
                    found => found,
                }
            }
            (None, None, Some(role)) if !has_query => {
                tab.read(|tree| tree.iter().filter(|it| has_role(it, role)).map(|it| it.id).collect())
            }
            _ => return Ok(()),
        };
        self.keep(tab, words, found)
    }
}

fn not_found(tab: &Tab, words: &str, text: &str) -> Miss {
    let near = {
        let Model { page, index, .. } = &mut *tab.model_mut();
        index.search(page.tree(), &Query { text, ..Query::default() }, 3).hits
    };
    let error =
        Obstacle::Absent.miss(format!("Nothing visible matches {words}. Search, or read the outline."));
    miss::with_candidates(tab, error, &near.iter().map(|hit| hit.node).collect::<Vec<_>>())
}

/// Such as `selector ".primary" and button "Keep"`.
pub fn words_of(target: &Locator) -> String {
    let role = given(&target.role);
    let lone_role = target.role.clone().filter(|_| given(&target.name).is_none());
    let fields = [
        ("fromStep", &target.from_step),
        ("nodeId", &target.node_id),
        ("path", &target.path),
        ("selector", &target.selector),
        (role.unwrap_or("name"), &target.name),
        ("role", &lone_role),
    ];
    let texts =
        fields.into_iter().filter_map(|(key, field)| Some(format!("{key:.40} {}", quote(given(field)?, 80))));
    let point = target.x.zip(target.y).filter(|point| *point != (0.0, 0.0));
    texts.chain(point.map(|(x, y)| format!("the point {x},{y}"))).collect::<Vec<_>>().join(" and ")
}
