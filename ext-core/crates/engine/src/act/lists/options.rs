//! What a list that the page draws itself has to offer.

use chrome::probe::{self, OptionFacts};
use page::{Node, Role, States, Tree};
use rustc_hash::{FxHashMap, FxHashSet};
use tab::Tab;
use wire::text::one_line;
use wire::{NodeId, Result};

use crate::act::lists::choices::Offer;

const MAX_NODES_BESIDE: usize = 3000;

/// Elements, each with its label.
pub type Labelled = Vec<(NodeId, String)>;

pub fn is_option(node: &Node) -> bool {
    use Role::*;
    matches!(node.role, Option | MenuItem | MenuItemRadio | MenuItemCheckbox | TreeItem | Radio | Tab)
        && node.tag != "option"
}

/// The options in the list or in what it controls; else the options, or the texts, that came as it opened;
/// else those beside it. `older` is what was on the page before it opened, if it is one that opens.
pub fn options(tree: &Tree, list: NodeId, older: Option<&FxHashSet<NodeId>>) -> Labelled {
    let (document, list) = (list.document, tree.get(list));
    let ids = ["aria-controls", "aria-owns"].map(|key| list.and_then(|it| it.attribute(key)));
    let ids: Vec<&str> = ids.into_iter().flatten().flat_map(str::split_whitespace).collect();
    let is_controlled =
        |it: &&Node| it.id.document == document && it.attribute("id").is_some_and(|id| ids.contains(&id));
    let controlled = tree.iter().take_while(|_| !ids.is_empty()).filter(is_controlled);
    let own: Vec<&Node> = list.into_iter().chain(controlled).flat_map(|it| tree.subtree(it)).collect();
    let found = by_role(tree, &own, true);
    if let Some(drawn) = older.and_then(|_| drawn_instead(tree, &found)) {
        return drawn;
    }
    let Some(older) = older.filter(|_| found.is_empty()) else {
        return if found.is_empty() { by_text(tree, &own) } else { found };
    };
    let new: Vec<&Node> = tree.iter().filter(|it| !older.contains(&it.id)).collect();
    let found = by_role(tree, &new, false);
    // With no `older`, the list was open already, and nothing tells its text from the page's.
    if !found.is_empty() || older.is_empty() {
        return found;
    }
    let mut found = by_text(tree, &new);
    // The line that a new chip stands in is the list's own box.
    let is_box =
        |node: NodeId| list.is_some_and(|it| it.id == node || tree.ancestors(it).any(|up| up.id == node));
    found.retain(|(node, _)| !is_box(*node));
    if !found.is_empty() {
        return found;
    }
    let is_near = |outer: &&Node| is_small_part(outer) && tree.subtree(outer).nth(MAX_NODES_BESIDE).is_none();
    let outer = list.and_then(|list| tree.ancestors(list).next().filter(is_near));
    let beside: Vec<&Node> = outer.into_iter().flat_map(|outer| tree.subtree(outer)).collect();
    let found = by_role(tree, &beside, false);
    let is_item = |it: &&Node| tree.ancestors(it).take(3).any(|up| up.tag == "li");
    if found.is_empty() {
        by_text(tree, &beside.into_iter().filter(is_item).collect::<Vec<_>>())
    } else {
        found
    }
}

/// Of the list or, if that is the field of a filter, of what holds it.
pub fn texts_in_box(tree: &Tree, list: NodeId) -> Labelled {
    let outer = tree.get(list).and_then(|it| {
        if it.tag == "input" { tree.ancestors(it).next().filter(|up| is_small_part(up)) } else { Some(it) }
    });
    let nodes = outer.into_iter().flat_map(|it| tree.subtree(it)).take(MAX_NODES_BESIDE);
    by_text(tree, &nodes.collect::<Vec<_>>())
}

/// A virtual list may keep a few options out of sight for screen readers, and draw others that have no role.
fn drawn_instead(tree: &Tree, found: &Labelled) -> Option<Labelled> {
    let is_seen = |it: &&Node| it.role == Role::Text && !it.states.contains(States::UNSEEN);
    let mut inside = found.iter().filter_map(|(node, _)| tree.get(*node)).flat_map(|it| tree.subtree(it));
    if inside.any(|it| is_seen(&it)) {
        return None;
    }
    let (first, _) = found.first()?;
    let popup = tree.ancestors(tree.get(*first)?).skip_while(|it| it.role != Role::Listbox).nth(1);
    let popup = popup.filter(|it| is_small_part(it) && tree.subtree(it).nth(MAX_NODES_BESIDE).is_none())?;
    Some(by_text(tree, &tree.subtree(popup).filter(is_seen).collect::<Vec<_>>())).filter(|it| !it.is_empty())
}

pub fn is_small_part(node: &Node) -> bool {
    !["body", "main", "form"].contains(&node.tag.as_str())
}

fn by_role(tree: &Tree, nodes: &[&Node], is_own: bool) -> Labelled {
    let found =
        nodes.iter().filter(|it| is_option(it) && (is_own || !matches!(it.role, Role::Radio | Role::Tab)));
    // A radio button or a checkbox inside an option is part of it.
    let is_outermost = |it: &&&Node| it.role != Role::Radio || !tree.ancestors(it).take(4).any(is_option);
    found.filter(is_outermost).map(|node| (node.id, one_line(&node.name))).collect()
}

/// Each piece of text, and the line that it is part of.
fn by_text(tree: &Tree, nodes: &[&Node]) -> Labelled {
    let mut found = Labelled::new();
    let mut lines = FxHashSet::default();
    for text in nodes.iter().filter(|it| it.role == Role::Text && !it.name.trim().is_empty()) {
        let piece = one_line(&text.name);
        let line = tree.ancestors(text).take(3).find(|it| it.states.contains(States::BLOCK));
        let line = line.filter(|it| it.children.len() <= 6).map(|it| (it.id, tree.text(it, 200)));
        // A filter sets the matching letters apart, and they are no option of their own.
        let is_highlight = tree.ancestors(text).take(1).any(|it| it.tag == "mark" || it.tag == "u");
        let line = line.filter(|(_, whole)| *whole != piece);
        found.extend(text.parent.filter(|_| line.is_none() || !is_highlight).map(|node| (node, piece)));
        found.extend(line.filter(|(node, _)| lines.insert(*node)));
    }
    found
}

/// Adds what only the page knows. Those of another frame than the first are left out.
pub async fn with_facts(tab: &Tab, mut labelled: Labelled) -> Result<Vec<Offer>> {
    let Some(document) = labelled.first().map(|(node, _)| node.document) else { return Ok(Vec::new()) };
    labelled.retain(|(node, _)| node.document == document);
    let locals: Vec<u32> = labelled.iter().map(|(node, _)| node.local).collect();
    let facts: Vec<Option<OptionFacts>> = tab.peek(probe::option_facts(document, &locals)).await?;
    let offers = labelled.into_iter().zip(facts);
    let mut offers: Vec<Offer> =
        offers.filter_map(|((node, label), facts)| Some(Offer { node, label, facts: facts? })).collect();
    drop_echoes(&mut offers);
    Ok(offers)
}

/// Text that came with the options, such as a chip, may say the same as one of them.
fn drop_echoes(offers: &mut Vec<Offer>) {
    let mut sizes: FxHashMap<String, usize> = FxHashMap::default();
    for offer in offers.iter() {
        *sizes.entry(offer.facts.family.clone()).or_default() += 1;
    }
    let size_of = |offer: &Offer| sizes.get(&offer.facts.family).copied().unwrap_or_default();
    let mut largest: FxHashMap<String, usize> = FxHashMap::default();
    for offer in offers.iter() {
        let size = largest.entry(offer.label.clone()).or_default();
        *size = size_of(offer).max(*size);
    }
    offers
        .retain(|offer| offer.facts.family.is_empty() || largest.get(&offer.label) == Some(&size_of(offer)));
}
