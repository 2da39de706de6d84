//! What a person could see of a page. Only the layout knows, so the probe is asked.

use chrome::probe;
use page::view::wording::switch_marks;
use page::{Node, Role, States, Tree};
use rustc_hash::{FxHashMap, FxHashSet};
use wire::{NodeId, Result};

use crate::tab::Tab;

/// Most questions are settled by the first few nodes.
const FIRST_BATCH: usize = 20;
const BATCH: usize = 2000;
/// Up to this many pieces of text, all are looked at.
const FEW_PIECES: usize = 500;

/// Those of `nodes` that show, now or after scrolling, in frames that show too.
pub async fn seen_among(tab: &Tab, nodes: &[NodeId]) -> Result<FxHashSet<NodeId>> {
    let mut asked: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    nodes.iter().for_each(|id| asked.entry(id.document).or_default().push(id.local));
    let owners: FxHashMap<u32, Vec<NodeId>> = asked.keys().map(|it| (*it, tab.model().owners(*it))).collect();
    owners.values().flatten().for_each(|id| asked.entry(id.document).or_default().push(id.local));
    let answers: Vec<_> = asked.iter().map(|(it, locals)| tab.peek(probe::seen(*it, locals))).collect();
    let mut seen = FxHashSet::default();
    for ((&document, locals), answer) in asked.iter().zip(answers) {
        let shown = locals.iter().zip(answer.await?).filter(|(_, is_seen)| *is_seen);
        seen.extend(shown.map(|(&local, _)| NodeId { document, local }));
    }
    let is_framed = |id: &NodeId| owners.get(&id.document).into_iter().flatten().all(|it| seen.contains(it));
    Ok(nodes.iter().copied().filter(|id| seen.contains(id) && is_framed(id)).collect())
}

pub async fn first_seen(tab: &Tab, nodes: &[NodeId]) -> Result<Option<NodeId>> {
    let (first, rest) = nodes.split_at(nodes.len().min(FIRST_BATCH));
    for batch in std::iter::once(first).chain(rest.chunks(BATCH)) {
        let seen = seen_among(tab, batch).await?;
        if let Some(found) = batch.iter().find(|id| seen.contains(id)) {
            return Ok(Some(*found));
        }
    }
    Ok(None)
}

/// The text in `scope` that shows, on one line: plain, and with the marks of an outline.
/// Of a long one, only the places that could say `wanted`.
pub async fn seen_texts(tab: &Tab, scope: NodeId, wanted: &str) -> Result<[String; 2]> {
    let read = |counts: &dyn Fn(NodeId) -> bool| {
        tab.read(|tree| [false, true].map(|has_marks| Reading::of(tree, scope, counts, has_marks)))
    };
    let [plain, marked] = read(&|_| true);
    let sources: Vec<NodeId> = match plain.pieces.len() {
        ..=FEW_PIECES => plain.pieces.iter().map(|(id, _)| *id).collect(),
        _ if plain.text == marked.text => plain.sources_of(wanted),
        _ => [plain.sources_of(wanted), marked.sources_of(wanted)].concat(),
    };
    let (mut seen, mut texts) = (FxHashSet::default(), [String::new(), String::new()]);
    for batch in sources.chunks(BATCH) {
        seen.extend(seen_among(tab, batch).await?);
        texts = read(&|id| seen.contains(&id)).map(|reading| reading.text);
        if texts.iter().any(|text| text.contains(wanted)) {
            break;
        }
    }
    // What was not asked about is part of the text too.
    let is_excerpt = plain.pieces.len() > FEW_PIECES && plain.pieces.len() > sources.len();
    Ok(texts.map(|text| if is_excerpt && !text.is_empty() { text + " …" } else { text }))
}

/// Text on one line, with where each node's share of it ends.
#[derive(Default)]
struct Reading {
    text: String,
    pieces: Vec<(NodeId, usize)>,
}

impl Reading {
    fn of(tree: &Tree, scope: NodeId, counts: &dyn Fn(NodeId) -> bool, has_marks: bool) -> Self {
        let mut reading = Self::default();
        let Some(scope) = tree.get(scope) else { return reading };
        let (mut gap, mut setting) = (false, States::empty());
        for (node, starts_block) in tree.runs(scope) {
            gap |= starts_block;
            let said = said_by(node).filter(|said| said.trim().is_empty() || counts(node.id));
            for letter in said.unwrap_or_default().chars() {
                if letter.is_whitespace() {
                    gap = true;
                    continue;
                }
                let before = std::mem::replace(&mut setting, node.states & States::SETTING);
                let (end, start) = if has_marks && before != setting {
                    switch_marks(before, setting)
                } else {
                    Default::default()
                };
                reading.text += &end;
                gap |= !has_marks && before != setting && Tree::would_join(&reading.text, letter);
                reading.text.extend((std::mem::take(&mut gap) && !reading.text.is_empty()).then_some(' '));
                reading.text += &start;
                reading.text.push(letter);
            }
            if said.is_some_and(|said| !said.trim().is_empty()) {
                reading.pieces.push((node.id, reading.text.len()));
            }
        }
        reading.text.extend(has_marks.then(|| switch_marks(setting, States::empty()).0));
        reading
    }

    fn sources_of(&self, wanted: &str) -> Vec<NodeId> {
        let piece_at = |offset: usize| self.pieces.partition_point(|(_, end)| *end <= offset);
        let mut sources = Vec::new();
        for (start, _) in self.text.match_indices(wanted) {
            let last =
                piece_at((start + wanted.len()).saturating_sub(1)).min(self.pieces.len().saturating_sub(1));
            let around = piece_at(start)..=last;
            sources.extend(self.pieces.get(around).into_iter().flatten().map(|(id, _)| *id));
        }
        sources.dedup();
        sources
    }
}

/// A code editor's or a terminal's text is its value, as it has no text nodes in the tree.
fn said_by(node: &Node) -> Option<&str> {
    match node.role {
        Role::Text => Some(&node.name),
        _ => node.attribute("editor").and(node.value.as_deref()),
    }
}
