//! The elements of which every field of a target holds.

use std::cmp::Reverse;

use page::search::{Query, by_name, by_name_in, has_role, named_among};
use page::{Node, Tree};
use rustc_hash::FxHashSet;
use tab::Tab;
use tab::state::model::Model;
use wire::locator::given;
use wire::text::{clip, quote};
use wire::{Locator, NodeId};

use crate::miss::{self, Attempt, Miss, Obstacle};

const NEAREST: usize = 4;
/// In hundredths.
const LEAST_LIKENESS: u32 = 70;

/// `None` until a field has been applied.
#[derive(Default)]
pub struct Matches(Option<Vec<NodeId>>);

impl Matches {
    pub fn of(nodes: Vec<NodeId>) -> Self {
        Self(Some(nodes))
    }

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
        suits: Option<fn(&Node) -> bool>,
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
                match tab.read(|tree| suiting_by_name(tree, name, role, suits)) {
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

/// A field whose label has a `*` is meant sooner than a link of just that name, and so is the one field of a group.
fn suiting_by_name(
    tree: &Tree,
    name: &str,
    role: Option<&str>,
    suits: Option<fn(&Node) -> bool>,
) -> Vec<NodeId> {
    let found = by_name(tree, name, role);
    let Some(suits) = suits.filter(|suits| !found.iter().filter_map(|id| tree.get(*id)).any(suits)) else {
        return found;
    };
    let passes = |node: &&Node| suits(node) && role.is_none_or(|role| has_role(node, role));
    let of_groups = || {
        let groups = by_name(tree, name, Some("group"));
        let fields =
            groups.iter().filter_map(|id| tree.get(*id)).flat_map(|it| tree.subtree(it)).filter(passes);
        Vec::from_iter(fields.filter(|it| it.name.is_empty() && it.value.is_some()).map(|it| it.id))
    };
    let fields = Vec::from_iter(tree.iter().filter(passes).filter(|it| it.value.is_some()));
    match by_name_in(tree, &fields, name, role) {
        none if none.is_empty() && found.is_empty() => of_groups(),
        none if none.is_empty() => found,
        fields => fields,
    }
}

fn not_found(tab: &Tab, words: &str, text: &str) -> Miss {
    let error =
        Obstacle::Absent.miss(format!("Nothing visible matches {words}. Search, or read the outline."));
    miss::with_candidates(tab, error, &nearest(tab, text))
}

/// For a selector that matches nothing. Its ids, classes and values hint at what was meant.
pub fn none_selected(tab: &Tab, words: &str, selector: &str) -> Miss {
    const SYNTAX: &str = "a aria button class data div form href id input label li name nth of select span td testid tr type ul value";
    let own = selector.rsplit([',', '>']).next().unwrap_or(selector).split(|it: char| !it.is_alphanumeric());
    let hints = Vec::from_iter(own.filter(|word| word.len() > 1 && !SYNTAX.split(' ').any(|it| it == *word)));
    let error = Obstacle::Absent.miss(format!("Nothing matches {words}. Use a name, or read the outline."));
    miss::with_candidates(tab, error, &nearest(tab, &hints.join(" ")))
}

/// By their words, controls first. Failing that, the controls whose names are spelled most alike.
pub fn nearest(tab: &Tab, text: &str) -> Vec<NodeId> {
    let Model { page, index, .. } = &mut *tab.model_mut();
    let tree = page.tree();
    let hits = index.search(tree, &Query { text, ..Query::default() }, 4 * NEAREST).hits;
    let mut near = Vec::from_iter(hits.iter().filter_map(|hit| tree.get(hit.node)));
    near.sort_by_key(|node| !node.is_interactive());
    if near.is_empty() {
        let wanted = clip(text, 80).to_lowercase();
        let likeness = |node: &Node| {
            let names = [Some(node.name.as_str()), node.attribute("name"), node.attribute("id")];
            let likeness =
                |name| (100.0 * strsim::jaro_winkler(&wanted, &clip(name, 80).to_lowercase())) as u32;
            names.into_iter().flatten().map(likeness).max().unwrap_or(0)
        };
        near.extend(tree.iter().filter(|it| it.is_interactive() && it.tag != "option" && !wanted.is_empty()));
        near.sort_by_cached_key(|node| Reverse(likeness(node)));
        near.retain(|node| likeness(node) >= LEAST_LIKENESS);
    }
    near.iter().take(NEAREST).map(|node| node.id).collect()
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
        ("within", &target.within),
        ("row", &target.row),
        ("column", &target.column),
    ];
    let texts =
        fields.into_iter().filter_map(|(key, field)| Some(format!("{key:.40} {}", quote(given(field)?, 80))));
    let point = target.x.zip(target.y).filter(|point| *point != (0.0, 0.0));
    texts.chain(point.map(|(x, y)| format!("the point {x},{y}"))).collect::<Vec<_>>().join(" and ")
}
