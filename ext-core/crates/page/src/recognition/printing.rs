//! Takes the fingerprint of a control, with those that it must not be taken for.

use rustc_hash::FxHashMap;
use wire::fingerprint::Fingerprint;

use super::marks::{Kind, fellows, marks, name_of};
use super::meaning::Wording;
use crate::model::{Node, Role, Tree};
use crate::records::{is_row_like, record_of};

const BESIDE: usize = 6;
const TWINS: usize = 4;
const OTHERS: usize = 12;
const COMPARED_CONTROLS: usize = 300;
const ROW_NODES: usize = 300;
const LIST_NODES: usize = 5000;
const ROW_WORDS: usize = 8;
const ROW_WORD_BYTES: usize = 120;

#[derive(Debug, Clone, PartialEq)]
pub struct Portrait {
    pub name: String,
    pub role: &'static str,
    /// Texts that tell its row from the others, the likeliest first.
    pub row_words: Vec<String>,
    pub fingerprint: Fingerprint,
}

/// `place` holds the nodes among which the caller's words had it sought.
pub fn portrait(tree: &Tree, node: &Node, place: Option<&[&Node]>) -> Portrait {
    let is_like = |it: &&Node| it.is_interactive() && Kind::of(it) == Kind::of(node) && it.tag != "option";
    let twins =
        tree.unordered().filter(|it| it.name == node.name && it.id != node.id && is_like(it)).take(2).count();
    let row = record_of(tree, node)
        .filter(|_| place.is_none() && !tree.ancestors(node).any(|it| it.role == Role::Navigation));
    // A form may be laid out as a table or a list.
    let row = row.filter(|row| Kind::of(node) == Kind::Press || twins > 0 || is_of_data(tree, row));
    // Two sections that look alike are no list, and their headings may be reworded.
    let has_heading = |row: &Node| tree.subtree(row).take(ROW_NODES).any(|it| it.role == Role::Heading);
    let row = row.filter(|row| is_row_like(row) || twins > 1 || !has_heading(row));
    let row_words = row.map(|row| row_words(tree, row, node)).unwrap_or_default();
    let of_row = row.filter(|_| !row_words.is_empty()).map(|row| Vec::from_iter(tree.subtree(row)));
    let place = place.or(of_row.as_deref());
    let name = name_of(tree, node, place.is_some());
    let controls: Vec<&Node> = match place {
        Some(nodes) => nodes.iter().copied().filter(is_like).collect(),
        None if twins > 0 => tree.iter().filter(is_like).collect(),
        None => tree.unordered().filter(is_like).collect(),
    };
    let address = node.attribute("href").filter(|it| !it.ends_with('#'));
    let is_twin = |it: &&Node| {
        let is_alias = it.id != node.id && address.is_some() && it.attribute("href") == address;
        (place.is_some() || it.name == node.name) && !is_alias && name_of(tree, it, place.is_some()) == name
    };
    let namesakes = Vec::from_iter(controls.iter().copied().filter(is_twin));
    let position = namesakes.iter().position(|it| it.id == node.id).unwrap_or(0);
    let twins = namesakes.iter().skip(position.saturating_sub(TWINS / 2)).filter(|it| it.id != node.id);
    let mut fingerprint = Fingerprint {
        marks: marks(tree, node, BESIDE),
        twins: twins.take(TWINS).map(|it| marks(tree, it, BESIDE)).collect(),
        twin_count: namesakes.len().saturating_sub(1),
        position,
        is_place_exact: of_row.is_some(),
        is_in_record: of_row.is_some(),
        ..Fingerprint::default()
    };
    // Only a name that begins or ends alike is worth stemming.
    let ends = |text: &str| {
        [text.split(' ').next(), text.rsplit(' ').next()].map(|it| it.unwrap_or_default().to_lowercase())
    };
    let (own, own_ends) = (Wording::new(&name), ends(&name));
    let is_similar = |it: &&Node| {
        ends(&it.name).iter().any(|end| own_ends.contains(end))
            && Wording::new(&it.name).shares_word_with(&own)
    };
    let similar = controls.iter().copied().take(COMPARED_CONTROLS).filter(is_similar);
    for other in similar.chain(fellows(tree, node).into_iter().filter(is_like)).take(COMPARED_CONTROLS) {
        let other = name_of(tree, other, place.is_some());
        let Fingerprint { others, marks, .. } = &mut fingerprint;
        if others.len() < OTHERS
            && other != name
            && !other.is_empty()
            && !others.contains(&other)
            && !marks.beside.contains(&other)
        {
            others.push(other);
        }
    }
    if fingerprint.twins.is_empty() && !name.is_empty() {
        fingerprint.marks.lead.clear();
    }
    let role = if node.role.is_control() { node.role.into() } else { "" };
    Portrait { name, role, row_words, fingerprint }
}

fn is_of_data(tree: &Tree, row: &Node) -> bool {
    let table = tree.ancestors(row).take(3).find(|it| matches!(it.role, Role::Table | Role::Grid));
    table.is_some_and(|it| tree.subtree(it).take(ROW_NODES).any(|it| it.role == Role::ColumnHeader))
}

/// None, if the control's own name leads its row.
fn row_words(tree: &Tree, row: &Node, control: &Node) -> Vec<String> {
    let is_text = |it: &&Node| it.role == Role::Text && it.name.contains(char::is_alphanumeric);
    let holder = |text: &Node| {
        tree.ancestors(text)
            .take_while(|it| it.id != row.id)
            .find(|it| it.is_interactive())
            .map(|it| (it.id, it.role))
    };
    let mut texts = Vec::from_iter(tree.subtree(row).take(ROW_NODES).filter(is_text));
    texts.retain(|it| holder(it).is_none_or(|(id, role)| id == control.id || role == Role::Link));
    texts.sort_by_key(|it| !it.name.contains(char::is_alphabetic));
    let is_own = |text: &Node| {
        holder(text).is_some_and(|(id, _)| id == control.id) || text.name.trim() == control.name.trim()
    };
    let mut counts = FxHashMap::<&str, usize>::default();
    let list = tree.ancestors(row).take(1).flat_map(|it| tree.subtree(it).take(LIST_NODES));
    list.filter(is_text).for_each(|it| *counts.entry(it.name.trim()).or_default() += 1);
    texts.retain(|it| {
        counts.get(it.name.trim()).is_none_or(|count| *count == 1) && it.name.len() <= ROW_WORD_BYTES
    });
    let has_words = |it: &&&Node| it.name.contains(char::is_alphabetic);
    if texts.first().filter(has_words).is_some_and(|it| is_own(it)) {
        return Vec::new();
    }
    texts.into_iter().filter(|it| !is_own(it)).take(ROW_WORDS).map(|it| it.name.trim().to_owned()).collect()
}
